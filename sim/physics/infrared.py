"""Four infrared wall sensors: left side, left front, right front, right side."""

from math import cos, radians, sin, sqrt
from random import Random

from tremaux.sim.physics.arena import Arena
from tremaux.sim.physics.profile import RobotProfile

FULL_SCALE = 1023
RANGE_MM = 450.0
SETBACK_MM = 19.0
"""Light falls with the square of the distance from a point this far behind the sensor."""


class Infrared:
    """Each beam is three rays. A wall returns less light the further and more aslant it is."""

    def __init__(self, profile: RobotProfile, arena: Arena, random: Random) -> None:
        self._profile, self._cast, self._gauss = profile, arena.cast, random.gauss
        (sx, sy), (fx, fy) = profile.side_sensor_mm, profile.front_sensor_mm
        angle = profile.side_sensor_deg
        self.beams = ((sx, sy, angle), (fx, fy, 0.0), (fx, -fy, 0.0), (sx, -sy, -angle))
        self.lengths_mm = [RANGE_MM] * 4
        """How far each beam's middle ray went at the last reading."""

        slant = sin(radians(angle))
        side = profile.side_reading / _light((profile.half_gap_mm - sy) / slant, slant)
        front = profile.front_reading / _light(profile.half_gap_mm - fx, 1.0)
        spreads = (-profile.beam_deg, profile.beam_deg, 0.0)
        self._sensors = [
            (
                x,
                y,
                [(cos(radians(aim + spread)), sin(radians(aim + spread))) for spread in spreads],
                gain / len(spreads) * (1 + profile.sensor_error * random.uniform(-1, 1)),
            )
            for (x, y, aim), gain in zip(self.beams, (side, front, front, side), strict=True)
        ]

    def read(self, x_mm: float, y_mm: float, angle_rad: float, ambient: int) -> list[int]:
        """Each sensor's lit reading less its dark one, in counts of a 10-bit converter."""
        p, cast, gauss = self._profile, self._cast, self._gauss
        c, s = cos(angle_rad), sin(angle_rad)
        headroom = FULL_SCALE - ambient
        readings = []
        for index, (x, y, rays, gain) in enumerate(self._sensors):
            x, y = x_mm + c * x - s * y, y_mm + s * x + c * y
            light = 0.0
            for dx, dy in rays:
                distance, squareness = cast(x, y, c * dx - s * dy, s * dx + c * dy, RANGE_MM)
                light += _light(distance, squareness)
            self.lengths_mm[index] = distance
            light *= gain
            noise = sqrt((light * p.sensor_noise) ** 2 + p.dark_noise**2)
            readings.append(round(max(0.0, min(gauss(light, noise), headroom))))
        return readings


def _light(distance_mm: float, squareness: float) -> float:
    return squareness / (distance_mm + SETBACK_MM) ** 2
