"""What an owner has measured of their robot with a tape and a watch. Fields are YAML keys."""

from dataclasses import dataclass
from typing import Literal

from tremaux.robot.description.ranges import check_ranges
from tremaux.robot.errors import InputError

FITTED_KEYS = ("motor_mm_s_v", "spin_mm_s_v", "friction_v", "start_v", "motor_lag_s", "spin_lag_s")
_RANGES = {"seconds": (0.02, 20), "spin_deg": (-100_000, 100_000), "forward_mm": (-1e5, 1e5)}


@dataclass(frozen=True, kw_only=True)
class Measurement:
    """Each entry is one move from rest to rest. The motor figures are fitted to these moves.

    That is done as the file loads, and replaces any figures that it gives.
    """

    seconds: float
    """How long the motors were driven."""
    duty: float | None = None
    """Both motors' duty, from 0 to 1.

    In a spin they turn opposite ways.
    """
    left_duty: float | None = None
    """One motor's duty, in place of `duty`. Backward is negative."""
    right_duty: float | None = None
    """One motor's duty, in place of `duty`. Backward is negative."""
    spin_deg: float | None = None
    """How far the robot turned, or else went."""
    forward_mm: float | None = None
    """How far the robot turned, or else went."""
    stop: Literal["brake", "coast"] = "brake"
    """How the move ended. An L298N coasts when its enable pin goes low."""

    def __post_init__(self) -> None:
        check_ranges(self, _RANGES)
        given = [key for key in ("duty", "left_duty", "right_duty") if vars(self)[key] is not None]
        if given not in (["duty"], ["left_duty", "right_duty"]):
            raise InputError("give either duty, or both left_duty and right_duty.")
        for key in given:
            if not abs(duty := vars(self)[key]) <= 1:
                hint = f" {duty:g} of 255 is {duty / 255:.2f}." if abs(duty) <= 255 else ""
                raise InputError(f"{key} is a share of full power, at most 1.{hint}")
        if (self.spin_deg is None) == (self.forward_mm is None):
            raise InputError("give either spin_deg or forward_mm.")
        if not any(self.duties):
            raise InputError("a duty of 0 says nothing of the motors.")

    @property
    def is_spin(self) -> bool:
        return self.spin_deg is not None

    @property
    def amount(self) -> float:
        """Degrees or mm, whichever way it went."""
        return abs(self.spin_deg or self.forward_mm or 0.0)

    @property
    def duties(self) -> tuple[float, float]:
        if self.duty is None:
            return self.left_duty or 0.0, self.right_duty or 0.0
        return self.duty, -self.duty if self.is_spin else self.duty

    def with_unit(self, amount: float) -> str:
        return f"{amount:.0f} {'degrees' if self.is_spin else 'mm'}"

    def __str__(self) -> str:
        left, right = self.duties
        duty = f"duties {left:g} and {right:g}" if self.duty is None else f"duty {left:g}"
        return f"{self.with_unit(self.amount)} in {self.seconds:g} s at {duty}"
