"""What the contests of `race` and `sim` share: the scorecard, put-backs and the result's keys."""

from dataclasses import asdict, dataclass, field, replace
from typing import Any

from tremaux.robot.compass import Cell
from tremaux.robot.contest.rules import Rules
from tremaux.robot.contest.scorecard import Scorecard
from tremaux.robot.events import Attempted, Watcher
from tremaux.robot.result import Result
from tremaux.sim.maze import Maze

HANDLING_S = 10.0
"""The time that it takes to put a simulated robot back at the start."""
MAX_PUT_BACKS = 5


@dataclass(frozen=True, kw_only=True)
class ContestResult(Result):
    """The keys are in docs/reference/race.md."""

    rules: dict[str, Any]
    score: float | None
    best_run: int | None
    runs: list[dict[str, Any]] = field(repr=False)

    @property
    def succeeded(self) -> bool:
        return self.solved and self.score is not None


@dataclass
class Timekeeper:
    """Holds the scorecard. In a race, the entry writes its own runs on it."""

    card: Scorecard
    rules_name: str

    @property
    def may_put_back(self) -> bool:
        card = self.card
        return bool(card.runs) and card.has_runs_left and card.put_backs < MAX_PUT_BACKS

    def facts(self) -> dict[str, Any]:
        """The fields of a ContestResult."""
        return {**self.card.facts(), "rules": {"name": self.rules_name, **asdict(self.card.rules)}}


class GateTimekeeper(Timekeeper):
    """For a robot that reports no runs: times each from the start cell's edge to the goal's."""

    def __init__(self, rules: Rules, rules_name: str, maze: Maze, emit: Watcher) -> None:
        super().__init__(Scorecard(rules), rules_name)
        self.warnings: list[str] = []
        self._start, self._goals, self._emit = maze.start, maze.goals, emit
        self._stop_s = rules.start_stop_s
        self._too_soon = f"the robot had not stood still in the start cell for {self._stop_s:g} s"
        self._has_stopped = True
        self._is_timed = self._reached_goal = False
        self._top_mm_s = 0.0

    @property
    def is_over(self) -> bool:
        return not (self.card.running or self.card.has_runs_left)

    def note(self, cell: Cell, still_s: float, speed_mm_s: float) -> None:
        """The robot is in `cell`, and has stood there for `still_s`."""
        if speed_mm_s > self._top_mm_s:
            self._top_mm_s = speed_mm_s
        if still_s >= self._stop_s and cell == self._start:
            self._has_stopped = True

    def cross(self, left: Cell, entered: Cell, clock_s: float) -> None:
        card = self.card
        if left == self._start and not card.running:
            self._begin(clock_s)
        if card.running:
            card.extend((entered,))
            if entered in self._goals:
                self._finish(clock_s)
            elif entered == self._start and not card.rules.carried_back:
                self.fail("the robot came back to the start")

    def put_back(self, is_touch: bool) -> None:
        self.card.put_backs += is_touch
        self._has_stopped = True

    def fail(self, reason: str, reached_goal: bool = False) -> None:
        """End the run that is under way, if there is one, with no score."""
        if self.card.running:
            self._note_speed()
            self._emit(self.card.fail(reason, reached_goal))

    def _begin(self, clock_s: float) -> None:
        self.card.begin("speed" if self._reached_goal else "search", self._start, clock_s, 0.0)
        self._emit(Attempted(len(self.card.runs), self.card.runs[-1].kind))
        self._is_timed, self._has_stopped, self._top_mm_s = self._has_stopped, False, 0.0
        if not self._is_timed:
            self.warnings.append(f"run {len(self.card.runs)} is not timed: {self._too_soon}.")

    def _finish(self, clock_s: float) -> None:
        self._reached_goal = True
        if self._is_timed:
            self._note_speed()
            self._emit(self.card.finish(clock_s))
        else:
            self.fail(self._too_soon, reached_goal=True)

    def _note_speed(self) -> None:
        self.card.runs[-1] = replace(self.card.runs[-1], speed_mm_s=round(self._top_mm_s))
