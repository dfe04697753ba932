"""Whether an explorer passes on one maze, and the smallest maze on which it fails alike."""

from collections.abc import Callable
from contextlib import suppress
from dataclasses import dataclass, replace

from tremaux.robot.mission import Mission
from tremaux.robot.result import Result
from tremaux.robot.traces import user_line
from tremaux.sim.grid import GridRobot
from tremaux.sim.maze import Maze
from tremaux.sim.mission import brief_for
from tremaux.testing.cases import has_loop
from tremaux.testing.shrink import shrink

Extra = Callable[[Maze, Result], object]


@dataclass(frozen=True)
class Failure:
    maze: Maze
    result: Result
    why: str
    kind: tuple[object, ...]
    """Shrinking keeps this the same, so that the small maze shows the same fault."""
    cause: BaseException | None


@dataclass(frozen=True)
class Trial:
    run: Callable[[Maze, Mission], Result]
    mission: Mission
    also: Extra | None = None
    loops: bool = True
    unsolvable: bool = True

    def applies_to(self, maze: Maze) -> bool:
        if not self.unsolvable and self.expected(maze) == "no_route":
            return False
        return self.loops or not has_loop(maze)

    def expected(self, maze: Maze) -> str:
        if str(self.mission.goal).lower() == "none" or not maze.goals:
            return "explored"
        return "no_route" if maze.shortest_moves is None else "goal"

    def failure(self, maze: Maze) -> Failure | None:
        result = self.run(maze, self.mission)
        expected = self.expected(maze)
        if result.outcome != expected:
            why = f"ends in `{result.outcome}` where it should {_EXPECTED[expected]}."
            raised = result.error if result.outcome == "explorer_error" else None
            line = raised and user_line(raised)
            kind = expected, result.outcome, type(result.error), line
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


_EXPECTED = {
    "goal": "reach the goal",
    "no_route": "find that there is no route, and return",
    "explored": "visit every cell within reach, and return",
}


class _OutOfTime(Exception):
    pass


def smallest(trial: Trial, failure: Failure, may_go_on: Callable[[], bool]) -> tuple[Failure, bool]:
    """The failure on the smallest maze found, and whether the search for it ran to its end."""

    def fails(maze: Maze) -> bool:
        nonlocal failure
        if trial.expected(maze) != failure.kind[0] or not trial.applies_to(maze):
            return False
        if not may_go_on():
            raise _OutOfTime
        found = trial.failure(maze)
        if found and found.kind == failure.kind:
            failure = found
        return found is failure

    with suppress(_OutOfTime):
        shrink(failure.maze, fails)
        return failure, True
    return failure, False


def with_mission(maze: Maze, mission: Mission) -> Maze:
    """The maze with the mission's start, heading and goals, which can then shrink with it."""
    brief = brief_for(mission, GridRobot(maze), maze)
    return Maze(maze.walls, brief.start, brief.heading, brief.goals or maze.goals, name=maze.name)


def for_any_maze(mission: Mission) -> Mission:
    """What is left of a mission once `with_mission` has put its cells into the maze."""
    placeless = mission.goal is None or str(mission.goal).lower() in ("marker", "none")
    return replace(
        mission,
        size=None if mission.size is None else "auto",
        start=None,
        heading=None,
        goal=mission.goal if placeless else "auto",
    )
