"""The sensors that look at walls, each with the faults of its kind."""

from abc import ABC, abstractmethod
from itertools import pairwise
from math import atan2, cos, hypot, inf, log, radians, sin, sqrt
from random import Random

from tremaux.robot.description import RobotDescription, Sensor
from tremaux.sim.physics.arena import Arena, Ray
from tremaux.sim.physics.chassis import Pose

FULL_SCALE = 1023
SETBACK_MM = 19.0
"""Infrared light falls with the square of the distance from a point this far behind the sensor."""

# At these values of `sensor_noise` and `sensor_error`, a part is as its datasheet says.
_USUAL_NOISE, _USUAL_ERROR = 0.05, 0.03


class Beam(ABC):
    """A fan of rays across the sensor's cone."""

    FAN: tuple[float, ...] = (-1, -0.5, 0, 0.5, 1)
    REACH = 1.0
    """How far the rays go, as a multiple of the sensor's range."""

    def __init__(
        self, sensor: Sensor, description: RobotDescription, arena: Arena, random: Random
    ) -> None:
        self.sensor, self.spec, self._description = sensor, sensor.spec, description
        self._cast, self._random = arena.cast, random
        spreads = [radians(self.spec.beam_deg * share) for share in self.FAN]
        self._fan = [(cos(spread), sin(spread)) for spread in spreads]
        self._error = description.sensor_error * random.uniform(-1, 1)
        self._origin, self._reach_mm = (0.0, 0.0), self.spec.range_mm * self.REACH
        self._overhangs = description.overhang_mm(sensor.at_mm) > description.wall_mm / 2
        self.length_mm = 0.0
        """How far its middle ray went at the last reading."""
        self.hand_mm: float | None = None
        """A hand is held this far in front of it."""

    @abstractmethod
    def measure(self, pose: Pose, deg: float) -> float:
        """One reading from the robot at `pose`, aimed `deg` to the left of straight ahead."""

    def _look(self, pose: Pose, deg: float) -> list[Ray]:
        x, y, angle = pose
        (ahead, aside), c, s = self.sensor.at_mm, cos(angle), sin(angle)
        self._origin = x, y = x + c * ahead - s * aside, y + s * ahead + c * aside
        rays = self._cast(x, y, angle + radians(deg), self._fan, self._reach_mm)
        covered_mm = 0.0 if self._overhangs and self._is_through_a_wall(pose) else self.hand_mm
        if covered_mm is not None:
            rays = [(dx, dy, covered_mm, 1.0, 1.0) for dx, dy, *_ in rays]
        self.length_mm = rays[len(rays) // 2][2]
        return rays

    def _is_through_a_wall(self, pose: Pose) -> bool:
        """Only the outline collides, so a sensor that juts out far enough may pass a wall."""
        (x, y, angle), (ahead, aside) = pose, self.sensor.at_mm
        angle += atan2(aside, ahead)
        return bool(self._cast(x, y, angle, [(1.0, 0.0)], hypot(ahead, aside))[0][3])

    def _blurred(self, distance_mm: float) -> float:
        """A distance with this part's calibration error and noise."""
        spec, scale = self.spec, self._description.sensor_noise / _USUAL_NOISE
        noise_mm = hypot(spec.noise_mm, spec.noise * distance_mm) * scale
        distance_mm *= 1 + self._error * spec.error / _USUAL_ERROR
        return max(0.0, self._random.gauss(distance_mm, noise_mm))


class Infrared(Beam):
    """An emitter and a phototransistor. A wall returns less the further and more aslant it is."""

    FAN = (-1, 0, 1)

    def __init__(
        self, sensor: Sensor, description: RobotDescription, arena: Arena, random: Random
    ) -> None:
        super().__init__(sensor, description, arena, random)
        axis = sensor.looks_sideways
        facing = (sin if axis else cos)(radians(sensor.deg))
        gap_mm = description.half_gap_mm - sensor.at_mm[axis] * (1 if facing > 0 else -1)
        usual = abs(facing) / (gap_mm / abs(facing) + SETBACK_MM) ** 2
        self._gain = description.reading(sensor) / usual / len(self.FAN)
        self._gain *= (1 + self._error) * description.wall_reflectance

    def measure(self, pose: Pose, deg: float) -> float:
        """The lit reading less the dark one, in counts of a 10-bit converter."""
        d, light = self._description, 0.0
        for _, _, distance_mm, squareness, reflectance in self._look(pose, deg):
            distance_mm += SETBACK_MM
            light += squareness * reflectance / (distance_mm * distance_mm)
        light *= self._gain
        light = self._random.gauss(light, hypot(light * d.sensor_noise, d.dark_noise))
        return light if light > 0 else 0.0


class Ultrasonic(Beam):
    """The first echo from anywhere in the cone. A slanted wall sends its echo elsewhere."""

    def measure(self, pose: Pose, deg: float) -> float:
        rays, d = self._look(pose, deg), self._description
        axis_x, axis_y = rays[len(rays) // 2][:2]
        least = cos(radians(d.echo_limit_deg)) - 1e-9
        echoes = [
            distance_mm
            for dx, _, distance_mm, squareness, _ in rays
            if squareness and abs(axis_x if squareness == abs(dx) else axis_y) >= least
        ]
        if self.hand_mm is not None:
            echoes = [self.hand_mm]
        distance_mm = min(echoes or [self._corner(*pair) for pair in pairwise(rays)])
        if self._random.random() < d.lost_echoes or not self.spec.min_mm <= distance_mm < inf:
            return inf
        return self._blurred(distance_mm)

    def _corner(self, one: Ray, other: Ray) -> float:
        """How far an inside corner between two rays is: its two walls send the echo back."""
        if one[3] != abs(one[0]):
            one, other = other, one
        if not (one[3] and other[3] and one[3] == abs(one[0]) and other[3] == abs(other[1])):
            return inf
        x, y = one[0] * one[2], other[1] * other[2]
        distance_mm = hypot(x, y)
        if not distance_mm or abs(one[1] * one[2]) > abs(y) or abs(other[0] * other[2]) > abs(x):
            return inf
        way = x / distance_mm, y / distance_mm
        seen_mm = self._cast(*self._origin, 0.0, [way], distance_mm + 2)[0][2]
        return distance_mm if abs(seen_mm - distance_mm) < 1 else inf


class TimeOfFlight(Beam):
    """The mean distance of all that is in view, weighted by the light that each part returns."""

    REACH = 1.5
    _BRIGHTNESS = (0.15, 0.7, 1.0, 0.7, 0.15)

    def measure(self, pose: Pose, deg: float) -> float:
        light = weighted = 0.0
        rays = zip(self._look(pose, deg), self._BRIGHTNESS, self._fan, strict=True)
        for (_, _, distance_mm, squareness, reflectance), brightness, (along, _) in rays:
            returned = brightness * squareness * reflectance / (distance_mm * along + 1) ** 2
            light += returned
            weighted += returned * distance_mm * along
        light_at_range = sum(self._BRIGHTNESS) / self.spec.range_mm**2
        if light * self._description.wall_reflectance < light_at_range / 2:
            return inf
        distance_mm = self._blurred(max(weighted / light, self.spec.min_mm))
        return distance_mm if distance_mm <= self.spec.range_mm else inf


class Sharp(Beam):
    """Triangulation. Its voltage rises as a wall nears, then folds back as for a far one."""

    FAN = (0,)
    REACH = 2.0
    _CURVES = {"gp2y0a21": (100, 2.6, 800, 0.42), "gp2y0a41": (40, 2.65, 300, 0.4)}  # noqa: RUF012
    _PEAK = 0.8
    """The voltage is highest at this share of the least distance."""

    def measure(self, pose: Pose, deg: float) -> float:
        """The distance that its voltage stands for."""
        distance_mm = self._look(pose, deg)[0][2]
        peak_mm, furthest_mm = self.spec.min_mm * self._PEAK, self.spec.range_mm * self.REACH
        if distance_mm < peak_mm:
            share = max(distance_mm / peak_mm, 1e-3)
            distance_mm = min(peak_mm * share ** (1 / self._exponent), furthest_mm)
        return self._blurred(distance_mm)

    def volts(self, distance_mm: float) -> float:
        near_mm, near_v, _, _ = self._CURVES[self.sensor.part]
        return float(near_v * (max(distance_mm / near_mm, self._PEAK)) ** self._exponent)

    @property
    def _exponent(self) -> float:
        near_mm, near_v, far_mm, far_v = self._CURVES[self.sensor.part]
        return log(far_v / near_v) / log(far_mm / near_mm)


class Switch(Beam):
    """A proximity module: on when as much light returns as from a square wall at its range."""

    FAN = (-1, 0, 1)
    REACH = 2.0

    def measure(self, pose: Pose, deg: float) -> float:
        rays = self._look(pose, deg)
        light = sum(square * shade / (mm + 1e-3) ** 2 for _, _, mm, square, shade in rays)
        light *= self._description.wall_reflectance / len(rays)
        seems_mm = self._blurred(1 / sqrt(light)) if light else inf
        return float(self.spec.min_mm <= seems_mm <= self.spec.range_mm)


BEAMS: dict[str, type[Beam]] = {
    "infrared": Infrared,
    "ultrasonic": Ultrasonic,
    "vl53l0x": TimeOfFlight,
    "vl6180x": TimeOfFlight,
    "sharp": Sharp,
    "switch": Switch,
}
