"""What the single and the vector environment share: the mazes, the limit and the rewards."""

import os
from collections.abc import Callable, Iterable, Sequence
from functools import partial
from numbers import Integral
from reprlib import repr as brief_repr
from typing import Any

import numpy as np
from numpy.typing import NDArray

from tremaux.robot.compass import Size
from tremaux.robot.errors import InputError, suggest
from tremaux.robot.mission import move_allowance
from tremaux.sim.formats import load_maze
from tremaux.sim.formats.folders import maze_files
from tremaux.sim.generators import KINDS, generate_maze
from tremaux.sim.maze import Maze

GOAL_REWARD = 1.0
STEP_REWARD = -0.01
DEFAULT_SEEDS = 1000

_CACHED_CELLS = 2**24

Fixed = Maze | str | os.PathLike[str]
Source = Fixed | Iterable[Fixed] | Callable[[int], Maze]


class Pool:
    """The mazes that episodes are drawn from. Generated ones are made when first asked for."""

    def __init__(
        self, source: Source, size: int | Size | None, seeds: Iterable[int] | None, robots: int = 1
    ) -> None:
        self._made: dict[int, Maze] = {}
        self._cells = 0
        if isinstance(source, str) and source.strip().lower() in KINDS:
            source = partial(generate_maze, source, 16 if size is None else size)
        elif size is not None:
            raise InputError(f"size applies only when maze is one of: {', '.join(KINDS)}.")
        if callable(source):
            self._make = source
            self._seeds = _seeds(range(max(DEFAULT_SEEDS, robots)) if seeds is None else seeds)
            self.maze(0)  # a bad size fails here, not at the first reset
        elif seeds is not None:
            raise InputError("seeds applies only when maze is a kind of maze or a function.")
        else:
            mazes = [_playable(maze) for maze in _fixed(source)]
            if not mazes:
                raise InputError(f"there is no maze in {source!r:.200}.")
            self._make, self._seeds = mazes.__getitem__, range(len(mazes))

    def __len__(self) -> int:
        return len(self._seeds)

    def maze(self, index: int) -> Maze:
        maze = self._made.get(index)
        if maze is None:
            maze = _playable(self._make(int(self._seeds[index])))
            if self._cells < _CACHED_CELLS:
                self._made[index] = maze
                self._cells += maze.walls.size
        return maze

    def chosen(self, options: dict[str, Any] | None, count: int) -> NDArray[np.intp] | None:
        """The mazes that the options of `reset` ask for, one for each of `count` robots."""
        if not options or options.get("maze") is None:
            return None
        indices = np.asarray(options["maze"])
        if not (
            indices.dtype.kind in "iu"
            and indices.shape in ((), (count,))
            and 0 <= indices.min() <= indices.max() < len(self)
        ):
            raise InputError(
                f"the option 'maze' is an index from 0 to {len(self) - 1}, or one for each "
                f"environment, not {brief_repr(options['maze'])}."
            )
        return np.broadcast_to(indices, count).astype(np.intp)


def check_count(name: str, value: object) -> None:
    if value is not None and not (isinstance(value, Integral) and int(value) > 0):
        raise InputError(f"{name} must be a whole number from 1 up, not {value!r}.")


def step_limit(maze: Maze, max_moves: int | None) -> int:
    return int(max_moves or move_allowance(maze.size))


def _seeds(seeds: Iterable[int]) -> Sequence[int]:
    if isinstance(seeds, range) and seeds and min(seeds[0], seeds[-1]) >= 0:
        return seeds
    listed = list(seeds) if isinstance(seeds, Iterable) and not isinstance(seeds, range) else []
    if not listed or not all(isinstance(seed, Integral) and seed >= 0 for seed in listed):
        raise InputError(
            f"seeds must be whole numbers from 0 up, such as range(100), not {brief_repr(seeds)}."
        )
    return listed


def _fixed(source: object) -> list[Maze]:
    if isinstance(source, Maze):
        return [source]
    if isinstance(source, str | os.PathLike):
        return [load_maze(path) for path in _files(os.fspath(source))]
    if isinstance(source, Iterable) and not isinstance(source, bytes):
        return [maze for item in source for maze in _fixed(item)]
    raise InputError(
        "maze must be a Maze, a file, a folder, a glob, a list of those, a kind of maze, "
        f"or a function from a seed to a Maze, not {brief_repr(source)}."
    )


def _files(name: str) -> list[str]:
    if not os.path.lexists(name):
        if name.partition(":")[0].lower() in KINDS:
            raise InputError(
                "for generated mazes, give the kind alone as maze, with size and seeds: "
                f"not {name!r}."
            )
        if name.isalpha():
            raise InputError(f"{name!r} is no file, folder or kind of maze. {suggest(name, KINDS)}")
    return maze_files(name)


def _playable(maze: object) -> Maze:
    if not isinstance(maze, Maze):
        raise InputError(f"the maze function must return a Maze, not {brief_repr(maze)}.")
    if not maze.goals or maze.start in maze.goals:
        raise InputError(
            f"the maze {maze.name or 'given'} {'starts on its' if maze.goals else 'has no'} goal, "
            "so it makes no episode. Give it a goal away from the start."
        )
    return maze
