"""Turn shapes and speeds, from a robot's description."""

from dataclasses import replace
from math import degrees

import pytest

from tremaux.config.fill import load
from tremaux.robot.description import RobotDescription
from tremaux.robot.planning.shapes import profile_of, shapes_of, style_of

ENDS = {
    "search_90": (0, 90, 90),
    "small_90": (0, 90, 90),
    "long_90": (180, 180, 90),
    "turn_180": (0, 180, 180),
    "in_45": (180, 90, 45),
    "out_45": (0, 180, 90),
    "in_135": (90, 180, 135),
    "out_135": (-180, 180, 180),
    "diagonal_90": (-90, 180, 135),
}


def shipped(name):
    return load(RobotDescription, name, "test")


@pytest.mark.parametrize("name", ["racer", "ukmarsbot"])
def test_each_turn_ends_on_the_lattice_and_stays_within_the_grip(name):
    robot = shipped(name)
    for kind, shape in shapes_of(robot).items():
        x, y, heading = shape.poses()[-1]
        assert (x, y, degrees(heading)) == pytest.approx(ENDS[kind], abs=0.1)
        assert min(shape.before_mm, shape.after_mm) > 0
        assert 0.4 < shape.speed_mm_s**2 / shape.radius_mm / (9810 * robot.tyre_friction) < 0.85


def test_a_diagonal_clears_the_posts_by_what_geometry_allows():
    between_corners_mm = (90 - 12) / 2**0.5
    clearance_mm = shapes_of(shipped("racer"))["in_45"].clearance_mm
    assert clearance_mm == pytest.approx(between_corners_mm - 35, abs=0.6)


def test_the_style_follows_the_parts_and_the_body():
    names = "uno-sonar", "tof-gyro", "ukmarsbot", "gemini", "racer"
    assert [style_of(shipped(n)) for n in names] == ["pivot", "pivot", "curve", "curve", "diagonal"]
    racer = shipped("racer")
    for half_width_mm, style in (45, "curve"), (70, "pivot"):
        outline = tuple((x, y * half_width_mm / 35) for x, y in racer.outline)
        assert style_of(replace(racer, outline=outline)) == style


def test_slippery_tyres_slow_the_planners_turns():
    racer = shipped("racer")
    assert profile_of(replace(racer, tyre_friction=0.6)).long_90_ms > profile_of(racer).long_90_ms
