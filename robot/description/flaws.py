"""How a robot and its maze differ from their design. Firmware is never told these."""

from dataclasses import dataclass

from tremaux.robot.description.ranges import check_ranges


@dataclass(frozen=True, kw_only=True)
class Flaws:
    """Firmware is told none of the flaws. Those with no unit are shares, so 0.02 is 2%."""

    wheel_mismatch: float = 0.02
    """The left wheel is this much larger than the right."""
    wheel_error: float = 0.003
    """Both wheels are this much larger than they should be."""
    track_error: float = 0.01
    """The wheels are this much further apart than `track_mm`."""
    motor_mismatch: float = 0.05
    """The left motor is this much stronger than the right."""
    slip: float = 0.01
    """The travel that is lost at 2 m/s², and also its scatter over 10 mm."""
    sensor_noise: float = 0.05
    """The standard deviation of an infrared reading. Other kinds scale with it, and match their
    datasheets at 0.05."""
    sensor_error: float = 0.03
    """The most that each sensor's gain is off. Other kinds than infrared match their datasheets at
    0.03."""
    dark_noise: float = 1.0
    """An infrared sensor's further noise, in counts."""
    ambient_reading: float = 40.0
    """The counts that an infrared sensor reads with its emitter off."""
    backlash_mm: float = 0.0
    """The play between a motor and its wheel's rim."""
    battery_fall: float = 0.0
    """The share of its voltage that the battery loses by driving."""
    battery_fall_s: float = 60.0
    """The driving time over which the battery loses that share."""
    wall_reflectance: float = 1.0
    """How much light the walls return, against the usual 1."""
    reflectance_spread: float = 0.0
    """The most that one wall, post or stretch of tape differs from the rest."""
    tape_error_mm: float = 0.5
    """How far a line of tape wanders to either side."""
    lost_echoes: float = 0.01
    """The share of ultrasonic pings that get no echo."""
    echo_limit_deg: float = 45.0
    """A wall that is more aslant than this to a sensor's axis returns no echo."""
    gyro_bias_deg_s: float = 2.0
    """What a gyro reads at rest, one way or the other."""
    gyro_drift_deg_s: float = 0.05
    """How far that bias wanders in a minute."""
    gyro_noise_deg_s: float = 0.05
    """The noise of a gyro's reading."""
    gyro_error: float = 0.01
    """The most that a gyro's scale is off."""
    start_error_mm: float = 3.0
    """How far off the centre the robot is put down."""
    start_error_deg: float = 2.0
    """How far askew the robot is put down."""

    def __post_init__(self) -> None:
        check_ranges(self, _RANGES)


_RANGES = {
    **dict.fromkeys(("wheel_mismatch", "wheel_error"), (-0.5, 0.5)),
    **dict.fromkeys(("track_error", "motor_mismatch"), (-0.5, 0.5)),
    **dict.fromkeys(("slip", "sensor_error", "gyro_error"), (0, 0.5)),
    **dict.fromkeys(("battery_fall", "reflectance_spread"), (0, 0.9)),
    **dict.fromkeys(("sensor_noise", "lost_echoes"), (0, 1)),
    **dict.fromkeys(("gyro_drift_deg_s", "gyro_noise_deg_s"), (0, 10)),
    "dark_noise": (0, 100),
    "ambient_reading": (0, 1000),
    "backlash_mm": (0, 20),
    "tape_error_mm": (0, 10),
    "battery_fall_s": (1, 100_000),
    "wall_reflectance": (0.05, 5),
    "echo_limit_deg": (5, 90),
    "gyro_bias_deg_s": (-50, 50),
    "start_error_mm": (0, 50),
    "start_error_deg": (0, 45),
}
