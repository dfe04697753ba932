"""Writes config.h, the one file of the Arduino firmware that differs from robot to robot."""

import re
from collections.abc import Iterator
from functools import cache
from math import cos, pi, radians, sin, tan
from pathlib import Path

from tremaux.firmware_bridge.export.configure import (
    ROLES,
    cone_deg,
    firmware_settings,
    first_sensor,
    squareness,
    wall_sensors,
)
from tremaux.robot.description import I2c, Pin, RobotDescription, Sensor, Wire
from tremaux.robot.description.boards import AVR_BOARDS, SMALL_BOARDS
from tremaux.robot.errors import InputError
from tremaux.robot.motion import Style
from tremaux.robot.planning import shapes

_TIME_OF_FLIGHT = ("vl53l0x", "vl6180x")
_MEGA_INTERRUPTS = (2, 3, *range(10, 14), *range(18, 22), *range(50, 54), *range(62, 70))
_KINDS = {
    "infrared": "Infrared",
    "gp2y0a21": "Sharp21",
    "gp2y0a41": "Sharp41",
    "switch": "Switch",
    "ultrasonic": "Sonar",
    "vl53l0x": "Vl53l0x",
    "vl6180x": "Vl6180x",
}
# The share of its half angle at which a beam stops reading a wall that it is sliding off.
_EDGE_SHARES = {"ultrasonic": 0.85, "vl53l0x": 0.6, "vl6180x": 0.6}
_FINE_COUNTS_PER_MM = 1.0
_COMMENTS = {
    "left_counts_m": "encoder counts per metre; negative if it counts down going forward",
    "left_motor": "-1 if the motor runs backwards",
    "track_um": "between the wheels",
    "motor_mm_s_v": "steady speed per volt",
    "motor_lag_ms": "time to reach 63% of that speed",
    "friction_mv": "what it takes to keep a wheel just turning",
    "flat_mv": "below this the robot will not drive",
    "left_side": "each sensor's reading of a wall from a cell's centre",
    "side_range_mm": "infrared: a side wall this much further off reads a quarter as much",
    "side_reach_mm": "how far ahead of the axle the side beams meet the walls",
    "side_wall_mm": "it steers by a side wall that seems up to this much too far off",
    "front_range_mm": "infrared: a front wall this much further off reads a quarter as much",
    "front_apart_mm": "between the front sensors",
    "front_wall_mm": "it sees a front wall from this far before its cell's centre",
    "roll_on": "0 comes to rest before each report",
    "spin_mm_s_v": "at the wheels, spinning on the spot; 0 is as going forward",
    "start_mv": "what it takes to start a wheel from rest",
    "drop_mv": "lost in the motor driver",
    "battery_mv": "assumed, if there is no pin to read it on",
    "mismatch_ppt": "the left motor is stronger by this many parts in a thousand",
    "gyro_ppt": "the gyro's scale; negative if it is upside down",
}


def config_header(description: RobotDescription, name: str, style: Style | None = None) -> str:
    """`style` is a contest's. Raises InputError for a robot that the firmware cannot drive."""
    d = description
    sensors = {role: d.sensors[sensor] for role, sensor in wall_sensors(d).items()}
    _check_wiring(d)
    trades = not style and trades_calibration_for_curves(d)
    style = style or best_style(d)
    sections = (
        *(_board(d, name, style), _optional_parts(d, style, trades), _wheels(d)),
        *(_sensors(d, sensors), _turns(d), _settings(d)),
    )
    return "\n\n".join("\n".join(section) for section in sections) + "\n"


def best_style(description: RobotDescription) -> Style:
    """On an Uno or a Nano, the Wire library takes the flash that curves would."""
    d = description
    crowded = d.board in SMALL_BOARDS and any(sensor.on_i2c for sensor in d.sensors.values())
    return "pivot" if crowded else shapes.style_of(d)


def trades_calibration_for_curves(description: RobotDescription) -> bool:
    """Beside the link, an Uno or a Nano has the flash for only one of them."""
    return description.board in SMALL_BOARDS and best_style(description) != "pivot"


def tick_us(description: RobotDescription) -> int:
    """The control loop's period. An 8-bit chip cannot go faster, and a slow robot need not."""
    return 4000 if description.board not in AVR_BOARDS and description.top_mm_s > 1000 else 10000


