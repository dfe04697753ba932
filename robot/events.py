"""The one stream that a run produces, and that the log, terminal, viewer and replay consume.

Class and field names are the log format (docs/reference/logs.md). Add a field only with a default,
and never rename or remove one.
"""

from collections.abc import Callable
from dataclasses import dataclass
from typing import Literal

from tremaux.robot.compass import Cell, Heading, Passage, Side, Walls
from tremaux.robot.mission import Brief
from tremaux.robot.motion import Capabilities, Motion
from tremaux.robot.tape import Tape

Outcome = Literal[
    "goal",
    "explored",
    "no_route",
    "move_limit",
    "refused_move",
    "explorer_error",
    "robot_fault",
    "interrupted",
    "timeout",
]
FAULTS = ("robot_fault", "explorer_error", "refused_move")
"""The outcomes whose message is an error, with advice."""
RACE_SUFFIX = " (race)"
"""Follows the name of an explorer that searched in a race."""
MMS_PREFIX = "mms:"
"""Begins the name of an mms program."""
State = Literal["pushing", "spinning", "circling", "idle", "driving"]
Place = Cell | Passage
Note = str | int | float


@dataclass(frozen=True, slots=True)
class Event:
    """Something that happened in a run."""


Watcher = Callable[[Event], None]


@dataclass(frozen=True, slots=True)
class Started(Event):
    explorer: str
    brief: Brief
    capabilities: Capabilities
    firmware: str | None = None
    """The firmware that drives a physics robot."""


@dataclass(frozen=True, slots=True)
class Sensed(Event):
    """Raw readings taken at rest, after turning in place if `turn` is set."""

    cell: Cell
    heading: Heading
    walls: Walls
    turn: Side | None = None
    goal: bool = False
    seconds: float | None = None


@dataclass(frozen=True, slots=True)
class Moved(Event):
    """One motion as it was asked for, the cells it entered, and the raw readings at its end."""

    motion: Motion
    cells: tuple[Cell, ...]
    heading: Heading
    walls: Walls
    blocked: bool = False
    goal: bool = False
    seconds: float | None = None
    continues: bool = False
    """This is one leg of a longer motion, and the next is to follow."""


@dataclass(frozen=True, slots=True)
class Mapped(Event):
    """What the map now holds for some walls: True is a wall, False open, None unknown."""

    walls: tuple[tuple[Cell, Heading, bool | None], ...]


@dataclass(frozen=True, slots=True)
class Noted(Event):
    """Changed notes on one layer, such as `marks`, `stack` or `cost`. None erases a note."""

    layer: str
    notes: tuple[tuple[Place, Note | None], ...]


@dataclass(frozen=True, slots=True)
class Cleared(Event):
    """Every note on a layer is erased; on all layers if it is None."""

    layer: str | None = None


@dataclass(frozen=True, slots=True)
class Restarted(Event):
    """The map was corrected, and the explorer starts afresh from where the robot stands."""

    reason: str


@dataclass(frozen=True, slots=True)
class Strayed(Event):
    """The robot is lost. What it learned after this many moves may belong to other cells."""

    after_moves: int


@dataclass(frozen=True, slots=True)
class Placed(Event):
    """The robot was picked up and put down."""

    cell: Cell
    heading: Heading


@dataclass(frozen=True, slots=True)
class Posed(Event):
    """A pose off the cell centres, in cells: (0.5, 0.5) is the centre of cell (0, 0)."""

    x: float
    y: float
    degrees: float
    """Clockwise from north."""
    crashed: bool = False


@dataclass(frozen=True, slots=True)
class Body(Event):
    """A simulated robot's shape, in mm from the middle of its axle: x forward, y to its left."""

    cell_mm: float
    wall_mm: float
    outline: tuple[tuple[float, float], ...]
    beams: tuple[tuple[float, float, float], ...]
    """Each sensor's x, y and angle in degrees to the left of straight ahead."""
    names: tuple[str, ...] = ()
    """Of each beam's sensor."""
    cones_deg: tuple[float, ...] = ()
    """Half of each beam's width."""
    readings: tuple[tuple[str, str], ...] = ()
    """The name and unit of each sensor in a trace's `signals`."""
    tape: Tape | None = None
    """None if the maze has walls."""
    spots: tuple[tuple[float, float, int], ...] = ()
    """Each floor sensor's x and y, and its index in `readings`."""


