"""The calibration verbs as methods, and the operator's part. See docs/reference/calibration.md."""

import re
from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass
from statistics import fmean, median
from typing import Protocol

from tremaux.firmware_bridge.export.configure import ROLES
from tremaux.firmware_bridge.export.faults import FAULTS, Fault
from tremaux.firmware_bridge.export.settings import LIMITS, OPTIONAL
from tremaux.firmware_bridge.firmware.micropython.mouse.settings import check
from tremaux.robot.errors import InputError, RobotFault, suggest

Measured = dict[str, float]
"""Settings, before they are rounded."""

NO_TARGET_MM = 2000
"""A range finder that reads this much sees nothing."""

_SAMPLES, _RANGE_SAMPLES, _RANGE_PERIOD_S = 32, 7, 0.06
_FINE_COUNTS_M = 1000
_KINDS = {"I": "brightness", "D": "distance", "S": "switch"}
_ADVICE = {
    Fault.STALL: "Calibrate `wires` and `motors` first.",
    Fault.SENSOR: "Check its power, and that trigger and echo, or SDA and SCL, are not crossed.",
    Fault.LOST: "Move it further from the walls.",
}
"""Where calibration has better advice than a run does."""


class Operator(Protocol):
    """The person who handles the robot during calibration."""

    def tell(self, text: str) -> None: ...
    def wait_for(self, request: str) -> None: ...
    def number(self, question: str, default: float, low: float, high: float) -> float: ...
    def choose(self, question: str, answers: Sequence[str]) -> int: ...
    def pause(self, seconds: float) -> None: ...


class MiswiredError(RobotFault):
    """Parts are on each other's pins, which no setting can put right."""

    def __init__(self, message: str, moves: Mapping[str, str]) -> None:
        super().__init__(message)
        self.moves = dict(moves)
        """Each part that is out of place, and the part whose pins it is really on."""


@dataclass(frozen=True, slots=True)
class Parts:
    """What the firmware was built for."""

    encoder_channels: int
    reads_battery: bool
    sensors: dict[str, str]
    """For each role that has one, what it reads: brightness, distance or switch."""

    def name(self, role: str) -> str:
        """What an owner calls that sensor."""
        is_only_front = role == "left_front" and "right_front" not in self.sensors
        return "front" if is_only_front else role.replace("_", " ")


@dataclass(frozen=True, slots=True)
class Raw:
    left_side: float
    left_front: float
    right_front: float
    right_side: float
    left_count: float
    right_count: float
    battery_mv: float
    gyro_mdeg: float | None = None

    def counts_since(self, before: "Raw") -> dict[str, float]:
        left, right = self.left_count - before.left_count, self.right_count - before.right_count
        return {"left": left, "right": right}


@dataclass(frozen=True, slots=True)
class Pulse:
    """How far each wheel went by its encoder, and the seconds that it really took."""

    left_mm: float
    right_mm: float
    seconds: float
    gyro_deg: float | None


