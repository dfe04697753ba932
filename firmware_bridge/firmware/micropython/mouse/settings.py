"""The whole numbers that fit the firmware to one robot. The calibration guide explains each."""

import json

from .tables import LIMITS, NEVER_ZERO, OPTIONAL


class Settings:
    """Those in config.py, overlaid with those that calibration has changed."""

    def __init__(self, defaults: "dict[str, int]", saved: str) -> None:
        self._defaults = dict(OPTIONAL)
        self._defaults.update(defaults)
        for name in LIMITS:
            check(name, self._defaults.get(name))
        self.values = dict(self._defaults)
        self._changed: dict[str, int] = {}
        try:
            for name, value in json.loads(saved)["settings"].items():
                if name in LIMITS:
                    self.change(name, value)
        except (ValueError, KeyError, TypeError, AttributeError):
            self.forget()  # never saved, or damaged

    def change(self, name: str, value: int) -> None:
        check(name, value)
        self.values[name] = self._changed[name] = value

    def forget(self) -> None:
        self.values.update(self._defaults)
        self._changed = {}

    def to_text(self) -> str:
        return json.dumps({"version": 1, "settings": self._changed})


def check(name: str, value: object) -> None:
    if name not in LIMITS:
        raise ValueError(name + " is not a setting")
    low, high = LIMITS[name]
    if not (isinstance(value, int) and low <= value <= high):
        raise ValueError(f"{name} must be a whole number from {low} to {high}")
    if not value and name in NEVER_ZERO:
        raise ValueError(name + " must not be 0")
