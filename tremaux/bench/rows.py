"""The results of runs."""

from typing import NamedTuple

from tremaux.robot.compass import Cell
from tremaux.robot.events import Outcome


class Row(NamedTuple):
    """The fields are the CSV's columns."""

    maze: str
    explorer: str
    outcome: Outcome
    moves: int | None
    moves_to_goal: int | None
    turns: int | None
    route_moves: int | None
    route_seconds: float | None
    shortest_moves: int | None
    seconds: float | None
    mms_score: float | None
    seed: int
    message: str
    rerun: str
    run: int
    score: float | None = None
    """Under a contest's rules."""
    touches: int | None = None

    @property
    def solved(self) -> bool:
        return self.outcome in ("goal", "explored")

    @property
    def search_moves(self) -> int | None:
        """The moves to the goal, or all of them if there is none."""
        return self.moves if self.moves_to_goal is None else self.moves_to_goal


class Unusable(NamedTuple):
    """A maze that cannot be read, or that the mission does not fit. Its runs have no rows."""

    maze: str
    why: str


class Rows(NamedTuple):
    """A chunk's results."""

    rows: list[Row]
    unusable: list[Unusable]
    walks: list[list[Cell]]
    busy_s: float
    warnings: tuple[str, ...] = ()
    """About how mazes were read."""

    def then(self, later: "Rows") -> "Rows":
        return Rows(
            self.rows + later.rows,
            self.unusable + later.unusable,
            self.walks + later.walks,
            self.busy_s + later.busy_s,
            self.warnings + later.warnings,
        )