class Rig:
    """`ask` runs one command on the robot and returns its final reply."""

    def __init__(self, ask: Callable[[str], str]) -> None:
        self._ask = ask
        self.settings = {name: self._numbers(f"GET {name}", 1)[0] for name in self._known_names()}
        self.parts = self._parts()

    @property
    def has_fine_encoders(self) -> bool:
        """Whether they can time a motor: both channels, and a count in every mm."""
        counts_m = abs(self.settings["left_counts_m"])
        return self.parts.encoder_channels == 2 and counts_m >= _FINE_COUNTS_M

    def raw(self) -> Raw:
        return Raw(*self._numbers("RAW", 7)[:8])

    def average(self, pause: Callable[[float], None]) -> Raw:
        """The mean readings at rest. A range finder is read slowly, and its outliers dropped."""
        kinds = self.parts.sensors
        slow = "distance" in kinds.values()
        samples = []
        for _ in range(_RANGE_SAMPLES if set(kinds.values()) == {"distance"} else _SAMPLES):
            if slow:
                pause(_RANGE_PERIOD_S)
            samples.append(self._numbers("RAW", 7)[:7])
        columns = list(zip(*samples, strict=True))
        middles = [
            fmean if kinds.get(role) == "brightness" else _mean_near_median for role in ROLES
        ]
        readings = [middle(column) for middle, column in zip(middles, columns, strict=False)]
        return Raw(*readings, *map(fmean, columns[len(ROLES) :]))

    def wheels_mm(self, before: Raw, after: Raw) -> list[float]:
        counts = after.counts_since(before).items()
        return [1000 * count / self.settings[f"{side}_counts_m"] for side, count in counts]

    def rolled_mm(self, before: Raw, after: Raw) -> float:
        return fmean(self.wheels_mm(before, after))

    def pulse(self, left_v: float, right_v: float, seconds: float) -> Pulse:
        """Drive blind from rest."""
        command = f"PULSE {round(1000 * left_v)} {round(1000 * right_v)} {round(1000 * seconds)}"
        left, right, milliseconds, *gyro = self._numbers(command, 3)
        return Pulse(
            1000 * left / self.settings["left_counts_m"],
            1000 * right / self.settings["right_counts_m"],
            milliseconds / 1000,
            gyro[0] / 1000 if gyro else None,
        )

    def save_measured(self, measured: Measured) -> dict[str, int]:
        """Save those of these settings that this firmware has, and return them."""
        changes = {name: round(measured[name]) for name in measured if name in self.settings}
        try:
            check_settings(changes)
        except InputError as error:
            raise RobotFault(f"that measurement cannot be right: {error}") from None
        self.save(changes)
        return changes

    def save(self, changes: Mapping[str, int]) -> None:
        """Change all of these for good or, if any is out of range, none."""
        check_settings(changes)
        for name in changes.keys() - self.settings.keys():
            raise InputError(f"this robot's firmware has no setting {name}. Flash a newer one.")
        for name, value in changes.items():
            self.command(f"SET {name} {value}")
            self.settings[name] = value
        self.command("SAVE")

    def command(self, command: str) -> list[str]:
        """The words after OK."""
        verdict, *words = self._ask(command).split() or [""]
        if verdict != "OK":
            why = f"it answered {' '.join([verdict, *words])!r}."
            if fault := FAULTS.get("".join(words)):
                why = f"{fault.meaning} {_ADVICE.get(fault, fault.advice)}".strip()
            raise RobotFault(f"the robot refused {command}: {why}")
        return words

    def _known_names(self) -> list[str]:
        """Firmware that was flashed before a setting existed does not have it."""
        return [
            name
            for name in LIMITS
            if name not in OPTIONAL or self._ask(f"GET {name}") != "ERR args"
        ]

    def _parts(self) -> Parts:
        """Firmware too old to answer PARTS has quadrature encoders and four infrared sensors."""
        reply = self._ask("PARTS")
        if reply == "ERR unsupported":
            reply = "OK 2 1 IIII"
        if not (match := re.match(r"OK ([012]) ([01]) ([-IDS][IDS][-IDS]{2})", reply)):
            raise RobotFault(f"the robot answered PARTS with {reply!r}.")
        letters = zip(ROLES, match[3], strict=True)
        sensors = {role: _KINDS[letter] for role, letter in letters if letter in _KINDS}
        if not self.settings["front_apart_mm"]:
            sensors.pop("right_front", None)
        return Parts(int(match[1]), match[2] == "1", sensors)

    def _numbers(self, command: str, count: int) -> list[int]:
        """The numbers in the reply, of which there must be at least `count`."""
        words = [word for word in self.command(command) if "=" not in word]
        if len(words) < count or not all(word.removeprefix("-").isdecimal() for word in words):
            raise RobotFault(f"the robot answered {command} with {words}, not {count} numbers.")
        return [int(word) for word in words]


def check_settings(settings: Mapping[str, object]) -> None:
    for name, value in settings.items():
        if name not in LIMITS:
            raise InputError(f"unknown setting {name!r}. {suggest(name, LIMITS)}")
        try:
            check(name, value)
        except ValueError as error:
            raise InputError(f"{error}; it was given {value!r}.") from None


def _mean_near_median(values: Sequence[float]) -> float:
    middle = median(values)
    near = [value for value in values if abs(value - middle) <= 0.1 * middle + 5]
    return fmean(near or [middle])
