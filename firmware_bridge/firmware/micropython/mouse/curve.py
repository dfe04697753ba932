"""A curve whose curvature never jumps, and the robot's projection onto it."""

from math import cos, pi, sin

from .pose import Pose

EASE = 1 / 3  # the share of its length over which the curvature builds up, and again dies away
ACCEL = 0.4  # the share of its acceleration that the robot may use within it


class Curve:
    """It leaves the corridor's centre line at `along_mm`, and turns that many quarters left."""

    def __init__(self, along_mm: float, length_mm: float, quarters: int) -> None:
        self.along_mm, self._offset_mm, self.heading_rad = along_mm, 0.0, 0.0
        self.to_go_mm = self._length_mm = length_mm
        self._turn_rad = self._end_rad = quarters * pi / 2
        self._max_rad_mm = self._turn_rad / (length_mm * (1 - EASE))

    def update_cross_track(self, pose: Pose) -> float:
        """Move the projection up beside the robot. Returns the cross-track error, to the left."""
        was_rad = self.heading_rad
        cosine, sine = cos(was_rad), sin(was_rad)
        ahead_mm, aside_mm = pose.along_mm - self.along_mm, pose.offset_mm - self._offset_mm
        step_mm = ahead_mm * cosine + aside_mm * sine
        self.to_go_mm -= step_mm
        self.heading_rad = self._end_rad - self._turn_rad * _turned(self.to_go_mm / self._length_mm)
        midway_rad = (was_rad + self.heading_rad) / 2
        self.along_mm += step_mm * cos(midway_rad)
        self._offset_mm += step_mm * sin(midway_rad)
        return aside_mm * cosine - ahead_mm * sine

    def rad_mm(self, further_mm: float) -> float:
        """Its curvature, that much further on."""
        from_middle = abs((self.to_go_mm - further_mm) / self._length_mm - 0.5)
        return self._max_rad_mm * max(min((0.5 - from_middle) / EASE, 1), 0)

    def face(self, sign: int) -> None:
        """Rotate the frame a quarter turn to the left, or with -1 to the right."""
        self.along_mm, self._offset_mm = sign * self._offset_mm, -sign * self.along_mm
        self.heading_rad -= sign * pi / 2
        self._end_rad -= sign * pi / 2


def _turned(share: float) -> float:
    """The share of the turn that is made in this share of the length, from either end."""
    if share > 0.5:
        return 1 - _turned(1 - share)
    if share > EASE:
        return (share - EASE / 2) / (1 - EASE)
    return share * share / (2 * EASE * (1 - EASE)) if share > 0 else 0
