"""Our explorers as mms programs, under our own host."""

import sys

import pytest

import tremaux
from tests.command import finish
from tests.programs.mms.helpers import quoted, run_program
from tremaux.log.scene import Scene
from tremaux.robot.explorers import BUILT_IN

CLIENT = [sys.executable, "-m", "tremaux", "mms", "client"]


@pytest.mark.slow
@pytest.mark.parametrize("explorer", BUILT_IN)
def test_the_client_walks_the_same_path_as_on_the_grid(explorer):
    maze = tremaux.generate_maze("contest", size=8, seed=3)
    scene = Scene(maze)
    command = quoted([*CLIENT, "--explorer", explorer])
    hosted = run_program(command, maze, tremaux.Mission(max_moves=10**6), [scene])
    direct = tremaux.run(explorer, maze)
    assert hosted.path == direct.path
    assert hosted.moves_to_goal == direct.moves_to_goal
    assert (hosted.invalid, hosted.crashes) == ([], 0)
    drawn = scene.notes["wall"].keys()
    assert drawn >= {passage for passage, wall in scene.walls.items() if wall}
    assert all(maze.wall(a, tremaux.Heading(1 + b[0] - a[0])) for a, b in drawn)


def test_it_draws_notes_and_an_explorer_may_print(host, tmp_path):
    (tmp_path / "mine.py").write_text(
        "print('loading')\n"
        "def explore(mouse):\n"
        "    mouse.note('a', (0, 0), 7)\n"
        "    mouse.note('b', ((0, 0), (0, 1)), 2)\n"
        "    mouse.note('a', (2, 2), 'x\\nturnLeft')\n"
        "    while True:\n"
        "        print('thinking')\n"
        "        yield mouse.exits[0]\n"
    )
    result = host([*CLIENT, "--explorer", "mine.py"], "--json", "--log", "run.jsonl").json
    assert (result["outcome"], result["invalid"]) == ("goal", [])
    assert result["stderr"].startswith("loading\nthinking\n")
    log = (tmp_path / "run.jsonl").read_text()
    assert all(f'"{text}"' in log for text in ("7 n2", "s2", "x turnLeft"))


def test_reset_starts_the_explorer_afresh(host):
    result = host(CLIENT, "--json", "--reset-at", 2).json
    assert result["outcome"] == "goal"
    assert result["path"][:5] == [[0, 0], [0, 1], [0, 2], [0, 0], [0, 1]]


def test_a_marked_goal_can_be_taken_from_the_file(host, hook):
    hook.write_text(hook.read_text().replace("G", " ").replace("|           |", "|         G |"))
    assert host([*CLIENT, "--maze", hook], "--json").json["path"][-1] == [2, 2]


def test_outside_mms_it_says_what_it_is_for(spawn):
    done = finish(spawn("mms", "client"))
    assert done.code == 3
    assert "Run Command" in done.err