@cache
def setting_limits() -> dict[str, tuple[int, int]]:
    """The least and most of each setting, in the order that the EEPROM numbers them."""
    header = (
        Path(__file__).parents[1] / "firmware" / "arduino" / "portable" / "settings.h"
    ).read_text()
    found = re.findall(r"X\((\w+), (-?\d+), (\d+)\)", header)
    return {name: (int(low), int(high)) for name, low, high in found}


def _check_wiring(d: RobotDescription) -> None:
    number = d.pinout.number
    for side, motor in ("left", d.motors.left), ("right", d.motors.right):
        if not motor.wiring:
            raise InputError(f"the firmware needs motors.{side} to name its pins.")
        inputs = (motor.forward, motor.back) if motor.wiring == "two_inputs" else ()
        if (motor.dir and not motor.pwm) or any(
            number(p or "") not in d.pinout.pwm for p in inputs
        ):
            raise InputError(
                f"the firmware needs PWM to set the speed of motors.{side}. Wire its enable pin, "
                f"or both of its inputs, to pins that have it: {d.pinout.listed(d.pinout.pwm)}."
            )
    if d.board == "mega" and d.has_encoders:
        for wire in _watched(d):
            if wire.owner.startswith("encoders") and wire.number not in _MEGA_INTERRUPTS:
                raise InputError(
                    f"{wire}: the firmware needs an interrupt on pin {wire.pin}. These have one: "
                    f"{d.pinout.listed(_MEGA_INTERRUPTS)}."
                )
    if (shared := d.motors.left.pwm) and number(shared) == number(d.motors.right.pwm or "0"):
        raise InputError("the firmware cannot steer with one pwm pin for both motors.")
    for name in wall_sensors(d).values():
        sensor = d.sensors[name]
        if not (sensor.pin or sensor.echo or sensor.on_i2c):
            raise InputError(f"the firmware needs sensors.{name} to name its pins.")
        if sensor.servo:
            raise InputError(
                f"the firmware does not turn a sensor on a servo. Fix sensors.{name} in place, "
                "and take `servo` out of the description."
            )
    rangers = {name: s for name, s in d.sensors.items() if s.kind in _TIME_OF_FLIGHT}
    awake = [name for name, sensor in rangers.items() if not sensor.xshut]
    if len(awake) > 1 or (awake and awake[0] not in wall_sensors(d).values()):
        raise InputError(
            f"sensors.{awake[-1]} needs an xshut pin: time-of-flight sensors all boot at one "
            "I2C address, so the firmware has to wake them one by one."
        )


def _watched(d: RobotDescription) -> list[Wire]:
    """The wires whose every edge matters. An encoder's xor pin shows both channels' edges."""
    encoders = vars(d.encoders) if d.encoders else {}
    covered = {f"encoders.{side}.b" for side, encoder in encoders.items() if encoder.xor}
    return [w for w in d.wires() if w.role in ("a", "b", "echo") and str(w) not in covered]


def _board(d: RobotDescription, name: str, style: Style) -> Iterator[str]:
    number = d.pinout.number
    pwm = {number(motor.pwm) for motor in (d.motors.left, d.motors.right) if motor.pwm}
    yield f"// Your robot's pins and constants, for the {d.pinout.title}."
    yield "// `tremaux robot firmware` wrote this from its description, so make changes there."
    yield '#pragma once\n\n#include "settings.h"\n'
    curves_too = d.board not in SMALL_BOARDS and style != "pivot"
    longest = 14 if curves_too else 20  # HELLO's reply has to fit in a frame
    name = re.sub(r"[^A-Za-z0-9]+", "-", name).strip("-")[:longest] or "robot"
    yield f'#define NAME "{name}"  // at most {longest} letters, digits and dashes'
    yield "const uint32_t BAUD = 115200;"
    yield f"const uint16_t TICK_US = {tick_us(d)}, TICK_MS = TICK_US / 1000;"
    yield f"const uint8_t ADC_BITS = {d.pinout.adc_max.bit_length()};"
    yield f"const uint16_t ADC_MV = {round(1000 * d.pinout.adc_v)};"
    yield _define(
        "PIN_CHANGE_INTERRUPTS", any(w.number not in d.pinout.interrupts for w in _watched(d))
    )
    # An L298N is too slow for it.
    yield _define("FAST_PWM", d.board in SMALL_BOARDS and pwm == {9, 10} and d.driver_drop_v < 1)


