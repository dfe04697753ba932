"""The shape and speed of each turn, worked out from a robot's description.
See docs/internals/firmware.md.

The firmware's config and the planner's times both come from here. Every turn is to the left, in
mm from the centre of the cell where it begins, which the robot entered going along x.
"""

from collections.abc import Iterator
from dataclasses import dataclass, replace
from functools import lru_cache
from itertools import pairwise, product
from math import cos, floor, hypot, pi, radians, sin, sqrt
from statistics import fmean
from typing import NamedTuple

from tremaux.robot.description import Point, RobotDescription
from tremaux.robot.motion import Style
from tremaux.robot.planning.profile import UKMARSBOT, Profile, trapezoid_seconds

Pose = tuple[float, float, float]
"""x, y and heading in radians."""

MAX_VOLTS = 6
"""The most that the firmware gives a motor."""
EASE = 1 / 3
"""The share of a curve over which its curvature builds up, and again dies away."""
CURVE_ACCEL = 0.4
"""The share of its acceleration that a robot may use within a curve."""

_GRAVITY_MM_S2 = 9810
_GRIP_WITH_GYRO, _GRIP_WITHOUT = 0.85, 0.7  # the shares of the tyres' grip that a turn may use
_MOTOR_SHARE = 0.95
_DIAGONAL_SPEED = 0.6  # of the top speed
_ROOM = 0.6  # the share of a corridor's clearance that a turn should keep
_MIN_CLEARANCE = 0.09  # in cells
_LEAD, _SEARCH_LEAD = 0.02, 0.08
"""The least straight at each end of a turn, in cells. A search needs time to choose its way."""
_SIZES, _POINTS = 12, 24


class _Layout(NamedTuple):
    """Where a turn begins and ends, in cells and degrees."""

    start: Pose
    end: Pose


_LAYOUTS = {
    "search_90": _Layout((-0.5, 0, 0), (0, 0.5, 90)),
    "small_90": _Layout((-0.5, 0, 0), (0, 0.5, 90)),
    "long_90": _Layout((0, 0, 0), (1, 1, 90)),
    "turn_180": _Layout((0, 0, 0), (0, 1, 180)),
    "in_45": _Layout((0, 0, 0), (1, 0.5, 45)),
    "out_45": _Layout((-0.5, 0, 45), (0, 1, 90)),
    "in_135": _Layout((0, 0, 0), (0.5, 1, 135)),
    "out_135": _Layout((-0.5, 0, 45), (-1, 1, 180)),
    "diagonal_90": _Layout((-0.5, 0, 45), (-0.5, 1, 135)),
}
KINDS = tuple(_LAYOUTS)
"""In the order of the firmware's table, which after the first is that of the motion codes."""
GRID_KINDS = KINDS[:4]


@dataclass(frozen=True)
class Shape:
    """A straight, a curve whose curvature never jumps, and another straight."""

    start: Pose
    turn_rad: float
    before_mm: float
    curve_mm: float
    after_mm: float
    speed_mm_s: float = 0
    clearance_mm: float = 0
    """The nearest that the body comes to a post, or to any wall that could be there."""

    @property
    def radius_mm(self) -> float:
        """Where it is tightest."""
        return self.curve_mm * (1 - EASE) / self.turn_rad

    @property
    def seconds(self) -> float:
        return (self.before_mm + self.curve_mm + self.after_mm) / self.speed_mm_s

    def poses(self) -> list[Pose]:
        """Points along it, from end to end."""
        poses = [self.start]
        for _ in range(4):
            poses.append(_advanced(poses[-1], self.before_mm / 4))
        for step in range(1, _POINTS + 1):
            heading = self.start[2] + self.turn_rad * _turned(step / _POINTS)
            midway = self.start[2] + self.turn_rad * _turned((step - 0.5) / _POINTS)
            x, y, _ = _advanced((*poses[-1][:2], midway), self.curve_mm / _POINTS)
            poses.append((x, y, heading))
        for _ in range(4):
            poses.append(_advanced(poses[-1], self.after_mm / 4))
        return poses


