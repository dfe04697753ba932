"""A UKMARSBOT's wiring, which is what a description means when it gives none of its own."""

from dataclasses import replace

from tremaux.robot.description.motors import Encoder, Encoders, Motor, Motors
from tremaux.robot.description.sensors import Sensor

MOTORS = Motors(left=Motor(pwm="9", dir="7"), right=Motor(pwm="10", dir="8", reversed=True))
ENCODERS = Encoders(
    left=Encoder(a="2", b="4", xor=True, reversed=True), right=Encoder(a="3", b="5", xor=True)
)
_DIP_LEVELS = (660, 647, 630, 614, 590, 570, 545, 522, 461, 429, 385, 343, 271, 212, 128, 44)
_MAIN_BOARD = {
    "button": Sensor(kind="button", pin="A6", active="high"),
    "dip": Sensor(kind="dip", pin="A6", levels=_DIP_LEVELS),
    "battery": Sensor(kind="battery", pin="A7"),
}
_FOUR_SENSORS = {
    "left_side": ("A2", "12"),
    "left_front": ("A3", "11"),
    "right_front": ("A0", "11"),
    "right_side": ("A1", "12"),
}
_THREE_SENSORS = {"left_side": ("A2", "12"), "front": ("A1", "12"), "right_side": ("A0", "12")}


class StockSensors(dict[str, Sensor]):
    """Sensors that were worked out from other keys, and must be again if those are replaced."""


def stock_sensors(side: Sensor, front: Sensor, wired: bool) -> StockSensors:
    """Either wall sensor board, given its left half."""
    single = not front.at_mm[1]
    fronts = [replace(front, deg=0.0)] if single else [front, _mirrored(front)]
    pins = _THREE_SENSORS if single else _FOUR_SENSORS
    sensors = StockSensors(zip(pins, [side, *fronts, _mirrored(side)], strict=True))
    if wired:
        for name, (pin, emitter) in pins.items():
            sensors[name] = replace(sensors[name], pin=pin, emitter=emitter)
        sensors.update(_MAIN_BOARD)
    return sensors


def _mirrored(sensor: Sensor) -> Sensor:
    return replace(sensor, at_mm=(sensor.at_mm[0], -sensor.at_mm[1]), deg=0.0 - sensor.deg)
