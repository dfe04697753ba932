"""How a run ended."""

from dataclasses import dataclass, field
from functools import cached_property
from typing import Any

from tremaux.robot.compass import Cell, Heading
from tremaux.robot.events import Outcome
from tremaux.robot.planning import Profile, route_seconds


@dataclass(frozen=True, kw_only=True)
class Result:
    """The outcome of a run, and its walk."""

    outcome: Outcome
    message: str
    """The outcome in a sentence, with the cell and move at which the run ended."""
    moves: int
    moves_to_goal: int | None
    turns: int
    """Moves that began with a turn. Turning round counts once."""
    path: list[Cell] = field(repr=False)
    """Every cell walked, the start included."""
    route: list[Cell] | None = field(repr=False)
    """The route found from the start to the goal."""
    shortest_moves: int | None = None
    """The length of the maze's shortest route, if the maze is known and has one."""
    seconds: float | None = None
    """The robot's driving time, if it tells."""
    error: BaseException | None = field(default=None, repr=False, compare=False)
    """What the explorer or the robot raised."""
    _timed_as: tuple[Heading, Profile] | None = field(default=None, repr=False, compare=False)

    @cached_property
    def route_seconds(self) -> float | None:
        """The least time in which the robot could drive `route`, by its time model."""
        return route_seconds(self.route, *self._timed_as) if self.route and self._timed_as else None

    @property
    def solved(self) -> bool:
        return self.outcome in ("goal", "explored")

    def to_json(self) -> dict[str, Any]:
        """What `tremaux run --json` prints."""
        shown = {k: v for k, v in vars(self).items() if k not in ("error", "_timed_as")}
        return {**shown, "route_seconds": self.route_seconds}
