"""A hobby servo that turns a sensor."""


class Servo:
    def __init__(self, deg_s: float) -> None:
        self._deg_s = deg_s
        self._from_deg = self._to_deg = self._since_s = 0.0

    def aim(self, deg: float, now_s: float) -> None:
        """`deg` is as for Arduino's Servo.write: 0 to 180, with 90 in the middle."""
        self._from_deg, self._since_s = self.offset_deg(now_s), now_s
        self._to_deg = min(max(deg, 0.0), 180.0) - 90

    def offset_deg(self, now_s: float) -> float:
        """How far it has turned to the left of its middle."""
        reach = self._deg_s * max(now_s - self._since_s, 0.0)
        return self._from_deg + min(max(self._to_deg - self._from_deg, -reach), reach)
