"""One call that checks an explorer on many mazes, and one that checks it against a log."""

import json
import os
from collections.abc import Iterable
from contextlib import AbstractContextManager, nullcontext
from dataclasses import replace
from functools import partial
from itertools import chain
from reprlib import repr as brief_repr
from time import process_time

from tremaux.log import read_log
from tremaux.log.scene import Scene
from tremaux.programs.explorers import load_explorer
from tremaux.programs.think_limit import think_limit
from tremaux.robot.errors import InputError
from tremaux.robot.mission import Mission
from tremaux.robot.mouse import Explorer
from tremaux.robot.replay import Diverged, ReplayRobot
from tremaux.robot.result import Result
from tremaux.runtime.api import call, job_of
from tremaux.runtime.seeding import seed_of
from tremaux.sim.maze import Maze
from tremaux.terminal.console import safe
from tremaux.testing.cases import awkward_mazes, generated_mazes, has_loop
from tremaux.testing.report import MAX_PASTED_SIZE, own_frames, pasteable_test, walk_drawing
from tremaux.testing.trial import Extra, Failure, Trial, for_any_maze, smallest, with_mission

_THINK_LIMIT_S = 2.0
_SHRINKING_S = 10.0
_REPLAY_THINK_LIMIT_S = 60.0


class CheckFailed(AssertionError):
    """What a check raises, with the failed `result` and its `maze`.

    The maze is None if it is not known.
    """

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
    """Check that an explorer reaches the goal where there is a route, and stops where there is
    none. The default mazes are awkward ones and `count` generated ones. `also(maze, result)` is a
    further check.

    That check fails by an assertion or by returning False. `loops=False` leaves out mazes with
    loops, and `unsolvable=False` those with no route. `seed` picks the mazes, and seeds `random`
    and `numpy.random` for each run. `think_limit_s` is the CPU time allowed for one move, or None.

    Raises CheckFailed, with the smallest maze found that fails in the same way.
    """
    __tracebackhide__ = True
    for name, value in ("count", count), ("seed", seed):
        if not isinstance(value, int) or value < 0:
            raise InputError(f"{name} must be a whole number from 0 up, not {value!r}.")
    mission = mission or Mission()
    if mazes is None:
        _check_suits_any_maze(mission)
        mazes = chain(awkward_mazes(), generated_mazes(count, seed))
    arguments = [f"also={_identifier(also, 'also')}"] if also else []
    arguments += [f"think_limit_s={think_limit_s}"] * (think_limit_s != _THINK_LIMIT_S)
    arguments += [f"seed={seed}"] * (seed != 0)
    tried = 0
    with _think_limited(explorer, think_limit_s) as function:
        trial = Trial(partial(_run, function, seed), for_any_maze(mission), also, loops, unsolvable)
        for maze in filter(
            trial.applies_to, (with_mission(maze, mission) for maze in _each(mazes))
        ):
            if failure := trial.failure(maze):
                name = _identifier(explorer, "explorer")
                error, cause = _explain(trial, failure, name, arguments)
                raise error from cause
            tried += 1
    if not tried:
        raise InputError("check_explorer was left with no maze to check.")


def check_replay(explorer: Explorer | str, log: str | os.PathLike[str]) -> Result:
    """Check that an explorer still makes a log's moves, given its readings.

    A run that ended in a robot fault or was cut short is checked as far as it went.
    """
    __tracebackhide__ = True
    stored = read_log(log)
    robot = ReplayRobot(stored.events, stored.maze)
    scene = Scene(stored.maze)
    with _think_limited(explorer, _REPLAY_THINK_LIMIT_S) as function:
        job = replace(job_of(function, robot, None, None), seed=seed_of(stored))
        result = call(job, watchers=[scene])
    recorded = robot.ending.outcome if robot.ending else "interrupted"
    ended_alike = result.outcome == recorded or (
        recorded == "interrupted" and result.outcome not in ("explorer_error", "refused_move")
    )
    if ended_alike and not isinstance(result.error, Diverged):
        return result
    error = CheckFailed(
        f"{os.fspath(log)} no longer replays. {result.message}\n\n"
        f"{walk_drawing(scene, result.path)}\n\n"
        f"The recorded run ended in `{recorded}`. If the explorer was meant to change, "
        "record a new log with `tremaux run --log FILE --overwrite`."
    )
    error.maze, error.result = stored.maze, result
    raise error from own_frames(result.error if result.outcome == "explorer_error" else None)


def _run(explorer: Explorer, seed: int, maze: Maze, mission: Mission) -> Result:
    return call(replace(job_of(explorer, maze, mission, None), seed=seed))


def _explain(
    trial: Trial, first: Failure, name: str, arguments: list[str]
) -> tuple[CheckFailed, BaseException | None]:
    again = trial.failure(first.maze)
    repeats = again is not None and again.result.path == first.result.path
    until_s = process_time() + _SHRINKING_S
    failure, finished = smallest(trial, first, lambda: process_time() < until_s)
    maze, found = failure.maze, first.maze
    origin = f"{found.name or 'the maze given'}, {found.width} x {found.height}"
    notes = [f"{'Shrunk from' if maze != found else 'Found in'}: {safe(origin)}."]
    if not finished:
        notes.append("Shrinking ran out of time, so a smaller maze may fail too.")
    if not repeats:
        notes.append(
            "It walked differently when run again. Does it keep state outside its own locals, "
            "or make a random generator without a seed?"
        )
    if failure.result.outcome == "move_limit" and trial.loops and has_loop(maze):
        notes.append("If it is not meant for mazes with loops, pass loops=False.")
    if failure.kind[0] == "no_route" != failure.result.outcome:
        notes.append("If it is not meant for mazes with no route, pass unsolvable=False.")
    test = "The maze is too large to print. It is this error's `maze`."
    if max(maze.size) <= MAX_PASTED_SIZE:
        code = pasteable_test("check_explorer", name, maze, trial.mission, arguments)
        test = f"To keep this maze as a test:\n\n{code}"
    if "PYTEST_CURRENT_TEST" in os.environ:
        print(test)  # pytest begins each line of an error with "E", but shows output as it is
    drawing = walk_drawing(Scene(maze), failure.result.path)
    error = CheckFailed("\n\n".join([f"{name} {failure.why}", drawing, "\n".join(notes), test]))
    error.maze, error.result = maze, failure.result
    return error, own_frames(failure.cause)


def _think_limited(
    explorer: Explorer | str, think_limit_s: float | None
) -> AbstractContextManager[Explorer]:
    function = load_explorer(explorer) if isinstance(explorer, str) else explorer
    if not callable(function):
        raise InputError(
            f"a check needs an explorer function or its name, not {brief_repr(explorer)}."
        )
    if think_limit_s is None:
        return nullcontext(function)
    if not (isinstance(think_limit_s, int | float) and think_limit_s > 0):
        raise InputError(f"think_limit_s must be above 0, or None, not {think_limit_s!r}.")
    return think_limit(function, think_limit_s)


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
