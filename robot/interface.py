"""What every robot offers, whether it is a grid, a physics model, a serial port or a log.

A robot never reports coordinates: the run loop works them out.
"""

from __future__ import annotations

from abc import ABC, abstractmethod
from dataclasses import dataclass
from types import TracebackType
from typing import TYPE_CHECKING, Literal, Self

from tremaux.robot.compass import SIDES, Side, Walls

if TYPE_CHECKING:
    from tremaux.robot.events import Event

Style = Literal["pivot", "curve", "diagonal"]
"""How corners are taken: turning in place, in curves along the grid, or with diagonals too."""


@dataclass(frozen=True, slots=True)
class Motion:
    """For each of `sides`: turn to face it, then advance one cell."""

    sides: tuple[Side, ...]
    speed_mm_s: float | None = None
    """The top speed on straights. None is the robot's search speed."""
    style: Style = "pivot"


@dataclass(frozen=True, slots=True)
class Report:
    """A robot's answer to `sense`, `turn` or `move`."""

    walls: Walls
    """The readings in the cell where it ends, relative to the way it then faces."""
    steps: int = 0
    """The cells advanced."""
    blocked: bool = False
    """The next step failed. The robot has made that step's turn, and faces the obstacle."""
    goal: bool = False
    """It senses a goal marker in this cell."""
    seconds: float | None = None
    telemetry: tuple[Event, ...] = ()
    """Events for the log and the viewer. No explorer sees them."""


@dataclass(frozen=True, slots=True)
class Capabilities:
    """What a robot can do, and how far to trust it."""

    name: str = "robot"
    sensors: tuple[Side, ...] = SIDES
    exact: bool = False
    """Its readings are never wrong, so none needs a second look."""
    marker: bool = False
    """It can sense a goal marker."""
    styles: tuple[Style, ...] = ("pivot",)
    max_speed_mm_s: float | None = None


class Robot(ABC):
    """Anything that can sense walls and move cell by cell.

    `sense`, `turn` and `move` raise RobotFault when the robot's place is no longer certain.
    """

    capabilities: Capabilities = Capabilities()

    @abstractmethod
    def sense(self) -> Report:
        """Come to rest at the cell's centre and read the walls afresh."""

    @abstractmethod
    def turn(self, side: Side) -> Report:
        """Turn in place to face `side`."""

    @abstractmethod
    def move(self, motion: Motion) -> Report:
        """Drive `motion` to its end, or as far as the last cell centre before an obstacle.

        This may return while the robot still rolls to the centre of the cell it reports.
        """

    def halt(self) -> None:  # noqa: B027  (a robot without motors has nothing to stop)
        """Brake at once. Never raises."""

    def close(self) -> None:  # noqa: B027
        """Leave the motors off and let go of the robot. Safe to call twice."""

    def _put_down(self) -> None:  # noqa: B027
        """Someone has stood it at a cell's centre, so it must forget where it thought it was."""

    def __enter__(self) -> Self:
        return self

    def __exit__(
        self,
        kind: type[BaseException] | None,
        error: BaseException | None,
        traceback: TracebackType | None,
    ) -> None:
        try:
            if error is not None:
                self.halt()
        finally:
            self.close()
