from dataclasses import asdict, replace
from functools import cache
from math import inf, sqrt

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

import tremaux
from tests.strategies import mazes
from tremaux import Capabilities, Heading, Maze
from tremaux.config.fill import load
from tremaux.robot.compass import sides_along
from tremaux.robot.planning import Profile, route_seconds, search_seconds
from tremaux.robot.planning.planner import Planner
from tremaux.robot.planning.profile import BUILT_IN, CHAMPION, STYLES, UKMARSBOT, profile_for
from tremaux.robot.planning.timing import segments
from tremaux.sim import routes


@st.composite
def profiles(draw):
    base = draw(st.sampled_from([CHAMPION, UKMARSBOT]))
    random = np.random.default_rng(draw(st.integers(0, 2**32)))
    figures = {k: v * random.uniform(0.7, 1.4) for k, v in asdict(base).items() if "_" in k}
    return Profile(style=draw(st.sampled_from([*STYLES, "diagonal"])), **figures)


def simple_routes(maze, route):
    if route[-1] in maze.goals:
        yield route
        return
    for way in Heading:
        if not maze.wall(route[-1], way) and way.step(route[-1]) not in route:
            yield from simple_routes(maze, [*route, way.step(route[-1])])


def slow_seconds(route, heading, p):
    """Every way to cut a route into motions, with its own spelling of the geometry.

    Each cell is two letters, one for each half of it, and a motion is the text that it covers.
    """
    sides = sides_along(route, heading)
    if not sides:
        return 0
    turning = "".join(side.name[0] for side in sides[1:])
    first_s = p.pivot_seconds(sides[0])
    if p.style == "pivot":
        straights = turning.replace("R", "L").split("L")
        driving_s = sum(p.straight_seconds(2 * len(run) + 2) for run in straights)
        return first_s + driving_s + (len(straights) - 1) * p.pivot_90_ms / 1000
    text = "A" + "".join(2 * letter for letter in turning) + "A"
    motions = [(None, "A" * n, None, p.straight_seconds(n)) for n in range(1, len(text) + 1)]
    for x, y in ("LL", "RR"), ("RR", "LL"):
        turns = [(None, x, None, p.small_90_ms)]
        turns += [(None, f"A{x}A", None, p.long_90_ms), (None, f"A{x}{x}A", None, p.turn_180_ms)]
        if p.style == "diagonal":
            turns += [(None, f"A{x}", y, p.turn_45_ms), (x, f"{x}A", None, p.turn_45_ms)]
            turns += [(None, f"A{x}{x}", y, p.turn_135_ms), (x, f"{x}{x}A", None, p.turn_135_ms)]
            turns += [(x, x + x, y, p.diagonal_90_ms)]
            for n in range(1, len(route)):
                motions += [(x, ((x + y) * n)[: 2 * n], (x, y)[n % 2], p.diagonal_seconds(n))]
        motions += [(*turn, ms / 1000) for *turn, ms in turns]

    @cache
    def rest(at, diagonal):
        if at == len(text):
            return inf if diagonal else 0
        fits = (m for m in motions if m[0] == diagonal and text.startswith(m[1], at))
        return min((s + rest(at + len(m), after) for _, m, after, s in fits), default=inf)

    return first_s + rest(0, None)


@settings(max_examples=300)
@given(mazes(largest=4), profiles())
def test_the_planner_equals_brute_force(maze, profile):
    every = [
        (len(route), slow_seconds(route, maze.heading, profile))
        for route in simple_routes(maze, [maze.start])
    ]
    fastest, shortest = routes.fastest(maze, profile), routes.shortest(maze, profile)
    if not every:
        assert fastest is shortest is None
        return
    assert fastest.cells in simple_routes(maze, [maze.start])
    assert fastest.seconds == pytest.approx(min(s for _, s in every), abs=1e-5)
    assert (len(shortest.cells), shortest.seconds) == pytest.approx(min(every), abs=1e-5)


@given(st.integers(0, 10**6), profiles())
def test_the_planner_equals_brute_force_where_routes_are_long(seed, profile):
    maze = tremaux.generate_maze("braided", 6, seed)
    maze = replace(maze, goals=((5, 5),))
    best_s = min(route_seconds(r, maze.heading, profile) for r in simple_routes(maze, [maze.start]))
    fastest = routes.fastest(maze, profile)
    assert fastest.seconds == pytest.approx(best_s, abs=1e-5)
    assert slow_seconds(fastest.cells, maze.heading, profile) == pytest.approx(best_s, abs=1e-5)


