"""What a run is for: the user's Mission, and the Brief that it becomes once defaults are in."""

from __future__ import annotations

import operator
from collections.abc import Iterable
from dataclasses import dataclass
from math import inf
from typing import Any, Literal

from tremaux.robot.compass import Cell, Heading, Size, Walls, centre, inside
from tremaux.robot.errors import InputError, suggest
from tremaux.robot.motion import Capabilities
from tremaux.robot.planning.profile import BUILT_IN, Profile

GoalName = Literal["auto", "centre", "marker", "none"]

# Trémaux needs at most 4 moves a cell; the rest is room for restarts and for weaker explorers.
MOVES_PER_CELL = 40
LARGEST_CONTEST_AREA = 32 * 32
MAX_SIDE = 4096
"""The most cells a side that a mission, a file or a generator may give."""


@dataclass(frozen=True, slots=True, kw_only=True)
class Brief:
    """A mission with nothing left to decide: all that the loop and the explorer are told."""

    size: Size | None = None
    start: Cell = (0, 0)
    heading: Heading = Heading.NORTH
    goals: tuple[Cell, ...] = ()
    marker: bool = False
    """The goal is wherever the robot senses a marker."""
    max_moves: int = MOVES_PER_CELL * LARGEST_CONTEST_AREA
    stop_at_goal: bool = False
    """Stop at the goal even if the explorer would run on."""
    recalled: tuple[tuple[Cell, Walls], ...] = ()
    """Cells seen in an earlier run, with their walls as seen facing north."""
    profile: Profile | None = None
    """The time model. None leaves it to the kind of robot: see `profile_for`."""
    time_limit_s: float | None = None

    @property
    def has_goal(self) -> bool:
        return self.marker or bool(self.goals)


@dataclass(frozen=True, kw_only=True)
class Mission:
    """Where to start and what to look for, in a config's `mission` keys. `size=None` hides the
    size, and `goal=None` explores everything.

    Whatever is left out is as the maze says.
    """

    size: Size | Literal["auto"] | None = "auto"
    """Width and height. None keeps the size from the explorer."""
    start: Cell | None = None
    """The cell `[x, y]`, counted east and north from `[0, 0]`."""
    heading: Heading | str | None = None
    """`north`, `east`, `south` or `west`, their initials, or 1 to 4."""
    goal: Cell | Iterable[Cell] | GoalName | None = "auto"
    """A cell, several, "centre", "marker" (the robot senses it), or None to explore it all."""
    max_moves: int | None = None
    """The moves allowed: by default 40 a cell, and at least 1,000."""
    stop_at_goal: bool | None = None
    """Stop at the goal even if the explorer would run on. By default, only an mms program on a real
    robot does."""
    profile: Profile | str | None = None
    """The time model, which by default suits the robot.

    It is `champion`, `ukmarsbot`, a file or its keys.
    """
    time_limit_s: float | None = None
    """The driving time from which `mouse.seconds_left` counts down."""

    def brief(self, defaults: Brief, capabilities: Capabilities) -> Brief:
        """Fill the gaps from `defaults`, and raise InputError if the whole makes no sense."""
        size = defaults.size if isinstance(self.size, str) and self.size == "auto" else self.size
        if size is not None:
            size = _pair(size, "size")
            if not 1 <= min(size) <= max(size) <= MAX_SIDE:
                raise InputError(
                    f"the mission's size must be from 1 to {MAX_SIDE} cells a side, "
                    f"not {size[0]} x {size[1]}."
                )
        extent = size or defaults.size
        start = defaults.start if self.start is None else _pair(self.start, "start")
        goals, marker = self._goals(extent, defaults, capabilities)
        for role, cell in [("start", start), *(("goal", goal) for goal in goals)]:
            if extent and not inside(cell, extent):
                raise InputError(
                    f"the {role} {cell} is outside the {extent[0]} x {extent[1]} maze. "
                    "Cells count from (0, 0) in the south-west corner."
                )
        max_moves = self.max_moves
        if max_moves is None:
            resized = size is not None and size != defaults.size
            max_moves = move_allowance(size) if size and resized else defaults.max_moves
        elif not isinstance(max_moves, int) or max_moves < 0:
            raise InputError(f"max_moves must be a whole number from 0 up, not {max_moves!r}")
        limit_s = defaults.time_limit_s if self.time_limit_s is None else self.time_limit_s
        if limit_s is not None and not (isinstance(limit_s, int | float) and 0 <= limit_s < inf):
            raise InputError(f"time_limit_s must be a number from 0 up, not {limit_s!r}")
        return Brief(
            size=size,
            start=start,
            heading=defaults.heading if self.heading is None else to_heading(self.heading),
            goals=goals,
            marker=marker,
            max_moves=max_moves,
            stop_at_goal=defaults.stop_at_goal if self.stop_at_goal is None else self.stop_at_goal,
            recalled=defaults.recalled,
            profile=defaults.profile if self.profile is None else _profile(self.profile),
            time_limit_s=limit_s,
        )

    def _goals(
        self, extent: Size | None, defaults: Brief, capabilities: Capabilities
    ) -> tuple[tuple[Cell, ...], bool]:
        goal = "none" if self.goal is None else self.goal
        if not isinstance(goal, str):
            given: list[Any] = list(goal) if isinstance(goal, Iterable) else [goal]
            cells = given if given and isinstance(given[0], Iterable) else [given]
            return tuple(sorted({_pair(cell, "goal") for cell in cells})), False
        name = goal.lower().replace("center", "centre")
        if name == "auto":
            if defaults.has_goal or defaults.size:
                return defaults.goals, defaults.marker
            name = "centre" if extent else "marker" if capabilities.marker else "none"
        if name == "centre":
            if extent is None:
                raise InputError("a goal at the centre needs the maze's size: set mission.size.")
            return centre(extent), False
        if name == "marker" and not capabilities.marker:
            raise InputError(
                f"the robot '{capabilities.name}' cannot sense a goal marker. "
                "Set mission.goal to cells, or to centre along with mission.size."
            )
        if name not in ("marker", "none"):
            raise InputError(
                f"unknown goal {goal!r}. {suggest(goal, ['centre', 'marker', 'none'])}"
            )
        return (), name == "marker"


def move_allowance(size: Size) -> int:
    return max(1000, MOVES_PER_CELL * size[0] * size[1])


def to_heading(value: Heading | int | str) -> Heading:
    """A heading from its name, its initial or its number, in any letter case."""
    text = str(value).strip().lower()
    for heading in Heading:
        if text in (str(heading), str(heading)[0], str(heading.value)):
            return heading
    raise InputError(f"unknown heading {value!r}. {suggest(text, map(str, Heading))}")


def _profile(value: Profile | str) -> Profile:
    if isinstance(value, Profile):
        return value
    name = str(value).lower()
    if name not in BUILT_IN:
        raise InputError(f"unknown profile {value!r}. {suggest(name, BUILT_IN)}")
    return BUILT_IN[name]


def _pair(value: Any, role: str) -> tuple[int, int]:
    try:
        x, y = value
        return operator.index(x), operator.index(y)
    except (TypeError, ValueError):
        raise InputError(f"the mission's {role} must be two whole numbers, not {value!r}") from None
