"""How long the demo takes, against `python -c "import numpy"`."""

import os
import statistics
import subprocess
import sys
import time

COMMANDS = {
    "import numpy": [sys.executable, "-c", "import numpy"],
    "tremaux run": [sys.executable, "-m", "tremaux", "run"],
}
ROUNDS = 21
# An installed package is compiled once, not at every start.
ENVIRONMENT = {k: v for k, v in os.environ.items() if k != "PYTHONDONTWRITEBYTECODE"}


def seconds(command: list[str]) -> float:
    began = time.perf_counter()
    subprocess.run(command, check=True, env=ENVIRONMENT, stdout=subprocess.DEVNULL)
    return time.perf_counter() - began


def main() -> None:
    rounds = [[seconds(command) for command in COMMANDS.values()] for _ in range(ROUNDS)]
    peer, demo = map(statistics.median, zip(*rounds, strict=True))
    print(f"import numpy  {peer * 1000:.0f} ms")
    print(f"tremaux run   {demo * 1000:.0f} ms, {demo / peer:.2f} times as long (target: under 4)")


if __name__ == "__main__":
    main()
