"""What the command costs beyond the run: `python benchmarks/startup.py`.

The demo is set against `python -c "import numpy"`, and a large flood's summary and log against
its `--json`. Times are CPU seconds, which need Linux or macOS.
"""

import os
import statistics
import subprocess
import sys

RUN = [sys.executable, "-m", "tremaux", "run"]
FLOOD = [*RUN, "--explorer", "flood", "--set", "maze.size=64"]
# Each with its peer and the ratio that it must stay under.
COMMANDS = {
    "import numpy": ([sys.executable, "-c", "import numpy"], None, None),
    "tremaux run": (RUN, "import numpy", 4),
    "flood --json": ([*FLOOD, "--json"], None, None),
    "flood summary": (FLOOD, "flood --json", 2),
    "flood --log": ([*FLOOD, "--log", os.devnull], "flood --json", 10),
}
ROUNDS = 7
# An installed package is compiled once, not at every start.
ENVIRONMENT = {k: v for k, v in os.environ.items() if k != "PYTHONDONTWRITEBYTECODE"}


def seconds(command: list[str]) -> float:
    before = sum(os.times()[2:4])
    subprocess.run(command, check=True, env=ENVIRONMENT, stdout=subprocess.DEVNULL)
    return sum(os.times()[2:4]) - before


def main() -> None:
    rounds = [[seconds(command) for command, *_ in COMMANDS.values()] for _ in range(ROUNDS)]
    medians = dict(zip(COMMANDS, map(statistics.median, zip(*rounds, strict=True)), strict=True))
    for name, (_, peer, most) in COMMANDS.items():
        ratio = (
            f", {medians[name] / medians[peer]:.2f} x {peer} (target: under {most})" if peer else ""
        )
        print(f"{name:15}{medians[name] * 1000:6.0f} ms{ratio}")


if __name__ == "__main__":
    main()
