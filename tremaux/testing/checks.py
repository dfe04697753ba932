"""One call that checks an explorer on many mazes, and one that checks it against a log."""

import json
import os
from collections.abc import Callable, Iterable
from contextlib import suppress
from dataclasses import dataclass, replace
from itertools import chain
from reprlib import repr as brief_repr
from time import process_time

from tremaux.api import brief_for, run
from tremaux.explorers import load_explorer
from tremaux.log import Replay, read_log
from tremaux.robot.errors import InputError
from tremaux.robot.mission import Mission
from tremaux.robot.mouse import Explorer
from tremaux.robot.replay import Diverged
from tremaux.robot.result import Result
from tremaux.scene import Scene
from tremaux.sim.grid import GridRobot
from tremaux.sim.maze import Maze
from tremaux.terminal.console import safe
from tremaux.testing.cases import awkward_mazes, generated_mazes, has_loop
from tremaux.testing.report import own_frames, pasteable_test, walk_drawing
from tremaux.testing.shrink import shrink
from tremaux.watchdog import with_think_limit

_SHRINKING_S = 10.0
_THINK_LIMIT_S = 2.0

Extra = Callable[[Maze, Result], object]


class CheckFailed(AssertionError):
    """`result` is the failed run, and `maze` the maze that it was in, if that is known."""

    maze: Maze | None
    result: Result


def check_explorer(
    explorer: Explorer | str,
    mazes: Maze | Iterable[Maze] | None = None,
    *,
    mission: Mission | None = None,
    also: Extra | None = None,
    loops: bool = True,
    unsolvable: bool = True,
    count: int = 100,
    seed: int = 0,
    think_limit_s: float | None = _THINK_LIMIT_S,
) -> None:
    """Check that an explorer reaches the goal where there is a route, and stops where not.

    It runs on `mazes`, or else on awkward mazes and `count` generated ones. `loops=False` leaves
    out those with loops, and `unsolvable=False` those with no route. `also(maze, result)` is a
    further check of your own, which fails by an assertion or by returning False.

    Raises CheckFailed, with the smallest maze found that fails in the same way.
    """
    __tracebackhide__ = True
    for name, value in ("count", count), ("seed", seed):
        if not isinstance(value, int) or value < 0:
            raise InputError(f"{name} must be a whole number from 0 up, not {value!r}.")
    mission, function = mission or Mission(), _function(explorer, think_limit_s)
    if mazes is None:
        _check_suits_any_maze(mission)
        mazes = chain(awkward_mazes(), generated_mazes(count, seed))
    rest = replace(mission, size=mission.size and "auto", start=None, heading=None)
    if not (mission.goal is None or mission.goal in ("marker", "none")):
        rest = replace(rest, goal="auto")
    trial = _Trial(function, rest, also, loops, unsolvable)
    tried = 0
    for maze in filter(trial.admits, (_posed(maze, mission) for maze in _each(mazes))):
        if failure := trial.failure(maze):
            arguments = [f"also={_identifier(also, 'also')}"] if also else []
            arguments += [f"think_limit_s={think_limit_s}"] * (think_limit_s != _THINK_LIMIT_S)
            error, cause = _explain(trial, failure, _identifier(explorer, "explorer"), arguments)
            raise error from cause
        tried += 1
    if not tried:
        raise InputError("check_explorer was left with no maze to check.")


def check_replay(explorer: Explorer | str, log: str | os.PathLike[str]) -> Result:
    """Check that an explorer, given the readings in a log, still makes the moves in that log.

    A run that ended in a robot fault or was cut short is checked as far as it went.
    """
    __tracebackhide__ = True
    robot = Replay(read_log(log))
    scene = Scene(robot.maze)
    result = run(_function(explorer, 30 * _THINK_LIMIT_S), robot, watchers=[scene])
    recorded = robot.ending.outcome if robot.ending else "interrupted"
    ended_alike = result.outcome == recorded or (
        recorded == "interrupted" and result.outcome not in ("explorer_error", "refused_move")
    )
    if ended_alike and not isinstance(result.error, Diverged) and not robot.shortfall():
        return result
    error = CheckFailed(
        f"{os.fspath(log)} no longer replays. {result.message}\n\n"
        f"{walk_drawing(scene, result.path)}\n\n"
        f"The recorded run ended in `{recorded}`. If the explorer was meant to change, "
        "record a new log with `tremaux run --log FILE --overwrite`."
    )
    error.maze, error.result = robot.maze, result
    raise error from own_frames(result.error if result.outcome == "explorer_error" else None)


@dataclass(frozen=True)
class _Failure:
    maze: Maze
    result: Result
    why: str
    kind: tuple[object, ...]
    """Shrinking keeps this the same, so as not to slip from one fault to another."""
    cause: BaseException | None


