"""What a robot can be asked to drive, and what it says that it can do."""

from dataclasses import dataclass
from typing import Literal

from tremaux.robot.compass import SIDES, Side

Style = Literal["pivot", "curve", "diagonal"]
"""How corners are taken: turning in place, in curves along the grid, or with diagonals too."""


@dataclass(frozen=True, slots=True)
class Motion:
    """For each side, turn to it and advance a cell. The other styles are `curve` and `diagonal`."""

    sides: tuple[Side, ...]
    speed_mm_s: float | None = None
    """The top speed on straights. None is the robot's search speed."""
    style: Style = "pivot"


@dataclass(frozen=True, slots=True)
class Capabilities:
    """What a robot can do. An `exact` one never misreads. With `goal_is_marked`, a goal with no
    marker is a false one."""

    name: str = "robot"
    sensors: tuple[Side, ...] = SIDES
    exact: bool = False
    """Its readings are never wrong, so none needs a second look."""
    marker: bool = False
    """It can sense a goal marker."""
    styles: tuple[Style, ...] = ("pivot",)
    max_speed_mm_s: float | None = None
    goal_is_marked: bool = False
    """Its maze always marks the goal, so a goal at which it senses no marker is a false one."""
