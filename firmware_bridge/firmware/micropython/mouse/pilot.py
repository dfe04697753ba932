"""SENSE and MOVE. Each is a generator that yields to let one tick of control go by."""

from math import ceil, floor, pi, sqrt

from .gyro import Gyro
from .link import Link, whole
from .motion import BRAKING, DRIVING, OFF, TURNING, Motion
from .pose import Pose
from .sensors import WallSensors
from .tables import Fault

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Iterator

_QUARTERS_LEFT = {"L": 1, "A": 0, "R": -1, "B": 2}
_LOOK_TICKS, _LOOK_MS = 8, 80
_GYRO_TICKS = 300  # the longest wait for the gyro to be still, so that its bias is known
_CENTRED_MM = 5
_KNOWN_CELL_SPEED_UP = 2.5  # times the speed asked for, through cells already mapped
_PAST_POST_MM = 44  # a side reading is trusted once the beam is this far past the post


class Pilot:
    def __init__(
        self,
        settings: "dict[str, int]",
        link: Link,
        pose: Pose,
        sensors: WallSensors,
        motion: Motion,
        gyro: "Gyro | None",
    ) -> None:
        self._settings, self._link = settings, link
        self._pose, self._sensors, self._motion = pose, sensors, motion
        self._gyro = gyro
        self._placed = False
        self._under_way = False  # still set at the next command if this one is cut short
        self._walls = "????"  # as last reported

    def place(self) -> None:
        """Assume that the robot has been put at a cell's centre by hand."""
        self._placed = True
        self._sensors.outliers = 0.0

    def sense(self) -> "Iterator[None]":
        """A robot that is already at rest at a centre does not move."""
        cut_short = self._under_way and not self._placed
        yield from self._begin()
        if cut_short or abs(self._pose.along_mm) > self._settings["cell_mm"] / 8:
            yield from self._centre()
        yield from self._wait_while(DRIVING, TURNING)
        for _ in range(_LOOK_TICKS):
            yield
        self._report("OK", 0, self._sensors.sees_sides_at_rest())

    def move(self, side: str, cells: str, speed: str) -> "Iterator[None]":
        """Raises ValueError at once for bad arguments."""
        return self._move(*self._parse(side, cells, speed))

    def _parse(self, side: str, cells: str, speed: str) -> "tuple[int, int, int]":
        if side not in _QUARTERS_LEFT:
            raise ValueError(side)
        speed_mm_s = whole(speed, 0, 9999) or self._settings["search_mm_s"]
        speed_mm_s = min(speed_mm_s, self._settings["top_mm_s"])
        return _QUARTERS_LEFT[side], whole(cells, 0, 255), speed_mm_s

    def heading_for_obstacle(self) -> bool:
        """Whether something has come between the robot and the centre that it is rolling to."""
        return self._motion.state == DRIVING and self._last_clear_cell(0) < 0

    def _move(
        self, quarters: int, cells: int, speed_mm_s: int, speed_up: bool = False
    ) -> "Iterator[None]":
        yield from self._begin()
        if quarters:
            yield from self._pivot(quarters)
        else:
            if not cells:
                yield from self._centre()
                self._face(0)
            if abs(self._pose.heading_rad) > pi / 12:
                yield from self._spin()
        if cells:
            yield from self._drive(cells, speed_mm_s, speed_up)
        else:
            yield from self._square_up()
            self._report("OK", 0, self._sensors.sees_sides_at_rest())

    def _pivot(self, quarters: int) -> "Iterator[None]":
        yield from self._centre()
        self._face(quarters)
        yield from self._spin()

    def _face(self, quarters: int) -> None:
        self._pose.face(quarters)
        self._sensors.left.forget()
        self._sensors.right.forget()

    def _spin(self) -> "Iterator[None]":
        self._motion.turn()
        yield from self._wait_while(TURNING)
        for _ in range(self._sensors.settling_ticks()):
            yield

    def _drive(self, cells: int, speed_mm_s: int, speed_up: bool = False) -> "Iterator[None]":
        """With `speed_up` it crosses known cells faster, and slows to read the last."""
        settings, pose, motion = self._settings, self._pose, self._motion
        cell_mm = settings["cell_mm"]
        reading_mm = (cell_mm - settings["wall_mm"]) / 2 - _PAST_POST_MM + settings["side_reach_mm"]
        reading_mm = min(reading_mm, 0.7 * cell_mm)  # this far short of a centre, read its walls
        allowed, walls = cells, ""
        while True:
            if self._link.host_is_silent():
                halt_mm = pose.along_mm + motion.braking_mm() - _CENTRED_MM
                allowed = min(allowed, max(ceil(halt_mm / cell_mm), 0))
            last = max(self._last_clear_cell(allowed), 0)
            top_mm_s: float = speed_mm_s
            if speed_up:
                unread_mm = max(last * cell_mm - reading_mm - pose.along_mm, 0)
                top_mm_s = sqrt(speed_mm_s * speed_mm_s + 2 * settings["accel_mm_s2"] * unread_mm)
                top_mm_s = min(top_mm_s, _KNOWN_CELL_SPEED_UP * speed_mm_s, settings["top_mm_s"])
            motion.drive_to(last * cell_mm, top_mm_s)
            if last == cells and pose.along_mm >= cells * cell_mm - reading_mm:
                walls = walls or self._sensors.walls(True, "0", cells * cell_mm - pose.along_mm)
                if settings["roll_on"]:
                    break
            yield
            if motion.state != DRIVING:
                break
        motion.move_origin(last * cell_mm)
        if last == cells:
            self._under_way, self._walls = False, walls or self._sensors.walls(False, "0")
            self._link.report("OK", cells, self._walls)
        else:
            yield from self._square_up()
            outcome = "ERR blocked" if last < allowed else "ERR silent"
            self._report(outcome, last, self._sensors.sees_sides_at_rest())

    def _last_clear_cell(self, limit: int) -> int:
        """The furthest centre, up to `limit` cells on, that lies before any wall in sight."""
        if not self._sensors.sees_wall_ahead():
            return limit
        clear_mm = self._pose.along_mm + self._sensors.front_gap_mm
        return min(limit, floor(clear_mm / self._settings["cell_mm"] + 1 / 3))

    def _begin(self) -> "Iterator[None]":
        pose, motion, cell_mm = self._pose, self._motion, self._settings["cell_mm"]
        yield from self._wait_while(BRAKING)
        if self._placed:
            motion.cut()
            pose.reset()
        elif self._under_way:
            pose.face(round(pose.heading_rad / (pi / 2)))
            motion.move_origin(round(pose.along_mm / cell_mm) * cell_mm)
            pose.offset_mm -= round(pose.offset_mm / cell_mm) * cell_mm
        if motion.state == OFF:  # the view may have changed while it stood
            for _ in range(1 + self._sensors.settling_ticks()):
                yield
        for _ in range(_GYRO_TICKS):
            if not self._gyro or self._gyro.ready():
                break
            yield
        else:
            self._fail(Fault.SENSOR)
            yield
        self._placed, self._under_way = False, True

    def _centre(self) -> "Iterator[None]":
        if self._motion.state != DRIVING and abs(self._pose.along_mm) > _CENTRED_MM:
            self._motion.drive_to(0, self._settings["search_mm_s"])
        yield from self._wait_while(DRIVING)

    def _square_up(self) -> "Iterator[None]":
        yield from self._wait_while(TURNING)
        for _ in range(_LOOK_TICKS):
            yield
            self._sensors.correct_pose_at_rest(_LOOK_MS)
        self._motion.drive_to(0, self._settings["search_mm_s"])
        yield from self._wait_while(DRIVING, TURNING)

    def _wait_while(self, *states: int) -> "Iterator[None]":
        while self._motion.state in states:
            yield

    def _fail(self, fault: str) -> None:
        """The command is dropped at its next `yield`."""
        self._motion.brake()
        self._link.fail(fault)

    def _report(self, outcome: str, cells: int, sides: bool) -> None:
        self._under_way = False
        self._link.report(outcome, cells, self._sensors.walls(sides, "0" if cells else "?"))
