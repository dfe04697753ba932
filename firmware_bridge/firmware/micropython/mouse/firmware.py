"""The control loop. A tick reads the link and the sensors, checks for faults, and drives."""

from math import degrees

from .axis import clamp
from .gyro import Gyro
from .link import DRIVING_VERBS, REPORTING_VERBS, Link, whole
from .motion import DRIVING, MAX_VOLTS, OFF, TURNING, Motion
from .pose import Pose
from .runner import Runner
from .sensors import WallSensors
from .settings import Settings
from .tables import Fault

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Iterator
    from typing import Any, Protocol

    class Peripherals(Protocol):
        """What the firmware needs of board.py."""

        kinds: tuple[str, ...]
        """Of the left side, left front, right front and right side wall sensors."""
        readings: list[int]
        """Of those sensors: counts out of 1023 for infrared, and otherwise mm."""
        dark: list[int]
        """What each infrared sensor last read with its emitter off."""
        has_gyro: bool

        def read(self) -> bytes: ...
        def write(self, data: bytes) -> None: ...
        def count(self, wheel: int) -> int: ...
        def read_infrared(self) -> None: ...
        def start_bus(self) -> None:
            """This and the next two raise OSError if the I2C bus fails."""

        def read_rangers(self) -> int:
            """Returns a bit for each of `readings` that is new."""

        def read_gyro(self) -> int: ...
        def battery_mv(self) -> int | None: ...
        def button(self) -> bool: ...
        def drive(self, left_duty: float, right_duty: float) -> None: ...
        def load(self) -> str: ...
        def save(self, text: str) -> None: ...


TICK_MS = 10
HUNG_MS = 150
_BATTERY_SMOOTHING_MS = 300  # so that the dip as the motors start is not taken for a flat battery
_MAX_PULSE_MS = 500
_COVERED_MM = 30


