"""What every robot offers, whether it is a grid, a physics model, a serial port or a log.

A robot never reports coordinates: the Navigator works them out.
"""

from abc import ABC, abstractmethod
from collections.abc import Callable, Sequence
from dataclasses import dataclass, replace
from functools import partial
from types import TracebackType
from typing import Any, Self

from tremaux.robot.compass import UNSEEN, Cell, Heading, Side, Walls
from tremaux.robot.events import Event
from tremaux.robot.mission import Brief
from tremaux.robot.motion import Capabilities as Capabilities
from tremaux.robot.motion import Motion as Motion
from tremaux.robot.planning import Profile

Shortcut = Callable[[Heading], int]
"""Drives one cell that way, through a passage, and returns the new cell's wall mask."""


@dataclass(frozen=True, slots=True)
class Report:
    """A robot's answer. `goal` means that it senses a goal marker."""

    walls: Walls
    """The readings in the cell where it ends, relative to the way it then faces."""
    steps: int = 0
    """The cells advanced."""
    blocked: bool = False
    """The next step failed. The robot has made that step's turn, and faces the obstacle."""
    goal: bool = False
    """It senses a goal marker in this cell."""
    seconds: float | None = None
    telemetry: tuple[Event, ...] = ()
    """Events for the log and the viewer. No explorer sees them."""


class Robot(ABC):
    """The base class of robots. Raise `RobotFault` whenever the robot's place is uncertain. Leaving
    its `with` block stops the motors.

    Any other exception ends the run as a fault too, and is the `__cause__` of the result's `error`.
    """

    capabilities: Capabilities = Capabilities()
    """The robot's `Capabilities`."""

    @abstractmethod
    def sense(self) -> Report:
        """Come to rest, and return a fresh `Report`.

        The robot rests at the cell's centre, and reads the walls again.
        """

    @abstractmethod
    def turn(self, side: Side) -> Report:
        """Turn in place, and report."""

    @abstractmethod
    def move(self, motion: Motion) -> Report:
        """Drive, and report the steps done. If blocked, the robot has made the failed step's turn
        and rests at the last centre.

        This may return while the robot still rolls to the centre of the cell it reports.
        """

    def halt(self) -> None:  # noqa: B027  (a robot without motors has nothing to stop)
        """Brake at once. This is optional.

        It never raises.
        """

    def close(self) -> None:  # noqa: B027
        """Let go of the robot. This is optional.

        It leaves the motors off, and is safe to call twice.
        """

    # The rest is what the runtime asks of every robot, so that it never tests a robot's type.
    # It is not public. The answers here are a real robot's; simulators and replays have theirs.

    is_real = True
    """It moves in real time, and only a person can put it back."""
    is_ideal = False
    """It is the grid robot with no flaws, so nothing that it reports needs checking."""
    known_maze: Any = None
    """The Maze that it is in."""
    known_brief: Brief | None = None
    """The mission that it implies, in place of its maze's."""
    time_model: Profile | None = None
    firmware: str | None = None
    """Which of our firmwares drives a simulated robot: `micropython`, `arduino` or `avr`."""
    stop_confirmed: bool | None = None
    """Whether it answered the last `halt`. None if it cannot tell, or has had a command since."""

    def start_run(self, brief: Brief) -> None:  # noqa: B027
        """A run begins. A simulated robot is put down at the start."""

    def was_put_back(self, brief: Brief) -> None:
        """It has been carried to the start, so it must forget where it thought it was."""
        self.start_run(brief)

    def legs(self, motion: Motion) -> Sequence[Motion]:
        """The parts of a motion that it reports one by one, so that a fault loses at most one."""
        return [motion]

    def shortcut(self, brief: Brief) -> Shortcut | None:
        """A quicker `move`, if on this mission its reports can tell nothing but true walls."""
        return None

    def await_go(self) -> None:  # noqa: B027
        """It is about to move or turn. A live page's pause holds it here."""

    def stand_still(self, seconds: float) -> Report:
        """Come to rest, and stay so for that long. For a real robot, the caller waits."""
        report = self.sense()
        return (
            report if report.seconds is None else replace(report, seconds=report.seconds + seconds)
        )

    def take_unreported(self) -> Report | None:
        """The seconds and telemetry that no report has had, as after a failed command."""
        return None

    def skip_time(self, seconds: float) -> bool:
        """Move a simulator's own clock on. Returns whether it has one."""
        return False

    def true_pose(self) -> tuple[Cell, Heading] | None:
        """Where a simulated robot is, unless it checks that for itself."""
        return None

    def check_finished(self) -> None:  # noqa: B027
        """A replay raises RobotFault if the recorded run went on, or failed, from here."""

    def __enter__(self) -> Self:
        return self

    def __exit__(
        self,
        kind: type[BaseException] | None,
        error: BaseException | None,
        traceback: TracebackType | None,
    ) -> None:
        try:
            if error is not None:
                self.halt()
        finally:
            self.close()


class RobotWrapper(Robot):
    """Passes every hook but `shortcut` on to `robot`, and each command by way of `_send`."""

    def __init__(self, robot: Robot) -> None:
        self.capabilities, self._robot = robot.capabilities, robot
        self.is_real, self.is_ideal = robot.is_real, robot.is_ideal
        self.known_maze, self.known_brief = robot.known_maze, robot.known_brief
        self.time_model, self.firmware = robot.time_model, robot.firmware

    @property
    def stop_confirmed(self) -> bool | None:  # type: ignore[override]
        return self._robot.stop_confirmed

    def sense(self) -> Report:
        return self._send(self._robot.sense)

    def turn(self, side: Side) -> Report:
        return self._send(partial(self._robot.turn, side))

    def move(self, motion: Motion) -> Report:
        return self._send(partial(self._robot.move, motion))

    def stand_still(self, seconds: float) -> Report:
        return self._send(partial(self._robot.stand_still, seconds))

    def halt(self) -> None:
        self._robot.halt()

    def close(self) -> None:
        self._robot.close()

    def start_run(self, brief: Brief) -> None:
        self._robot.start_run(brief)

    def was_put_back(self, brief: Brief) -> None:
        self._robot.was_put_back(brief)

    def legs(self, motion: Motion) -> Sequence[Motion]:
        return self._robot.legs(motion)

    def await_go(self) -> None:
        self._robot.await_go()

    def take_unreported(self) -> Report | None:
        return self._robot.take_unreported()

    def true_pose(self) -> tuple[Cell, Heading] | None:
        return self._robot.true_pose()

    def skip_time(self, seconds: float) -> bool:
        return self._robot.skip_time(seconds)

    def check_finished(self) -> None:
        self._robot.check_finished()

    def _send(self, command: Callable[[], Report]) -> Report:
        return command()


def lengthened(report: Report | None, seconds: float) -> Report | None:
    """What `take_unreported` gives, with that much more time."""
    if not seconds:
        return report
    report = report or Report(UNSEEN)
    return replace(report, seconds=round((report.seconds or 0.0) + seconds, 6))