@dataclass(frozen=True)
class _Trial:
    explorer: Explorer
    mission: Mission
    also: Extra | None
    loops: bool
    unsolvable: bool

    def admits(self, maze: Maze) -> bool:
        if not self.unsolvable and self.expected(maze) == "no_route":
            return False
        return self.loops or not has_loop(maze)

    def expected(self, maze: Maze) -> str:
        if self.mission.goal in (None, "none") or not maze.goals:
            return "explored"
        return "no_route" if maze.shortest_moves is None else "goal"

    def failure(self, maze: Maze) -> _Failure | None:
        result, expected = run(self.explorer, maze, self.mission), self.expected(maze)
        if result.outcome != expected:
            why = f"ends in `{result.outcome}` where it should {_DUTIES[expected]}."
            kind = expected, result.outcome, type(result.error)
            return _Failure(maze, result, f"{why}\n{result.message}", kind, result.error)
        cause = None
        try:
            verdict = self.also(maze, result) if self.also else None
            if verdict is None or verdict:
                return None
        except AssertionError as error:
            cause = error
        why = f"fails the check `also`. {cause or ''}".strip()
        return _Failure(maze, result, f"{why}\n{result.message}", (expected, "also"), cause)


_DUTIES = {
    "goal": "reach the goal",
    "no_route": "find that there is no route, and return",
    "explored": "visit every cell within reach, and return",
}


class _OutOfTime(Exception):
    pass


def _explain(
    trial: _Trial, first: _Failure, name: str, arguments: list[str]
) -> tuple[CheckFailed, BaseException | None]:
    again = trial.failure(first.maze)
    repeats = again is not None and again.result.path == first.result.path
    failure, finished = _smallest(trial, first)
    maze, found = failure.maze, first.maze
    origin = f"{found.name or 'the maze given'}, {found.width} x {found.height}"
    notes = [f"{'Shrunk from' if maze != found else 'Found in'}: {safe(origin)}."]
    if not finished:
        notes.append("Shrinking ran out of time, so a smaller maze may fail too.")
    if not repeats:
        notes.append(
            "It walked differently when run again. Does it keep state outside its own locals, "
            "or draw random numbers without a seed?"
        )
    if failure.result.outcome == "move_limit" and trial.loops and has_loop(maze):
        notes.append("If it is not meant for mazes with loops, pass loops=False.")
    if failure.kind[0] == "no_route" != failure.result.outcome:
        notes.append("If it is not meant for mazes with no route, pass unsolvable=False.")
    error = CheckFailed(
        "\n\n".join(
            [
                f"{name} {failure.why}",
                walk_drawing(Scene(maze), failure.result.path),
                "\n".join(notes),
                pasteable_test(name, maze, trial.mission, arguments),
            ]
        )
    )
    error.maze, error.result = maze, failure.result
    return error, own_frames(failure.cause)


def _smallest(trial: _Trial, failure: _Failure) -> tuple[_Failure, bool]:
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


def _function(explorer: Explorer | str, think_limit_s: float | None) -> Explorer:
    function = load_explorer(explorer) if isinstance(explorer, str) else explorer
    if not callable(function):
        raise InputError(
            f"a check needs an explorer function or its name, not {brief_repr(explorer)}."
        )
    if think_limit_s is None:
        return function
    if not (isinstance(think_limit_s, int | float) and think_limit_s > 0):
        raise InputError(f"think_limit_s must be above 0, or None, not {think_limit_s!r}.")
    return with_think_limit(function, think_limit_s)


def _identifier(function: object, otherwise: str) -> str:
    """What the user's test probably calls it."""
    if isinstance(function, str):
        return json.dumps(function, ensure_ascii=False)
    name = getattr(function, "__name__", "")
    return name if name.isidentifier() else otherwise


def _each(mazes: object) -> Iterable[Maze]:
    for maze in mazes if isinstance(mazes, Iterable) and not isinstance(mazes, str) else [mazes]:
        if not isinstance(maze, Maze):
            raise InputError(
                f"check_explorer needs Mazes, not {brief_repr(maze)}. "
                "load_maze reads a file, and parse_maze a drawing."
            )
        yield maze


def _check_suits_any_maze(mission: Mission) -> None:
    named_goal = mission.goal is None or isinstance(mission.goal, str)
    if not (named_goal and mission.start is None and mission.size in ("auto", None)):
        raise InputError(
            "a mission that gives a size, a start or goal cells suits only some mazes. "
            "Leave those out, or pass your own mazes."
        )


def _posed(maze: Maze, mission: Mission) -> Maze:
    """The maze with the mission's start, heading and goals, which can then shrink with it."""
    brief = brief_for(mission, GridRobot(maze), maze)
    return Maze(maze.walls, brief.start, brief.heading, brief.goals or maze.goals, name=maze.name)
