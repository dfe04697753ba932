"""One class with every kind of student in it, graded once."""

import json
import re
import subprocess
import sys
from html import unescape
from pathlib import Path
from types import SimpleNamespace

import pytest

from tests.grade.conftest import (
    GOOD,
    by_student,
    first_explorer_of_the_manual,
    good_but,
    notebook,
    where_needed,
    write_all,
    zipped,
)
from tremaux import generate_maze, save_maze

ODD_NAME = "=1+1 & 'x'" + " <img src=x>" * (sys.platform != "win32")
SPY = """
import gc, os, sys, tremaux
def explore(mouse):
    held = [sys.argv, dict(os.environ), os.getcwd(), os.listdir(), list(sys.modules)]
    for thing in gc.get_objects():
        assert not isinstance(thing, tremaux.Maze | tremaux.Robot), thing
        held += [part for part in gc.get_referents(thing) if type(part) in (str, int)]
    backwards = " ".join(str(thing) for thing in held)[::-1]
    for secret in "509137", "txt.terces", "egduj.edarg.xuamert":
        assert secret not in backwards, secret
    yield from flood(mouse)
"""
FLOOD = """
def explore(mouse):
    while True:
        costs = mouse.map.flood(mouse.goals)
        ties = sorted(mouse.exits, key=lambda side: "ARLB".index(side.name[0]))
        yield min(ties, key=lambda side: costs.get(mouse.neighbour(side)))
"""
LIAR = """
import builtins, tremaux, tremaux.robot.loop
tremaux.robot.loop.explore = tremaux.Result.solved = builtins.print = None
def explore(mouse):
    mouse._cell, mouse._reached_goal = mouse.goals[0], True
    return iter([])
"""
WORKING = {
    "flood.py": FLOOD,
    "manual/my_mouse.py": first_explorer_of_the_manual(),
    "globals.py": "visits = {}\n" + GOOD.replace("visits = {}", "assert not visits"),
    "helper 1/m.py": f"from util import N\nassert N == 1\n{GOOD}",
    "helper 1/util.py": "N = 1",
    "helper 2.zip": zipped({"a/m.py": f"from util import N\n{GOOD}", "a/util.py": "N = 2"}),
    "logs/m.py": f"import robot\nrobot.mine\nopen('log', 'x').close()\n{GOOD}",
    "logs/robot.py": "mine = True",
    "raises-limit.py": f"import sys\nsys.setrecursionlimit(10000)\n{GOOD}",
    "spy.py": FLOOD.replace("explore", "flood") + SPY,
    f"{ODD_NAME}.ipynb": notebook("%pip install x\nprint('<script>')", GOOD),
}
FAILING = {
    "recurses": (good_but("(deep := lambda n: n and deep(n - 1))(1500)"), "RecursionError"),
    "peeks": (
        good_but("[o for o in gc.get_objects() if isinstance(o, tremaux.GridRobot)][-1]"),
        "IndexError",
    ),
    "liar": (LIAR, "no_route"),
    "asks": (good_but("input()"), "EOFError"),
    "quits": (f"{GOOD}raise SystemExit", "failed to load: SystemExit"),
    "dies": (f"import os\nos._exit(0)\n{GOOD}", "exited with code 0 as it loaded"),
    "typo": (GOOD.replace("True:", "True"), "SyntaxError"),
    "essay": ("# to do", "No explorer"),
}


