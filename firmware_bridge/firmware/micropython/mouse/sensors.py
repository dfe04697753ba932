"""Turns infrared readings into walls, and into corrections of the pose.

A "gap" is how much further off a wall is than it would be from a cell's centre. Light falls
with the square of distance, so a gap is range * (sqrt(reading at the centre / reading) - 1).
"""

from math import sqrt

from .pose import Pose

_SMOOTHING_S = 0.02
_CORRELATION_MM = 40  # readings within this much travel share their errors, so count as one
_WALL_VARIANCE = 9.0
_POST_VARIANCE = 25.0
_SQUARE_VARIANCE = 0.002
_MAX_INNOVATION_MM = 35  # a reading further than this from the prediction is an outlier
_MAX_SKEW_RAD = 0.35
_NEAR_FRONT_MM = 50
_FULL_SCALE = 1023
_GLARE_S = 0.1  # anything briefer is a camera's flash, or a timing gate
_SENSORS = ("left_side", "left_front", "right_front", "right_side")


def _gap_mm(reading: float, centred: int, range_mm: int) -> float:
    return range_mm * (sqrt(centred / max(reading, 0.1)) - 1)


class SideSensor:
    """`sign` is 1 on the left and -1 on the right."""

    def __init__(self, settings: "dict[str, int]", pose: Pose, name: str, sign: int) -> None:
        self._settings, self._pose, self._name, self._sign = settings, pose, name, sign
        self.level = 0.0
        self.forget()

    def forget(self) -> None:
        self._lit_at_mm: float | None = None
        self._post_gap_mm = 999.0

    def sees_wall(self) -> bool:
        """Midway between the gaps at which `guide` takes the beam to be on a wall, and off it."""
        return self._gap_mm(self.level) < 1.5 * self._settings["side_wall_mm"]

    def guide(self, reading: int, step_mm: float) -> None:
        """Steer by the middle of a wall, and take a fix from each post that ends one."""
        settings, pose = self._settings, self._pose
        gap_mm, cell_mm = self._gap_mm(reading), settings["cell_mm"]
        # Where the beam lands, measured from the nearest post.
        ahead_mm = settings["side_reach_mm"] - self._sign * pose.heading_rad * cell_mm / 2
        spot_mm = (pose.along_mm + ahead_mm) % cell_mm - cell_mm / 2
        if gap_mm < settings["side_wall_mm"]:
            self._lit_at_mm = spot_mm + step_mm / 2
            # Just before a post, the beam may be on a wall that runs across.
            if not -45 < spot_mm < 15:
                self._post_gap_mm = 999.0
                self._steer(gap_mm, _WALL_VARIANCE * _CORRELATION_MM / step_mm)
            elif spot_mm > -20:
                self._post_gap_mm = min(self._post_gap_mm, gap_mm)
        elif gap_mm > 2 * settings["side_wall_mm"] and self._lit_at_mm is not None:
            innovation_mm = settings["wall_mm"] / 2 - self._lit_at_mm
            if abs(innovation_mm) < _MAX_INNOVATION_MM:
                pose.correct_along(innovation_mm, _POST_VARIANCE)
                self._steer(self._post_gap_mm, _POST_VARIANCE)
            self.forget()

    def _steer(self, gap_mm: float, variance: float) -> None:
        pose, reach_mm = self._pose, self._settings["side_reach_mm"]
        seen_mm = -self._sign * gap_mm
        if abs(seen_mm - pose.offset_mm - reach_mm * pose.heading_rad) < _MAX_INNOVATION_MM:
            pose.correct_across(1, reach_mm, seen_mm, variance)

    def _gap_mm(self, reading: float) -> float:
        return _gap_mm(reading, self._settings[self._name], self._settings["side_range_mm"])


class WallSensors:
    def __init__(self, settings: "dict[str, int]", pose: Pose) -> None:
        self._settings, self._pose = settings, pose
        self.left = SideSensor(settings, pose, "left_side", 1)
        self.right = SideSensor(settings, pose, "right_side", -1)
        self._left_front = self._right_front = 0.0
        self.readings = [0, 0, 0, 0]  # left side, left front, right front, right side
        self.front_gap_mm = 999.0
        self._glare_s = _GLARE_S

    def update(self, readings: "list[int]", dt_s: float) -> None:
        self.readings, settings = readings, self._settings
        share = dt_s / (dt_s + _SMOOTHING_S)
        self.left.level += share * (readings[0] - self.left.level)
        self._left_front += share * (readings[1] - self._left_front)
        self._right_front += share * (readings[2] - self._right_front)
        self.right.level += share * (readings[3] - self.right.level)
        self.front_gap_mm = _gap_mm(
            self._left_front + self._right_front,
            settings["left_front"] + settings["right_front"],
            settings["front_range_mm"],
        )

    def check_glare(self, dark: "list[int]", dt_s: float) -> None:
        """In glare a sensor has no range left for the light from a wall, and sees an opening."""
        for i in range(4):
            if _FULL_SCALE - dark[i] < self._settings[_SENSORS[i]] * 3 // 4:
                self._glare_s += dt_s
                return
        self._glare_s = 0.0

    def dazzled(self) -> bool:
        return self._glare_s >= _GLARE_S

    def sees_wall_ahead(self) -> bool:
        return self.front_gap_mm < self._settings["front_wall_mm"]

    def sees_sides_at_rest(self) -> bool:
        """Beams that reach far ahead land on the posts when the robot is at a cell's centre."""
        settings = self._settings
        return settings["side_reach_mm"] <= (settings["cell_mm"] - settings["wall_mm"]) / 2 - 20

    def walls(self, sides: bool, back: str, to_go_mm: float = 0) -> str:
        """Of the cell whose centre is `to_go_mm` ahead.

        Its front wall has that gap, and the next cell's has a cell more: the threshold is midway.
        """
        near = self.front_gap_mm < to_go_mm + self._settings["cell_mm"] / 2
        left = str(int(self.left.sees_wall())) if sides else "?"
        right = str(int(self.right.sees_wall())) if sides else "?"
        return left + str(int(near and self.sees_wall_ahead())) + right + back

    def guide(self, step_mm: float) -> None:
        """Correct the pose after a step forward."""
        if abs(self._pose.heading_rad) < _MAX_SKEW_RAD:
            self.left.guide(self.readings[0], step_mm)
            self.right.guide(self.readings[3], step_mm)
            self.square_up(step_mm / _CORRELATION_MM)

    def square_up(self, weight: float) -> None:
        """Take distance and heading from a wall that is close ahead."""
        if self.front_gap_mm > _NEAR_FRONT_MM:
            return
        settings, pose = self._settings, self._pose
        left_mm = _gap_mm(self.readings[1], settings["left_front"], settings["front_range_mm"])
        right_mm = _gap_mm(self.readings[2], settings["right_front"], settings["front_range_mm"])
        wall_mm, cell_mm = pose.along_mm + (left_mm + right_mm) / 2, settings["cell_mm"]
        innovation_mm = round(wall_mm / cell_mm) * cell_mm - wall_mm
        if abs(innovation_mm) < _MAX_INNOVATION_MM:
            pose.correct_along(innovation_mm, _WALL_VARIANCE / 4 / weight)
            if settings["front_apart_mm"]:
                heading_rad = (left_mm - right_mm) / settings["front_apart_mm"]
                pose.correct_across(0, 1, heading_rad, _SQUARE_VARIANCE / weight)