@dataclass(frozen=True, slots=True)
class Shown:
    """What a part, such as a screen, shows from this moment on."""

    seconds: float
    part: str
    lights: str | None = None
    """Six hex digits for each light's colour."""
    text: str | None = None
    pixels: str | None = None
    """As `tremaux.log.pixels` packs them."""
    width: int | None = None
    colour: str | None = None


@dataclass(frozen=True, slots=True)
class Traced(Event):
    """A simulated robot's true trajectory since the last such event."""

    samples: tuple[tuple[float, ...], ...]
    """Seconds, x and y in mm from the middle of the south-west post, degrees clockwise from
    north, and then each beam's length in mm."""
    touched: bool = False
    signals: tuple[tuple[float | None, ...], ...] = ()
    """For each sample: seconds, the left and right duties, the wheels' speeds in mm/s, and then
    the latest of each of the body's `readings`. None is no reading yet, or no echo."""
    aims: tuple[tuple[float, int, float], ...] = ()
    """Seconds, a beam's index, and the angle in degrees to which a servo has turned it."""
    touches: tuple[tuple[float, float, float], ...] = ()
    """Seconds, and x and y of the point of contact, as each touch begins."""
    serial: tuple[tuple[float, str], ...] = ()
    """Seconds, and what the program printed then."""
    values: tuple[tuple[float, str, float | None], ...] = ()
    """Seconds, the name of one of the program's values, and what it became. None is no number."""
    shown: tuple[Shown, ...] = ()
    entered: tuple[tuple[float, Cell, Cell], ...] = ()
    """On tape: seconds, and the cells that the robot left and entered along the line."""


@dataclass(frozen=True, slots=True)
class LinkHealth(Event):
    """Totals for a serial link so far."""

    commands: int
    repeats: int
    bad_lines: int
    round_trip_ms: float


@dataclass(frozen=True, slots=True)
class Attempted(Event):
    """A run of a race begins. Unless Scored follows before the next one, it failed."""

    run: int
    kind: str


@dataclass(frozen=True, slots=True)
class Scored(Event):
    """A run of a race has reached the goal in time. Runs count from 1."""

    run: int
    kind: str
    seconds: float
    score: float


@dataclass(frozen=True, slots=True)
class Unscored(Event):
    """A run of a race has ended with no score. If it reached the goal, it was not timed."""

    run: int
    reason: str
    reached_goal: bool = False


@dataclass(frozen=True, slots=True)
class Touch:
    seconds: float
    cell: Cell


@dataclass(frozen=True, slots=True)
class LostLine:
    """When a robot left the line, the last cell that it had reached, and where its axle was."""

    seconds: float
    cell: Cell
    x_mm: float
    y_mm: float


@dataclass(frozen=True, slots=True)
class Diagnosis:
    """What the robot was doing when its run failed, and where its program was."""

    state: State
    since_s: float
    where: str | None
    """As `file:line`, in the user's code."""
    text: str
    """All of that in words, to follow "The robot was"."""
    lost_line: LostLine | None = None


@dataclass(frozen=True, slots=True)
class Finished(Event):
    outcome: Outcome
    message: str
    moves: int
    moves_to_goal: int | None
    turns: int
    route: tuple[Cell, ...] | None
    seconds: float | None = None
    unconfirmed: tuple[tuple[Cell, Cell], ...] = ()
    """The passages of the route that the robot never drove, if its sensors can be wrong."""
    warnings: tuple[str, ...] = ()
    """Likely mistakes in a program that drives the motors."""
    first_touch: Touch | None = None
    diagnosis: Diagnosis | None = None