class Firmware:
    def __init__(
        self,
        board: "Peripherals",
        name: str,
        defaults: "dict[str, int]",
        link: "type[Link]" = Link,
        curves: "dict[str, Any] | None" = None,
    ) -> None:
        self._board, self._name = board, name
        self._store = Settings(defaults, board.load())
        self._settings = settings = self._store.values
        pose = Pose()
        self.link = link(board.write, self._brake, self._describe)
        self._sensors = WallSensors(settings, pose, board.kinds)
        self._gyro = Gyro(settings) if board.has_gyro else None
        self._motion = Motion(settings, pose)
        self._pilot = Runner(
            curves, settings, self.link, pose, self._sensors, self._motion, self._gyro
        )
        self._command: Iterator[None] | None = None
        self._pulsing = self._was_pressed = False
        self._left_count, self._right_count = board.count(0), board.count(1)
        self._battery_mv = self._read_battery_mv()
        self.now_ms = 0
        self.hung = False  # an interrupt may set this, having cut the motors
        self._start_bus()

    def tick(self, dt_ms: int) -> None:
        """Call this every TICK_MS, with the time that has really gone by."""
        board, motion = self._board, self._motion
        self.now_ms += dt_ms
        self.hung |= dt_ms > HUNG_MS
        self._check_for_hang()
        dt_ms = min(max(dt_ms, 1), HUNG_MS)  # a longer gap was at rest, as when saving
        dt_s = dt_ms / 1000
        self.link.receive(board.read(), self.now_ms)
        speed_mm_s = self._sense(dt_ms, dt_s)
        if motion.state == DRIVING and speed_mm_s > 0:
            self._sensors.correct_pose(speed_mm_s, bool(motion.curve))
        self._check_for_hang()
        words = self.link.take()
        if words:
            self._start(words)
        self._check_safety()
        if self._command:
            try:
                next(self._command)
            except StopIteration:
                self._command = None
            if not self.link.busy:
                self._command = None
        motion.control(dt_s)
        self._drive(dt_ms)

    def _drive(self, dt_ms: int) -> None:
        settings, motion, battery_mv = self._settings, self._motion, self._read_battery_mv()
        # A first-order low-pass filter, rounded in whole numbers.
        span_ms = dt_ms + _BATTERY_SMOOTHING_MS
        self._battery_mv += (2 * (battery_mv - self._battery_mv) * dt_ms + span_ms) // (2 * span_ms)
        if not self.powered():
            self._board.drive(0, 0)
            return
        supply_mv, mismatch = max(battery_mv - settings["drop_mv"], 1000), settings["mismatch_ppt"]
        left_mv = supply_mv * (2000 + mismatch) // 2000 * settings["left_motor"]
        right_mv = supply_mv * (2000 - mismatch) // 2000 * settings["right_motor"]
        self._board.drive(
            clamp(round(motion.left_v * 1000) / left_mv, 1),
            clamp(round(motion.right_v * 1000) / right_mv, 1),
        )

    def _read_battery_mv(self) -> int:
        battery_mv = self._board.battery_mv()
        return self._settings["battery_mv"] if battery_mv is None else battery_mv

    def _start_bus(self) -> None:
        self._bus_failed = False
        self._sensors.restart()
        try:
            self._board.start_bus()
        except OSError:
            self._bus_failed = True

    def _sensor_failed(self) -> bool:
        return self._bus_failed or self._sensors.silent()

    def _sense(self, dt_ms: int, dt_s: float) -> int:
        """Returns the speed that the wheels measure."""
        board, motion, settings = self._board, self._motion, self._settings
        left, right = board.count(0) - self._left_count, board.count(1) - self._right_count
        self._left_count += left
        self._right_count += right
        board.read_infrared()
        fresh, gyro_rad, speed_mm_s = 0, None, 0
        if not self._bus_failed:  # or each tick would wait for it to time out
            try:
                if self._gyro:
                    resting = not (left or right or self.powered())
                    gyro_rad = self._gyro.update(board.read_gyro(), dt_s, resting)
                fresh = board.read_rangers()
            except OSError:
                self._bus_failed = True
        if motion.state != OFF:  # wheels that are turned by hand tell us nothing
            left_mm = left * 1000 / settings["left_counts_m"]
            right_mm = right * 1000 / settings["right_counts_m"]
            speed_mm_s = round(motion.measure(left_mm, right_mm, gyro_rad, dt_s) / dt_s)
        self._sensors.update(board.readings, board.dark, fresh, speed_mm_s, dt_ms)
        return speed_mm_s

    def _check_for_hang(self) -> None:
        if self.hung and self.powered():
            self._motion.cut()
            self._fail(Fault.HUNG)
        self.hung = False

    def _check_safety(self) -> None:
        pressed, was_pressed = self._board.button(), self._was_pressed
        self._was_pressed = pressed
        motion = self._motion
        under_way = motion.state == DRIVING or motion.state == TURNING
        if pressed and (self._command or not was_pressed):
            self._fail(Fault.BUTTON)
        elif motion.stalled():
            motion.cut()
            self._fail(Fault.STALL)
        elif self._battery_mv < self._settings["flat_mv"] and self.powered():
            if under_way or self._pulsing:
                self._fail(Fault.BATTERY)
        elif (under_way or self._command) and not self._pulsing and self._sensor_failed():
            self._fail(Fault.SENSOR)
        elif under_way and self._sensors.dazzled():
            self._fail(Fault.DAZZLED)
        elif (under_way or self._command) and self._sensors.lost():
            self._fail(Fault.LOST)
        elif not self._command and self._pilot.heading_for_obstacle():
            self._fail(Fault.OBSTACLE)

    def powered(self) -> bool:
        return self._motion.state != OFF or self._pulsing

    def is_covered(self) -> bool:
        """Whether something is nearer the front sensor than the start cell's wall could be."""
        return self._sensors.front_gap_mm < _COVERED_MM

    def _fail(self, fault: str) -> None:
        self._brake(False)
        self.link.fail(fault)

    def _brake(self, new_host: bool) -> None:
        if self._pulsing:
            self._motion.cut()
        self._command, self._pulsing = None, False
        self._motion.brake()
        if new_host:
            self._pilot.place()

    def _describe(self) -> str:
        see = "LAR" if self._sensors.sees_sides_at_rest() else "A"
        speed, mv = self._settings["top_mm_s"], self._battery_mv
        # The name is cut short, so that the reply fits in a frame.
        name, more = (self._name[:17], " curve") if self._pilot.can_curve() else (self._name, "")
        return f"name={name} see={see} run=255 speed={speed} mv={mv} calibrate{more}"

    def _start(self, words: "list[str]") -> None:
        verb, count = words[0], len(words) - 1
        reports, drives = verb in REPORTING_VERBS, verb in DRIVING_VERBS or verb == "PULSE"
        if self._sensor_failed() and not self.powered() and (reports or verb == "RAW"):
            self._start_bus()
        try:
            if verb in ("CURVE", "PATH", "RUN") and not self._pilot.can_curve():
                self.link.finish("ERR unsupported")
            elif drives and self._battery_mv < self._settings["flat_mv"]:
                self._fail(Fault.BATTERY)
            elif reports and self._sensors.dazzled():
                self._fail(Fault.DAZZLED)
            elif reports and self._sensors.lost():  # until it is put back
                self._fail(Fault.LOST)
            elif verb == "SENSE" and count == 0:
                self._command = self._pilot.sense()
            elif verb == "MOVE" and count == 3:
                self._command = self._pilot.move(words[1], words[2], words[3])
            elif verb == "CURVE" and count == 3:
                self._command = self._pilot.curve(words[1], words[2], words[3])
            elif verb == "PATH" and count:
                self._pilot.store(words[1], words[2:])
                self.link.finish("OK")
            elif verb == "RUN" and count == 2:
                self._command = self._pilot.run(words[1], words[2])
            elif verb == "PULSE" and count == 3:
                max_mv = int(1000 * MAX_VOLTS)
                left_mv, right_mv = [whole(word, -max_mv, max_mv) for word in words[1:3]]
                self._command = self._pulse(left_mv, right_mv, whole(words[3], 1, _MAX_PULSE_MS))
            elif reports or verb in ("PATH", "PULSE", "STOP", "HELLO"):
                raise ValueError(verb)
            else:
                self.link.finish(self._calibrate(words))
        except (ValueError, KeyError):
            self.link.finish("ERR args")

    def _calibrate(self, words: "list[str]") -> str:
        """Carry out a verb that is done at once, and return its reply."""
        verb = words[0]
        count = {"PARTS": 0, "RAW": 0, "GET": 1, "SET": 2, "SAVE": 0, "FORGET": 0}.get(verb)
        if count is None:
            return "ERR unsupported"
        if count != len(words) - 1:
            return "ERR args"
        if verb == "GET":
            return "OK " + str(self._settings[words[1]])
        if verb == "PARTS":
            letters = "".join(["I" if kind == "infrared" else "D" for kind in self._board.kinds])
            return f"OK 2 {int(self._board.battery_mv() is not None)} {letters}"
        if verb == "RAW":
            if self._sensor_failed():
                return "ERR " + Fault.SENSOR
            numbers = self._board.readings + [self._left_count, self._right_count]  # noqa: RUF005
            numbers.append(self._battery_mv)
            return "OK " + " ".join(map(str, numbers)) + self._turned(0)
        if self._motion.moving():
            return "ERR " + Fault.MOVING
        self._motion.cut()
        self._board.drive(0, 0)
        self._pilot.place()
        if verb == "SET":
            self._store.change(words[1], whole(words[2], -999999, 999999))
            return "OK"
        if verb == "FORGET":
            self._store.forget()
        try:
            self._board.save(self._store.to_text())
        except OSError:
            return "ERR " + Fault.STORAGE
        return "OK"

    def _pulse(self, left_mv: int, right_mv: int, duration_ms: int) -> "Iterator[None]":
        """Drive the motors open loop, and report the counts that they made and the time taken."""
        self._motion.cut()
        self._pilot.place()
        self._pulsing = True
        self._motion.left_v, self._motion.right_v = left_mv / 1000, right_mv / 1000
        left, right, began_ms = self._left_count, self._right_count, self.now_ms
        began_rad = self._gyro.angle_rad if self._gyro else 0
        while self.now_ms - began_ms < duration_ms:
            yield
        self._brake(False)
        left, right = self._left_count - left, self._right_count - right
        self.link.finish(f"OK {left} {right} {self.now_ms - began_ms}" + self._turned(began_rad))

    def _turned(self, since_rad: float) -> str:
        """The gyro's angle in thousandths of a degree, to end a reply with, if there is a gyro."""
        return f" {round(1000 * degrees(self._gyro.angle_rad - since_rad))}" if self._gyro else ""
