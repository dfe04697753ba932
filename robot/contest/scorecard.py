"""The referee's record of a mouse's runs."""

from dataclasses import asdict, dataclass, replace
from typing import Any, Literal

from tremaux.robot.compass import Cell
from tremaux.robot.contest.rules import Rules
from tremaux.robot.events import Scored, Unscored

Kind = Literal["search", "speed"]


@dataclass(frozen=True, kw_only=True)
class Attempt:
    """One run from the start to the goal. One that failed has no time or score."""

    kind: Kind
    began_s: float
    touched: bool
    speed_mm_s: float
    path: tuple[Cell, ...]
    seconds: float | None = None
    score: float | None = None
    reached_goal: bool = False
    reason: str | None = None
    """Why it has no score, if the referee can tell."""


class Scorecard:
    def __init__(self, rules: Rules) -> None:
        self.rules = rules
        self.runs: list[Attempt] = []
        self.put_backs = 0
        self._walk: list[Cell] | None = None

    @property
    def running(self) -> bool:
        return self._walk is not None

    @property
    def has_runs_left(self) -> bool:
        return self.rules.max_runs is None or len(self.runs) < self.rules.max_runs

    @property
    def best(self) -> Attempt | None:
        scored = (run for run in self.runs if run.score is not None)
        return min(scored, key=lambda run: run.score or 0.0, default=None)

    def facts(self) -> dict[str, Any]:
        """The keys that a contest adds to a result."""
        best = self.best
        return {
            "score": best and best.score,
            "best_run": best and self.runs.index(best) + 1,
            "runs": [{**asdict(run), "moves": len(run.path) - 1} for run in self.runs],
        }

    def begin(self, kind: Kind, start: Cell, clock_s: float, speed_mm_s: float) -> None:
        self._walk = [start]
        self.runs.append(
            Attempt(
                kind=kind,
                began_s=round(clock_s, 6),
                touched=self.put_backs > 0,
                speed_mm_s=speed_mm_s,
                path=(start,),
            )
        )

    def extend(self, cells: tuple[Cell, ...]) -> None:
        if self._walk is not None:
            self._walk += cells

    def finish(self, clock_s: float) -> Scored | Unscored:
        """The mouse is in the goal. That scores only within the time limit."""
        run, limit_s = self.runs[-1], self.rules.time_limit_s
        if clock_s > limit_s:
            return self.fail(f"the time limit of {limit_s:g} s had passed", reached_goal=True)
        seconds = round(clock_s - run.began_s, 6)
        restart = run.touched and not any(earlier.touched for earlier in self.runs[:-1])
        score = self.rules.score(seconds, run.began_s, run.touched, restart)
        self.runs[-1] = replace(run, seconds=seconds, score=score, reached_goal=True)
        self.close()
        return Scored(len(self.runs), run.kind, seconds, score)

    def fail(self, reason: str, reached_goal: bool = False) -> Unscored:
        """End the run that is under way, with no score."""
        self.runs[-1] = replace(self.runs[-1], reason=reason, reached_goal=reached_goal)
        self.close()
        return Unscored(len(self.runs), reason, reached_goal)

    def close(self) -> None:
        """End the run that is under way, if there is one."""
        if self._walk is not None:
            self.runs[-1] = replace(self.runs[-1], path=tuple(self._walk))
        self._walk = None
