"""What is to be run. Runs are numbered by maze, then seed, then varied values, then explorer."""

import hashlib
import json
import math
from collections.abc import Callable, Sequence
from dataclasses import dataclass, field, replace
from functools import lru_cache
from typing import TYPE_CHECKING, Any

from tremaux.backends.backend import Backend
from tremaux.bench.entrant import Entrant
from tremaux.bench.mazes import Mazes, Source
from tremaux.bench.vary import Values
from tremaux.emulators.constants import Constant
from tremaux.robot.contest.rules import Rules
from tremaux.robot.errors import InputError
from tremaux.robot.events import Outcome
from tremaux.robot.mission import Brief, Mission
from tremaux.sim.grid import GridRobot
from tremaux.sim.maze import Maze
from tremaux.sim.mission import brief_for

if TYPE_CHECKING:
    from tremaux.config import Config

_WORK_PER_RUN = 10


@dataclass(frozen=True)
class Plan:
    """All that a worker must know but the mazes."""

    entrants: tuple[Entrant, ...]
    seeds: range
    robot: Backend
    mission: Mission | None
    reading: dict[str, Any]
    think_limit_s: float
    """For one move of a user's explorer. Here and below, 0 is no limit."""
    timeout_s: float
    """For a whole run."""
    flags: dict[str, str]
    """By command, such as `run`, the flags that give it this robot and mission."""
    contest: tuple[Rules, str] | None = None
    """The rules and their name, if each run is a whole contest."""
    programs: dict[str, "Config"] = field(default_factory=dict)
    """By label, the entrants that drive the motors themselves."""
    times_routes: bool = True
    """Whether rows have `route_seconds`, which can take as long to find as a run takes."""
    values: Values = field(default_factory=dict)
    """What `--vary` has set in this plan."""
    variants: tuple["Plan", ...] = ()
    """With `--vary`, a plan for each combination. Their entrants differ only in their options."""

    @property
    def varied(self) -> list[str]:
        return list(self.values)

    @property
    def runs_per_seed(self) -> int:
        return (len(self.variants) or 1) * len(self.entrants)

    @property
    def runs_per_maze(self) -> int:
        return len(self.seeds) * self.runs_per_seed

    def variant(self, run: int) -> "Plan":
        """The plan that this run follows."""
        plans = self.variants or (self,)
        return plans[run // len(self.entrants) % len(plans)]

    @property
    def has_goal(self) -> bool:
        return not self.mission or self.mission.goal not in ("none", None)

    @property
    def is_refereed(self) -> bool:
        """Whether its rows have `score` and `touches`."""
        return bool(self.contest or self.programs)

    def brief(self, maze: Maze) -> Brief:
        """Raises InputError if the mission does not fit the maze."""
        brief = brief_for(self.mission, GridRobot(maze), maze) if self.mission else maze._brief
        if self.contest and (not brief.has_goal or brief.start in brief.goals):
            raise InputError("a contest needs a goal, away from the start.")
        return brief

    def maze_loader(self, keep: int) -> Callable[[Source], Maze]:
        return lru_cache(keep)(lambda source: source.load(self.reading))

    @property
    def groups(self) -> list[tuple[int, ...]]:
        """The places of the entrants that share a process. A user's Python shares with none."""
        ours = tuple(place for place, entrant in enumerate(self.entrants) if entrant.is_ours)
        alone = [(place,) for place in range(len(self.entrants)) if place not in ours]
        return sorted(filter(None, [ours, *alone]))


@dataclass(frozen=True)
class Chunk:
    """Consecutive runs, with their mazes."""

    runs: range
    sources: list[Source]
    first_maze: int
    work: int
    """A rough measure of how long it will take, in cells."""
    lost: dict[int, tuple[Outcome, str]] = field(default_factory=dict)
    """Runs that killed their process, and so are reported without being made again."""
    with_walks: bool = False
    variant: Plan | None = None
    """Followed in place of the workers' plan, by a search that chooses values as it goes."""


@dataclass(frozen=True)
class Batch:
    plan: Plan
    mazes: Mazes
    settings: dict[str, object]
    """The robot, mission and reading options that the user gave, as plain values."""
    command: str
    """The command line that repeats it."""
    robot_kind: str
    vary: Callable[[Values], Plan]
    """Makes the plan for other values of the varied names."""
    constants: dict[str, dict[str, Constant]]
    """By label, where each program defines its `sim.constants`."""
    edit_watches: Sequence[Callable[[], None]] = ()

    def check_unedited(self) -> None:
        """Call this before keeping a row, so that the rows are all of the same programs."""
        for check in self.edit_watches:
            check()

    @property
    def size(self) -> int:
        return len(self.mazes) * self.plan.runs_per_maze

    def chunk(self, runs: range, budget: float = math.inf) -> Chunk:
        """The first of `runs` whose work adds up to `budget`, and always at least one."""
        per_maze = self.plan.runs_per_maze
        sources: list[Source] = []
        stop, work = runs.start, 0
        while stop < runs.stop:
            source = self.mazes.source(stop // per_maze)
            each = source.cells + _WORK_PER_RUN
            count = int(min(runs.stop - stop, per_maze - stop % per_maze, (budget - work) / each))
            if count < 1 and sources:
                break
            sources.append(source)
            stop, work = stop + max(count, 1), work + max(count, 1) * each
        return Chunk(range(runs.start, stop), sources, runs.start // per_maze, work)

    def walk_of(self, run: int) -> Chunk:
        return replace(self.chunk(range(run, run + 1)), with_walks=True)

    def fingerprint(self) -> str:
        """The same for two batches only if they have the same mazes, code and settings.

        Stored results carry it, so what goes into it must stay as it is.
        """
        plan, digest = self.plan, hashlib.sha256()
        entrants = [
            (
                e.label,
                e.options,
                {n: hashlib.sha256(m[1]).hexdigest() for n, m in e.modules.items()},
            )
            for e in plan.entrants
        ]
        numbers = (
            plan.seeds.start,
            plan.seeds.stop,
            float(plan.think_limit_s),
            float(plan.timeout_s),
        )
        for part in self.settings, entrants, numbers, *self.mazes.fingerprints():
            digest.update(json.dumps(part, sort_keys=True).encode())
        return f"b{digest.hexdigest()[:11]}"  # a letter first, or a spreadsheet may see a number
