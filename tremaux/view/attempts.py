"""The timed runs of a race. They are called attempts here, since a log's run is the whole race."""

from dataclasses import dataclass
from typing import NamedTuple

from tremaux.robot.events import Attempted, Scored, Unscored


class Instant(NamedTuple):
    step: int
    seconds: float | None
    """By the trajectory's clock, if there is one."""


@dataclass
class Attempt:
    number: int
    kind: str
    began: Instant
    ended: Instant | None = None
    result: str = "under way"
    scored: bool = False
    reached_goal: bool = False
    reason: str = ""
    """Why it has no score, if the log tells."""

    @property
    def title(self) -> str:
        return f"Run {self.number}" + (f", {self.kind}" if self.kind else "")


class Attempts:
    """A race's runs. Logs of release 0.1 lack `Attempted` events, so theirs are inferred."""

    def __init__(self) -> None:
        self.all: list[Attempt] = []
        self.best_score: float | None = None
        self.last_at_start: Instant | None = None
        """When the robot was last in the start cell, unless a run has ended since."""
        self._announced = False
        self._arrived: Instant | None = None
        self._scores: list[tuple[int, float, Attempt]] = []

    def begin(self, event: Attempted, now: Instant) -> None:
        self.close(now)
        self._announced = True
        self.all.append(Attempt(event.run, event.kind, now))

    def score(self, event: Scored, now: Instant, moves: int = 0) -> Attempt:
        """Record a score. `void` cancels it if the robot was already lost by move `moves`."""
        if self.best_score is None or event.score < self.best_score:
            self.best_score = event.score
        score = "" if event.score == event.seconds else f", score {event.score:.3f}"
        if not self._under_way:
            self.all.append(Attempt(event.run, event.kind, self.last_at_start or now))
        self.end(f"{event.seconds:.3f} s{score}", now)
        self.all[-1].scored = self.all[-1].reached_goal = True
        self._scores.append((moves, event.score, self.all[-1]))
        return self.all[-1]

    def void(self, after_moves: int) -> None:
        for moves, _, attempt in self._scores:
            if moves > after_moves:
                attempt.result, attempt.scored, attempt.reached_goal = "lost", False, False
        self.best_score = min((s for _, s, attempt in self._scores if attempt.scored), default=None)

    def fail(self, event: Unscored, now: Instant) -> Attempt | None:
        if attempt := self.end("not timed" if event.reached_goal else "not finished", now):
            attempt.reached_goal, attempt.reason = event.reached_goal, event.reason
        return attempt

    def arrive(self, now: Instant) -> None:
        """The robot has entered a goal cell."""
        if self._under_way and not self._arrived:
            self._arrived = now

    def close(self, now: Instant) -> None:
        """End a run whose end the log does not tell, as in older logs one that was not timed."""
        if self._arrived:
            self.fail(Unscored(self.all[-1].number, "", reached_goal=True), self._arrived)
        else:
            self.end("not finished", now)

    def crash(self, now: Instant) -> Attempt | None:
        """None if no run was under way, as on the way home."""
        if self._arrived:
            self.close(now)
        if not self._announced and self.last_at_start:
            number = self.all[-1].number + 1 if self.all else 1
            self.all.append(Attempt(number, "", self.last_at_start))
        return self.end("crashed", now)

    def block(self, now: Instant) -> None:
        """A search finds a way round, but a speed run is over."""
        if self._under_way and self.all[-1].kind == "speed":
            self.end("blocked", now)

    def end(self, result: str, now: Instant) -> Attempt | None:
        self.last_at_start = self._arrived = None
        if not self._under_way:
            return None
        self.all[-1].ended, self.all[-1].result = now, result
        return self.all[-1]

    @property
    def _under_way(self) -> bool:
        return bool(self.all) and self.all[-1].ended is None
