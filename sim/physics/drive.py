"""Two motors, two wheels and their encoders."""

from math import copysign, exp, floor, sqrt
from random import Random

from tremaux.sim.physics.profile import Point, RobotProfile

# `slip` is the share of travel lost at this acceleration, and its scatter over this distance.
_SLIP_ACCEL_MM_S2 = 2000.0
_SLIP_SPAN_MM = 10.0


class Drive:
    """Speeds are those that the encoders see. The floor sees others: wheels differ and slip.

    Going forward and spinning are each a first-order lag, less Coulomb friction at each wheel.
    """

    def __init__(self, profile: RobotProfile, random: Random) -> None:
        self._profile, self._gauss = profile, random.gauss
        self.left_mm_s = self.right_mm_s = 0.0
        self.left_mm = self.right_mm = 0.0
        size, mismatch = 1 + profile.wheel_error, profile.wheel_mismatch / 2
        self._sizes = size * (1 + mismatch), size * (1 - mismatch)

    def counts(self) -> tuple[int, int]:
        scale = self._profile.counts_per_mm
        return floor(self.left_mm * scale), floor(self.right_mm * scale)

    def step(self, left_v: float, right_v: float, dt_s: float) -> Point:
        """Run the motors, and return how far each wheel moved over the floor."""
        p, was_left, was_right = self._profile, self.left_mm_s, self.right_mm_s
        left_v *= 1 + p.motor_mismatch / 2
        right_v *= 1 - p.motor_mismatch / 2
        left_held, right_held = abs(left_v) <= p.friction_v, abs(right_v) <= p.friction_v
        if left_held and right_held and not was_left and not was_right:
            return 0.0, 0.0
        left_v -= copysign(p.friction_v, was_left or left_v)
        right_v -= copysign(p.friction_v, was_right or right_v)

        forward, spin = (left_v + right_v) / 2 * p.motor_mm_s_v, (right_v - left_v) / 2
        spin *= p.spin_mm_s_v
        forward += ((was_left + was_right) / 2 - forward) * exp(-dt_s / p.motor_lag_s)
        spin += ((was_right - was_left) / 2 - spin) * exp(-dt_s / p.spin_lag_s)
        left, right = forward - spin, forward + spin
        # Friction stops a wheel, but never turns it back.
        self.left_mm_s = left = 0.0 if left_held and left * was_left <= 0 else left
        self.right_mm_s = right = 0.0 if right_held and right * was_right <= 0 else right

        left_mm, right_mm = (was_left + left) / 2 * dt_s, (was_right + right) / 2 * dt_s
        self.left_mm += left_mm
        self.right_mm += right_mm
        return (
            self._grip(left_mm * self._sizes[0], (left - was_left) / dt_s),
            self._grip(right_mm * self._sizes[1], (right - was_right) / dt_s),
        )

    def roll(self, left_mm: float, right_mm: float) -> None:
        """Turn the wheels as the floor would if the robot were pushed by hand."""
        self.left_mm += left_mm / self._sizes[0]
        self.right_mm += right_mm / self._sizes[1]

    def _grip(self, rolled_mm: float, accel_mm_s2: float) -> float:
        distance = abs(rolled_mm)
        lost = distance * accel_mm_s2 / _SLIP_ACCEL_MM_S2
        return rolled_mm - self._profile.slip * self._gauss(lost, sqrt(distance * _SLIP_SPAN_MM))
