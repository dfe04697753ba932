"""The mazes and seeds of a search, and those that are kept from it to check its result.

Every case has a seed of its own, and so other noise and other flaws.
"""

from collections.abc import Iterator, Sequence
from contextlib import suppress
from dataclasses import dataclass
from itertools import count
from random import Random
from typing import NamedTuple

from tremaux.bench import wording
from tremaux.bench.batch import Batch, Plan
from tremaux.bench.mazes import Generated, Source
from tremaux.robot.compass import Size
from tremaux.robot.errors import InputError
from tremaux.sim.formats.reading import warnings_about
from tremaux.sim.maze import Maze
from tremaux.sim.mission import with_mission
from tremaux.terminal.console import warn

_KIND = "wilson"  # with no loop in it, even a wall follower can solve one
_SIDES = range(5, 33)
_MAX_MAZES = 240
_MAX_UNSEEN = 40
# Far from the seeds that a user would give to `bench` or `sim` to check the result.
_SEEDS_PER_SEARCH = 10**6


class Case(NamedTuple):
    source: Source
    seed: int


@dataclass(frozen=True)
class Cases:
    searched: Sequence[Source]
    unseen: Sequence[Source]
    """With only one maze, this is that maze, and only the seeds are new."""
    first_seed: int
    are_generated: bool

    @property
    def has_unseen_mazes(self) -> bool:
        return self.unseen[0] not in self.searched

    def for_check(self, runs: int) -> list[Case]:
        """About that many. Where mazes repeat they all do, so that each has the same weight."""
        mazes = len(self.unseen)
        runs = round(runs / mazes) * mazes if runs > mazes else runs
        return [Case(self.unseen[n % mazes], self.first_seed + n) for n in range(runs)]

    def for_search(self) -> Iterator[Case]:
        for n in count():
            seed = self.first_seed + _SEEDS_PER_SEARCH // 2 + n
            yield Case(self.searched[n % len(self.searched)], seed)

    def describe_check(self, runs: int) -> str:
        name = self.unseen[0].name
        if not self.has_unseen_mazes:
            return (
                f"{runs} runs on {name}, with seeds that the search never used. "
                "It is the only maze, so this says nothing of others"
            )
        mazes = wording.count(min(runs, len(self.unseen)), "maze")
        kind = f" ({name.partition('@')[0]})" * self.are_generated
        return f"{runs} runs on {mazes}{kind} and seeds that the search never saw"


def choose_cases(batch: Batch) -> Cases:
    """A third of the user's mazes are kept from the search. With none, small ones are generated."""
    plan = batch.plan
    if not plan.has_goal:
        raise InputError("tune needs a goal to reach, and mission.goal is none.")
    first_seed = (abs(plan.seeds[0]) + 1) * _SEEDS_PER_SEARCH
    sources: Sequence[Source]
    if named := len(batch.mazes):
        order = Random(plan.seeds[0]).sample(range(named), min(named, _MAX_MAZES))
        sources = _usable(plan, [*map(batch.mazes.source, order)], tell=True)
    else:
        size = _small_size(plan)
        sources = _usable(plan, [Generated(_KIND, size, first_seed + n) for n in range(_MAX_MAZES)])
    if not sources:
        raise InputError("no maze can be used. Each needs a route from its start to a goal.")
    kept = min(max(1, len(sources) // 3), _MAX_UNSEEN)
    return Cases(sources[kept:] or sources, sources[:kept], first_seed, not named)


def _small_size(plan: Plan) -> Size:
    """The smallest that holds the mission's start and goal."""
    if plan.mission and isinstance(plan.mission.size, tuple):
        return plan.mission.size
    for side in _SIDES:
        with suppress(InputError):
            _with_route(plan, Generated(_KIND, (side, side), 0).load({}))
            return side, side
    raise InputError("the mission fits no small maze. Name the mazes to tune on.")


def _usable(plan: Plan, sources: Sequence[Source], tell: bool = False) -> list[Source]:
    """A maze that is there twice counts once, or its copy would pass for an unseen one."""
    distinct: dict[Maze, Source] = {}
    for source in sources:
        try:
            maze = source.load(plan.reading)
            distinct.setdefault(_with_route(plan, maze), source)
            problems = warnings_about(maze)
        except InputError as error:
            problems = [f"it is left out: {error}"]
        for problem in problems if tell else ():
            warn(f"warning: {source.name}: {problem}")
    return list(distinct.values())


def _with_route(plan: Plan, maze: Maze) -> Maze:
    maze = with_mission(maze, plan.brief(maze))
    if not maze.shortest_moves:
        raise InputError("it has no route from the start to a goal elsewhere.")
    return maze
