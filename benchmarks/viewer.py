"""What a seek costs in a 100,000-move replay, against one of 1,000: `python benchmarks/viewer.py`.

Likewise in 600 s of physics with plots and serial output, against 6 s.

Times are main-thread CPU in Chromium with no GPU, the redraw included. It needs Playwright, and
`chromium` on the path.
"""

import shutil
import statistics
import tempfile
from pathlib import Path

from playwright.sync_api import Browser, sync_playwright

import tremaux
from tremaux.view import show, watch

SEEK = """n => {
    player.jump(n % 2 ? player.last * (1 - n / 1000) : (n * 7919) % player.last);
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


def wander(robot):
    while True:
        front = robot.read("front")
        print(f"front {front:.0f} mm")
        yield from [(0.5, 0.5) if front > 150 else (0.5, -0.5)] * 10


def main() -> None:
    maze = tremaux.generate_maze("contest", 16, 1)
    with tempfile.TemporaryDirectory() as folder, sync_playwright() as playwright:
        browser = playwright.chromium.launch(
            executable_path=shutil.which("chromium"), args=["--disable-gpu"]
        )
        path = Path(folder) / "run.html"

        def measure(label: str) -> float:
            ms = seek_ms(browser, path)
            print(f"{label:>13}: {path.stat().st_size / 1e6:.1f} MB, {ms:.1f} ms a seek")
            path.unlink()
            return ms

        times = []
        for moves in 1_000, 100_000:
            watch("left-hand", maze, tremaux.Mission(max_moves=moves)).save(path)
            times.append(measure(f"{moves} moves"))
        for seconds in 6, 600:
            log = Path(folder) / f"{seconds}.jsonl"
            tremaux.simulate(wander, maze, model="uno-sonar", seconds=seconds, log=log)
            show(log).save(path)
            times.append(measure(f"{seconds} s"))
    print(f"ratios {times[1] / times[0]:.2f} and {times[3] / times[2]:.2f}")


if __name__ == "__main__":
    main()
