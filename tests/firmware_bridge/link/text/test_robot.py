"""The text robot against boards that boot, chatter and fail, on a simulated clock."""

import threading
from contextlib import ExitStack
from functools import partial

import pytest

import tremaux
from tests.contract import AHEAD, MAZE, RobotContract
from tests.firmware_bridge.link.text.homemade import LetterRobot
from tests.firmware_bridge.link.wire import Wire
from tremaux import InputError, Motion, RobotFault, Side
from tremaux.backends.text import TextBackend
from tremaux.config.fill import fill
from tremaux.config.node import Node, Source
from tremaux.firmware_bridge.link.text.device import TextDevice

WALLS = "{left},{ahead},{right}"
KEYS = {
    "port": "the wire",
    "line_end": "",
    "sense": {"send": "S", "reply": WALLS},
    "forward": {"send": "F", "reply": "OK"},
    "left": {"send": "L", "reply": "OK"},
    "right": {"send": "R", "reply": "OK"},
}


def command(send, reply="OK", **more):
    return {"send": send, "reply": reply, **more}


def backend(**keys):
    return fill(TextBackend, Node.of(KEYS | keys, Source("the test")))


MOVING = {"left": command("L", moves=True), "right": command("R", moves=True)}
DIALECTS = {
    "letters": {},
    "back and marker": {"back": command("B"), "sense": command("S", WALLS + " {back} {goal}")},
    "one sensor": {"sense": command("S", "d={ahead}mm", wall_below=90, no_echo=0)},
    "infrared": {"sense": command("S", "{_} " + WALLS, wall_above=300), "line_end": "\\r\\n"},
    "walls in each reply": {
        "forward": command("F", WALLS, blocked="NO"),
        "left": command("L", WALLS),
        "right": command("R", WALLS),
    },
    "turns that drive": {**MOVING, "back": command("B")},
    "all that drive": {**MOVING, "back": command("B", moves=True)},
    "only left drives": {"left": MOVING["left"]},
}


def device(wire, dialect, maze=MAZE, **options):
    return TextDevice(dialect, tremaux.GridRobot(maze), bool, clock=wire.clock, **options)


class TestContract(RobotContract):
    @pytest.fixture(params=DIALECTS)
    def open_robot(self, request):
        def open_robot(maze):
            wire, dialect = Wire(), backend(**DIALECTS[request.param])
            board = device(wire, dialect, maze, tell=pytest.fail)
            return stack.enter_context(wire.open(board, dialect))

        with ExitStack() as stack:
            yield open_robot


@pytest.mark.parametrize("name", DIALECTS)
def test_each_dialect_explores_a_maze_of_unknown_size_as_the_grid_does(name):
    maze, mission = tremaux.generate_maze("braided", 5, 3), tremaux.Mission(size=None, goal=None)
    wire, dialect = Wire(), backend(**DIALECTS[name])
    with wire.open(device(wire, dialect, maze, tell=pytest.fail), dialect) as robot:
        result = tremaux.run("stack", robot, mission)
    path = tremaux.run("stack", maze, mission).path  # a real robot then rechecks some walls
    assert (result.outcome, result.path[: len(path)]) == ("explored", path)


class Script:
    """Answers each command with its text, whose pieces come 0.3 s apart."""

    def __init__(self, wire, **replies):
        self.wire, self.replies, self.due = wire, {"F": [b"OK\n"], **replies}, []

    def exchange(self, data, wait_s):
        for letter in data.decode():
            pieces = self.replies.get(letter, [])
            self.due += [(self.wire.now_s + 0.3 * n, piece) for n, piece in enumerate(pieces)]
        return self.due.pop(0)[1] if self.due and self.due[0][0] <= self.wire.now_s else b""


def sensed(pieces, **sense):
    wire = Wire()
    with wire.open(Script(wire, S=pieces), backend(sense=KEYS["sense"] | sense)) as robot:
        return str(robot.sense().walls)


