"""The calibration verbs as methods, and the operator's part. See docs/calibration.md."""

from collections.abc import Callable, Mapping
from dataclasses import dataclass
from statistics import fmean
from typing import Protocol

from tremaux.firmware_bridge.firmware.micropython.mouse.settings import LIMITS, OPTIONAL, check
from tremaux.robot.errors import InputError, RobotFault, suggest

_SAMPLES = 32
_FAULTS = {
    "battery": "its battery is flat, or its power switch is off",
    "button": "its stop button was pressed",
    "stall": "its wheels did not follow the motors. Calibrate `wheels` and `motors` first",
    "sensor": "a sensor on its I2C bus does not answer. Check the wires",
    "storage": "it could not write its settings file",
}


class Operator(Protocol):
    """The person who handles the robot during calibration."""

    def tell(self, text: str) -> None: ...
    def wait_for(self, request: str) -> None: ...
    def number(self, question: str, default: float, low: float, high: float) -> float: ...
    def pause(self, seconds: float) -> None: ...


@dataclass(frozen=True, slots=True)
class Raw:
    left_side: float
    left_front: float
    right_front: float
    right_side: float
    left_count: float
    right_count: float


class Rig:
    """`ask` runs one command on the robot and returns its final reply."""

    def __init__(self, ask: Callable[[str], str]) -> None:
        self._ask = ask
        self.settings = {name: self._numbers(f"GET {name}", 1)[0] for name in self._known_names()}

    def raw(self) -> Raw:
        return Raw(*self._numbers("RAW", 6))

    def average(self) -> Raw:
        samples = [self._numbers("RAW", 6) for _ in range(_SAMPLES)]
        return Raw(*map(fmean, zip(*samples, strict=True)))

    def rolled_mm(self, before: Raw, after: Raw) -> float:
        left = (after.left_count - before.left_count) / self.settings["left_counts_m"]
        right = (after.right_count - before.right_count) / self.settings["right_counts_m"]
        return 500 * (left + right)

    def pulse(self, left_v: float, right_v: float, seconds: float) -> tuple[float, float, float]:
        """Drive blind from rest. Returns each wheel's mm, and the seconds that it really took."""
        command = f"PULSE {round(1000 * left_v)} {round(1000 * right_v)} {round(1000 * seconds)}"
        left, right, milliseconds = self._numbers(command, 3)
        return (
            1000 * left / self.settings["left_counts_m"],
            1000 * right / self.settings["right_counts_m"],
            milliseconds / 1000,
        )

    def save(self, changes: Mapping[str, int]) -> None:
        """Change all of these for good or, if any is out of range, none."""
        check_settings(changes)
        for name, value in changes.items():
            self.command(f"SET {name} {value}")
            self.settings[name] = value
        self.command("SAVE")

    def command(self, command: str) -> list[str]:
        """The words after OK."""
        verdict, *words = self._ask(command).split() or [""]
        if verdict != "OK":
            why = _FAULTS.get("".join(words), f"it answered {' '.join([verdict, *words])!r}")
            raise RobotFault(f"the robot refused {command}: {why}.")
        return words

    def _known_names(self) -> list[str]:
        """Firmware that was flashed before a setting existed does not have it."""
        return [
            name
            for name in LIMITS
            if name not in OPTIONAL or self._ask(f"GET {name}") != "ERR args"
        ]

    def _numbers(self, command: str, count: int) -> list[int]:
        words = self.command(command)[:count]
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