def style_of(robot: RobotDescription) -> Style:
    """The most that the Arduino firmware can safely drive with this robot.

    Curves need fine odometry, and infrared that reads a cell's walls before the robot enters it.
    Diagonals pass close to posts, so they also need a gyro.
    """
    d = robot
    beams = d.sensing("walls").values()
    encoders = (d.encoders.left, d.encoders.right) if d.encoders and d.has_encoders else ()
    fine = encoders and d.counts_per_mm >= 1 and all(len(e.pins) == 2 for e in encoders)
    early = {s.deg > 0 for s in beams if 35 <= abs(s.deg) < 90 and _looks_ahead(d, s.at_mm, s.deg)}
    if not (
        fine and d.limits.roll_on and len(early) == 2 and all(s.reads_brightness for s in beams)
    ):
        return "pivot"
    tight = {
        kind
        for kind, shape in shapes_of(d).items()
        if shape.clearance_mm < _MIN_CLEARANCE * d.cell_mm or not shape.speed_mm_s
    }
    if tight & set(GRID_KINDS) or shapes_of(d)["search_90"].speed_mm_s < d.limits.search_mm_s / 2:
        return "pivot"
    return "curve" if tight or not d.sensing("turning") else "diagonal"


def shapes_of(robot: RobotDescription) -> dict[str, Shape]:
    """Each of KINDS, as wide as leaves room, and as fast as the tyres and motors allow."""
    d = robot
    fitted = _fitted(tuple(map(tuple, d.outline)), d.cell_mm, d.wall_mm)
    return {kind: replace(s, speed_mm_s=_speed_mm_s(d, s)) for kind, s in fitted.items()}


def profile_of(robot: RobotDescription, style: Style | None = None) -> Profile:
    """The time model of a robot that drives in this style, or else in the best that it can."""
    d = robot

    def pivot_ms(degrees: float) -> float:
        return round(
            1000 * trapezoid_seconds(degrees, 0, d.limits.turn_deg_s, d.limits.turn_deg_s2)
        )

    profile = replace(
        UKMARSBOT,
        style=style or style_of(d),
        cell_mm=d.cell_mm,
        search_mm_s=d.limits.search_mm_s,
        top_mm_s=d.limits.top_mm_s,
        accel_mm_s2=d.limits.accel_mm_s2,
        pivot_90_ms=pivot_ms(90),
        pivot_180_ms=pivot_ms(180),
    )
    if profile.style == "pivot":
        return profile
    shapes = shapes_of(d)
    ms = {kind: round(1000 * shape.seconds) for kind, shape in shapes.items()}
    driven = KINDS[1:] if profile.style == "diagonal" else GRID_KINDS[1:]
    return replace(
        profile,
        top_mm_s=straight_mm_s(d),
        diagonal_mm_s=diagonal_mm_s(d),
        diagonal_accel_mm_s2=d.limits.accel_mm_s2,
        turn_mm_s=round(fmean(shapes[kind].speed_mm_s for kind in driven)),
        small_90_ms=ms["small_90"],
        long_90_ms=ms["long_90"],
        turn_180_ms=ms["turn_180"],
        turn_45_ms=ms["in_45"],
        turn_135_ms=ms["in_135"],
        diagonal_90_ms=ms["diagonal_90"],
    )


def straight_mm_s(robot: RobotDescription) -> int:
    """The top speed, or the fastest at which the motors still give the full acceleration."""
    d = robot
    reached = _spare_volts(d) * d.motor_mm_s_v - d.limits.accel_mm_s2 * d.motor_lag_s
    return round(min(d.limits.top_mm_s, max(reached, d.limits.search_mm_s)))


def diagonal_mm_s(robot: RobotDescription) -> int:
    return round(max(_DIAGONAL_SPEED * straight_mm_s(robot), shapes_of(robot)["in_45"].speed_mm_s))


def grip_mm_s2(robot: RobotDescription) -> int:
    """As much of the tyres' grip as the firmware plans to use."""
    share = _GRIP_WITH_GYRO if robot.sensing("turning") else _GRIP_WITHOUT
    return round(share * robot.tyre_friction * _GRAVITY_MM_S2)


