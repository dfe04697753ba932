"""Whether an explorer passes on one maze, and the smallest maze on which it fails alike."""

from collections.abc import Callable
from contextlib import suppress
from dataclasses import dataclass
from time import process_time

from tremaux.robot.mission import Mission
from tremaux.robot.mouse import Explorer
from tremaux.robot.result import Result
from tremaux.runtime.api import run
from tremaux.runtime.seeding import seeded
from tremaux.sim.maze import Maze
from tremaux.testing.cases import has_loop
from tremaux.testing.shrink import shrink

_SHRINKING_S = 10.0

Extra = Callable[[Maze, Result], object]


@dataclass(frozen=True)
class Failure:
    maze: Maze
    result: Result
    why: str
    kind: tuple[object, ...]
    """Shrinking keeps this the same, so as not to slip from one fault to another."""
    cause: BaseException | None


@dataclass(frozen=True)
class Trial:
    explorer: Explorer
    mission: Mission
    also: Extra | None
    loops: bool
    unsolvable: bool
    seed: int

    def admits(self, maze: Maze) -> bool:
        if not self.unsolvable and self.expected(maze) == "no_route":
            return False
        return self.loops or not has_loop(maze)

    def expected(self, maze: Maze) -> str:
        if str(self.mission.goal).lower() == "none" or not maze.goals:
            return "explored"
        return "no_route" if maze.shortest_moves is None else "goal"

    def failure(self, maze: Maze) -> Failure | None:
        with seeded(self.seed):
            result = run(self.explorer, maze, self.mission)
        expected = self.expected(maze)
        if result.outcome != expected:
            why = f"ends in `{result.outcome}` where it should {_DUTIES[expected]}."
            kind = expected, result.outcome, type(result.error)
            return Failure(maze, result, f"{why}\n{result.message}", kind, result.error)
        cause = None
        try:
            verdict = self.also(maze, result) if self.also else None
            if verdict is None or verdict:
                return None
        except AssertionError as error:
            cause = error
        why = f"fails the check `also`. {cause or ''}".strip()
        return Failure(maze, result, f"{why}\n{result.message}", (expected, "also"), cause)


_DUTIES = {
    "goal": "reach the goal",
    "no_route": "find that there is no route, and return",
    "explored": "visit every cell within reach, and return",
}


class _OutOfTime(Exception):
    pass


def smallest(trial: Trial, failure: Failure) -> tuple[Failure, bool]:
    """The failure on the smallest maze found, and whether the search for it ran to its end."""
    until_s = process_time() + _SHRINKING_S

    def fails(maze: Maze) -> bool:
        nonlocal failure
        if process_time() > until_s:
            raise _OutOfTime
        alike = trial.expected(maze) == failure.kind[0] and trial.admits(maze)
        found = trial.failure(maze) if alike else None
        if found and found.kind == failure.kind:
            failure = found
        return found is failure

    with suppress(_OutOfTime):
        shrink(failure.maze, fails)
        return failure, True
    return failure, False