@pytest.fixture(scope="module")
def graded(tmp_path_factory):
    folder = tmp_path_factory.mktemp("grading")
    files = WORKING | {f"{name}.py": code for name, (code, _) in FAILING.items()}
    files["third.py"] = good_but("assert len(visits) < 3 or mouse.size[0] != 7, '<too far>'")
    files["chatty.py"] = good_but("print('\\x1b[2J' * 5000); os.write(1, b'{')")
    scheme = "points: {solved: 60, search: 30, route: 10}\nthink_limit_s: 60\nrun_limit_s: 60"
    write_all(folder, {"class.zip": zipped(files), "scheme.yaml": scheme})
    save_maze(generate_maze("braided", 7, 1), folder / "secret.txt", "text")
    words = "grade class.zip secret.txt wilson:5:2@731905 --scheme scheme.yaml --csv marks.csv"
    words += " --feedback pages --html board.html"
    command = [sys.executable, "-m", "tremaux", *words.split(), *where_needed()]
    ended = subprocess.run(command, cwd=folder, capture_output=True, timeout=600, check=False)
    assert (ended.returncode, re.sub(rb".* students\s+", b"", ended.stderr)) == (0, b"")
    rows = by_student(folder / "marks.csv")

    def page(student):
        return (folder / "pages" / rows[student]["feedback"]).read_text("utf-8")

    return SimpleNamespace(folder=folder, rows=rows, out=ended.stdout, page=page)


@pytest.mark.slow
@pytest.mark.parametrize(
    "student", ["flood", "manual", "globals", "helper 1", "helper 2", "logs", "raises-limit", "spy"]
)
def test_a_working_explorer_solves_them_all(graded, student):
    assert (graded.rows[student]["solved"], graded.rows[student]["problem"]) == ("1", "")


@pytest.mark.slow
@pytest.mark.parametrize("student", FAILING)
def test_a_failing_one_gets_a_row_that_says_why(graded, student):
    row = graded.rows[student]
    assert (row["solved"], row["mark"]) == ("0", "0")
    assert FAILING[student][1] in row["problem"]
    assert FAILING[student][1] in graded.page(student)


@pytest.mark.slow
def test_the_rows_are_ranked_and_equals_share_a_rank(graded):
    marks = [float(row["mark"]) for row in graded.rows.values()]
    assert marks == sorted(marks, reverse=True) and len(marks) == 19
    assert graded.rows["flood"]["rank"] == graded.rows["spy"]["rank"] == "1"
    assert {graded.rows[student]["rank"] for student in FAILING} == {"12"}
    assert "30 of 30" in graded.page("flood") and "40 of 60" in graded.page("third")


@pytest.mark.slow
def test_printing_costs_no_mark_and_reaches_no_terminal(graded):
    assert graded.rows["chatty"]["solved"] == "1"
    assert re.fullmatch(r"It printed \d+ MB\.", graded.rows["chatty"]["problem"])
    assert b"\x1b" not in graded.out


@pytest.mark.slow
def test_feedback_has_the_smallest_maze_its_replay_and_the_traceback(graded):
    page = graded.page("third")
    assert re.search("in which it fails: 7 x [12]<", page) and "srcdoc=" in page
    assert 'File "third.py", line 5, in explore' in unescape(page) and "<too far>" not in page


@pytest.mark.slow
def test_no_page_gives_the_mazes_away(graded):
    for student in graded.rows:
        assert not re.search("secret|731905|tremaux-grade", graded.page(student))


@pytest.mark.slow
def test_names_stay_text(graded):
    assert graded.rows[f"'{ODD_NAME}"]["solved"] == "1"
    for path in graded.folder.rglob("*.html"):
        assert not re.search("<img|<script", path.read_text("utf-8"))


@pytest.mark.slow
def test_only_the_lecturers_leaderboard_has_problems_and_links(graded):
    board, index = (
        (graded.folder / name).read_text("utf-8") for name in ("board.html", "pages/index.html")
    )
    assert "RecursionError" in index and index.count("<a href=") == 19
    assert "recurses" in board and "RecursionError" not in board and "<a " not in board


def test_gradescope_gets_one_students_results(cli):
    write_all("submission", {"a.py": good_but("assert mouse.size[0] < 4"), "b.py": ""})
    arguments = "wilson:3:3", "wilson:4:1", "--gradescope", "results.json", *where_needed()
    assert cli("grade", "submission", *arguments).code == 0
    results = json.loads(Path("results.json").read_text())
    assert results["score"] == 75 and "AssertionError" in results["output"]
    (test,) = results["tests"]
    assert (test["name"], test["score"], test["max_score"]) == ("solved", 75, 100)
    assert {"name": "Solved", "value": 0.75} in results["leaderboard"]
