"""One call that checks a program which drives the motors, as `tremaux sim` runs it."""

import inspect
import json
import os
from collections.abc import Callable, Iterable, Iterator, Mapping
from dataclasses import replace
from itertools import product
from pathlib import Path
from reprlib import repr as brief_repr
from typing import Any

from tremaux.bench.mazes import Generated, Mazes, find_mazes
from tremaux.log.plain import to_plain
from tremaux.log.scene import Scene
from tremaux.robot.errors import InputError
from tremaux.runtime.api import call
from tremaux.runtime.referee import SimResult
from tremaux.runtime.simulation import configure_sim, sim_job
from tremaux.sim.maze import Maze
from tremaux.terminal.console import safe
from tremaux.terminal.shell import command
from tremaux.testing.checks import CheckFailed
from tremaux.testing.report import own_frames, walk_drawing

StrPath = str | os.PathLike[str]


def check_program(
    program: Callable[..., object] | StrPath,
    mazes: Maze | StrPath | Iterable[Maze | StrPath] | None = None,
    model: StrPath | Mapping[str, object] | None = None,
    *,
    config: StrPath | None = None,
    seeds: int | Iterable[int] | None = None,
    touches: int | None = 0,
    **sim: Any,
) -> list[SimResult]:
    """Check that a program reaches the goal of each maze, with at most `touches` touches in each.

    `program` is a controller function, or whatever `tremaux sim` takes, such as a config.
    `mazes` are Mazes, or named as for `tremaux bench`; by default it is the config's maze.
    `seeds` are the robot's, for its noise and flaws, or how many of them to try from 0 up.
    `touches=None` allows any number. Other keywords are a config's `sim` keys, such as `seconds`.

    Returns the results. Raises CheckFailed at the first run that fails, with the diagnosis, the
    maze, and the command that repeats the run.
    """
    __tracebackhide__ = True
    if not (touches is None or (isinstance(touches, int) and touches >= 0)):
        raise InputError(f"touches must be a whole number from 0 up, or None, not {touches!r}.")
    name, config = _name_and_config(program, config)
    keys = {"robot.model": model} | {f"sim.{key}": value for key, value in sim.items()}
    shared = [_setting(key, value) for key, value in keys.items() if value is not None]
    words = [name, *["--config"] * bool(name and config), config]
    results = []
    for (maze, of_maze), of_seed in product(_mazes(mazes), _seeds(seeds)):
        settings = [*shared, *of_maze, *of_seed]
        function: Any = program if callable(program) else None
        loaded = configure_sim(config, {"PROGRAM": None if function else name}, settings)
        job = sim_job(loaded, function)
        result = call(job)
        assert isinstance(result, SimResult) and job.maze
        if why := _failure(result, touches):
            flags = [word for setting in settings for word in ("--set", setting)]
            again = command("tremaux", "sim", *filter(None, words), *flags, "--html", "run.html")
            where = f"{maze or job.maze.name}, with the robot's seed {loaded.robot.run_seed}"
            heading = f"{Path(job.name).absolute().name} failed in {where}.\n{why}"
            error = _explain(heading, job.maze, result, again)
            raise error from own_frames(_users_error(result))
        results.append(result)
    if not results:
        raise InputError("check_program was left with no maze or no seed to check.")
    return results


def _failure(result: SimResult, touches: int | None) -> str:
    if not result.succeeded:
        return result.message
    if touches is None or result.touches <= touches:
        return ""
    first = result.first_touch or {}
    return (
        f"It reached the goal, but its touches were {result.touches}, and the most allowed is "
        f"{touches}. The first was at {first['seconds']:.1f} s, in cell {tuple(first['cell'])}."
    )


def _explain(heading: str, maze: Maze, result: SimResult, again: str) -> CheckFailed:
    warnings = "\n".join(f"warning: {warning}" for warning in result.warnings)
    drawing = walk_drawing(Scene(maze), result.path)
    parts = heading, warnings, drawing, f"To repeat it, with a replay:\n{again}"
    error = CheckFailed(safe("\n\n".join(filter(None, parts))))
    error.maze, error.result = maze, result
    return error


def _users_error(result: SimResult) -> BaseException | None:
    """What a controller raised. The frames of any other error are all ours."""
    error = result.error
    return None if type(error).__module__.startswith("tremaux.") else error


def _name_and_config(program: object, config: StrPath | None) -> tuple[str | None, str | None]:
    file = None if config is None else os.fspath(config)
    if callable(program):
        source = inspect.getsourcefile(program) if inspect.isfunction(program) else None
        return f"{source or 'FILE.py'}:{getattr(program, '__name__', 'FUNCTION')}", file
    if not isinstance(program, str | os.PathLike):
        given = brief_repr(program)
        raise InputError(f"check_program needs a controller or a program's name, not {given}.")
    name = os.fspath(program)
    if not name.lower().endswith((".yaml", ".yml")):
        return name, file
    if file:
        raise InputError(f"{name} and {file} are both configs. Give one of them.")
    return None, name


def _setting(key: str, value: object) -> str:
    plain = to_plain(dict(value) if isinstance(value, Mapping) else value)
    is_word = isinstance(plain, str) and plain.isprintable() and plain[:1] not in "[{'\"~"
    return f"{key}={plain if is_word else json.dumps(plain, ensure_ascii=False)}"


def _seeds(seeds: int | Iterable[int] | None) -> list[list[str]]:
    if seeds is None:
        return [[]]
    return [[f"robot.seed={seed}"] for seed in (range(seeds) if isinstance(seeds, int) else seeds)]


def _mazes(mazes: object) -> Iterator[tuple[str, list[str]]]:
    """Each one's name, and the settings that select it."""
    if mazes is None:
        yield "", []
    elif isinstance(mazes, Maze):
        drawing = str(replace(mazes, name=""))
        places = {
            "start": mazes.start,
            "heading": str(mazes.heading),
            "goal": mazes.goals or "none",
        }
        settings = [_setting(f"mission.{key}", value) for key, value in places.items()]
        yield mazes.name or "the maze given", [_setting("maze", {"grid": drawing}), *settings]
    elif isinstance(mazes, str | os.PathLike):
        found = Mazes(find_mazes([os.fspath(mazes)]))
        for source in map(found.source, range(len(found))):
            if isinstance(source, Generated):
                yield source.name, source.flags.split()[1::2]
            else:
                yield source.name, [_setting("maze.file", source.name)]
    elif isinstance(mazes, Iterable):
        yield from (maze for each in mazes for maze in _mazes(each))
    else:
        raise InputError(f"check_program needs Mazes or their names, not {brief_repr(mazes)}.")
