import pytest

import tremaux
from tremaux import Heading, Side, Walls
from tremaux.robot.compass import centre, sides_along

N, E, S, W = Heading


def test_turning_wraps_both_ways():
    assert [int(heading) for heading in Heading] == [1, 2, 3, 4]
    assert [N.turn(side) for side in Side] == [W, N, E, S]
    assert [W.turn(side) for side in Side] == [S, W, N, E]


@pytest.mark.parametrize("heading", Heading)
@pytest.mark.parametrize("side", Side)
def test_side_of_undoes_turn(heading, side):
    assert heading.side_of(heading.turn(side)) is side


def test_north_is_up_and_east_is_right():
    assert [heading.step((0, 0)) for heading in Heading] == [(0, 1), (1, 0), (0, -1), (-1, 0)]


def test_every_side_is_true():
    assert all(Side)


def test_sides_along_a_route():
    route = [(0, 0), (0, 1), (1, 1), (0, 1)]
    assert sides_along(route, E) == [Side.LEFT, Side.RIGHT, Side.BACK]


def test_centre():
    assert centre((16, 16)) == ((7, 7), (7, 8), (8, 7), (8, 8))
    assert centre((5, 2)) == ((2, 0), (2, 1))


def test_walls_as_text():
    assert Walls.parse("10?0") == (True, False, None, False)
    assert str(Walls.parse("10?0")) == "10?0"
    with pytest.raises(ValueError, match="four"):
        Walls.parse("1x00")


@pytest.mark.parametrize(
    "slip",
    [
        lambda mouse: Heading.NORTH in mouse.exits,
        lambda mouse: mouse.exits[0] != Heading.WEST,
        lambda mouse: mouse.heading == Side.AHEAD,
        lambda mouse: mouse.walls[Heading.NORTH],
        lambda mouse: mouse.neighbour(Heading.WEST),
        lambda mouse: mouse.passage(Heading.EAST),
        lambda mouse: mouse.heading.turn(Heading.EAST),
        lambda mouse: mouse.heading.side_of(Side.LEFT),
        lambda mouse: mouse.map.wall(mouse.cell, Side.AHEAD),
    ],
)
def test_a_heading_for_a_side_or_the_reverse_is_an_error_that_says_so(slip):
    def explorer(mouse):
        slip(mouse)
        yield mouse.exits[0]

    result = tremaux.run(explorer, tremaux.generate_maze(size=5))
    assert isinstance(result.error, TypeError) and "side_of(heading)" in result.message


def test_directions_still_compare_with_numbers_and_other_things():
    assert Side.AHEAD == 1 == Heading.NORTH and Side.LEFT != Side.BACK != 2
    assert Side.LEFT not in (None, "left") and Side.LEFT != "left" and {1: "a"}[Side.AHEAD] == "a"
