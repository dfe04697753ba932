"""The body in its world: where it is, where it has just been, and what it touches."""

from collections import deque
from math import cos, hypot, sin

from tremaux.robot.description import Point, RobotDescription
from tremaux.sim.physics.drive import Drive
from tremaux.sim.physics.worlds.world import Contact, World

Pose = tuple[float, float, float]
"""x and y in mm, and radians anticlockwise from east."""

_MAX_PUSHES = 4
_MARGINS_MM = (24.0, 8.0, 2.0)
_SIDEWAYS_GIVE = 0.1
"""How readily a wall shoves the tyres sideways, against 1 for rolling them."""
_RELEASE_S = 0.1
"""A touch is over when the body has been free for this long."""
_HISTORY_STEPS = 256


class Chassis:
    def __init__(self, description: RobotDescription, world: World, drive: Drive) -> None:
        self._world, self._drive = world, drive
        self._outline, self._radius_mm = description.outline, description.radius_mm
        self._inertia_mm2 = drive.spin_mass * (drive.track_mm / 2) ** 2
        self._history: deque[tuple[float, float, float, float]] = deque(maxlen=_HISTORY_STEPS)
        self._clear_mm, self._clear_at = 0.0, (0.0, 0.0, 0.0)
        self.seconds = 0.0
        """The time since the model was made. Unlike `Model.seconds`, it is never set back."""
        self.place(0.0, 0.0, 0.0)

    def place(self, x_mm: float, y_mm: float, angle_rad: float) -> None:
        self.x_mm, self.y_mm, self.angle_rad = x_mm, y_mm, angle_rad
        self._history.clear()
        self._moved_s = self.seconds
        self.free_s = _RELEASE_S
        """For how long it has moved without touching."""

    def move(self, ahead_mm: float, aside_mm: float, turn_rad: float, dt_s: float) -> Point | None:
        """Make the move of the last `dt_s`. If it begins a touch, returns the point of contact."""
        x, y, angle = self.x_mm, self.y_mm, self.angle_rad
        self.remember(dt_s)
        midway = angle + turn_rad * 0.5
        c, s = cos(midway), sin(midway)
        self.x_mm = x = x + ahead_mm * c - aside_mm * s
        self.y_mm = y = y + ahead_mm * s + aside_mm * c
        self.angle_rad = angle = angle + turn_rad
        x0, y0, angle0 = self._clear_at
        drift = hypot(x - x0, y - y0) + self._radius_mm * abs(angle - angle0)
        if drift < self._clear_mm or (contact := self._collide()) is None:
            self.free_s += dt_s
            return None
        is_new, self.free_s = self.free_s >= _RELEASE_S, 0.0
        return (contact.x_mm, contact.y_mm) if is_new else None

    def remember(self, dt_s: float) -> None:
        """Keep the pose as that of `dt_s` ago, before it is changed."""
        self._history.append((self.seconds - dt_s, self.x_mm, self.y_mm, self.angle_rad))
        self._moved_s = self.seconds

    def rolled_mm(self, side: str, age_s: float = 0.0) -> float:
        """How far the left or the right wheel had turned a moment ago, at its nominal size."""
        wheel = self._drive.left if side == "left" else self._drive.right
        return wheel.turned_mm - wheel.mm_s * age_s

    def pose(self, age_s: float = 0.0) -> Pose:
        """Where it was that long ago, or as long ago as is remembered."""
        if age_s == 0.0:
            return self.x_mm, self.y_mm, self.angle_rad
        then_s = self.seconds - age_s
        later_s, later = self._moved_s, (self.x_mm, self.y_mm, self.angle_rad)
        if then_s >= later_s:
            return later
        for earlier_s, x, y, angle in reversed(self._history):
            if earlier_s <= then_s:
                share = (then_s - earlier_s) / (later_s - earlier_s)
                x1, y1, angle1 = later
                return x + (x1 - x) * share, y + (y1 - y) * share, angle + (angle1 - angle) * share
            later_s, later = earlier_s, (x, y, angle)
        return later

    def _corners(self) -> tuple[list[float], list[float]]:
        x_mm, y_mm, c, s = self.x_mm, self.y_mm, cos(self.angle_rad), sin(self.angle_rad)
        return (
            [x_mm + c * x - s * y for x, y in self._outline],
            [y_mm + s * x + c * y for x, y in self._outline],
        )

    def _collide(self) -> Contact | None:
        """Push it out of any wall. If none is near, note how far it may go before the next look."""
        xs, ys = self._corners()
        if self.free_s:  # or else it touched a moment ago
            west, south, east, north = min(xs), min(ys), max(xs), max(ys)
            for mm in _MARGINS_MM:
                if self._world.is_clear(west - mm, south - mm, east + mm, north + mm):
                    self._clear_mm, self._clear_at = mm, (self.x_mm, self.y_mm, self.angle_rad)
                    return None
        first = None
        for _ in range(_MAX_PUSHES):
            contact = self._world.contact(xs, ys)
            if contact is None:
                return first
            first = first or contact
            self._push(contact)
            xs, ys = self._corners()
        if contact := self._world.contact(xs, ys):
            self.x_mm += contact.depth_mm * contact.nx
            self.y_mm += contact.depth_mm * contact.ny
        return first

    def _push(self, contact: Contact) -> None:
        """A smooth wall rolls and turns the body out, and takes the speed that was aimed at it."""
        depth_mm, nx, ny, x_mm, y_mm = contact
        drive, c, s = self._drive, cos(self.angle_rad), sin(self.angle_rad)
        ahead, aside = nx * c + ny * s, ny * c - nx * s
        lever_mm = (x_mm - self.x_mm) * ny - (y_mm - self.y_mm) * nx
        slide, turn = aside * _SIDEWAYS_GIVE, lever_mm / self._inertia_mm2
        give = ahead * ahead + aside * slide + lever_mm * turn

        push = (depth_mm + 1e-6) / give
        self.x_mm += push * (ahead * c - slide * s)
        self.y_mm += push * (ahead * s + slide * c)
        self.angle_rad += push * turn

        half_track_mm = drive.track_mm / 2
        closing = -drive.forward_mm_s * ahead - drive.sideways_mm_s * aside
        closing -= drive.spin_mm_s / half_track_mm * lever_mm
        if closing > 0:
            blow = closing / give
            drive.knock(blow * ahead, blow * slide, blow * turn * half_track_mm)