def walls_beside(shape: Shape, cell_mm: float) -> list[tuple[Point, Point]]:
    """Every wall near a turn that its route does not cross, from post to post."""
    poses = shape.poses()
    ends = (_advanced(poses[0], -1.1 * cell_mm), _advanced(poses[-1], 1.1 * cell_mm))
    cells = [
        (floor(x / cell_mm + 0.5), floor(y / cell_mm + 0.5))
        for x, y, _ in (ends[0], _advanced(poses[0], -1), *poses, _advanced(poses[-1], 1), ends[1])
    ]
    crossed = {((a + c) / 2, (b + d) / 2) for (a, b), (c, d) in pairwise(cells)}
    halves = (0.5, 0), (-0.5, 0), (0, 0.5), (0, -0.5)
    middles = {(i + di, j + dj) for (i, j), (di, dj) in product(cells[1:-1], halves)} - crossed
    walls = []
    for x, y in sorted(middles):
        dx, dy = (0, 0.5) if x % 1 else (0.5, 0)
        walls.append(
            (((x - dx) * cell_mm, (y - dy) * cell_mm), ((x + dx) * cell_mm, (y + dy) * cell_mm))
        )
    return walls


def placed(outline: tuple[Point, ...], pose: Pose) -> list[Point]:
    x, y, c, s = pose[0], pose[1], cos(pose[2]), sin(pose[2])
    return [(x + c * ahead - s * aside, y + s * ahead + c * aside) for ahead, aside in outline]


@lru_cache(maxsize=32)
def _fitted(outline: tuple[Point, ...], cell_mm: float, wall_mm: float) -> dict[str, Shape]:
    wanted_mm = _ROOM * ((cell_mm - wall_mm) / 2 - max(abs(y) for _, y in outline))
    half_width_mm = max(abs(y) for _, y in outline)
    on_diagonal_mm = (cell_mm / 2 - wall_mm) * sqrt(0.5) - half_width_mm
    fitted = {}
    for kind, layout in _LAYOUTS.items():
        enough_mm = wanted_mm if kind in GRID_KINDS else min(wanted_mm, on_diagonal_mm - 0.5)
        lead_mm = cell_mm * (_SEARCH_LEAD if kind == "search_90" else _LEAD)
        tried = []
        for shape in _candidates(layout, cell_mm, lead_mm):
            clearance_mm = _clearance_mm(shape, outline, cell_mm, wall_mm)
            tried.append(replace(shape, clearance_mm=clearance_mm))
            if clearance_mm >= enough_mm:
                break
        fitted[kind] = max(tried, key=lambda shape: shape.clearance_mm)
    return fitted


def _candidates(layout: _Layout, cell_mm: float, lead_mm: float) -> Iterator[Shape]:
    """Shapes that join a layout's ends, from the quickest to the one furthest from its post."""
    (x, y, start_deg), (end_x, end_y, end_deg) = layout
    start, turn = (x * cell_mm, y * cell_mm, radians(start_deg)), radians(end_deg - start_deg)
    offset = ((end_x - x) * cell_mm, (end_y - y) * cell_mm)
    [(ahead_mm, aside_mm)] = placed((offset,), (0, 0, -start[2]))
    unit_aside = Shape((0, 0, 0), turn, 0, 1, 0).poses()[-1][1]
    if end_deg - start_deg == 180:  # its width sets its size, and leaves its depth free
        for step in range(_SIZES):
            depth_mm = lead_mm + step * cell_mm / 3 / _SIZES
            yield Shape(start, pi, depth_mm, aside_mm / unit_aside, depth_mm)
        return
    # From each end to where the two straights would meet.
    out_mm, unit_leg = aside_mm / sin(turn), unit_aside / sin(turn)
    in_mm = ahead_mm - out_mm * cos(turn)
    for step in range(_SIZES):
        leg_mm = (min(in_mm, out_mm) - lead_mm) * (1 - step / _SIZES / 2.5)
        yield Shape(start, turn, in_mm - leg_mm, leg_mm / unit_leg, out_mm - leg_mm)


