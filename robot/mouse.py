"""All that an explorer can see. It holds no reference to the robot, the loop or the maze."""

from collections.abc import Callable, Generator, Iterator, Sequence
from dataclasses import dataclass
from functools import partial
from operator import attrgetter
from typing import Any, TypeVar, cast

from tremaux.robot.compass import (
    SIDES,
    STEP,
    TURN,
    WALLS_OF_MASK,
    Cell,
    Heading,
    Passage,
    Side,
    Size,
    Walls,
    by_wall_mask,
    refuse_mix_up,
)
from tremaux.robot.events import Note, Place
from tremaux.robot.interface import Capabilities, Motion, Robot
from tremaux.robot.map import Map
from tremaux.robot.mission import Brief
from tremaux.robot.planning.profile import Profile, profile_for

_OFFSETS = {heading: tuple(STEP[to] for to in turns) for heading, turns in TURN.items()}
_EXITS = by_wall_mask(lambda walls: tuple(side for side in SIDES if not walls[side]))


def exits_of(mouse: "Mouse") -> tuple[Side, ...]:
    """The open sides, in the order left, ahead, right, back."""
    return _EXITS[mouse._heading][mouse._bits & 15]


class Mouse:
    """All that an explorer sees.

    It is read-only, and up to date after each `yield`.
    """

    __slots__ = (
        "_bits",
        "_brief",
        "_capabilities",
        "_cell",
        "_heading",
        "_map",
        "_notes",
        "_pace",
        "_reached_goal",
        "_seconds",
    )

    def __init__(
        self,
        brief: Brief,
        known: Map,
        watched: bool,
        capabilities: Capabilities = Robot.capabilities,
    ) -> None:
        self._capabilities = capabilities
        self._brief = brief
        self._map = known
        self._cell = brief.start
        self._heading = brief.heading
        self._bits = 0  # this cell's sides, as the Mapper gives them
        self._reached_goal = False
        self._seconds: float | None = None
        self._pace = 1.0
        self._notes: dict[tuple[str, Place], Note | None] | None = {} if watched else None

    # Read at every move, and attrgetter is twice as quick as a method.
    cell = cast(Cell, property(attrgetter("_cell")))
    """Where the mouse is, and which way it faces."""
    heading = cast(Heading, property(attrgetter("_heading")))
    """Where the mouse is, and which way it faces."""

    @property
    def walls(self) -> Walls:
        """This cell's `Walls`."""
        return WALLS_OF_MASK[self._heading][self._bits & 15]

    exits = cast(tuple[Side, ...], property(exits_of))
    """The open sides, in the order left, ahead, right, back.

    There is always one.
    """

    def neighbour(self, side: Side) -> Cell:
        """The cell on that side."""
        if type(side) is not Side:
            refuse_mix_up(side)
        x, y = self._cell
        dx, dy = _OFFSETS[self._heading][side]
        return x + dx, y + dy

    def passage(self, side: Side) -> Passage:
        """A key for that passage, the same from both ends."""
        if type(side) is not Side:
            refuse_mix_up(side)
        x, y = cell = self._cell
        dx, dy = _OFFSETS[self._heading][side]
        if dx:
            return (cell, (x + 1, y)) if dx > 0 else ((x - 1, y), cell)
        return (cell, (x, y + 1)) if dy > 0 else ((x, y - 1), cell)

    @property
    def map(self) -> Map:
        """The `Map`."""
        return self._map

    @property
    def start(self) -> Cell:
        """How the run began."""
        return self._brief.start

    @property
    def start_heading(self) -> Heading:
        """How the run began."""
        return self._brief.heading

    @property
    def size(self) -> Size | None:
        """The width and height, if the mission tells."""
        return self._brief.size

    @property
    def goals(self) -> tuple[Cell, ...]:
        """The goal cells, if known.

        There are none unless the mission tells, or until a goal marker is found.
        """
        return self._brief.goals

    @property
    def seeks_marker(self) -> bool:
        """Whether a sensed marker is the goal."""
        return self._brief.marker

    @property
    def reached_goal(self) -> bool:
        """Whether the mouse has been to the goal."""
        return self._reached_goal

    @property
    def profile(self) -> Profile:
        """The robot's time model.

        It leaves out any motion that the robot cannot do.
        """
        return profile_for(self._capabilities, self._brief.profile)

    @property
    def seconds_left(self) -> float | None:
        """The time left, under a time limit."""
        limit_s = self._brief.time_limit_s
        return None if limit_s is None else limit_s - (self._seconds or 0.0)

    @property
    def pace(self) -> float:
        """How many times slower than `profile` the robot drives.

        It is measured only under a time limit.
        """
        return self._pace

    @property
    def watched(self) -> bool:
        """Whether anything will show notes.

        Test it before working out costly ones.
        """
        return self._notes is not None

    def note(self, layer: str, place: Place, value: Note | None) -> None:
        """Show a value on a cell or passage. None erases it."""
        if self._notes is not None:
            self._notes[layer, place] = value

    def __repr__(self) -> str:
        return f"<Mouse at {self._cell} facing {self._heading}>"


@dataclass(frozen=True, slots=True)
class Manoeuvre:
    """What a race needs beyond moves, such as lining up or waiting. No explorer yields one."""

    perform: Callable[[Any], object]
    """It is given the run's Navigator."""


Choice = Side | Sequence[Side] | Motion | Manoeuvre
Explorer = Callable[[Mouse], Iterator[Choice]]
PlannedWalk = Generator[Choice, None, Sequence[Cell] | None]
"""An explorer that runs on may return the route that it has planned."""

_F = TypeVar("_F", bound=Callable[..., object])


def runs_on(explorer: _F) -> _F:
    """Declare that an explorer goes on past the goal, until it returns."""
    try:
        explorer.__dict__["runs_on"] = True
    except (AttributeError, TypeError):  # MicroPython's functions take no attributes
        explorer = cast(_F, partial(explorer))
        explorer.runs_on = True  # type: ignore[attr-defined]
    return explorer


def does_run_on(explorer: object) -> bool:
    # functools.partial keeps the function that it wraps in `func`.
    inner = getattr(explorer, "func", None)
    return getattr(explorer, "runs_on", False) or (inner is not None and does_run_on(inner))
