"""The generators, and the contest rules that one of them keeps."""

import zlib
from dataclasses import replace
from importlib.resources import files

import pytest

from tests.sim.formats.samples import SQUARE, cells
from tremaux.robot.compass import HEADINGS
from tremaux.robot.errors import InputError
from tremaux.sim.formats import parse_maze
from tremaux.sim.generators import KINDS, generate_maze
from tremaux.sim.rules import check_maze


def exits(maze, cell):
    return [way.step(cell) for way in HEADINGS if not maze.wall(cell, way)]


def loops(maze):
    """The number of independent loops, after checking that every cell can be reached."""
    reached = [maze.start]
    for cell in reached:
        reached += [beyond for beyond in exits(maze, cell) if beyond not in reached]
    assert sorted(reached) == cells(maze)
    return sum(len(exits(maze, cell)) for cell in reached) // 2 - len(reached) + 1


def digest(kind):
    mazes = (generate_maze(kind, size, seed) for size in (16, (7, 12)) for seed in (0, 7, 2**70))
    return zlib.crc32(b"".join(maze.walls.tobytes() for maze in mazes))


def test_seeds_never_change_their_mazes():
    assert {kind: digest(kind) for kind in KINDS} == {
        "contest": 3228720773,
        "backtracker": 4218396349,
        "wilson": 446752955,
        "kruskal": 683959159,
        "braided": 401355601,
    }


@pytest.mark.parametrize("kind", ["backtracker", "wilson", "kruskal"])
@pytest.mark.parametrize("size", [(1, 1), (1, 5), (2, 2), (9, 6)])
def test_a_perfect_maze_has_no_loops(kind, size):
    for seed in range(5):
        maze = generate_maze(kind, size, seed)
        assert (maze.size, loops(maze)) == (size, 0)


def test_wilson_makes_each_maze_about_as_often():
    mazes = [generate_maze("wilson", (3, 2), seed) for seed in range(1500)]
    counts = [mazes.count(maze) for maze in set(mazes)]
    assert len(counts) == 15 and min(counts) > 70 and max(counts) < 130


@pytest.mark.parametrize("size", [2, (9, 6)])
def test_a_braided_maze_has_no_dead_ends(size):
    maze = generate_maze("braided", size, 4)
    assert loops(maze) > 0 and min(len(exits(maze, cell)) for cell in cells(maze)) == 2


@pytest.mark.parametrize("size", [5, 6, (5, 8), (12, 7), 16, 32])
def test_a_contest_maze_keeps_every_rule(size):
    for seed in range(4 if size == 32 else 25):
        maze = generate_maze("contest", size, seed)
        assert check_maze(maze, "classic" if size == 16 else None) == []
        assert loops(maze) > 0


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        (("kruskall",), "Did you mean 'kruskal'"),
        (("contest", 4), "at least 5"),
        (("wilson", 0), "1 to 4096"),
        (("wilson", (5000, 2)), "1 to 4096"),
        (("wilson", 2.5), "whole number"),
        (("wilson", 4, -1), "0 or more"),
    ],
)
def test_a_bad_request_is_explained(arguments, message):
    with pytest.raises(InputError, match=message):
        generate_maze(*arguments)


def pointed_at(maze, contest=None):
    return [(b.rule, b.cells or b.posts) for b in check_maze(maze, contest)]


def test_each_breach_is_pointed_at():
    maze = parse_maze("""
        o---o---o---o---o
        |               |
        o   o---o   o   o
        |   | G | G |   |
        o   o   o   o   o
        |   | G   G     |
        o   o---o---o   o
        | S             |
        o---o---o---o---o
    """)
    assert pointed_at(maze, "classic") == [
        ("size", ()),
        ("start", ((0, 0),)),
        ("entrance", ((3, 1), (2, 3))),
        ("goal", ((1, 2), (2, 2))),
    ]


def test_a_bare_post_a_lone_route_and_followers():
    maze = parse_maze("""
        o---o---o---o
        |       | G |
        o   o   o   o
        |           |
        o   o---o---o
        | S |       |
        o---o---o---o
    """)
    follower = ("follower", ((2, 2),))
    assert pointed_at(maze) == [follower, follower]
    assert ("posts", ((1, 2),)) in pointed_at(maze, "classic")
    assert "routes" in dict(pointed_at(generate_maze("kruskal", 9)))
    assert "route" in dict(pointed_at(replace(maze, goals=((2, 0),))))


def test_only_halfsize_lets_the_goal_move():
    maze = replace(SQUARE, goals=((15, 15),))
    assert "goal" in dict(pointed_at(maze, "classic"))
    assert "goal" not in dict(pointed_at(maze))


def test_the_mazes_that_ship_are_as_their_notes_say():
    folder = files("tremaux.configs") / "mazes"
    mazes = {file.name: parse_maze(file.read_bytes()) for file in folder.iterdir()}
    assert all(maze.shortest_moves for maze in mazes.values())
    assert check_maze(mazes["loops.txt"]) == [] and loops(mazes["perfect.txt"]) == 0
