"""The C++ solver library makes the same moves as the Python, and plans the same routes."""

import shutil
import subprocess
from dataclasses import replace
from itertools import pairwise, product
from pathlib import Path

import numpy as np
import pytest

import tremaux
from tremaux.firmware_bridge import firmware
from tremaux.firmware_bridge.export.arduino_contest import leg_times, profile_initialiser
from tremaux.robot.compass import HEADINGS, Side, heading_between, sides_along
from tremaux.robot.explorers import BUILT_IN
from tremaux.robot.mission import Mission
from tremaux.robot.planning import route_seconds
from tremaux.robot.planning.planner import Planner
from tremaux.robot.planning.profile import CHAMPION, UKMARSBOT
from tremaux.robot.planning.timing import motion_codes, segments
from tremaux.sim.maze import Maze

pytestmark = pytest.mark.skipif(not shutil.which("c++"), reason="needs a C++ compiler")

SOURCES = Path(firmware.__file__).parent / "arduino" / "solver"
PIVOT = replace(UKMARSBOT, style="pivot")
PROFILES = [CHAMPION, UKMARSBOT, PIVOT]
QUICK_LONG_TURNS = replace(UKMARSBOT, long_90_ms=1, turn_180_ms=1)
SIZES = [(16, 16), (7, 5), (20, 15)]
TURNS = "pivot_90 small_90 long_90 turn_180 turn_45 turn_45 turn_135 turn_135 diagonal_90"


def scattered(size, seed):
    """Random walls, start, heading and goals. Some have open fields, and some no route."""
    random = np.random.default_rng(seed)
    east, north = random.random((2, *size)) < random.uniform(0.1, 0.45)
    cells = list(product(*map(range, size)))
    start, *goals = (cells[at] for at in random.permutation(len(cells))[: 2 + seed % 2])
    heading = HEADINGS[seed % 4]
    return replace(Maze.from_edges(east, north), start=start, heading=heading, goals=tuple(goals))


MAZES = [
    *(tremaux.generate_maze("contest", 16, seed) for seed in range(5)),
    *(scattered((7, 5), seed) for seed in range(40)),
    *(scattered(size, seed) for size in ((16, 16), (20, 15)) for seed in range(3)),
]


@pytest.fixture(scope="module")
def driver(tmp_path_factory):
    folder = tmp_path_factory.mktemp("solver")
    (folder / "cases.h").write_text(
        f"#define EACH_SIZE(X) {' '.join(f'X{size}' for size in SIZES)}\n"
        f"const Profile PROFILES[] = {{{', '.join(map(profile_initialiser, PROFILES))}}};\n"
        f"const uint16_t LEG_TIMES[] = {{{str(leg_times(PIVOT, 20, 300))[1:-1]}}};\n"
    )
    flags = ["-std=c++11", "-Wall", "-Wextra", "-Wpedantic", "-Werror", "-ffp-contract=off"]
    source = Path(__file__).with_name("driver.cpp")
    subprocess.run(
        ["c++", *flags, f"-I{SOURCES}", f"-I{folder}", source, "-o", folder / "driver"], check=True
    )
    return folder / "driver"


def answers(driver, job, profile=CHAMPION, mazes=MAZES):
    lines = []
    for maze in mazes:
        start, *goals = (y * maze.width + x for x, y in (maze.start, *maze.goals))
        head = job, PROFILES.index(profile), *maze.size, start, maze.heading - 1, len(goals)
        lines.append(" ".join(map(str, (*head, *goals, *maze.walls.T.flat))))
    output = subprocess.check_output([driver], input="\n".join(lines), text=True, timeout=120)
    return zip(mazes, output.splitlines(), strict=True)


def letters(cells):
    return "".join(heading_between(a, b).name[0] for a, b in pairwise(cells or ()))


def seconds_of(motions, profile):
    def seconds(code):
        if code >= 64:
            return (profile.diagonal_seconds if code >= 128 else profile.straight_seconds)(
                code % 64
            )
        if code == 3:
            return profile.pivot_seconds(Side.BACK)
        return getattr(profile, f"{TURNS.split()[code // 2 - 2]}_ms") / 1000

    return sum(seconds(int(code)) for code in motions)


@pytest.mark.parametrize(
    ("job", "profile"),
    [
        *product(["tremaux", "tremaux-wsen", "stack", "stack-rbal", "flood", "prove"], [CHAMPION]),
        *product(["fastest"], PROFILES),
    ],
)
def test_an_explorer_makes_the_same_moves(driver, job, profile):
    name, _, order = job.partition("-")
    options = {"order": list(order)} if order else {}
    explorer = (lambda mouse: BUILT_IN[name](mouse, **options)) if order else name
    for maze, moves in answers(driver, job, profile):
        assert moves == letters(tremaux.run(explorer, maze, Mission(profile=profile)).path)


@pytest.mark.parametrize("profile", PROFILES, ids=lambda profile: profile.style)
def test_the_planner_finds_the_same_route_and_time(driver, profile):
    for maze, answer in answers(driver, "plan", profile):
        route = Planner(maze.wall, maze.size, maze.start, maze.heading, maze.goals, profile).route()
        assert answer.partition(" ")[0] == letters(route)
        if route:
            _, *motions, seconds = answer.split()
            least_s = pytest.approx(route_seconds(route, maze.heading, profile), abs=1e-4)
            assert (float(seconds), seconds_of(motions, profile)) == (least_s, least_s)


def test_the_small_planner_is_as_quick_for_a_robot_that_turns_in_place(driver):
    mazes = [maze for maze in MAZES if maze.start == (0, 0) and maze.size == (16, 16)]
    for maze, answer in answers(driver, "corners", PIVOT, mazes):
        route = Planner(maze.wall, maze.size, maze.start, maze.heading, maze.goals, PIVOT).route()
        least_s = route_seconds(route, maze.heading, PIVOT)
        assert seconds_of(answer.split()[1:], PIVOT) == pytest.approx(least_s, rel=0.002)


def test_the_small_planner_s_curves_follow_its_route(driver):
    for maze, answer in answers(driver, "corners", UKMARSBOT):
        assert bool(answer) == bool(maze.shortest_moves)
        if answer:
            moves, *motions = answer.split()
            cells = [maze.start]
            for letter in moves:
                heading = HEADINGS["NESW".index(letter)]
                assert not maze.wall(cells[-1], heading)
                cells.append(heading.step(cells[-1]))
            assert cells[-1] in maze.goals
            codes = [int(code) for code in motions if int(code) >= 6]
            turns = [s for s in sides_along(cells, maze.heading)[1:] if s is not Side.AHEAD]
            assert [code for code in codes if code < 64] == [6 + (s is Side.RIGHT) for s in turns]
            assert sum(code - 64 if code > 64 else 2 for code in codes) == 2 * len(moves)


def test_its_long_turns_are_the_motions_that_the_python_gives_its_route(driver):
    kinds = set()
    for maze, answer in answers(driver, "long", UKMARSBOT):
        if answer:
            moves, *motions = answer.split()
            cells = [maze.start]
            for letter in moves:
                cells.append(HEADINGS["NESW".index(letter)].step(cells[-1]))
            quickest = segments(sides_along(cells, maze.heading), QUICK_LONG_TURNS)
            assert tuple(map(int, motions)) == motion_codes(quickest)
            kinds |= {motion.kind for motion in quickest}
    assert kinds >= {"small_90", "long_90", "turn_180", "pivot_90", "pivot_180"}


def test_it_uses_no_heap(driver):
    assert not any(name in driver.read_bytes() for name in (b"alloc", b"_Znw", b"_Zna"))
