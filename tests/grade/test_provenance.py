"""The starter and the built-in explorers are no student's work, and all else is."""

import inspect
import json
from pathlib import Path

import pytest

from tests.grade.conftest import DOCS, GOOD, first_explorer_of_the_manual, found_in, notebook
from tremaux.config.fill import SHIPPED
from tremaux.grade.errors import NothingToGrade
from tremaux.robot.explorers import flood, stack

RELEASED = Path(__file__).with_name("released_starter.txt").read_text("utf-8")
STARTER = (SHIPPED / "starter/my_mouse.py").read_text("utf-8")
NOTEBOOK = (DOCS.parent / "examples/starter.ipynb").read_text("utf-8")
IMPORTS = """\
import functools, tremaux as t
from tremaux import Side, load_explorer, runs_on
from tremaux.robot.explorers import BUILT_IN, stack
from tremaux.robot.explorers.flood import flood
"""


def passing_on(body):
    return f"{IMPORTS}def explore(mouse):\n    {body}"


STARTERS = {
    "today's": STARTER,
    "released": RELEASED,
    "comments": "# by Ann\n"
    + STARTER.replace("# try", "# I should try").replace("Go some", "Mine"),
    "layout": "\ufeff"
    + STARTER.replace("    ", "\t").replace("\n", "\r\n\r\n").replace('"visits"', "'visits'"),
    "names": STARTER.replace("way_back", "trail").replace("explore(", "solve("),
    "annotations": STARTER.replace(": Mouse", "").replace("way_back = []", "way_back: list = []"),
    "prints": STARTER.replace("        yield", "        print(side)\n        yield"),
    "tried out": f"{STARTER}\nif __name__ == '__main__':\n    print(explore)",
}
BUILT_INS = [
    f'{IMPORTS}explore = BUILT_IN["flood"]',
    f'{IMPORTS}name = "flood"\nmine = BUILT_IN.get(name)\nexplore: object = mine',
    f'{IMPORTS}explore = t.load_explorer("Left hand")',
    f'{IMPORTS}explore = load_explorer("tremaux", order="random")',
    f"{IMPORTS}explore = functools.partial(stack.stack, seed=3)",
    f"{IMPORTS}explore = lambda m: flood(m)",
    f"{IMPORTS}@runs_on\ndef solve(m):\n    return (yield from BUILT_IN['prove'](m))",
    "from tremaux.robot.explorers.flood import flood as explore",
    "from tremaux import *\nexplore = load_explorer('flood')",
    "import tremaux.robot.explorers.flood\nexplore = tremaux.robot.explorers.flood.flood",
    passing_on("yield from flood(mouse)"),
    passing_on("return flood(mouse)"),
    passing_on("return (side for side in flood(mouse))"),
    passing_on("import tremaux; f = tremaux.load_explorer('stack'); yield from f(mouse)"),
    passing_on("for side in flood(mouse):\n        print(side)\n        yield side"),
    passing_on("moves = flood(mouse)\n    while True:\n        yield next(moves)"),
    passing_on("yield from mine(mouse)\ndef mine(mouse):\n    yield from flood(mouse)"),
    inspect.getsource(flood),
    inspect.getsource(flood).replace("_MAX_CELLS", "_MOST_CELLS"),
    inspect.getsource(stack).replace("def stack", "def explore"),
]
OWN = [
    GOOD,
    first_explorer_of_the_manual(),
    STARTER.replace("fresh[0]", "fresh[-1]"),
    STARTER.replace("from collections import Counter", "class Counter(dict): ..."),
    STARTER + GOOD,
    inspect.getsource(flood) + "_STRAIGHT_FIRST = Side.RIGHT, Side.AHEAD, Side.LEFT, Side.BACK",
    "def explore(mouse):\n    while True:\n        yield mouse.exits[0]",
    f"{IMPORTS}{GOOD}print(t.run(flood, maze))",
    f"{IMPORTS}{GOOD.replace('explore', 'flood')}explore = flood",
    f"{IMPORTS}explore = flood\n{GOOD}",
    f"{IMPORTS}explore = flood\nif True:\n    def explore(mouse): yield 1",
    f"{IMPORTS}explore = load_explorer('mine.txt:go')",
    f"{IMPORTS}explore = improved(flood)",
    f"{IMPORTS}explore = explore",
    passing_on("yield mouse.exits[0]\n    yield from flood(mouse)"),
    passing_on("yield from flood(MyView(mouse))"),
    passing_on("yield from stack.stack(mouse, order=best_order(mouse))"),
    passing_on("order = best_order(mouse)\n    yield from stack.stack(mouse, order)"),
    passing_on("for side in flood(mouse):\n        side = better(side)\n        yield side"),
    passing_on("flood = Search()\n    yield from flood(mouse)"),
    passing_on("yield from explore(mouse)"),
]


@pytest.mark.parametrize("variant", STARTERS)
def test_the_starter_is_not_graded(variant):
    with pytest.raises(NothingToGrade, match="is the starter, unchanged"):
        found_in({"my_mouse.py": STARTERS[variant]})


@pytest.mark.parametrize(
    "files",
    [
        {"starter.ipynb": NOTEBOOK},
        {"a.ipynb": notebook(STARTER)},
        {"my_mouse.py": STARTER, "lab3.py": "import my_mouse\nexplore = my_mouse.explore"},
    ],
    ids=["notebook", "pasted", "passed on"],
)
def test_nor_is_it_elsewhere(files):
    with pytest.raises(NothingToGrade, match="is the starter, unchanged"):
        found_in(files)


@pytest.mark.parametrize("code", BUILT_INS, ids=range(len(BUILT_INS)))
def test_a_built_in_is_not_graded(code):
    with pytest.raises(NothingToGrade, match="is a built-in explorer"):
        found_in({"a.py": code})


@pytest.mark.parametrize("code", OWN, ids=range(len(OWN)))
def test_a_students_own_work_is(code):
    assert found_in({"my_mouse.py": code}).label.startswith("my_mouse.py:")


def test_the_lecturer_is_told_when_it_leans_on_a_built_in():
    assert found_in({"a.py": passing_on("yield Side.LEFT; yield from flood(mouse)")}).uses_built_in
    assert not found_in({"a.py": GOOD}).uses_built_in


@pytest.mark.parametrize(
    ("files", "label"),
    [
        ({"lab3.py": GOOD}, "lab3.py:explore"),
        ({"week/lab3.py": GOOD.replace("explore(mouse", "go(robot")}, "week/lab3.py:go"),
        ({"lab3.py": GOOD.replace("True:", "True")}, "lab3.py:explore"),
        ({"lab3.ipynb": notebook(GOOD)}, "lab3.ipynb:explore"),
        ({"my_mouse.py": STARTER + GOOD.replace("explore", "mine")}, "my_mouse.py:mine"),
        ({"Main.py": 'print("moveForward")'}, "Main.py"),
    ],
)
def test_it_is_preferred_to_the_starter_beside_it(files, label):
    found = found_in({"my_mouse.py": STARTER} | files, explorer="my_mouse.py")
    assert (found.label, found.others) == (label, ("my_mouse.py:explore (the starter, unchanged)",))


def test_a_later_cell_or_a_helper_makes_it_their_own():
    stored = json.loads(NOTEBOOK)
    stored["cells"].append({"cell_type": "code", "source": GOOD})
    assert found_in({"a.ipynb": json.dumps(stored)}).label == "a.ipynb:explore"
    files = {
        "flood.py": GOOD.replace("explore", "flood"),
        "my_mouse.py": "from flood import flood\nexplore = flood",
    }
    assert found_in(files).label == "my_mouse.py:explore"