def _optional_parts(d: RobotDescription, style: Style, trades: bool) -> Iterator[str]:
    yield "// Parts that a build can leave out, to save flash."
    if trades:
        yield "#define CALIBRATION 1  // once it is calibrated, make this 0 and it will curve"
        yield "#define CURVES (!CALIBRATION)"
    else:
        yield _define("CALIBRATION", True)
        yield _define("CURVES", style != "pivot")
    yield _define("DIAGONALS", style == "diagonal")
    yield f"#define COMPACT {'CURVES' if d.board in SMALL_BOARDS else 0}  // see pose.h"


def _turns(d: RobotDescription) -> Iterator[str]:
    yield "// Worked out from the body, the tyres and the motors."
    yield f"const float STRAIGHT_MM_S = {shapes.straight_mm_s(d)};"
    yield f"const float DIAGONAL_MM_S = {shapes.diagonal_mm_s(d)};"
    yield f"const float GRIP_MM_S2 = {shapes.grip_mm_s2(d)};"
    yield f"const float CURVE_EASE = {shapes.EASE:.5f}, CURVE_ACCEL = {shapes.CURVE_ACCEL};"
    yield "const Turn TURNS[] PROGMEM = {  // see parts.h"
    for kind, s in shapes.shapes_of(d).items():
        if kind == shapes.KINDS[len(shapes.GRID_KINDS)]:
            yield "#if DIAGONALS"
        lengths = f"{s.before_mm:.1f}, {s.curve_mm:.1f}, {s.after_mm:.1f}"
        row = f"{{{lengths}, {s.speed_mm_s}, {round(s.turn_rad * 4 / pi)}}}"
        yield f"    {row},  // {kind}, which clears the walls by {s.clearance_mm:.0f} mm"
    yield "#endif\n};"


def _wheels(d: RobotDescription) -> Iterator[str]:
    motors = d.motors.left, d.motors.right
    yield "constexpr MotorPins MOTORS[2] = {  // pwm, dir, forward, back, servo"
    for m in motors:
        listed = ", ".join(_pin(d, pin) for pin in (m.pwm, m.dir, m.forward, m.back, m.servo))
        yield f"    {{{listed}}},"
    yield "};"
    yield f"const uint8_t STANDBY_PIN = {_pin(d, d.motors.standby)};"
    yield f"constexpr float MAX_VOLTS = {shapes.MAX_VOLTS};"
    yield _define("HAS_MOTOR_INPUTS", any(motor.forward for motor in motors))
    yield _define("HAS_WHEEL_SERVOS", any(motor.servo for motor in motors))
    yield _define("STICTION", d.start_v > d.friction_v or not d.has_encoders)
    encoders = (d.encoders.left, d.encoders.right) if d.encoders and d.has_encoders else ()
    channels = min((len(encoder.pins) for encoder in encoders), default=0)
    yield ""
    yield _define("ENCODER_CHANNELS", channels)
    coarse = channels == 1 or (channels == 2 and d.counts_per_mm < _FINE_COUNTS_PER_MM)
    yield _define("COARSE_ENCODERS", coarse)
    if encoders:
        pins = (f"{{{_pin(d, e.a)}, {_pin(d, e.b)}, {str(e.xor).lower()}}}" for e in encoders)
        yield f"constexpr EncoderPins ENCODERS[2] = {{{', '.join(pins)}}};"


