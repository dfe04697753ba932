"""Programs on robots, and boards as programs."""

import socket
import threading

import pytest

from tests.command import finish
from tests.programs.mms.helpers import HOOK, TO_THE_GOAL, mouse, quoted, run_program, talk
from tremaux import Capabilities, GridRobot, Report, RobotFault, Side, Walls, parse_maze
from tremaux.log import read_log
from tremaux.programs.mms.host import Ended, Host, Limits
from tremaux.programs.mms.robot_world import RobotWorld
from tremaux.robot.events import Finished, Traced
from tremaux.robot.navigator import Navigator

MAZE = parse_maze(HOOK)


class FrontOnly(GridRobot):
    """It has one sensor, and must never be driven at a wall."""

    capabilities = Capabilities("front only", sensors=(Side.AHEAD,))

    def sense(self):
        return Report(Walls(None, super().sense().walls.ahead, None, None))

    def turn(self, side):
        super().turn(side)
        return self.sense()

    def move(self, motion):
        assert not super().move(motion).blocked
        return Report(self.sense().walls, len(motion.sides))


def driving(robot):
    world = RobotWorld(Navigator(robot, MAZE._brief))
    world.begin()
    return Host(world, Limits())


def test_a_robot_gives_the_replies_and_stats_of_the_simulator():
    script = f"wallRight;wallBack;moveForward 7;wallRight;wallBack 4;ackReset;{TO_THE_GOAL}"
    command = quoted(mouse(f"send={script};wallFrontLeft;moveForward;moveForwardHalf 2"))
    ideal, driven = (run_program(command, kind(MAZE)) for kind in (GridRobot, FrontOnly))
    assert driven == ideal
    assert driven.outcome == "goal"


@pytest.mark.parametrize(
    ("command", "why"),
    [
        ("turnLeft45", "only by 90 degrees"),
        ("moveForwardHalf", "only at the centre"),
        ("wallFront 3", "has not seen"),
    ],
)
def test_what_a_robot_cannot_do_is_a_clear_error(command, why):
    with pytest.raises(Ended, match=f"Line 2, '{command}'.*{why}"):
        talk(driving(FrontOnly(MAZE)), f"wallLeft;{command}")


def test_time_spent_turning_to_look_is_not_the_programs(monkeypatch):
    class Slow(FrontOnly):
        def turn(self, side):
            clock[0] += 1000
            return super().turn(side)

    clock = [0.0]
    for module in "host", "serve", "robot_world":
        monkeypatch.setattr(f"tremaux.programs.mms.{module}.monotonic", lambda: clock[0])
    assert run_program(quoted(mouse("solve")), Slow(MAZE)).ended == "exit"


def test_the_grids_flawed_sensors_are_not_ignored(host):
    result = host(mouse("wander"), "--set", "robot.false_wall=0.3", "--max-motions", 50, "--json")
    assert result.json["misreads"]


def test_a_log_made_on_a_robot_replays(cli, host):
    host(mouse("solve"), "--set", "robot.rear_sensor=false", "--log", "run.jsonl")
    name = f"mms:{quoted(mouse('solve'))}"
    assert cli("run", "--replay", "run.jsonl", "--explorer", name).code == 0


@pytest.mark.parametrize(("flag", "program"), [("--port", mouse("solve")), ("--board", [])])
def test_a_missing_port_still_gives_the_promised_json(host, tmp_path, flag, program):
    done = host(program, flag, tmp_path / "unplugged", "--json")
    assert (done.code, done.json["outcome"]) == (3, "robot_fault")
    assert done.json["stats"]["score"] == 2000


def test_a_fault_halts_the_robot_and_keeps_the_stats():
    class Stalling(GridRobot):
        halted = False

        def turn(self, side):
            raise RobotFault("the robot stalled.")

        def halt(self):
            self.halted = True

    robot = Stalling(MAZE)
    result = run_program(quoted(mouse("solve")), robot)
    assert (result.outcome, result.stats["total-distance"]) == ("robot_fault", 4)
    assert robot.halted


def test_a_program_reaches_the_goal_on_the_physics_model(host):
    result = host(mouse("solve"), "--robot", "physics", "--json").json
    assert (result["outcome"], result["stats"]["score"]) == ("goal", 22)
    assert result["seconds"] > 1


@pytest.fixture
def virtual(spawn, hook):
    process = spawn("robot", "virtual", "--maze", hook)
    process.port = process.stdout.readline().strip()
    return process


