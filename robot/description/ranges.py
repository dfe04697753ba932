"""Range checks on a description's numbers."""

from collections.abc import Mapping

from tremaux.robot.errors import InputError

Ranges = Mapping[str, tuple[float, float]]

_UNITS = ("_s", "_mm", "_deg", "_v")


def check_ranges(part: object, ranges: Ranges) -> None:
    for name, (low, high) in ranges.items():
        value = getattr(part, name)
        if value is not None and not (isinstance(value, int | float) and low <= value <= high):
            is_share = high <= 1 and not name.endswith(_UNITS)
            hint = " It is a share: 0.02 is 2%." if is_share else ""
            raise InputError(f"{name} must be from {low} to {high}, not {value!r}.{hint}")