@given(mazes(largest=8), profiles(), st.randoms())
def test_planning_again_as_walls_are_found_equals_planning_afresh(maze, profile, random):
    seen, cells = set(), list(np.ndindex(maze.size))

    def wall(cell, way):
        return maze.wall(cell, way) if {cell, way.step(cell)} & seen else None

    def planner():
        return Planner(wall, maze.size, maze.start, maze.heading, maze.goals, profile)

    kept = planner()
    for cell in random.sample(cells, min(len(cells), 12)):
        seen.add(cell)
        kept.learn([cell])
        times = [
            r and route_seconds(r, maze.heading, profile) for r in (kept.route(), planner().route())
        ]
        assert times[0] == pytest.approx(times[1], abs=1e-5)


def walk(letters):
    route, heading = [(0, 0)], Heading.NORTH
    for letter in letters:
        heading = heading.turn(tremaux.Side("LARB".index(letter)))
        route.append(heading.step(route[-1]))
    return route


def test_straights_are_trapezoids():
    ramps_s, ramps_mm = 2 * (1500 - 420) / 4200, (1500**2 - 420**2) / 4200
    assert route_seconds(walk("A" * 15), Heading.NORTH) == pytest.approx(
        ramps_s + (15 * 90 - ramps_mm) / 1500, abs=1e-6
    )
    pivoting = replace(UKMARSBOT, style="pivot")
    assert route_seconds(walk("AR"), Heading.NORTH, pivoting) == pytest.approx(
        2 * 2 * sqrt(180 / 2000) + 0.35
    )


@pytest.mark.parametrize(
    ("letters", "kinds"),
    [
        ("AR", "long_90"),
        ("ARR", "turn_180"),
        ("ARL", "in_45 out_45"),
        ("ARLRLR", "in_45 diagonal out_45"),
        ("ARRLRLL", "in_135 diagonal out_135"),
        ("ARLRRLR", "in_45 diagonal diagonal_90 diagonal out_45"),
        ("LAB", "pivot_90 straight pivot_180 straight"),
        ("", ""),
    ],
)
def test_the_standard_turns(letters, kinds):
    motions = segments(sides_along(walk(letters), Heading.NORTH), CHAMPION)
    assert [motion.kind for motion in motions] == kinds.split()


def test_a_search_is_timed_at_search_speed():
    assert search_seconds(walk("AARB"), Heading.NORTH, replace(UKMARSBOT, style="pivot")) == (
        pytest.approx(4 * 0.45 + (0.35 + 0.2) + (0.6 + 0.2))
    )


@pytest.mark.parametrize("name", BUILT_IN)
def test_the_shipped_files_are_the_built_in_profiles(name):
    assert load(Profile, name, "test") == BUILT_IN[name]


def test_a_profile_is_held_to_what_the_robot_can_do():
    wire = Capabilities(max_speed_mm_s=800)
    assert profile_for(wire, None) == replace(
        UKMARSBOT, style="pivot", top_mm_s=800, diagonal_mm_s=800
    )
    assert profile_for(Capabilities(styles=("pivot", "curve")), CHAMPION).style == "curve"
    assert profile_for(tremaux.GridRobot.capabilities, None) == CHAMPION


@pytest.mark.parametrize("bad", [{"top_mm_s": 0}, {"cell_mm": inf}, {"style": "x"}, {"version": 2}])
def test_a_bad_profile_names_its_key(bad):
    with pytest.raises(tremaux.InputError, match=next(iter(bad))):
        Profile(**bad)


def test_an_open_room_is_crossed_on_the_diagonal():
    room = replace(Maze.from_edges(*np.zeros((2, 9, 9))), goals=((8, 8),))
    assert "diagonal" in [motion.kind for motion in routes.fastest(room, CHAMPION).motions]


@pytest.mark.parametrize("profile", BUILT_IN.values())
def test_red_comets_longer_route_is_the_faster(shared, profile):
    maze = tremaux.load_maze(shared / "mazes/contest/classic/japan2017ef.txt")
    shortest, fastest = routes.shortest(maze, profile), routes.fastest(maze, profile)
    assert (len(shortest.sides), len(fastest.sides)) == (99, 121)
    assert fastest.seconds < shortest.seconds
