"""A robot's time model, from its description."""

from dataclasses import replace

from tremaux.robot.description import RobotDescription
from tremaux.robot.planning.profile import UKMARSBOT, Profile, trapezoid_seconds


def time_model(robot: RobotDescription) -> Profile:
    def pivot_ms(degrees: float) -> float:
        return round(1000 * trapezoid_seconds(degrees, 0, robot.turn_deg_s, robot.turn_deg_s2))

    return replace(
        UKMARSBOT,
        style="pivot",
        cell_mm=robot.cell_mm,
        search_mm_s=robot.search_mm_s,
        top_mm_s=robot.top_mm_s,
        accel_mm_s2=robot.accel_mm_s2,
        pivot_90_ms=pivot_ms(90),
        pivot_180_ms=pivot_ms(180),
    )
