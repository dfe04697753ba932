"""How a robot and its maze differ from their design. Firmware is never told these."""

from dataclasses import dataclass

from tremaux.robot.description.ranges import check_ranges


@dataclass(frozen=True, kw_only=True)
class Flaws:
    """Firmware is told none of the flaws. Those with no unit are shares, so 0.02 is 2%."""

    wheel_mismatch: float = 0.02
    """The left wheel is this much larger."""
    wheel_error: float = 0.003
    """Both wheels are this much too large."""
    track_error: float = 0.01
    """The wheels are this much too far apart."""
    motor_mismatch: float = 0.05
    """The left motor is this much stronger."""
    slip: float = 0.01
    """The travel lost at 2 m/s², and its scatter over 10 mm."""
    sensor_noise: float = 0.05
    """An infrared reading's standard deviation. Other kinds scale with this, and match their
    datasheets at the default."""
    sensor_error: float = 0.03
    """The most that a sensor's gain is off.

    Other kinds than infrared scale with this, and match their datasheets at the default.
    """
    dark_noise: float = 1.0
    """An infrared sensor's further noise, in counts."""
    ambient_reading: float = 40.0
    """The counts that an infrared sensor reads with its emitter off."""
    backlash_mm: float = 0.0
    """The play between a motor and its wheel's rim."""
    battery_fall: float = 0.0
    """The battery loses that share over that much driving."""
    battery_fall_s: float = 60.0
    """The battery loses that share over that much driving."""
    wall_reflectance: float = 1.0
    """How much light the walls return.

    The usual wall, of which an infrared sensor's `reading` is, returns 1.
    """
    reflectance_spread: float = 0.0
    """The most that one wall, post or tape differs."""
    tape_error_mm: float = 0.5
    """How far a line of tape wanders to either side."""
    lost_echoes: float = 0.01
    """The share of sonar pings that get no echo."""
    echo_limit_deg: float = 45.0
    """A wall more aslant than this returns no echo.

    The angle is to the sensor's axis.
    """
    gyro_bias_deg_s: float = 2.0
    """What a gyro reads at rest.

    It may be of either sign.
    """
    gyro_drift_deg_s: float = 0.05
    """How far that bias wanders in a minute."""
    gyro_noise_deg_s: float = 0.05
    """A gyro's noise."""
    gyro_error: float = 0.01
    """The most that a gyro's scale is off."""
    start_error_mm: float = 3.0
    """How badly the robot is put down."""
    start_error_deg: float = 2.0
    """How badly the robot is put down."""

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
