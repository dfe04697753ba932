"""What every rate gyro shares: bias, drift, scale error and noise."""

from dataclasses import dataclass
from math import degrees, sqrt

from tremaux.sim.physics.parts.part import Part

# Its low-pass filter: a reading is the mean since the one before, over a time within these.
_MIN_WINDOW_S, _MAX_WINDOW_S = 0.002, 0.02


@dataclass(kw_only=True)
class Gyro(Part):
    """A gyro measures the rate of turn, with the description's gyro flaws."""

    senses, unit = "turning", "deg/s"

    reversed: bool = False
    """The gyro is mounted upside down."""

    @property
    def bounds(self) -> tuple[float, float]:
        return -2000.0, 2000.0

    def _prepare(self) -> None:
        self._bias_deg_s = self.flaws.gyro_bias_deg_s * self.random.choice((-1, 1))
        self._scale = 1 + self.flaws.gyro_error * self.random.uniform(-1, 1)
        self._scale *= -1 if self.reversed else 1
        self._read_s = 0.0

    def measure(self, age_s: float) -> float:
        """Anticlockwise."""
        flaws, chassis, gauss = self.flaws, self.body.chassis, self.random.gauss
        elapsed_s, self._read_s = chassis.seconds - self._read_s, chassis.seconds
        self._bias_deg_s += gauss(0, flaws.gyro_drift_deg_s * sqrt(elapsed_s / 60))
        window_s = min(max(elapsed_s, _MIN_WINDOW_S), _MAX_WINDOW_S)
        deg_s = degrees(chassis.angle_rad - chassis.pose(window_s)[2]) / window_s
        return gauss(deg_s * self._scale + self._bias_deg_s, flaws.gyro_noise_deg_s)
