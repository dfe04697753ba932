"""`tremaux.simulate`: a controller under the referee."""

from itertools import pairwise
from math import dist
from types import SimpleNamespace

import pytest

import tremaux
from tests.sim.physics.circuit.test_pins import wired
from tests.sim.physics.robots import FLAWLESS, corridor, first_ukmarsbot
from tremaux.log import read_log
from tremaux.programs.kinds import open_program
from tremaux.robot.contest.rules import Rules
from tremaux.robot.contest.scorecard import Scorecard
from tremaux.robot.errors import ProgramError
from tremaux.robot.events import Attempted, Body, Placed, Scored, Traced, Unscored
from tremaux.runtime.referee import MAX_SERIAL, Referee
from tremaux.sim.physics.circuit import Mode
from tremaux.sim.physics.model import Model
from tremaux.sim.physics.parts.infrared import Infrared
from tremaux.sim.physics.parts.mpu6050 import Mpu6050
from tremaux.sim.physics.parts.ultrasonic import Ultrasonic
from tremaux.sim.physics.parts.vl53l0x import Vl53l0x

DASH = corridor(4, goals=((0, 3),))
SENSORS = {
    "front": {"kind": "ultrasonic", "at_mm": [60, 0]},
    "go": {"kind": "button"},
    "mode": {"kind": "dip", "levels": [0, 500, 1000]},
}
ROBOT = {"sensors": SENSORS, "counts_per_mm": 3.845, **FLAWLESS}


def simulate(control, maze=DASH, **options):
    return tremaux.simulate(control, maze, options.pop("model", ROBOT), **options)


def ahead(robot):
    while robot.read("front") > 60:
        yield 0.15, 0.15


def wait(seconds):
    yield from [(0, 0)] * round(seconds * 100)


def test_it_ends_as_the_axle_truly_enters_the_goal():
    result = simulate(ahead, log="run.jsonl")
    assert (result.outcome, result.touches, result.warnings) == ("goal", 0, [])
    assert result.path == [(0, 0), (0, 1), (0, 2), (0, 3)]
    events = read_log("run.jsonl").events
    samples = [sample for e in events if isinstance(e, Traced) for sample in e.samples]
    signals = [row for e in events if isinstance(e, Traced) for row in e.signals]
    assert next(e for e in events if isinstance(e, Body)).readings == (("front", "mm"),)
    assert (samples[0][0], samples[-1][0]) == (0, result.seconds)
    assert 540 <= samples[-1][2] < 545
    assert all(dist(a[1:3], b[1:3]) < 20 for a, b in pairwise(samples))
    assert signals[-1][1:5] == pytest.approx((0.15, 0.15, 408, 408), abs=1)


def test_a_seed_repeats_a_run():
    def events(seed):
        seen = []
        simulate(ahead, model="uno-sonar", seed=seed, seconds=1, watchers=[seen.append])
        simulate(
            lambda robot: iter([(0.6, 0.6)] * 80),
            model="uno-sonar",
            seed=seed,
            watchers=[seen.append],
        )
        return seen

    assert events(1) == events(1) != events(2)


def test_the_motors_are_cut_when_it_returns_and_it_rolls_to_rest():
    events = []
    result = simulate(lambda robot: iter([(0.2, 0.2)] * 30), watchers=[events.append])
    assert (result.outcome, result.path[-1]) == ("no_route", (0, 1))
    assert events[-2].signals[-1][1:5] == (0, 0, 0, 0)


def test_spinning_its_wheels_against_a_wall_gets_it_nowhere():
    def believes(robot):
        while robot.counts[0] < 3.845 * 2000:
            yield 1, 1

    walled = tremaux.Maze.from_walls([[15, 15]], goals=[(0, 1)])
    result = simulate(believes, walled)
    assert (result.outcome, result.path, result.touches) == ("no_route", [(0, 0)], 1)


def test_time_runs_out_and_with_no_time_given_an_idle_robot_is_not_waited_for():
    assert simulate(lambda robot: wait(99), seconds=40).seconds == 40
    idle = simulate(lambda robot: wait(99))
    assert (idle.outcome, round(idle.seconds)) == ("timeout", 32)
    assert "front was never read" in idle.warnings[0] and "never driven" in idle.warnings[1]


def test_a_duty_within_the_dead_band_is_pointed_out():
    assert "dead band" in simulate(ahead, model="uno-sonar", seconds=1).warnings[-1]


def test_a_robot_that_ends_where_it_began_has_still_turned_its_wheels():
    def there_and_back(robot):
        robot.read("front")
        yield from [(0.15, 0.15)] * 30
        while any(robot.counts):
            yield -0.05, -0.05
        yield from wait(1)
        print(*robot.counts)

    result = simulate(there_and_back, model=ROBOT | {"counts_per_mm": 0.1})
    assert (result.serial, result.warnings) == ("0 0\n", [])


