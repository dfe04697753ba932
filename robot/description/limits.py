"""The limits that a robot's firmware is set to keep."""

from dataclasses import dataclass

from tremaux.robot.description.ranges import check_ranges
from tremaux.robot.errors import InputError

_RANGES = {
    "search_mm_s": (50, 3000),
    "top_mm_s": (50, 6000),
    "accel_mm_s2": (200, 20000),
    "turn_deg_s": (30, 1500),
    "turn_deg_s2": (200, 20000),
    "flat_v": (0, 26),
}


@dataclass(frozen=True, kw_only=True)
class Limits:
    """Our firmware keeps to these limits, and the time model follows them."""

    search_mm_s: float = 400.0
    """The speed of a search."""
    top_mm_s: float = 800.0
    """The top speed of a speed run."""
    accel_mm_s2: float = 2000.0
    """The acceleration."""
    turn_deg_s: float = 360.0
    """The limits of a turn on the spot."""
    turn_deg_s2: float = 3600.0
    """The limits of a turn on the spot."""
    roll_on: bool = True
    """If false, the robot comes to rest in every cell."""
    flat_v: float = 6.0
    """With the battery below this, the robot will not drive."""

    def __post_init__(self) -> None:
        check_ranges(self, _RANGES)
        if self.search_mm_s > self.top_mm_s:
            raise InputError(
                f"search_mm_s ({self.search_mm_s:g}) must not exceed top_mm_s ({self.top_mm_s:g})."
            )
