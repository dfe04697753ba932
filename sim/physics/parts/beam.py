"""What the sensors that look at walls share: a fan of rays, and perhaps a servo to aim it."""

from abc import abstractmethod
from collections.abc import Iterator
from dataclasses import dataclass
from math import atan2, cos, hypot, inf, radians, sin
from typing import ClassVar

from tremaux.robot.description import Pin, Point
from tremaux.robot.errors import InputError
from tremaux.sim.physics.parts.part import Part
from tremaux.sim.physics.parts.servo import Servo
from tremaux.sim.physics.parts.wiring import Wiring
from tremaux.sim.physics.worlds.world import Ray

# At these values of `sensor_noise` and `sensor_error`, a part is as its datasheet says.
_USUAL_NOISE, _USUAL_ERROR = 0.05, 0.03
_DRAWN_RAYS = 12
_STRAIGHT = [(1.0, 0.0)]


@dataclass(kw_only=True)
class Beam(Part):
    """A part that looks at walls along a fan of rays."""

    FAN: ClassVar[tuple[float, ...]] = (-1, -0.5, 0, 0.5, 1)
    """Where each ray lies, as a share of `beam_deg`."""
    REACH: ClassVar[float] = 1.0
    """How far the rays go, as a multiple of the sensor's range."""
    PINS = {"servo": "output"}
    RANGES = {"beam_deg": (0, 45), "range_mm": (5, 10000)}
    senses = "walls"

    servo: Pin | None = None
    """A servo's pin. At 90 degrees, the sensor looks along `deg`."""
    beam_deg: float = 0.0
    """Half of the beam's width."""
    range_mm: float = 1000.0
    """The furthest that it sees."""

    def _prepare(self) -> None:
        description = self.body.description
        self._cast, self._chassis = self.body.world.cast, self.body.chassis
        self._spread(self.beam_deg)
        self._error = self.flaws.sensor_error * self.random.uniform(-1, 1)
        self._origin, self._reach_mm = (0.0, 0.0), self.range_mm * self.REACH
        self._overhangs = description.overhang_mm(self.at_mm) > description.wall_mm / 2
        self.turner = None if self.servo is None else Servo(description.servo_deg_s, self._chassis)
        self.length_mm = 0.0
        """How far its middle ray went at the last reading."""
        self.hand_mm: float | None = None
        """A hand is held this far in front of it."""

    def _spread(self, beam_deg: float) -> None:
        spreads = [radians(beam_deg * share) for share in self.FAN]
        self._fan = [(cos(spread), sin(spread)) for spread in spreads]

    def plug_in(self, wiring: Wiring) -> None:
        if self.turner:
            wiring.servo(self.servo, self.turner.pulse)
        super().plug_in(wiring)

    @abstractmethod
    def measure(self, age_s: float) -> float: ...

    def aim_deg(self, age_s: float = 0.0) -> float:
        """To the left of straight ahead."""
        return self.deg + self.turner.offset_deg(age_s) if self.turner else self.deg

    def look(self, age_s: float) -> list[Ray]:
        """The rays, as `(dx, dy, mm, squareness, reflectance)`.

        They are cast from where the sensor was that long ago. A squareness of 0 means that a ray
        hit nothing.
        """
        pose = x, y, angle = self._chassis.pose(age_s)
        ahead, aside = self.at_mm
        c, s = cos(angle), sin(angle)
        self._origin = x, y = x + c * ahead - s * aside, y + s * ahead + c * aside
        deg = self.deg if self.turner is None else self.aim_deg(age_s)
        rays = self._cast(x, y, angle + radians(deg), self._fan, self._reach_mm)
        covered_mm = 0.0 if self._overhangs and self._is_through_a_wall(*pose) else self.hand_mm
        if covered_mm is not None:
            rays = [(dx, dy, covered_mm, 1.0, 1.0) for dx, dy, *_ in rays]
        self.length_mm = rays[len(rays) // 2][2]
        return rays

    def drawing(self) -> Iterator[list[Point]]:
        (x, y), cone = self.at_mm, [self.at_mm]
        for ray in range(_DRAWN_RAYS + 1):
            deg = self.deg + self.beam_deg * (2 * ray / _DRAWN_RAYS - 1)
            mm = self._landing_mm(deg)
            cone.append((x + mm * cos(radians(deg)), y + mm * sin(radians(deg))))
        yield cone

    def remarks(self) -> Iterator[str]:
        if (out_mm := self.body.description.overhang_mm(self.at_mm)) > 5:
            yield f"{self.name} is {out_mm:.0f} mm outside the outline, which alone collides."
        if (mm := self._landing_mm(self.deg)) >= self.range_mm:
            yield f"{self.name} cannot see the cell's walls: its range is {mm:g} mm."
        else:
            yield f"{self.name} meets the cell's wall at {mm:.0f} mm{self._too_near(mm)}."

    def _too_near(self, distance_mm: float) -> str:
        return ""

    def _landing_mm(self, deg: float) -> float:
        x, y = (self.body.description.cell_mm / 2 + mm for mm in self.at_mm)
        return self._cast(x, y, radians(deg), _STRAIGHT, self.range_mm)[0][2]

    def _is_through_a_wall(self, x: float, y: float, angle: float) -> bool:
        """Only the outline collides, so a sensor that juts out far enough may pass a wall."""
        ahead, aside = self.at_mm
        angle += atan2(aside, ahead)
        return bool(self._cast(x, y, angle, _STRAIGHT, hypot(ahead, aside))[0][3])


@dataclass(kw_only=True)
class RangeFinder(Beam):
    """A `Beam` that measures the nearest wall, or `math.inf`."""

    NOISE: ClassVar[float] = 0.0
    """The standard deviation's share of the distance, on top of `noise_mm`."""
    ERROR: ClassVar[float] = 0.03
    """The share by which one part may be off its calibration."""
    RANGES = {"min_mm": (0, 1000), "period_s": (0, 1), "noise_mm": (0, 100)}
    unit = "mm"

    min_mm: float = 0.0
    """The nearest that it sees."""
    period_s: float = 0.0
    """The time between readings."""
    noise_mm: float = 1.0
    """A reading's noise."""

    def __post_init__(self) -> None:
        super().__post_init__()
        if self.min_mm >= self.range_mm:
            raise InputError(f"range_mm must be above min_mm, which is {self.min_mm:g}.")

    @property
    def bounds(self) -> tuple[float, float]:
        return 0, self.range_mm

    def measure(self, age_s: float) -> float:
        distance_mm = min((mm for _, _, mm, hit, _ in self.look(age_s) if hit), default=inf)
        return self.blurred(distance_mm) if self.min_mm <= distance_mm < inf else inf

    def blurred(self, distance_mm: float) -> float:
        """Add this part's error and noise."""
        scale = self.flaws.sensor_noise / _USUAL_NOISE
        noise_mm = hypot(self.noise_mm, self.NOISE * distance_mm) * scale
        distance_mm *= 1 + self._error * self.ERROR / _USUAL_ERROR
        return max(0.0, self.random.gauss(distance_mm, noise_mm))

    def _too_near(self, distance_mm: float) -> str:
        return f", nearer than it can measure ({self.min_mm:g} mm)" * (distance_mm < self.min_mm)