@pytest.mark.parametrize(("seconds", "said"), [(0.5, "ended before"), (2, "was pressed once")])
def test_the_button_is_said_to_be_pressed_only_if_it_was(seconds, said):
    assert said in simulate(lambda robot: wait(9), seconds=seconds).warnings[-1]


def read_without_a_trigger(circuit):
    circuit.read(15, 0)


def read_in_the_dark(circuit):
    circuit.mode(4, Mode.OUTPUT, 0)
    circuit.analog(14, 0)


def read_without_a_start(circuit):
    circuit.i2c.write(0x29, b"\x1e", 0)
    circuit.i2c.read(0x29, 2, 0)


def read_only_the_accelerometer(circuit):
    circuit.i2c.write(0x68, b"\x6b\x00", 0)
    circuit.step(0.1)
    circuit.i2c.write(0x68, b"\x3b", 0.1)
    circuit.i2c.read(0x68, 6, 0.1)


@pytest.mark.parametrize(
    ("sensor", "act", "said"),
    [
        (Ultrasonic(trigger="A0", echo="A1"), read_without_a_trigger, "trigger"),
        (Infrared(pin="A0", emitter="4"), read_in_the_dark, "only ever low"),
        (Vl53l0x(), read_without_a_start, "has made no measurement"),
        (Mpu6050(), read_only_the_accelerometer, "yaw rate is never read"),
    ],
)
def test_a_sensor_that_is_read_in_vain_is_not_called_unread(sensor, act, said):
    circuit = wired(sensors={"eye": sensor})
    act(circuit)
    program = SimpleNamespace(
        step=lambda data: circuit.step(0.01) and b"", ended=False, warnings=circuit.warnings
    )
    program.place, program.seconds = lambda last_s: None, 0.0
    [warning] = [w for w in Referee(circuit.model, program, 0.05).run().warnings if "eye" in w]
    assert said in warning


def fails(robot):
    print("last words")
    yield robot.read("fornt"), 0


@pytest.mark.parametrize(
    ("control", "message"),
    [
        (fails, "Did you mean 'front'"),
        (lambda robot: iter([0.5]), "left and right duties"),
        (lambda robot: iter([(float("nan"), 0)]), "left and right duties"),
        (lambda robot: iter([("a", "b")]), "left and right duties"),
        (lambda robot: (0.5, 0.5), "no `yield`"),
        (lambda robot: exit(3), "SystemExit"),
    ],
)
def test_a_failing_controller_is_an_outcome(control, message):
    result = simulate(control)
    assert result.outcome == "explorer_error" and message in result.message
    assert result.serial == "last words\n" * (control is fails)


def test_a_controller_that_never_yields_is_ended():
    def hangs(robot):
        yield 0, 0
        while True:
            pass

    program = open_program(hangs, Model(DASH, first_ukmarsbot()), think_limit_s=0.1)
    program.step()
    with pytest.raises(ProgramError, match="without yielding"):
        program.step()


def test_a_flood_of_output_is_cut():
    def floods(robot):
        while True:
            print("x" * 9999)
            yield 0, 0

    result = simulate(floods, seconds=1)
    assert len(result.serial) == MAX_SERIAL and "1,000,000 bytes" in result.warnings[-1]


def test_an_encoder_with_one_channel_counts_up_in_reverse():
    def backs(robot):
        yield from [(-0.1, -0.1)] * 20
        print(*robot.counts)

    encoders = {"left": {"a": 2, "b": 4}, "right": {"a": 3}}
    left, right = map(int, simulate(backs, model=ROBOT | {"encoders": encoders}).serial.split())
    assert left < -50 and right == pytest.approx(-left, abs=2)


def changes(robot):
    last = None
    while True:
        now = robot.read("go"), robot.read("mode"), round(robot.read("front"))
        if now != last:
            print(robot.seconds, *(last := now))
        yield 0, 0


def test_the_button_is_pressed_once():
    lines = simulate(changes, seconds=9).serial.splitlines()
    assert lines == ["0.0 0 0 564", "1.0 1 0 564", "1.5 0 0 564"]


def test_actions_take_place_on_time():
    actions = [
        {"at_s": 3, "press": "go", "for_s": 0.1},
        {"set": "mode", "to": 2},
        {"place": "back_wall"},
        {"at_s": 1.2, "cover": "front", "mm": 30, "for_s": 0.6},
    ]
    lines = simulate(changes, seconds=4, actions=actions).serial.splitlines()
    assert lines == ["0.0 0 2 612", "1.2 0 2 30", "1.8 0 2 612", "3.0 1 2 612", "3.1 0 2 612"]


