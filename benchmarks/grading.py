"""How long a class takes to grade: `python benchmarks/grading.py`.

Sixty students on 100 contest mazes, with feedback pages. Most solve them; the rest wander until the
move limit, raise, hang, flood their output, eat memory or do not load. The peer runs the explorers
that come to an end by themselves in this process, with no isolation and no feedback.

`python benchmarks/grading.py scaling` compares 600 students in one zip with 60, by CPU time. Each
has 20 files, and there is one tiny maze, so that work which grows with the class would show.
"""

import csv
import os
import subprocess
import sys
import tempfile
import time
import zipfile
from collections import Counter
from pathlib import Path
from typing import Any

import tremaux

MAZES = 100
MIN_VISITED = """
def explore(mouse):
    visits = {}
    while True:
        visits[mouse.cell] = visits.get(mouse.cell, 0) + 1
        pass
        yield min(mouse.exits, key=lambda side: visits.get(mouse.neighbour(side), 0))
"""
FLOOD = """
def explore(mouse):
    while True:
        costs = mouse.map.flood(mouse.goals)
        yield min(mouse.exits, key=lambda side: costs.get(mouse.neighbour(side)))
"""
RANDOM = "import random\ndef explore(mouse):\n    while True: yield random.choice(mouse.exits)"
STARTER = (Path(tremaux.__file__).parent / "configs/starter/my_mouse.py").read_text("utf-8")
ENDING = {
    "edited starter": (16, STARTER.replace("fresh[0]", "fresh[-1]")),
    "least visited": (14, MIN_VISITED),
    "flood": (14, FLOOD),
    "left hand": (4, "def explore(mouse):\n    while True: yield mouse.exits[0]"),
    "random": (2, RANDOM),
    "raises": (3, MIN_VISITED.replace("pass", "assert len(visits) < 60")),
}
UNRULY = {
    "spins": (1, MIN_VISITED.replace("pass", "while True: pass")),
    "floods": (1, MIN_VISITED.replace("pass", "while True: print('x' * 80)")),
    "hog": (1, MIN_VISITED.replace("pass", "while True: visits[len(visits)] = b'x' * 10**7")),
    "exits": (1, MIN_VISITED.replace("pass", "__import__('os')._exit(0)")),
    "never loads": (1, f"{MIN_VISITED}while True: pass"),
    "typo": (2, MIN_VISITED.replace("True:", "True")),
}


def in_this_process() -> float:
    mazes = [tremaux.generate_maze("contest", 16, seed) for seed in range(MAZES)]
    seconds = 0.0
    for students, code in ENDING.values():
        namespace: dict[str, Any] = {}
        exec(code, namespace)
        began = time.process_time()
        for maze in mazes:
            tremaux.run(namespace["explore"], maze)
        seconds += students * (time.process_time() - began)
    return seconds


def grade(folder: str, words: str) -> tuple[list[dict[str, str]], float, float]:
    """The rows, and the seconds by the clock and of CPU, which Windows does not tell."""
    command = [sys.executable, "-m", "tremaux", "grade", *words.split(), "--jobs", "2"]
    began, cpu_s = time.perf_counter(), sum(os.times()[2:4])
    subprocess.run(
        [*command, "--csv", "marks.csv"], cwd=folder, check=True, stdout=subprocess.DEVNULL
    )
    clock_s, cpu_s = time.perf_counter() - began, sum(os.times()[2:4]) - cpu_s
    with Path(folder, "marks.csv").open(encoding="utf-8", newline="") as file:
        return list(csv.DictReader(file)), clock_s, cpu_s


def scaling() -> None:
    seconds = {}
    for students in 60, 600:
        with tempfile.TemporaryDirectory() as folder:
            with zipfile.ZipFile(Path(folder, "class.zip"), "w") as export:
                for number in range(students):
                    export.writestr(f"s{number}/my_mouse.py", MIN_VISITED)
                    for file in range(19):
                        export.writestr(f"s{number}/data/{file}.txt", "data")
            rows, clock_s, seconds[students] = grade(folder, "class.zip wilson:3:1")
        assert [row["mark"] for row in rows] == ["100"] * students
        print(
            f"{students} students: {clock_s:.0f} s by the clock, {seconds[students]:.0f} s of CPU"
        )
    print(f"Ten times the students take {seconds[600] / seconds[60]:.1f} times the CPU time")


def main() -> None:
    with tempfile.TemporaryDirectory() as folder:
        for kind, (students, code) in (ENDING | UNRULY).items():
            for number in range(students):
                (home := Path(folder, "class", f"{kind} {number}")).mkdir(parents=True)
                (home / "my_mouse.py").write_text(code, "utf-8")
        rows, clock_s, cpu_s = grade(folder, f"class contest:16:{MAZES} --feedback pages")
    solved = Counter((row["student"].rpartition(" ")[0], row["solved"]) for row in rows)
    for (kind, share), students in solved.items():
        print(f"{students:3} x {kind:15}solved {float(share):.0%}")
    print(f"{len(rows)} students, two at once: {clock_s:.0f} s by the clock, {cpu_s:.0f} s of CPU")
    print(f"The peer: {in_this_process():.0f} s of CPU")


if __name__ == "__main__":
    scaling() if sys.argv[1:] == ["scaling"] else main()
