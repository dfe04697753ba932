"""An explorer in a student's process makes the run that it would make in ours."""

from pathlib import Path

import pytest

import tremaux
from tests.grade.conftest import write_all
from tremaux.grade.entries import Files
from tremaux.grade.sandbox import open_sandbox
from tremaux.grade.scheme import Scheme
from tremaux.grade.submissions import one_submission
from tremaux.grade.workspace import open_work
from tremaux.robot.events import Noted

# The maze's width picks what it does, so that one process serves every test.
MANY = """
import tremaux
from tremaux import Heading, Motion, Side

ODD = [Heading.EAST, "left", [], None, [Side.AHEAD] * 9, Motion((Side.AHEAD,), -1), Side.LEFT]

@tremaux.runs_on
def explore(mouse):
    width = mouse.size[0]
    if width == 2:
        return 7
    if width < 9:
        names = "tremaux", "stack", "flood", "prove", "fastest", "left-hand"
        return tremaux.load_explorer(names[width - 3])(mouse)
    return iter(ODD[width - 9 :][:1]) if width < 16 else (1 // 0 for _ in "x")
"""


@pytest.fixture(scope="module")
def pair(tmp_path_factory):
    root = write_all(tmp_path_factory.mktemp("student"), {"many.py": MANY})
    scheme = Scheme(think_limit_s=60, load_limit_s=60, run_limit_s=60)
    with (
        open_sandbox(scheme) as sandbox,
        open_work(one_submission(root), Files(root), scheme, sandbox.unenforced(), []) as remote,
    ):
        remote.load()
        exec(Path(root, "many.py").read_text(), local := {})
        yield remote, local["explore"]


@pytest.mark.parametrize("width", range(2, 17))
@pytest.mark.parametrize(
    ("flaws", "mission"),
    [
        ({}, {}),
        ({}, {"goal": "marker", "max_moves": 1500}),
        ({}, {"time_limit_s": 12}),
        ({"false_wall": 0.05, "missed_wall": 0.05, "rear_sensor": False}, {"max_moves": 300}),
    ],
    ids=["plain", "marker", "timed", "noisy"],
)
def test_the_result_is_the_same(pair, width, flaws, mission):
    maze = tremaux.generate_maze("braided", (width, 7), width)
    remote, local = (
        tremaux.run(explorer, tremaux.GridRobot(maze, **flaws), tremaux.Mission(**mission))
        for explorer in (pair[0].explorer(0), pair[1])
    )
    assert remote == local


def test_its_notes_reach_the_replay(pair):
    maze, remote, local = tremaux.generate_maze("braided", (3, 7), 1), [], []
    tremaux.run(pair[0].explorer(0), maze, watchers=[remote.append])
    tremaux.run(pair[1], maze, watchers=[local.append])
    assert remote == local and any(isinstance(event, Noted) for event in remote)