def _clearance_mm(
    shape: Shape, outline: tuple[Point, ...], cell_mm: float, wall_mm: float
) -> float:
    """The gap is least at a corner of the body, or at a corner of a post."""
    half, walls = wall_mm / 2, walls_beside(shape, cell_mm)
    boxes = [(ax - half, ay - half, bx + half, by + half) for (ax, ay), (bx, by) in walls]
    reach_mm = max(hypot(*corner) for corner in outline) + cell_mm / 3
    min_mm = cell_mm
    for pose in shape.poses():
        x, y, _ = pose
        body = placed(outline, pose)
        for (px, py), (left, low, right, high) in product(body, boxes):
            min_mm = min(min_mm, hypot(max(left - px, px - right, 0), max(low - py, py - high, 0)))
        i, j = floor(x / cell_mm + 0.5), floor(y / cell_mm + 0.5)
        for di, dj in product((-0.5, 0.5), repeat=2):
            post_x, post_y = (i + di) * cell_mm, (j + dj) * cell_mm
            if hypot(post_x - x, post_y - y) < reach_mm:
                corners = product((post_x - half, post_x + half), (post_y - half, post_y + half))
                min_mm = min(min_mm, *(_outside_mm(corner, body) for corner in corners))
    return round(min_mm, 1)


def _outside_mm(point: Point, polygon: list[Point]) -> float:
    """How far a point is from a convex polygon, or 0 if it is inside."""
    (x, y), distances, sides = point, [], set()
    for (ax, ay), (bx, by) in pairwise([*polygon, polygon[0]]):
        dx, dy = bx - ax, by - ay
        along = min(max(((x - ax) * dx + (y - ay) * dy) / (dx * dx + dy * dy or 1), 0), 1)
        distances.append(hypot(x - ax - along * dx, y - ay - along * dy))
        sides.add(dx * (y - ay) > dy * (x - ax))
    return min(distances) if len(sides) == 2 else 0.0


def _speed_mm_s(d: RobotDescription, shape: Shape) -> int:
    """Limited by the end of the curve's entry, where curvature and angular acceleration peak."""
    tyre, push = grip_mm_s2(d) / 2, CURVE_ACCEL * d.limits.accel_mm_s2
    arm_mm, spin_mass = d.track_mm / 2, d.spin_mass

    def holds(speed: float) -> bool:
        sideways = speed * speed / shape.radius_mm
        spin_up = sideways * arm_mm / (EASE * shape.curve_mm)
        forward = [(push + sign * spin_up * spin_mass) / 2 for sign in (1, -1)]
        volts = (speed + push * d.motor_lag_s) / d.motor_mm_s_v
        volts += (speed * arm_mm / shape.radius_mm + spin_up * d.spin_lag_s) / d.spin_mm_s_v
        if forward[0] > tyre or volts > _spare_volts(d):
            return False
        return sum(sqrt(tyre * tyre - force * force) for force in forward) >= sideways

    low, high = 0, straight_mm_s(d)
    while low < high:
        middle = (low + high + 1) // 2
        low, high = (middle, high) if holds(middle) else (low, middle - 1)
    return low


def _spare_volts(d: RobotDescription) -> float:
    supply_v = d.battery_v * (1 - d.battery_sag) - d.driver_drop_v
    return _MOTOR_SHARE * (min(supply_v, MAX_VOLTS) - d.friction_v)


def _looks_ahead(d: RobotDescription, at_mm: Point, deg: float) -> bool:
    """Whether a side beam meets its wall well ahead of the axle."""
    angle = radians(abs(deg))
    return at_mm[0] + (d.half_gap_mm - abs(at_mm[1])) * cos(angle) / sin(angle) > 0.4 * d.cell_mm


def _turned(along: float) -> float:
    """The share of its turn that a curve has made, by the share of its length."""
    if along > 0.5:
        return 1 - _turned(1 - along)
    return (along * along / (2 * EASE) if along < EASE else along - EASE / 2) / (1 - EASE)


def _advanced(pose: Pose, mm: float) -> Pose:
    x, y, heading = pose
    return x + mm * cos(heading), y + mm * sin(heading), heading