@pytest.mark.parametrize(
    ("options", "message"),
    [
        ({"actions": [{"press": "og"}]}, "no button named 'og'"),
        ({"actions": [{"set": "mode", "to": 3}]}, "settings 0 to 2"),
        ({"actions": [{"at_s": 1}]}, "exactly one"),
        ({"seconds": 0}, "above 0"),
        ({"emulator": "avr"}, "for an Arduino sketch"),
        ({"model": "uno"}, "uno-sonar"),
        ({"rules": "ukmars", "maze": corridor(3)}, "needs a goal"),
        ({"maze": "maze.txt"}, "needs a Maze"),
    ],
)
def test_bad_input_is_raised(options, message):
    with pytest.raises(tremaux.InputError, match=message):
        simulate(ahead, **options)


def shuttle(*stops_s):
    """To the goal and back for each stop, which it then makes in the start cell; a little faster
    each time."""

    def control(robot):
        for lap, stop_s in enumerate(stops_s):
            while robot.counts[0] < 3.845 * 460:
                yield 0.12 + lap / 50, 0.12 + lap / 50
            while robot.counts[0] > 3.845 * 20:
                yield -0.1, -0.1
            yield from wait(stop_s)

    return control


def test_a_contest_times_each_run_and_not_one_that_is_begun_too_soon():
    events = []
    result = simulate(shuttle(2.5, 1, 0), rules="ukmars", watchers=[events.append])
    assert [(run["kind"], run["seconds"] is None) for run in result.runs] == [
        ("search", False),
        ("speed", False),
        ("speed", True),
    ]
    # 360 mm from the start's edge to the goal's, at 475 x (0.14 x 8 - 0.34) mm/s
    assert result.score == result.runs[1]["seconds"] == pytest.approx(0.97, abs=0.06)
    assert (result.outcome, result.best_run) == ("goal", 2)
    assert "run 3 is not timed" in result.warnings[-1]
    runs = [event for event in events if isinstance(event, Attempted | Scored | Unscored)]
    assert list(map(type, runs)) == [Attempted, Scored, Attempted, Scored, Attempted, Unscored]
    reason = "the robot had not stood still in the start cell for 2 s"
    assert runs[-1] == Unscored(3, reason, reached_goal=True)
    assert [(run["reached_goal"], run["reason"]) for run in result.runs[1:]] == [
        (True, None),
        (True, reason),
    ]
    assert events[-1].warnings == tuple(result.warnings)


def test_a_runs_speed_is_the_bodys_and_not_a_wheels():
    duties = [(0.15, 0.15)] * 50 + [(0, 0)] * 40 + [(-0.4, 0.4)] * 50
    spun, straight = (simulate(lambda _, n=n: iter(duties[:n]), rules="ukmars") for n in (140, 90))
    assert spun.runs[0]["speed_mm_s"] == straight.runs[0]["speed_mm_s"] > 300


@pytest.mark.parametrize(
    ("duties", "reason"),
    [
        ([(0.15, 0.15)] * 50 + [(-0.15, -0.15)] * 90, "the robot came back to the start"),
        ([(0.15, 0.15)] * 50, "the program ended"),
        ([(0.15, 0.15)] * 50 + [None], "the program failed"),
        ([(0.15, 0.15)] * 50 + [(0, 0)] * 999, "the time ran out"),
    ],
)
def test_a_run_that_does_not_reach_the_goal_says_why(duties, reason):
    [run] = simulate(lambda robot: iter(duties), rules="ukmars", seconds=5).runs
    assert (run["reached_goal"], run["reason"]) == (False, reason)


def test_a_run_that_reaches_the_goal_too_late_says_so():
    card = Scorecard(Rules(time_limit_s=60))
    card.begin("speed", (0, 0), 55, 300)
    assert card.finish(60.5) == Unscored(1, "the time limit of 60 s had passed", reached_goal=True)
    assert card.best is None and not card.running


def test_a_contest_ends_with_its_last_run():
    result = simulate(shuttle(*[0] * 9), rules={"time_limit_s": 600, "max_runs": 2})
    assert (len(result.runs), result.path[-1]) == (2, (0, 3))


def test_a_stuck_robot_is_put_back_at_a_price():
    starts, events = [], []

    def sticks_once(robot):
        starts.append(robot.seconds)
        yield from ahead(robot) if starts[1:] else [(0.15, 0.15)] * 60 + [(0, 0)] * 9999

    rules = {"time_limit_s": 600, "touched_penalty_s": 2}
    result = simulate(sticks_once, rules=rules, watchers=[events.append])
    assert (starts, result.put_backs) == ([0, 0], 1)
    assert result.moves == len(result.path) - 2, "being carried is no move"
    assert result.path[:4] == [(0, 0), (0, 1), (0, 0), (0, 1)]
    assert [run["touched"] for run in result.runs] == [False, True]
    assert result.runs[0]["reason"] == "the robot was stuck"
    assert result.runs[1]["began_s"] > 20
    assert result.score == pytest.approx(result.runs[1]["seconds"] + 2)
    assert sum(isinstance(event, Placed) for event in events) == 1
