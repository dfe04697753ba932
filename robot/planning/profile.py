"""A robot's time model."""

from __future__ import annotations

from dataclasses import dataclass, replace
from math import sqrt
from typing import ClassVar, get_args

from tremaux.robot.compass import Side
from tremaux.robot.errors import InputError, suggest
from tremaux.robot.motion import Capabilities, Style

STYLES: tuple[Style, ...] = get_args(Style)
"""From the plainest up. A robot that has one can drive the routes of those before it."""
_MIN, _MAX = 0.001, 1_000_000


@dataclass(frozen=True, kw_only=True)
class Profile:
    """A time model, which says how fast a robot drives and turns.

    The defaults are a half-size champion's.
    """

    SHIPPED_IN: ClassVar[str] = "profiles"

    version: int = 1
    cell_mm: float = 90
    """The cell size."""
    style: Style = "diagonal"
    """The most advanced motion allowed."""
    search_mm_s: float = 330
    """The speed of a search."""
    top_mm_s: float = 1500
    """The limits on straights."""
    accel_mm_s2: float = 4200
    """The limits on straights."""
    diagonal_mm_s: float = 1200
    """The limits on diagonals."""
    diagonal_accel_mm_s2: float = 3600
    """The limits on diagonals."""
    turn_mm_s: float = 420
    """The speed at which straights begin and end.

    With the style `pivot`, they begin and end at rest.
    """
    small_90_ms: float = 287
    """The time of that turn."""
    long_90_ms: float = 375
    """The time of that turn."""
    turn_180_ms: float = 563
    """The time of that turn."""
    turn_45_ms: float = 257
    """The time of that turn."""
    turn_135_ms: float = 465
    """The time of that turn."""
    diagonal_90_ms: float = 388
    """The time of that turn."""
    pivot_90_ms: float = 250
    """The time of that turn."""
    pivot_180_ms: float = 400
    """The time of that turn."""

    def __post_init__(self) -> None:
        if self.version != 1:
            raise InputError(f"this Tremaux reads profile version 1, not {self.version!r}.")
        if self.style not in STYLES:
            raise InputError(f"unknown style {self.style!r}. {suggest(str(self.style), STYLES)}")
        for name, value in vars(self).items():
            if name != "style" and not (isinstance(value, int | float) and _MIN <= value <= _MAX):
                raise InputError(f"{name} must be from {_MIN} to {_MAX:,}, not {value!r}.")

    def straight_seconds(self, half_cells: int) -> float:
        end_mm_s = 0 if self.style == "pivot" else self.turn_mm_s
        return trapezoid_seconds(
            half_cells * self.cell_mm / 2, end_mm_s, self.top_mm_s, self.accel_mm_s2
        )

    def diagonal_seconds(self, cells: int) -> float:
        mm = cells * self.cell_mm * sqrt(0.5)
        return trapezoid_seconds(mm, self.turn_mm_s, self.diagonal_mm_s, self.diagonal_accel_mm_s2)

    def pivot_seconds(self, side: Side) -> float:
        if side is Side.AHEAD:
            return 0.0
        round_ms = min(self.pivot_180_ms, 2 * self.pivot_90_ms)
        return (round_ms if side is Side.BACK else self.pivot_90_ms) / 1000

    def limited(self, speed_mm_s: float | None, style: Style) -> Profile:
        """This profile, held to a top speed and to a style."""
        speed = max(speed_mm_s or _MAX, _MIN)
        return replace(
            self,
            style=min(style, self.style, key=STYLES.index),
            search_mm_s=min(self.search_mm_s, speed),
            top_mm_s=min(self.top_mm_s, speed),
            diagonal_mm_s=min(self.diagonal_mm_s, speed),
        )


CHAMPION = Profile()
UKMARSBOT = Profile(
    cell_mm=180,
    style="curve",
    search_mm_s=400,
    top_mm_s=2500,
    accel_mm_s2=2000,
    diagonal_mm_s=1000,
    diagonal_accel_mm_s2=2000,
    turn_mm_s=500,
    small_90_ms=320,
    long_90_ms=570,
    turn_180_ms=930,
    turn_45_ms=425,
    turn_135_ms=680,
    diagonal_90_ms=470,
    pivot_90_ms=350,
    pivot_180_ms=600,
)
BUILT_IN = {"champion": CHAMPION, "ukmarsbot": UKMARSBOT}


def profile_for(capabilities: Capabilities, given: Profile | None) -> Profile:
    """`given`, less what the robot cannot do.

    With none given, a robot that drives diagonals gets CHAMPION, and any other UKMARSBOT.
    """
    profile = given or (CHAMPION if "diagonal" in capabilities.styles else UKMARSBOT)
    if profile.style in capabilities.styles and capabilities.max_speed_mm_s is None:
        return profile
    allowed = STYLES[: STYLES.index(profile.style) + 1]
    style = next((s for s in reversed(allowed) if s in capabilities.styles), STYLES[0])
    return profile.limited(capabilities.max_speed_mm_s, style)


def trapezoid_seconds(mm: float, end_mm_s: float, top_mm_s: float, accel_mm_s2: float) -> float:
    end_mm_s = min(end_mm_s, top_mm_s)
    peak_mm_s = min(top_mm_s, sqrt(end_mm_s**2 + accel_mm_s2 * mm))
    ramps_mm = (peak_mm_s**2 - end_mm_s**2) / accel_mm_s2
    return 2 * (peak_mm_s - end_mm_s) / accel_mm_s2 + (mm - ramps_mm) / top_mm_s
