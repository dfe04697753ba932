"""SENSE and MOVE on tape. Each is a generator that yields to let one tick of control go by."""

from collections.abc import Iterator
from math import pi, tau

from ..micropython.mouse.link import Link
from ..micropython.mouse.motion import BRAKING, DRIVING, OFF, TURNING
from ..micropython.mouse.tables import Fault
from .follower import Follower
from .pose import Pose, X
from .tape import MAX_SKEW_RAD, Tape

_LOOK_TICKS = 8
_CENTRED_MM, _SQUARE_RAD = 12, pi / 20
_READING_CELLS = 0.65  # this far short of a centre, it begins to ask what that cell holds
_RUN_UP_RAD = 0.6  # so that the bar crosses the line at a steady speed


class GivenUp(Exception):
    """Ends a command with the fault that it is given."""


class Pilot:
    def __init__(
        self,
        settings: dict[str, int],
        swing_rad: float,
        link: Link,
        pose: Pose,
        tape: Tape,
        follower: Follower,
    ) -> None:
        self._settings, self._swing_rad, self._link = settings, swing_rad, link
        self._pose, self._tape, self._follower = pose, tape, follower
        self.placed = True
        """It has been put at a cell's centre by hand."""
        self._under_way = False  # still set at the next command if this one is cut short

    def sense(self) -> Iterator[None]:
        """A robot that is already at rest at a centre does not move, even to calibrate."""
        cut_short = self._under_way and not self.placed
        yield from self._begin()
        if cut_short or abs(self._pose.x) > self._settings["cell_mm"] / 8:
            yield from self._centre()
        yield from self._wait_while(DRIVING, TURNING)
        self._tape.forget()
        for _ in range(_LOOK_TICKS):
            yield
        self._report("OK", 0)

    def move(self, quarters: int, cells: int, speed_mm_s: int) -> Iterator[None]:
        """Turn by that many quarters to the left, and drive. It may report while still rolling."""
        yield from self._begin()
        if not self._tape.sensors.calibrated:
            yield from self._calibrate()
        if quarters or not cells:
            yield from self._centre()
            self._face(quarters)
        is_askew = self._follower.state != DRIVING and abs(self._pose.heading) > _SQUARE_RAD
        if quarters or is_askew:
            yield from self._spin_to(0)
        yield from self._drive(cells, speed_mm_s)

    def _begin(self) -> Iterator[None]:
        pose, tape = self._pose, self._tape
        yield from self._wait_while(BRAKING)
        if self.placed:
            self._follower.cut()
            pose.reset()
            tape.reset()
        elif self._under_way:
            self._face(round(pose.heading / (pi / 2)))
            self._move_origin(tape.cell_at(pose.x))
        self.placed = False
        if self._follower.state == OFF:  # the view may have changed while it stood
            tape.forget()
        while not tape.is_steady() and abs(pose.heading) < MAX_SKEW_RAD:
            yield
        if tape.lost():
            raise GivenUp(Fault.LOST)
        self._under_way = True

    def _calibrate(self) -> Iterator[None]:
        """Swing over the line, and then turn full circle.

        Each sensor sees both the line and the floor, and the filter learns how fast the motors are
        before it has to count cells by them.
        """
        tape = self._tape
        saw_line = not tape.ends_by(0)
        tape.sensors.start_calibration()
        for heading_rad in self._swing_rad, -self._swing_rad - _RUN_UP_RAD, tau:
            yield from self._spin_to(heading_rad)
        self._face(4)
        self._pose.doubt_gain()
        if not tape.sensors.finish_calibration():
            raise GivenUp(Fault.NO_LINE)
        yield
        if saw_line and tape.ends_by(0):  # it has not come back to the line that it left
            tape.is_lost = True
            raise GivenUp(Fault.LOST)

    def _drive(self, cells: int, speed_mm_s: int) -> Iterator[None]:
        pose, tape, follower = self._pose, self._tape, self._follower
        cell_mm, allowed = self._settings["cell_mm"], cells
        while not tape.is_steady():
            yield
        while True:
            if self._link.host_is_silent():
                halt_mm = pose.x + follower.braking_mm() - _CENTRED_MM
                allowed = min(allowed, max(tape.cell_at(halt_mm + cell_mm / 2), 0))
            last = allowed if tape.end_cell is None else max(min(allowed, tape.end_cell), 0)
            follower.drive_to(last * cell_mm + tape.overshoot_mm(last), speed_mm_s)
            is_near = last == cells and pose.x >= (cells - _READING_CELLS) * cell_mm
            # To see beyond a large finish it may have left the cell, so there it first comes back.
            rolls_on = self._settings["roll_on"] and not tape.is_finish(cells)
            if is_near and rolls_on and tape.is_sure(cells):
                break
            yield
            if follower.state != DRIVING:
                break
        self._move_origin(last)
        short = "ERR blocked" if last < allowed else "ERR silent"
        self._report("OK" if last == cells else short, last)

    def _centre(self) -> Iterator[None]:
        if abs(self._pose.x) > _CENTRED_MM and self._follower.state != DRIVING:
            self._follower.drive_to(0, self._settings["search_mm_s"])
        yield from self._wait_while(DRIVING)

    def _spin_to(self, heading_rad: float) -> Iterator[None]:
        self._follower.spin_to(heading_rad)
        yield from self._wait_while(TURNING)

    def _face(self, quarters: int) -> None:
        if quarters:
            self._pose.face(quarters)
            self._follower.target_rad -= quarters * pi / 2
            self._tape.forget()

    def _move_origin(self, cells: int) -> None:
        mm = cells * self._settings["cell_mm"]
        self._pose.state[X] -= mm
        self._follower.target_mm -= mm
        self._tape.shift(cells)

    def _wait_while(self, *states: int) -> Iterator[None]:
        while self._follower.state in states:
            yield

    def _report(self, outcome: str, cells: int) -> None:
        self._under_way = False
        walls = self._tape.walls() + ("0" if cells else "?")
        self._link.report(outcome, cells, walls + " goal" * self._tape.is_finish(0))