def test_a_program_reaches_the_goal_through_a_virtual_robot(host, virtual):
    result = host(mouse("solve"), "--port", virtual.port, "--json").json
    assert (result["outcome"], result["stats"]["score"], result["misreads"]) == ("goal", 22, [])


def test_the_size_of_an_unknown_maze_is_not_made_up(cli, virtual):
    done = cli("mms", "host", "--port", virtual.port, "--", *mouse("send=mazeWidth"))
    assert done.code == 1
    assert "mission.size" in done.err.splitlines()[-1]


def test_a_physics_robots_way_to_a_fault_is_logged(host):
    flat = "--robot", "physics", "--set", "robot.model.battery_v=5"
    assert host(mouse("solve"), *flat, "--log", "run.jsonl").code == 3
    assert [type(event) for event in read_log("run.jsonl").events[-2:]] == [Traced, Finished]
    traces = [event for event in read_log("run.jsonl").events if isinstance(event, Traced)]
    assert len(traces) == 2  # that of its first look, and that of the move that failed


def test_on_hardware_a_reset_waits_for_the_operator(spawn, hook, virtual):
    # It drives home first, so that this test need not pick the robot up.
    there_and_back = "moveForward;turnLeft;turnLeft;" * 2
    program = mouse(f"send={there_and_back}ackReset", "solve")
    command = "mms", "host", "--maze", hook, "--port", virtual.port, "--json", "--", *program
    process = spawn(*command)
    assert any("put the robot in cell (0, 0), facing north" in line for line in process.stderr)
    assert process.poll() is None
    process.stdin.write("\n")
    process.stdin.flush()
    assert finish(process).json["outcome"] == "goal"
    unattended = finish(spawn(*command))
    assert unattended.json["outcome"] == "refused_move"
    assert "Nobody confirmed" in unattended.err


@pytest.mark.parametrize(
    ("script", "ended", "outcome", "score"),
    [
        (TO_THE_GOAL, "goal", "goal", 18.7),
        (TO_THE_GOAL, "disconnected", "goal", 18.7),
        ("turnLeft", "disconnected", "robot_fault", 2000),
    ],
)
def test_a_board_that_is_the_solver_is_hosted(cli, hook, script, ended, outcome, score):
    replies = []

    def be_a_board(server):
        with server.accept()[0] as link, link.makefile("rb") as heard:
            link.settimeout(0.2)
            while True:  # as after a reset: what is sent while the port still opens is lost
                link.sendall(b"\xf0\x00log Running...\r\nsetText 0 0 S\nmazeWidth\n")
                try:
                    link.recv(1, socket.MSG_PEEK)
                    break
                except TimeoutError:
                    continue
            link.settimeout(None)
            link.sendall(script.replace(";", "\r\n").encode() + b"\n")
            for reply in heard:
                replies.append(reply)
                if replies.count(b"ack\n") == len(script.split(";")):
                    break

    with socket.create_server(("127.0.0.1", 0)) as server:
        board = threading.Thread(target=be_a_board, args=[server], daemon=True)
        board.start()
        url = f"socket://127.0.0.1:{server.getsockname()[1]}"
        flags = ["--stop-at-goal"] * (ended == "goal")
        result = cli("mms", "host", "--maze", hook, "--board", url, *flags, "--json").json
        board.join(60)
    assert (result["ended"], result["outcome"], result["stats"]["score"]) == (ended, outcome, score)
    assert result["stderr"].startswith("Running...\n")
    assert replies[0] == b"3\n"


@pytest.mark.parametrize("robot", ["grid", "physics"])
def test_a_program_can_do_the_search_of_a_race(cli, hook, robot):
    flags = "--maze", hook, "--robot", robot, "--explorer", f"mms:{quoted(mouse('solve'))}"
    facts = cli("race", *flags, "--json").json
    assert [run["kind"] for run in facts["runs"]][:2] == ["search", "speed"]
    assert facts["score"] == min(run["seconds"] for run in facts["runs"])


def test_a_program_that_fails_in_a_race_is_reported(cli, hook):
    program = f"mms:{quoted(mouse('send=turnLeft45'))}"
    ran = cli("race", "--maze", hook, "--explorer", program, "--json")
    assert (ran.code, ran.json["outcome"]) == (1, "refused_move") and "90 degrees" in ran.err
