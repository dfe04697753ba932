"""Turns wall sensors' readings into walls, and into corrections of the pose.

A "gap" is how much further off a wall is than it would be from a cell's centre. Light falls
with the square of distance, so a gap is range * (sqrt(reading at the centre / reading) - 1).
A range finder's is its reading less that at the centre; it comes less often, and is a little old.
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
_SILENT_S = 0.35
_FAR_MM = 999.0
# How old a range finder's reading is when we get it: half its own period, and half a tick.
_AGES_S = {"infrared": 0.0, "vl53l0x": 0.022, "vl6180x": 0.011}
_CONE = 0.17  # the nearest wall within this many radians of its axis is what a range finder reads


class Sensor:
    def __init__(self, settings: "dict[str, int]", place: int, kind: str) -> None:
        self._settings, self._name = settings, _SENSORS[place]
        self._range_name = "front_range_mm" if 0 < place < 3 else "side_range_mm"
        self.age_s = _AGES_S[kind]
        self.gap_mm = _FAR_MM  # by the last reading
        self.level = 0.0  # the readings, smoothed
        self.fresh = False
        self.since_s = 0.0  # from the reading before

    def update(self, reading: int, fresh: bool, share: float, dt_s: float) -> None:
        self.since_s = dt_s if self.fresh else self.since_s + dt_s
        self.fresh = fresh or not self.age_s
        if self.fresh:
            self.level = reading if self.age_s else self.level + share * (reading - self.level)
            self.gap_mm = self.gap_of(reading)

    def gap_of(self, reading: float) -> float:
        centred = self._settings[self._name]
        if self.age_s:
            return reading - centred
        return self._settings[self._range_name] * (sqrt(centred / max(reading, 0.1)) - 1)


class SideSensor(Sensor):
    def __init__(self, settings: "dict[str, int]", place: int, kind: str, pose: Pose) -> None:
        super().__init__(settings, place, kind)
        self._pose, self._sign = pose, -1 if place else 1
        self.forget()

    def forget(self) -> None:
        self._lit_at_mm: float | None = None
        self._post_gap_mm = _FAR_MM

    def sees_wall(self) -> bool:
        """Midway between the gaps at which `guide` takes the beam to be on a wall, and off it."""
        return self.gap_of(self.level) < 1.5 * self._settings["side_wall_mm"]

    def guide(self, speed_mm_s: float) -> None:
        """Steer by the middle of a wall, and take a fix from each post that ends one."""
        settings, pose, gap_mm = self._settings, self._pose, self.gap_mm
        if gap_mm < settings["side_wall_mm"]:
            cell_mm, step_mm = settings["cell_mm"], speed_mm_s * self.since_s
            # Where the beam's rear edge landed, measured from the nearest post.
            ahead_mm = settings["side_reach_mm"] - self._sign * pose.heading_rad * cell_mm / 2
            if self.age_s:
                ahead_mm -= speed_mm_s * self.age_s + _CONE * self.level
            spot_mm = (pose.along_mm + ahead_mm) % cell_mm - cell_mm / 2
            self._lit_at_mm = spot_mm + step_mm / 2
            # Just before a post, the beam may be on a wall that runs across.
            if not -45 < spot_mm < 15:
                self._post_gap_mm = _FAR_MM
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


class WallSensors:
    """`kinds` and the readings are in the order left side, left front, right front, right side."""

    def __init__(self, settings: "dict[str, int]", pose: Pose, kinds: "tuple[str, ...]") -> None:
        self._settings, self._pose = settings, pose
        self.left = SideSensor(settings, 0, kinds[0], pose)
        self.right = SideSensor(settings, 3, kinds[3], pose)
        self._left_front = Sensor(settings, 1, kinds[1])
        self._right_front = Sensor(settings, 2, kinds[2])
        self._all = self.left, self._left_front, self._right_front, self.right
        self.front_gap_mm = _FAR_MM
        self._glare_s = _GLARE_S

    def update(self, readings: "list[int]", fresh: int, speed_mm_s: float, dt_s: float) -> None:
        """`fresh` has a bit for each range finder that has a new reading."""
        share, left, right = dt_s / (dt_s + _SMOOTHING_S), self._left_front, self._right_front
        for i in range(4):
            self._all[i].update(readings[i], bool(fresh >> i & 1), share, dt_s)
        if not left.age_s:
            settings = self._settings
            ratio = (settings["left_front"] + settings["right_front"]) / (
                left.level + right.level + 0.1
            )
            self.front_gap_mm = settings["front_range_mm"] * (sqrt(ratio) - 1)
            return
        for sensor in left, right:  # allow for how far the robot has come since the reading
            sensor.gap_mm -= speed_mm_s * (sensor.age_s if sensor.fresh else dt_s)
        self.front_gap_mm = (left.gap_mm + right.gap_mm) / 2

    def settling_ticks(self) -> int:
        """After a turn, how long the front sensor may still be describing the old view."""
        return int(300 * self._left_front.age_s)

    def silent(self) -> bool:
        for sensor in self._all:  # noqa: SIM110  (a generator would allocate)
            if sensor.since_s > _SILENT_S and not sensor.fresh:
                return True
        return False

    def restart(self) -> None:
        for sensor in self._all:
            sensor.since_s = 0.0

    def check_glare(self, dark: "list[int]", dt_s: float) -> None:
        """In glare a sensor has no range left for the light from a wall, and sees an opening."""
        for i in range(4):
            if (
                not self._all[i].age_s
                and _FULL_SCALE - dark[i] < self._settings[_SENSORS[i]] * 3 // 4
            ):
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

    def guide(self, speed_mm_s: float) -> None:
        """Correct the pose after a step forward."""
        if abs(self._pose.heading_rad) < _MAX_SKEW_RAD:
            if self.left.fresh:
                self.left.guide(speed_mm_s)
            if self.right.fresh:
                self.right.guide(speed_mm_s)
            self.square_up(speed_mm_s * self._left_front.since_s / _CORRELATION_MM)

    def square_up(self, weight: float) -> None:
        """Take distance and heading from a wall that is close ahead."""
        if self.front_gap_mm > _NEAR_FRONT_MM or not self._left_front.fresh:
            return
        settings, pose = self._settings, self._pose
        left_mm, right_mm = self._left_front.gap_mm, self._right_front.gap_mm
        wall_mm, cell_mm = pose.along_mm + (left_mm + right_mm) / 2, settings["cell_mm"]
        innovation_mm = round(wall_mm / cell_mm) * cell_mm - wall_mm
        if abs(innovation_mm) < _MAX_INNOVATION_MM:
            pose.correct_along(innovation_mm, _WALL_VARIANCE / 4 / weight)
            if settings["front_apart_mm"]:
                heading_rad = (left_mm - right_mm) / settings["front_apart_mm"]
                pose.correct_across(0, 1, heading_rad, _SQUARE_VARIANCE / weight)