@pytest.mark.parametrize(
    ("pieces", "sense"),
    [
        ([b"1,0,1\r"], {}),
        ([b"  1, 0 ,1 \r\n"], {}),
        ([b"1,0,1"], {}),
        ([b"True,false,TRUE\n"], {}),
        ([b"raw 0,1,0\n\xff\xfe\n0,1,0 next\n", b"1,0,1\n> "], {}),
        ([b"x" * 5000 + b"0,1,0\n1,0,1\n"], {}),
        ([b"14.9,1", b"50,7\n"], {"wall_below": 15}),
        ([b"3,inf,1", b"\n"], {"wall_below": 15}),
        ([b"3,0,1\n"], {"wall_below": 15, "no_echo": 0}),
        ([b"0,1,0\n"], {"wall_below": 1}),
        ([b"[7.4V] R=1 F=0 L=1\n"], {"reply": "[{_}V] R={right} F={ahead} L={left}"}),
    ],
)
def test_a_reply_is_found_however_it_is_printed(pieces, sense, caplog):
    assert sensed(pieces, **sense) == "101?" and not caplog.text


def test_half_a_distance_is_not_read_as_a_wall():
    assert sensed([b"5,5,1", b"50\n"], wall_below=15) == "110?"


def test_a_distance_of_0_is_a_wall_and_no_echo_is_suggested_once(caplog):
    assert sensed([b"5,0,50\n"], wall_below=15) == "110?"
    assert caplog.text.count("no_echo: 0") == 1


@pytest.mark.parametrize(
    ("pieces", "sense", "told"),
    [
        ([], {}, "did not answer 'S'.*robot.baud"),
        ([b"\xf8\0\x80\xfe"], {}, "wrong baud"),
        ([b"1;0;1\n"], {}, "the reply   '{left},{ahead},{right}'\n  it printed  '1;0;1'"),
        ([b"12,40,9\n"], {}, "add wall_below"),
        ([b"\x1b[2J\n"], {}, r"it printed  '\\x1b"),
        ([b"12,40,9"], {"wall_below": 15}, "did not answer"),
    ],
)
def test_a_reply_that_does_not_fit_is_shown_beside_the_pattern(pieces, sense, told):
    with pytest.raises(RobotFault, match=f"(?s){told}"):
        sensed(pieces, **sense)


@pytest.mark.parametrize("queues", [False, True])
def test_it_waits_for_the_board_to_boot_and_takes_no_queued_reply_for_a_moves(queues):
    wire, dialect = Wire(), backend(**DIALECTS["walls in each reply"])
    board, queue = device(wire, dialect), []
    exchange = board.exchange

    def booting(data, wait_s):
        queue.extend(data * (queues or wire.now_s > 3.5))
        is_ready = wire.now_s > 3.5 and round(wire.now_s * 200) % 100 == 0  # and slow to answer
        return exchange(bytes([queue.pop(0)]), 0) if queue and is_ready else b""

    board.exchange = booting
    with wire.open(board, dialect) as robot:
        assert [str(robot.move(Motion((AHEAD,))).walls) for _ in range(2)] == ["100?", "110?"]


class Sketch(LetterRobot):
    """Its `loop` is a generator, which yields seconds to wait, or text to print."""

    def __init__(self, wire, loop):
        super().__init__()
        self.wire, self.unread, self.busy_until, self.steps = wire, "", 0, loop(self)

    def read(self):
        letter, self.unread = self.unread[:1], self.unread[1:]
        return letter

    def exchange(self, data, wait_s):
        self.unread += data.decode()
        if self.wire.now_s < self.busy_until:
            return b""
        if isinstance(step := next(self.steps), str):
            return step.encode()
        self.busy_until = self.wire.now_s + step
        return b""


def walls_after_any_character(sketch, streams=False):
    while True:
        if (letter := sketch.read()) or streams:
            sketch.act(letter)
            yield 0.2
            yield sketch.act("S")
        yield 0


def walls_as_it_boots(sketch):
    yield 0.4
    yield sketch.act("S")
    yield from walls_after_any_character(sketch)


def ok_after_any_command(sketch):
    while True:
        if letter := sketch.read():
            yield sketch.act(letter).removesuffix("OK\n")
            yield 0.03 if letter == "S" else 4
            yield "OK\n"
        yield 0


def read_string(sketch, sense_s=0.1):
    """As Arduino's does, it reads until a second of silence."""
    while True:
        text, heard_at = "", sketch.wire.now_s
        while sketch.wire.now_s - heard_at < 1 or not text:
            if letter := sketch.read():
                text, heard_at = text + letter, sketch.wire.now_s
            yield 0
        yield sense_s
        yield sketch.act(text) if len(text) == 1 else "unknown\n"


