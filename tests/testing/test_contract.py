from dataclasses import replace

import pytest

from tremaux import GridRobot
from tremaux.testing import check_robot


class NeverBlocked(GridRobot):
    def move(self, motion):
        return replace(super().move(motion), blocked=False)


class Mirrored(GridRobot):
    def turn(self, side):
        return super().turn(type(side)((2 - side) % 4))


class Mute(GridRobot):
    def sense(self):
        super().sense()


def test_the_grid_robot_passes_with_four_sensors_or_three():
    assert check_robot(GridRobot) is None
    assert check_robot(lambda maze: GridRobot(maze, rear_sensor=False)) is None


@pytest.mark.parametrize(
    ("robot", "message"),
    [
        (NeverBlocked, "(?s)fails 2 of 10.*a wall blocks it .* not steps=0, blocked=True"),
        (Mirrored, "it turns in place.* reads 1101 .* not 0111"),
        (Mute, "sensing moves nothing.* returned None, not a Report"),
    ],
)
def test_a_faulty_robot_is_told_what_it_did(robot, message):
    with pytest.raises(AssertionError, match=message):
        check_robot(robot)
