"""What hosting an mms program costs: `python benchmarks/mms.py`.

The peer is a bare Python loop that answers the same program from a recording of the host's
replies. Each time is the least of several, from starting the program to its end. CPU time
includes the program's, except on Windows, and is the steadier on a busy machine. The C solver
needs `cc`.
"""

import os
import shutil
import subprocess
import sys
import tempfile
import time
from collections.abc import Callable, Sequence
from contextlib import ExitStack
from functools import partial
from pathlib import Path

from tremaux import GridRobot, generate_maze
from tremaux.log import LogWriter
from tremaux.programs.driver import RunContext
from tremaux.programs.mms.host import Limits
from tremaux.programs.mms.program import Program
from tremaux.programs.mms.serve import serve
from tremaux.runtime.operator import TerminalOperator

REPEATS = 5
MAZE = generate_maze("contest", 16, seed=1)
NO_LIMITS = Limits(max_motions=0, time_limit_s=0, idle_limit_s=0)
FLOOD_C = Path(__file__).parents[1] / "tests/programs/mms/programs/flood.c"

# As in mms's own template, each line is flushed. The arguments: steps, and cells drawn at each.
FOLLOWER = """
import sys
def tell(command):
    sys.stdout.write(command + "\\n")
    sys.stdout.flush()
def ask(command):
    tell(command)
    return sys.stdin.readline().strip()
for step in range(int(sys.argv[1])):
    for cell in range(int(sys.argv[2])):
        tell(f"setText {cell % 16} {cell // 16} {(step + cell) // 50}")
        if cell % 4 == 0:
            tell(f"setColor {cell % 16} {cell // 16} {'gb'[(step + cell) // 50 % 2]}")
    if ask("wallLeft") == "false":
        ask("turnLeft")
    while ask("wallFront") == "true":
        ask("turnRight")
    ask("moveForward")
"""


class Recorded(Program):
    replies = b""

    def write(self, data: bytes) -> None:
        self.replies += data
        super().write(data)


def host(program: Program, log: Path | None = None) -> None:
    with ExitStack() as stack:
        watchers = [stack.enter_context(LogWriter(log, {}, MAZE, True))] if log else []
        result = serve(
            program,
            RunContext(GridRobot(MAZE), MAZE._brief, MAZE, watchers, TerminalOperator()),
            NO_LIMITS,
        )
    assert (result.exit_code, result.invalid) == (0, []), result.message


def bare_loop(command: Sequence[str], replies: list[bytes]) -> None:
    canned = iter(replies)
    with subprocess.Popen(command, stdin=subprocess.PIPE, stdout=subprocess.PIPE) as process:
        assert process.stdin and process.stdout
        for line in process.stdout:
            if not line.startswith((b"set", b"clear")):
                process.stdin.write(next(canned))
                process.stdin.flush()
    assert process.returncode == 0


def timed(work: Callable[[], object]) -> tuple[float, float]:
    """Seconds by the clock, and of CPU."""
    began, used = time.perf_counter(), sum(os.times()[:4])
    work()
    return time.perf_counter() - began, sum(os.times()[:4]) - used


def compare(name: str, command: Sequence[str], log: Path) -> None:
    host(recorded := Recorded(command))
    ways = [
        partial(bare_loop, command, recorded.replies.splitlines(keepends=True)),
        lambda: host(Program(command)),
        lambda: host(Program(command), log),
    ]
    rounds = [[timed(way) for way in ways] for _ in range(REPEATS)]  # turn about, to share noise
    for index, label in enumerate([f"{name:46}clock", f"{'':46}CPU"]):
        bare_s, hosted_s, logged_s = (min(row[way][index] for row in rounds) for way in range(3))
        print(f"{label:51}{bare_s:7.2f} s{hosted_s / bare_s:7.1f} x{logged_s / bare_s:7.1f} x")


def main() -> None:
    print(f"{'':51}{'bare':>9}{'hosted':>9}{'logged':>9}")
    with tempfile.TemporaryDirectory() as folder:
        log, flood = Path(folder, "run.jsonl"), str(Path(folder, "flood.exe"))
        follower = [sys.executable, "-c", FOLLOWER]
        compare("Python, 10,000 moves, no drawing", [*follower, "10000", "0"], log)
        compare("Python, 1,000 moves, 320 lines drawn at each", [*follower, "1000", "256"], log)
        if compiler := shutil.which("cc"):
            subprocess.run([compiler, "-O2", "-o", flood, FLOOD_C], check=True)
            compare("C flood fill, 30 round trips, all redrawn", [flood, "30"], log)


if __name__ == "__main__":
    main()
