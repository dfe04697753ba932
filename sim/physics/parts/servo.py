"""A hobby servo that turns a sensor."""

from tremaux.sim.physics.chassis import Chassis

_0_DEG_US, _180_DEG_US = 544, 2400


class Servo:
    def __init__(self, deg_s: float, chassis: Chassis) -> None:
        self._deg_s, self._chassis = deg_s, chassis
        self._from_deg = self._to_deg = self._since_s = 0.0

    def aim(self, deg: float) -> None:
        """`deg` is as for Arduino's Servo.write: 0 to 180, with 90 in the middle."""
        self._from_deg, self._since_s = self.offset_deg(0.0), self._chassis.seconds
        self._to_deg = min(max(deg, 0.0), 180.0) - 90

    def pulse(self, pulse_us: float, at_s: float) -> None:
        if pulse_us:
            self.aim(180 * ((pulse_us - _0_DEG_US) / (_180_DEG_US - _0_DEG_US)))

    def offset_deg(self, age_s: float) -> float:
        """How far it had turned to the left of its middle, that long ago."""
        reach = self._deg_s * max(self._chassis.seconds - age_s - self._since_s, 0.0)
        return self._from_deg + min(max(self._to_deg - self._from_deg, -reach), reach)
