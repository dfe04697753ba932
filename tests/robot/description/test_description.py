"""Robot descriptions: what they may leave out, and the mistakes that are refused."""

from pathlib import Path

import pytest

from tremaux import InputError
from tremaux.config import configure
from tremaux.config.descriptions import load_description
from tremaux.config.fill import SHIPPED
from tremaux.log.plain import to_plain
from tremaux.robot.description import BOARDS

SONAR = {"kind": "ultrasonic", "trigger": 2, "echo": 3}
RIGHT = {"pwm": 6, "dir": 9}


def described(**keys):
    return load_description(keys, "test")


@pytest.mark.parametrize("path", sorted((SHIPPED / "robots").iterdir()), ids=lambda p: p.stem)
def test_a_shipped_description_comes_back_from_a_log(path):
    description = load_description(path, "test")
    assert load_description(to_plain(description), "log") == description


def test_a_section_replaces_that_of_the_base_whole():
    Path("mine.yaml").write_text(
        "version: 2\nbase: uno-sonar\n"
        "motors:\n  left: {pwm: 6, forward: 5, back: 7}\n"
        "  right: {pwm: 10, dir: 8, reversed: true}\n"
        "encoders: {left: {a: 2, b: 4}, right: {a: 3}}\n"
        "sensors:\n  ahead: {kind: ultrasonic, at_mm: [80, 0], trigger: 11, echo: 12}\n"
        "  left: {kind: vl53l0x, at_mm: [40, 45], deg: 90, xshut: A0}\n  gyro: {kind: mpu6050}\n"
    )
    robot = load_description("mine.yaml", "test")
    assert list(robot.sensors) == ["ahead", "left", "gyro"]
    assert (robot.motors.left.wiring, robot.motors.right.wiring) == ("enable", "pwm_dir")
    assert (robot.cell_mm, robot.has_encoders) == (300, True)
    assert {wire.number for wire in robot.wires()} == {2, 3, 4, 5, 6, 7, 8, 10, 11, 12, 14, 18, 19}


def test_one_key_of_one_sensor_can_be_set():
    settings = ["robot.model=uno-sonar", "robot.model.sensors.left.deg=60"]
    sensors = configure(None, settings=settings).robot.model.sensors
    assert (sensors["left"].deg, sensors["left"].echo, sensors["right"].deg) == (60, "A3", -90)


def test_pins_of_its_own_do_not_meet_a_ukmarsbots():
    robot = described(board="uno", sensors={"front": SONAR}, motor_mm_s_v=120)
    assert [str(wire) for wire in robot.wires()] == ["sensors.front.trigger", "sensors.front.echo"]
    assert robot.spin_mm_s_v == 120


@pytest.mark.parametrize(
    ("board", "pin", "number"),
    [
        ("uno", "D6", 6),
        ("nano", "a7", 21),
        ("mega", "A0", 54),
        ("esp32", "GPIO21", 21),
        ("pico", "GP26", 26),
        ("stm32", "PB_3", 19),
    ],
)
def test_a_pin_goes_by_its_usual_names(board, pin, number):
    assert BOARDS[board].number(pin) == number


@pytest.mark.parametrize(
    "sensors",
    [
        {"one": {"kind": "ultrasonic", "trigger": 2, "echo": 2}},
        {"one": SONAR, "other": SONAR | {"echo": 4}},
        {n: {"kind": "infrared", "pin": "A0", "emitter": e} for n, e in (("a", 2), ("b", 3))},
    ],
)
def test_pins_that_builders_share(sensors):
    assert described(base="uno-sonar", sensors=sensors).wires()


@pytest.mark.parametrize(
    ("keys", "message"),
    [
        ({"sensors": {"f": SONAR | {"echo": "D5"}}}, "pin 5 is used twice.*left.pwm.*f.echo"),
        ({"sensors": {"g": {"kind": "mpu6050"}, "f": SONAR | {"echo": "A4"}}}, "twice.*i2c.sda"),
        ({"motors": {"left": {"pwm": 4, "dir": 7}, "right": RIGHT}}, "no PWM.*3, 5, 6, 9 to 11"),
        ({"motors": {"left": {"pwm": 5}, "right": RIGHT}}, "This one has pwm"),
        ({"motors": {"right": RIGHT}}, "both motors"),
        ({"encoders": {"left": {"b": 2}}}, "the pin a"),
        ({"sensors": {"f": SONAR | {"echo": "A6"}}}, "Uno has no pin 'A6'"),
        ({"board": "nano", "sensors": {"f": SONAR | {"echo": "A6"}}}, "analogue input only"),
        ({"sensors": {"f": {"kind": "sharp", "pin": 2}}}, "no analogue input"),
        ({"base": "tof-gyro", "sensors": {"f": SONAR | {"trigger": 37}}}, "an input only"),
        ({"sensors": {"f": {"kind": "ultrasonic", "trigger": 2}}}, "both trigger and echo"),
        ({"sensors": {"f": {"kind": "sharp", "xshut": 2}}}, "xshut: unknown key"),
        ({"sensors": {"f": {"kind": "ultrasound"}}}, "Did you mean 'ultrasonic'"),
        ({"sensors": {"f": SONAR | {"at_mm": [200, 0]}}}, "in a wall"),
        ({"sensors": {"f": SONAR | {"range_mm": 10}}}, "above min_mm"),
        ({"sensors": {"f": {"deg": 0}}}, "'kind' is missing"),
        ({"sensors": {"g": {"kind": "mpu6050", "address": "0x50"}}}, "from 104 to 105, not 80"),
        ({"world": {"kind": "wals"}}, "Did you mean 'walls'"),
        ({"limits": {"search_mm_s": 900}}, "must not exceed top_mm_s"),
        ({"flaws": {"top_mm_s": 900}}, "flaws.top_mm_s: unknown key here.*under `limits`"),
        ({"board": "unoo"}, "Did you mean 'uno'"),
        ({"lost_echoes": 2}, "0.02 is 2%"),
        ({"version": 4}, "Upgrade"),
    ],
)
def test_a_mistake_is_named(keys, message):
    with pytest.raises(InputError, match=message):
        described(**{"base": "uno-sonar"} | keys)
