"""One tick of the robot: listen, sense, keep safe, carry on with the command, drive."""

from .axis import clamp
from .link import Link, whole
from .motion import BRAKING, DRIVING, HOLDING, MAX_VOLTS, OFF, TURNING, Motion
from .pilot import Pilot
from .pose import Pose
from .sensors import WallSensors
from .settings import Settings

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Iterator
    from typing import Protocol

    class Peripherals(Protocol):
        """What the firmware needs of board.py."""

        def read(self) -> bytes: ...
        def write(self, data: bytes) -> None: ...
        def counts(self) -> tuple[int, int]: ...
        def light(self) -> list[int]: ...
        def dark(self) -> list[int]: ...
        def battery_mv(self) -> int: ...
        def button(self) -> bool: ...
        def drive(self, left_duty: float, right_duty: float) -> None: ...
        def load(self) -> str: ...
        def save(self, text: str) -> None: ...


TICK_MS = 10
HUNG_MS = 150
_BATTERY_SMOOTHING_S = 0.3  # so that the dip as the motors start is not taken for a flat battery
_MAX_PULSE_MS = 500


class Firmware:
    def __init__(self, board: "Peripherals", name: str, defaults: "dict[str, int]") -> None:
        self._board, self._name = board, name
        self._store = Settings(defaults, board.load())
        self._settings = settings = self._store.values
        pose = Pose()
        self._link = Link(board.write, self._brake, self._describe)
        self._sensors = WallSensors(settings, pose)
        self._motion = Motion(settings, pose)
        self._pilot = Pilot(settings, self._link, pose, self._sensors, self._motion)
        self._command: Iterator[None] | None = None
        self._pulse_v: tuple[float, float] | None = None
        self._counts = board.counts()
        self._battery_mv = float(board.battery_mv())
        self._was_pressed = False
        self._now_ms = 0

    def tick(self, dt_ms: int) -> None:
        """Call this every TICK_MS, with the time that has really gone by."""
        board, motion, dt_s = self._board, self._motion, max(dt_ms, 1) / 1000
        self._now_ms += dt_ms
        if dt_ms > HUNG_MS and self._powered():
            motion.cut()
            self._fail("hung")
        self._link.receive(board.read(), self._now_ms)
        self._sense(dt_s)
        words = self._link.take()
        if words:
            self._start(words)
        self._keep_safe()
        if self._command:
            try:
                next(self._command)
            except StopIteration:
                self._command = None

        left_v, right_v = self._pulse_v or motion.control(dt_s)
        battery_v = max(board.battery_mv(), 1000) / 1000
        board.drive(
            clamp(left_v / battery_v, 1) * self._settings["left_motor"],
            clamp(right_v / battery_v, 1) * self._settings["right_motor"],
        )
        share = dt_s / (dt_s + _BATTERY_SMOOTHING_S)
        self._battery_mv += share * (1000 * battery_v - self._battery_mv)

    def _sense(self, dt_s: float) -> None:
        was, self._counts = self._counts, self._board.counts()
        self._sensors.update(self._board.light(), dt_s)
        self._sensors.check_glare(self._board.dark(), dt_s)
        if self._motion.state != OFF:  # wheels that are turned by hand tell us nothing
            left_mm = (self._counts[0] - was[0]) * 1000 / self._settings["left_counts_m"]
            right_mm = (self._counts[1] - was[1]) * 1000 / self._settings["right_counts_m"]
            step_mm = self._motion.measure(left_mm, right_mm, dt_s)
            if self._motion.state == DRIVING and step_mm > 0:
                self._sensors.guide(step_mm)

    def _keep_safe(self) -> None:
        pressed, was_pressed = self._board.button(), self._was_pressed
        self._was_pressed = pressed
        motion = self._motion
        if pressed and (self._command or not was_pressed):
            self._fail("button")
        elif motion.stalled():
            motion.cut()
            self._fail("stall")
        elif self._battery_mv < self._settings["flat_mv"] and self._powered():
            if motion.state not in (BRAKING, HOLDING):
                self._fail("battery")
        elif self._sensors.dazzled() and motion.state in (DRIVING, TURNING):
            self._fail("dazzled")
        elif not self._command and self._pilot.heading_for_obstacle():
            self._fail("obstacle")

    def _powered(self) -> bool:
        return self._motion.state != OFF or self._pulse_v is not None

    def _fail(self, fault: str) -> None:
        self._brake(False)
        self._link.fail(fault)

    def _brake(self, new_host: bool) -> None:
        self._command = self._pulse_v = None
        self._motion.brake()
        if new_host:
            self._pilot.place()

    def _describe(self) -> str:
        see = "LAR" if self._sensors.sees_sides_at_rest() else "A"
        speed, mv = self._settings["top_mm_s"], round(self._battery_mv)
        return f"name={self._name} see={see} run=255 speed={speed} mv={mv} calibrate"

    def _start(self, words: "list[str]") -> None:
        verb, count = words[0], len(words) - 1
        try:
            if verb in ("MOVE", "PULSE") and self._battery_mv < self._settings["flat_mv"]:
                self._fail("battery")
            elif verb in ("MOVE", "SENSE") and self._sensors.dazzled():
                self._fail("dazzled")
            elif verb == "SENSE" and count == 0:
                self._command = self._pilot.sense()
            elif verb == "MOVE" and count == 3:
                self._command = self._pilot.move(words[1], words[2], words[3])
            elif verb == "PULSE" and count == 3:
                most_mv = int(1000 * MAX_VOLTS)
                left_mv, right_mv = [whole(word, -most_mv, most_mv) for word in words[1:3]]
                self._command = self._pulse(left_mv, right_mv, whole(words[3], 1, _MAX_PULSE_MS))
            elif verb in ("SENSE", "MOVE", "PULSE", "STOP", "HELLO"):
                raise ValueError(verb)
            else:
                self._link.finish(self._calibrate(words))
        except (ValueError, KeyError):
            self._link.finish("ERR args")

    def _calibrate(self, words: "list[str]") -> str:
        """Carry out a verb that is done at once, and return its reply."""
        verb = words[0]
        count = {"RAW": 0, "GET": 1, "SET": 2, "SAVE": 0, "FORGET": 0}.get(verb)
        if count is None:
            return "ERR unsupported"
        if count != len(words) - 1:
            return "ERR args"
        if verb == "GET":
            return "OK " + str(self._settings[words[1]])
        if verb == "RAW":
            numbers = self._sensors.readings + list(self._counts)
            return "OK " + " ".join(map(str, numbers)) + " " + str(round(self._battery_mv))
        if self._motion.state not in (OFF, HOLDING):
            return "ERR moving"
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
            return "ERR storage"
        return "OK"

    def _pulse(self, left_mv: int, right_mv: int, duration_ms: int) -> "Iterator[None]":
        """Drive the motors blind, and report the counts that they made and the time taken."""
        self._motion.cut()
        self._pilot.place()
        self._pulse_v = (left_mv / 1000, right_mv / 1000)
        (left, right), began_ms = self._counts, self._now_ms
        while self._now_ms - began_ms < duration_ms:
            yield
        self._pulse_v = None
        left, right = self._counts[0] - left, self._counts[1] - right
        self._link.finish(f"OK {left} {right} {self._now_ms - began_ms}")
