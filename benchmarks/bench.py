"""How `tremaux bench` scales: `python benchmarks/bench.py [workers] [memory]`.

Run it on an idle machine with two cores or more, since `workers` compares wall-clock times.
`memory` watches the coordinating process alone, and reads /proc, so it needs Linux.
"""

import json
import subprocess
import sys
import tempfile
import time
from pathlib import Path
from statistics import median

# The command itself, which then tells what its own process used.
_MEASURED = """
import json, re, sys, time
from pathlib import Path
from tremaux.cli import main
try:
    main(["bench", *sys.argv[1:]])
except SystemExit as end:
    status = Path("/proc/self/status")
    peak_kb = int(re.search(r"VmHWM:\\s*(\\d+)", status.read_text())[1]) if status.exists() else 0
    print(json.dumps({"peak_mb": peak_kb / 1024, "cpu_s": time.process_time()}))
    raise
"""


def bench(
    family: str, runs: int, explorers: list[str], jobs: int, seeds: int = 1
) -> dict[str, float]:
    """One whole command, start-up and CSV file included."""
    with tempfile.TemporaryDirectory() as folder:
        rows = Path(folder, "rows.csv")
        words = [f"{family}:{runs // len(explorers) // seeds}", "--seeds", str(seeds)]
        words += [word for name in explorers for word in ("--explorer", name)]
        words += ["--jobs", str(jobs), "--csv", str(rows)]
        began = time.perf_counter()
        printed = subprocess.check_output([sys.executable, "-c", _MEASURED, *words], text=True)
        wall_s = time.perf_counter() - began
        with rows.open("rb") as file:
            assert sum(1 for _ in file) == runs + 1
    return {**json.loads(printed.splitlines()[-1]), "wall_s": wall_s}


def workers(runs: int = 3000, repeats: int = 3) -> None:
    ratios = []
    for _ in range(repeats):
        one, two = (bench("contest:16", runs, ["tremaux", "stack"], jobs) for jobs in (1, 2))
        ratios.append(one["wall_s"] / two["wall_s"])
        print(
            f"16 x 16: {runs / one['wall_s']:.0f} runs/s on one worker, "
            f"{runs / two['wall_s']:.0f} on two; the coordinator used {two['cpu_s']:.2f} CPU s"
        )
    print(f"two workers give {median(ratios):.2f} x one worker's rate (target 1.7)")


def memory() -> None:
    peaks = []
    for runs in 100_000, 1_000_000:
        used = bench("backtracker:2x1", runs, ["left-hand", "right-hand"], jobs=2, seeds=5)
        peaks.append(used["peak_mb"])
        print(
            f"{runs:>9,} runs: the coordinator peaked at {used['peak_mb']:.1f} MB, and used "
            f"{used['cpu_s'] / runs * 1e6:.0f} CPU us a run; {used['wall_s']:.0f} s in all"
        )
    print(f"ten times the runs take {peaks[1] / peaks[0]:.2f} x the memory")


if __name__ == "__main__":
    for part in workers, memory:
        if part.__name__ in sys.argv or len(sys.argv) == 1:
            part()
