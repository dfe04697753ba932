"""Closed-loop driving: along a corridor's centre line or a curve, on the spot, and to a halt."""

from math import pi

from .axis import HARD_BRAKING, Axis, clamp
from .curve import ACCEL, Curve
from .pose import Pose

OFF, DRIVING, TURNING, BRAKING, HOLDING = range(5)

MAX_VOLTS = 6
_HOLD_S = 0.15
_STALL_MM = 25
_CREEP_MM_S = 30
# Steering aims at the path this far ahead, and turns to that aim within a quarter of it.
_LOOKAHEAD_MM = 140
_MAX_AIM_RAD = 0.2


class Motion:
    def __init__(self, settings: "dict[str, int]", pose: Pose) -> None:
        self._settings, self._pose = settings, pose
        self._forward, self._spin = Axis(settings, "motor"), Axis(settings, "spin")
        self._target_mm = self.top_mm_s = self._end_mm_s = self._held_s = 0.0
        self._bend_mm_s = 0.0  # the part of the spin that the curve itself asks for
        self.curve: Curve | None = None
        self._left_turns = self._right_turns = False
        self.state: int = OFF
        self.cut()

    def drive_to(self, along_mm: float, top_mm_s: float, end_mm_s: float = 0) -> None:
        """Unless it ends at rest, the caller must have the next stretch ready."""
        self._enter(DRIVING)
        self._target_mm, self.top_mm_s, self._end_mm_s = along_mm, top_mm_s, end_mm_s
        self.curve = None

    def follow(self, curve: Curve, top_mm_s: float, end_mm_s: float) -> None:
        self.drive_to(0, top_mm_s, end_mm_s)
        self.curve, self._bend_mm_s = curve, 0.0

    def to_go_mm(self) -> float:
        return self.curve.to_go_mm if self.curve else self._target_mm - self._pose.along_mm

    def speed_mm_s(self) -> float:
        return self._forward.speed_mm_s

    def turn(self) -> None:
        """Spin until the pose's heading is 0."""
        self._enter(TURNING)

    def _enter(self, state: int) -> None:
        if self.state == OFF:  # the only time that the settings can have changed
            settings = self._settings
            self._track_mm = settings["track_um"] / 1000
            self._radius_mm = self._track_mm / 2
            self._spin_mm_s = settings["turn_deg_s"] * pi / 180 * self._radius_mm
            self._spin_mm_s2 = settings["turn_deg_s2"] * pi / 180 * self._radius_mm
        self.state = state

    def brake(self) -> None:
        if self.state != OFF:
            self.state = BRAKING

    def cut(self) -> None:
        self.state = OFF
        self.left_v = self.right_v = 0.0
        self._forward.reset()
        self._spin.reset()

    def move_origin(self, distance_mm: float) -> None:
        """Move the frame's origin to a cell centre further along."""
        self._pose.along_mm -= distance_mm
        self._target_mm -= distance_mm
        if self.curve:
            self.curve.along_mm -= distance_mm

    def moving(self) -> bool:
        return self.state != OFF and self.state != HOLDING

    def braking_mm(self) -> float:
        return self._forward.speed_mm_s**2 / (2 * self._settings["accel_mm_s2"])

    def stalled(self) -> bool:
        return abs(round(self._forward.error_mm)) + abs(round(self._spin.error_mm)) > _STALL_MM

    def measure(
        self, left_mm: float, right_mm: float, gyro_rad: "float | None", dt_s: float
    ) -> float:
        """Take in the wheels' travel and any gyro's turn, and return the step forward."""
        step_mm = (left_mm + right_mm) / 2
        turn_rad = (right_mm - left_mm) / self._track_mm if gyro_rad is None else gyro_rad
        turn_rad = self._pose.predict(step_mm, turn_rad)
        self._forward.measure(step_mm, dt_s)
        self._spin.measure(turn_rad * self._radius_mm, dt_s)
        self._left_turns, self._right_turns = bool(left_mm), bool(right_mm)
        return step_mm

    def control(self, dt_s: float) -> None:
        """Work out `left_v` and `right_v`."""
        if self.state != OFF:
            self._plan(dt_s)
        if self.state == OFF:
            return
        forward, spin = self._forward, self._spin
        spin_v = clamp(spin.volts(dt_s), MAX_VOLTS)
        forward_v = clamp(forward.volts(dt_s), MAX_VOLTS - abs(spin_v))  # steering comes first
        ahead, around = forward.demand_mm_s(), spin.demand_mm_s()
        self.left_v = forward_v - spin_v + self._friction_v(ahead - around, self._left_turns)
        self.right_v = forward_v + spin_v + self._friction_v(ahead + around, self._right_turns)

    def _friction_v(self, demand_mm_s: float, turning: bool) -> float:
        friction_mv = self._settings["friction_mv"]
        if not turning:
            friction_mv = max(friction_mv, self._settings["start_mv"])
        return clamp(round(demand_mm_s), _CREEP_MM_S) * friction_mv / (1000 * _CREEP_MM_S)

    def _plan(self, dt_s: float) -> None:
        settings, pose, forward, spin = self._settings, self._pose, self._forward, self._spin
        radius_mm, accel, spin_accel = self._radius_mm, settings["accel_mm_s2"], self._spin_mm_s2
        self._held_s = self._held_s + dt_s if self.state == HOLDING else 0.0
        if self.state == DRIVING:
            self._drive(dt_s)
        elif self.state == TURNING:
            if spin.approach(-pose.heading_rad * radius_mm, self._spin_mm_s, spin_accel, dt_s):
                self.state = HOLDING
        elif self.state == BRAKING:
            forward.ramp(0, HARD_BRAKING * accel, dt_s)
            spin.ramp(0, HARD_BRAKING * spin_accel, dt_s)
            if not (forward.speed_mm_s or spin.speed_mm_s):
                self.state = HOLDING
        elif self._held_s > _HOLD_S:
            self.cut()

    def _drive(self, dt_s: float) -> None:
        pose, forward, spin, curve = self._pose, self._forward, self._spin, self.curve
        accel: float = self._settings["accel_mm_s2"]
        offset_mm = curve.update_cross_track(pose) if curve else pose.offset_mm
        aim_rad, to_go_mm = clamp(offset_mm / -_LOOKAHEAD_MM, _MAX_AIM_RAD), self.to_go_mm()
        if curve:
            aim_rad += curve.heading_rad
            accel *= ACCEL
            spin.speed_mm_s -= self._bend_mm_s
        elif to_go_mm < _LOOKAHEAD_MM // 2 and not self._end_mm_s:  # straighten, to stop square
            aim_rad *= max(to_go_mm, 0) / (_LOOKAHEAD_MM // 2)
        to_turn_mm = (aim_rad - pose.heading_rad) * self._radius_mm - spin.error_mm
        steering_mm_s = to_turn_mm * abs(forward.speed_mm_s) / (_LOOKAHEAD_MM // 4)
        spin.ramp(steering_mm_s, self._spin_mm_s2, dt_s)
        if self._end_mm_s:
            to_go_mm += self._end_mm_s * self._end_mm_s / (2 * accel)
        if forward.approach(to_go_mm, self.top_mm_s, accel, dt_s):
            self.state = TURNING
        if curve:
            speed_mm_s = forward.speed_mm_s
            self._bend_mm_s = curve.rad_mm(speed_mm_s * dt_s) * speed_mm_s * self._radius_mm
            spin.speed_mm_s += self._bend_mm_s