def _sensors(d: RobotDescription, sensors: dict[str, Sensor]) -> Iterator[str]:
    yield "constexpr WallSensor SENSORS[ROLES] = {  // see parts.h"
    for role in ROLES:
        fields = _sensor_fields(d, sensors[role]) if role in sensors else ""
        yield f"    {{{fields}}},  // {role.replace('_', ' ')}"
    yield "};"
    kinds = sorted({f"1 << uint8_t(Kind::{_kind(sensor)})" for sensor in sensors.values()})
    yield f"const uint8_t KINDS = {' | '.join(kinds)};"
    gyro, button, battery = (first_sensor(d, kind) for kind in ("mpu6050", "button", "battery"))
    flight = any(sensor.kind in _TIME_OF_FLIGHT for sensor in sensors.values())
    yield _define("HAS_SONAR", any(sensor.kind == "ultrasonic" for sensor in sensors.values()))
    yield _define("HAS_TIME_OF_FLIGHT", flight)
    yield _define("HAS_GYRO", bool(gyro))
    yield _define("HAS_I2C", flight or bool(gyro))
    if flight or gyro:
        bus = d.i2c or I2c(sda=str(d.pinout.sda), scl=str(d.pinout.scl))
        yield f"const uint8_t SDA_PIN = {_pin(d, bus.sda)}, SCL_PIN = {_pin(d, bus.scl)};"
    if flight:
        idle = [
            _pin(d, s.xshut) for s in d.sensors.values() if s.xshut and s not in sensors.values()
        ]
        yield f"const uint8_t IDLE_XSHUT_PINS[] = {{{', '.join(idle) or 'NO_PIN'}}};  // of spares"
    if gyro:
        yield f"const uint8_t GYRO_ADDRESS = {gyro.address:#x};"
    yield ""
    yield from _button(d, button)
    yield _define("HAS_BATTERY", bool(battery and battery.pin))
    yield f"const uint8_t BATTERY_PIN = {_pin(d, battery.pin if battery else None)};"
    full_scale_mv = round(1000 * battery.full_scale_v) if battery else 0
    yield f"const uint32_t BATTERY_FULL_SCALE_MV = {full_scale_mv};"


def _button(d: RobotDescription, button: Sensor | None) -> Iterator[str]:
    pin = d.pinout.number(button.pin) if button and button.pin else None
    high = bool(button and button.active == "high")
    sharers = [s for s in d.sensors.values() if s.pin and d.pinout.number(s.pin) == pin]
    levels = [level for sensor in sharers for level in sensor.levels]
    threshold = (max(levels, default=0) + 1023) // 2 if high else min(levels, default=1023) // 2
    yield f"const uint8_t BUTTON_PIN = {_pin(d, button.pin if button else None)};"
    yield f"const bool BUTTON_DOWN = {'HIGH' if high else 'LOW'};"
    yield _define("BUTTON_IS_ANALOG", bool(levels) or pin in d.pinout.analog_only)
    yield f"const int16_t BUTTON_THRESHOLD = {threshold};"


def _sensor_fields(d: RobotDescription, sensor: Sensor) -> str:
    control = _pin(d, sensor.emitter or sensor.trigger or sensor.xshut)
    if sensor.kind == "switch":
        control = sensor.active.upper()
    aim, cone = radians(sensor.deg), radians(cone_deg(sensor))
    usual = squareness(sensor)
    spread = tan(radians(sensor.spec.beam_deg * _EDGE_SHARES.get(sensor.kind, 0)))
    x, y, *rest = (
        f"{round(value, 4) + 0:g}"
        for value in (*sensor.at_mm, cos(aim), sin(aim), cos(cone), sin(cone), usual, spread)
    )
    return "Kind::{}, {}, {}, {}, {}, {{{}, {}}}, {{{}, {}}}, {}, {}".format(
        _kind(sensor), _pin(d, sensor.pin or sensor.echo), control, x, y, *rest
    )


def _settings(d: RobotDescription) -> Iterator[str]:
    values = firmware_settings(d)
    yield "// What `tremaux robot calibrate` saves in the EEPROM overrides these. Keep their order."
    yield "constexpr Settings DEFAULTS PROGMEM = {"
    for name, (low, high) in setting_limits().items():
        if not low <= values[name] <= high:
            raise InputError(
                f"this description makes the firmware's {name} {values[name]}, and it must be "
                f"from {low} to {high}."
            )
        comment = f"  // {_COMMENTS[name]}" if name in _COMMENTS else ""
        yield f"    .{name} = {values[name]},{comment}"
    yield "};"


def _kind(sensor: Sensor) -> str:
    return _KINDS[sensor.part if sensor.kind == "sharp" else sensor.kind]


def _pin(d: RobotDescription, pin: Pin | None) -> str:
    return "NO_PIN" if pin is None else d.pinout.name(d.pinout.number(pin))


def _define(name: str, value: int) -> str:
    return f"#define {name} {int(value)}"
