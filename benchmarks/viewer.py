"""What a seek costs in a 100,000-move replay, against one of 1,000: `python benchmarks/viewer.py`.

Times are main-thread CPU in Chromium with no GPU, the redraw included. It needs Playwright, and
`chromium` on the path.
"""

import shutil
import statistics
import tempfile
from pathlib import Path

from playwright.sync_api import Browser, sync_playwright

import tremaux
from tremaux.view import watch

SEEK = """n => {
    player.jump(n % 2 ? player.last - n : (n * 7919) % player.last);
    return new Promise(done => requestAnimationFrame(() => setTimeout(done)));
}"""


def seek_ms(browser: Browser, path: Path) -> float:
    page = browser.new_page(viewport={"width": 1360, "height": 860})
    session = page.context.new_cdp_session(page)
    session.send("Performance.enable", {"timeDomain": "threadTicks"})

    def cpu_ms() -> float:
        metrics = session.send("Performance.getMetrics")["metrics"]
        return 1000 * next(m["value"] for m in metrics if m["name"] == "TaskDuration")

    page.goto(path.as_uri())
    page.wait_for_selector(".figures dd")
    times = []
    for seek in range(30):
        began = cpu_ms()
        page.evaluate(SEEK, seek)
        times.append(cpu_ms() - began)
    return statistics.median(times)


def main() -> None:
    maze, times = tremaux.generate_maze("contest", 16, 1), []
    with tempfile.TemporaryDirectory() as folder, sync_playwright() as playwright:
        browser = playwright.chromium.launch(
            executable_path=shutil.which("chromium"), args=["--disable-gpu"]
        )
        for moves in 1_000, 100_000:
            path = Path(folder) / f"{moves}.html"
            watch("left-hand", maze, tremaux.Mission(max_moves=moves)).save(path)
            times.append(seek_ms(browser, path))
            print(
                f"{moves:>7} moves: {path.stat().st_size / 1e6:.1f} MB, {times[-1]:.1f} ms a seek"
            )
    print(f"ratio {times[1] / times[0]:.2f}")


if __name__ == "__main__":
    main()
