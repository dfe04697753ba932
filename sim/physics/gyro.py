"""A rate gyro, with its bias, drift, scale error and noise."""

from math import degrees, sqrt
from random import Random

from tremaux.robot.description import RobotDescription, Sensor
from tremaux.sim.physics.chassis import Chassis

# Its low-pass filter: a reading is the mean since the one before, over a time within these.
_MIN_WINDOW_S, _MAX_WINDOW_S = 0.002, 0.02


class Gyro:
    def __init__(
        self, sensor: Sensor, description: RobotDescription, chassis: Chassis, random: Random
    ) -> None:
        self._description, self._chassis, self._gauss = description, chassis, random.gauss
        self._bias_deg_s = description.gyro_bias_deg_s * random.choice((-1, 1))
        self._scale = 1 + description.gyro_error * random.uniform(-1, 1)
        self._scale *= -1 if sensor.reversed else 1
        self._read_s = 0.0

    def measure(self) -> float:
        """Degrees a second, anticlockwise."""
        d, chassis = self._description, self._chassis
        elapsed_s, self._read_s = chassis.seconds - self._read_s, chassis.seconds
        self._bias_deg_s += self._gauss(0, d.gyro_drift_deg_s * sqrt(elapsed_s / 60))
        window_s = min(max(elapsed_s, _MIN_WINDOW_S), _MAX_WINDOW_S)
        deg_s = degrees(chassis.angle_rad - chassis.pose(window_s)[2]) / window_s
        return self._gauss(deg_s * self._scale + self._bias_deg_s, d.gyro_noise_deg_s)