@pytest.mark.parametrize(
    ("loop", "keys"),
    [
        (walls_after_any_character, DIALECTS["walls in each reply"] | {"line_end": "\n"}),
        (walls_as_it_boots, DIALECTS["walls in each reply"]),
        (ok_after_any_command, {}),
        (read_string, {}),
        (partial(read_string, sense_s=0.9), {}),
    ],
)
def test_each_reply_is_taken_for_the_command_that_it_answers(loop, keys):
    wire = Wire()
    with wire.open(sketch := Sketch(wire, loop), backend(**keys)) as robot:
        result = tremaux.run("flood", robot, tremaux.Mission(size=(4, 4), goal=(3, 3)))
    assert (result.outcome, sketch.x, sketch.y, sketch.crashes) == ("goal", 3, 3, 0)


def test_a_robot_that_prints_a_moves_reply_all_the_time_is_not_driven():
    wire = Wire()
    sketch = Sketch(wire, partial(walls_after_any_character, streams=True))
    opening = wire.open(sketch, backend(**DIALECTS["walls in each reply"]))
    with pytest.raises(RobotFault, match="keeps printing '1,0,1' unasked"), opening:
        pass
    assert set(wire.sent) == {b"S"}


def test_a_refusal_that_also_fits_the_reply_is_a_refusal():
    wire, dialect = Wire(), backend(forward=command("F", "DONE {_}", blocked="DONE wall"))
    with wire.open(Script(wire, S=[b"1,0,1\n"], F=[b"DONE wall\n"]), dialect) as robot:
        assert robot.move(Motion((AHEAD,))).blocked


def test_sensing_never_turns_a_robot_that_owes_a_turn():
    wire, dialect = Wire(), backend(**DIALECTS["turns that drive"])
    with wire.open(device(wire, dialect), dialect) as robot:
        walls = robot.turn(Side.LEFT).walls
        wire.sent.clear()
        assert (robot.sense().walls, wire.sent) == (walls, [b"S"])


def test_a_command_that_could_erase_a_sketch_is_not_sent_to_the_bootloader():
    wire, dialect = Wire(), backend(sense=command("d", WALLS))
    wire.write = lambda data, write=wire.write: (times.append(wire.now_s), write(data))
    times = []
    with wire.open(device(wire, dialect), dialect):
        assert times[0] >= 2


@pytest.mark.parametrize(
    ("stop", "confirmed"), [(None, False), ({"send": "X"}, False), (command("X", "STOPPED"), True)]
)
def test_a_halt_in_mid_move_says_whether_the_robot_is_known_to_stand(stop, confirmed, caplog):
    wire = Wire()
    board = Script(wire, S=[b"1,0,1\n"], F=[], X=[b"STOPPED\n"])
    with wire.open(board, backend(stop=stop, move_timeout_s=10**9)) as robot:
        halting = threading.Thread(target=robot.halt)
        wire.write = lambda data, write=wire.write: (write(data), data == b"F" and halting.start())
        with pytest.raises(RobotFault, match="told to stop"):
            robot.move(Motion((AHEAD,)))
        halting.join()
    assert wire.sent[wire.sent.index(b"F") :] == [b"F", *[b"X"] * bool(stop)]
    assert robot.stop_confirmed is confirmed
    assert ("no stop command" in caplog.text) == (stop is None)


@pytest.mark.parametrize(
    ("keys", "why"),
    [
        ({"sense": command("S", "{left},{front}")}, "Did you mean 'ahead'"),
        ({"sense": command("S", "{left},{right}")}, "needs {ahead}"),
        ({"sense": command("S", "{left}{ahead}", wall_below=9)}, "between its distances"),
        ({"sense": command("S", {"ahead": None})}, "put quotes"),
        ({"forward": {"send": "F"}}, "'reply' is missing"),
        ({"forward": command("F", "{ok}")}, "in forward, reply has no field {ok}"),
        ({"stop": {"send": "S"}}, "sense and stop both send 'S'"),
        ({"line_end": "CRLF"}, "line_end is"),
        ({"baud": 0}, "baud must be above 0"),
        (MOVING, "needs `back`"),
        ({**DIALECTS["all that drive"], **DIALECTS["one sensor"]}, "must sense {left}"),
    ],
)
def test_a_config_that_cannot_work_is_refused(keys, why):
    with pytest.raises(InputError) as error:
        backend(**keys)
    assert why in str(error.value)
