"""How a run ended."""

from collections.abc import Callable
from dataclasses import dataclass, field
from functools import cached_property
from typing import Any

from tremaux.robot.compass import Cell, Heading
from tremaux.robot.events import Finished, Outcome
from tremaux.robot.planning import Profile, route_seconds
from tremaux.robot.traces import user_line, user_traceback


@dataclass(frozen=True, kw_only=True)
class Result:
    """What a run returns."""

    outcome: Outcome
    """How the run ended, as a word and as a sentence."""
    message: str
    """How the run ended, as a word and as a sentence."""
    moves: int
    """The cells driven in all, and until the goal was first reached."""
    moves_to_goal: int | None
    """The cells driven in all, and until the goal was first reached."""
    turns: int
    """The moves that began with a turn.

    Turning round counts once.
    """
    path: list[Cell] = field(repr=False)
    """Every cell walked, the start included."""
    route: list[Cell] | None = field(repr=False)
    """The route found from the start to the goal, or None."""
    unconfirmed: list[tuple[Cell, Cell]] = field(default_factory=list, repr=False)
    """The passages of `route` that were never driven.

    There are none if the robot's sensors are exact.
    """
    dead_reckoning: bool = False
    """Whether nothing but counting moves confirms the goal.

    A layout, a marker or a simulator would.
    """
    seconds: float | None = None
    """The robot's driving time, if reported."""
    firmware: str | None = field(default=None, repr=False)
    """The firmware of a physics robot.

    The JSON of any other run lacks the key.
    """
    error: BaseException | None = field(default=None, repr=False, compare=False)
    """What the explorer or the robot raised."""
    _timed_as: tuple[Heading, Profile] | None = field(default=None, repr=False, compare=False)
    _shortest: Callable[[], int | None] | None = field(default=None, repr=False, compare=False)

    # These two can cost as much as a short run, so they are worked out only if asked for.
    @cached_property
    def shortest_moves(self) -> int | None:
        """The length of the maze's shortest route, if known."""
        return self._shortest() if self._shortest else None

    @cached_property
    def route_seconds(self) -> float | None:
        """The least time for `route`, by the time model."""
        return route_seconds(self.route, *self._timed_as) if self.route and self._timed_as else None

    @property
    def solved(self) -> bool:
        """Whether the outcome is `goal` or `explored`."""
        return self.outcome in ("goal", "explored")

    @property
    def succeeded(self) -> bool:
        """Whether the command exits with 0. A contest needs a score too."""
        return self.solved

    def _traceback(self) -> str:
        return user_traceback(self.error) if self.error and self.outcome == "explorer_error" else ""

    def _repr_mimebundle_(self, **_: object) -> dict[str, str]:
        """As a notebook cell's value, it shows the traceback of an explorer that raised."""
        return {"text/plain": f"{self._traceback()}\n\n{self!r}".lstrip()}

    def to_json(self) -> dict[str, Any]:
        """What `--json` prints.

        That is all but `solved` and `error`.
        """
        shown = {k: v for k, v in vars(self).items() if k != "error" and k[0] != "_"}
        if not self.firmware:
            del shown["firmware"]
        return {**shown, "shortest_moves": self.shortest_moves, "route_seconds": self.route_seconds}


def as_event(result: Result) -> Finished:
    route = None if result.route is None else tuple(result.route)
    counts = result.moves, result.moves_to_goal, result.turns
    return Finished(
        result.outcome, result.message, *counts, route, result.seconds, tuple(result.unconfirmed)
    )


class End(Exception):
    """Raised to end a run with this outcome. It never reaches a user."""

    def __init__(self, outcome: Outcome, why: str, error: BaseException | None = None) -> None:
        self.outcome, self.why, self.error = outcome, why, error


def explorer_raised(error: BaseException) -> End:
    return End("explorer_error", f"The explorer raised {describe_error(error)}", error)


def describe_error(error: BaseException) -> str:
    """What a user's code raised and where, to follow "The explorer raised"."""
    text = f"{type(error).__name__}: {error}" if str(error) else type(error).__name__
    where = f" That was at {line}." if (line := user_line(error)) else ""
    return f"{text.rstrip('.')}.{where}"
