import pytest

import tremaux
from tests.contract import MAZE
from tremaux import InputError, Mission, RobotFault, Side
from tremaux.testing import CheckFailed, ScriptedRobot, check_replay
from tremaux.testing.fixtures import virtual_port, virtual_robot  # noqa: F401

LEFT, AHEAD, RIGHT, BACK = Side


def test_a_script_answers_move_by_move():
    robot = ScriptedRobot("1011", "1100", "1110 goal")
    result = tremaux.run("tremaux", robot)
    assert (result.outcome, result.path) == ("goal", [(0, 0), (0, 1), (1, 1)])
    assert robot.moves == [AHEAD, RIGHT]


def test_a_blocked_move_restarts_the_explorer():
    starts = []

    def leftmost(mouse):
        starts.append(mouse.heading)
        while True:
            yield mouse.exits[0]

    robot = ScriptedRobot("0011", "blocked", "1110 goal")
    assert tremaux.run(leftmost, robot).path == [(0, 0), (0, 1)]
    assert robot.moves == [LEFT, RIGHT]
    assert starts == [tremaux.Heading.NORTH, tremaux.Heading.WEST]


def test_each_cell_of_a_motion_takes_an_answer_and_looking_takes_none():
    robot = ScriptedRobot("1011", "1010", "0110", "blocked")
    assert str(robot.turn(RIGHT).walls) == str(robot.sense().walls) == "0111"
    report = robot.move(tremaux.Motion((LEFT, AHEAD, LEFT)))
    assert (report.steps, report.blocked, str(report.walls)) == (2, True, "0111")


@pytest.mark.parametrize(
    ("more", "words"), [([], "no answer for move 1, ahead"), ([RobotFault("flat.")], "flat")]
)
def test_a_script_that_ends_or_raises_is_a_robot_fault(more, words):
    result = tremaux.run("stack", ScriptedRobot("1011", *more))
    assert result.outcome == "robot_fault" and words in result.message.lower()


@pytest.mark.parametrize("script", [[], ["blocked"], ["101"], [1011], ["1011", "1011 gaol"], [""]])
def test_a_bad_script_is_refused(script):
    with pytest.raises(InputError, match="1011"):
        ScriptedRobot(*script)


@pytest.mark.parametrize("firmware", [None, "micropython"])
def test_a_run_over_the_serial_link_replays(virtual_robot, firmware, tmp_path):  # noqa: F811
    log = tmp_path / "run.jsonl"
    result = tremaux.run("flood", virtual_robot(MAZE, firmware), maze=MAZE, log=log)
    assert result.outcome == "goal"
    assert check_replay("flood", log).path == result.path


def test_a_virtual_port_starts_afresh_for_each_connection(virtual_port):  # noqa: F811
    port = virtual_port(MAZE)
    for _ in range(2):
        with tremaux.connect(port, reply_timeout_s=30) as robot:
            assert tremaux.run("stack", robot, maze=MAZE).path == tremaux.run("stack", MAZE).path


def test_a_changed_explorer_no_longer_replays(tmp_path):
    def stops_early(mouse):
        yield AHEAD

    def raises(mouse):
        yield 1 / 0

    tremaux.run("left-hand", MAZE, log=(log := tmp_path / "run.jsonl"))
    for explorer, words in (
        ("right-hand", "differs from the log at move 2: it goes right"),
        (stops_early, "differs from the log at move 2: it stops"),
        (raises, "ZeroDivisionError"),
    ):
        with pytest.raises(CheckFailed, match=words) as raised:
            check_replay(explorer, log)
        assert raised.value.maze == MAZE and "@" in str(raised.value)


def test_a_run_that_faulted_or_was_cut_short_replays_as_far_as_it_went(tmp_path):
    log = tmp_path / "run.jsonl"
    robot = ScriptedRobot("0011", "1010", "1010", RobotFault("stalled."))
    tremaux.run("left-hand", robot, Mission(goal=None), log=log)
    lines = log.read_text().splitlines(keepends=True)
    for text in "".join(lines), "".join(lines[:-1]) + lines[-1][:9]:
        log.write_text(text)
        assert check_replay("left-hand", log).moves == 2
        with pytest.raises(CheckFailed, match="at move 1"):
            check_replay("right-hand", log)
