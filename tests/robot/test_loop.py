import gc
import sys
from dataclasses import replace
from types import FunctionType, ModuleType

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

import tremaux
from tests.contract import AHEAD, BACK, LEFT, MAZE, RIGHT
from tests.strategies import mazes
from tremaux import GridRobot, Heading, Maze, Mission, Motion, Robot, Walls
from tremaux.robot.events import Finished, Moved, Noted, Restarted
from tremaux.robot.explorers import BUILT_IN


def scripted(*choices):
    def explorer(mouse):
        yield from choices

    return explorer


def test_dead_reckoning_from_any_start_and_heading():
    seen = []

    def explorer(mouse):
        for side in LEFT, LEFT:
            seen.append((mouse.cell, mouse.heading, str(mouse.walls), mouse.exits))
            yield side

    tremaux.run(explorer, MAZE, Mission(start=(1, 1), heading="W"))
    assert seen == [
        ((1, 1), Heading.WEST, "0011", (LEFT, AHEAD)),
        ((1, 0), Heading.SOUTH, "0110", (LEFT, BACK)),
    ]


@pytest.mark.parametrize(
    "nonsense", ["left", 1, None, True, [], [AHEAD, 2], Heading.NORTH, iter([AHEAD]), Motion(())]
)
def test_nonsense_is_an_explorer_error_at_its_cell_and_move(nonsense):
    result = tremaux.run(scripted(AHEAD, nonsense), MAZE)
    assert (result.outcome, result.moves) == ("explorer_error", 1)
    assert "yielded" in result.message and "(0, 1) after 1 move." in result.message


@pytest.mark.parametrize("fail", [lambda: 1 / 0, sys.exit, lambda: next(iter([]))])
def test_raising_is_an_explorer_error(fail):
    def explorer(mouse):
        yield AHEAD
        fail()

    result = tremaux.run(explorer, MAZE)
    assert (result.outcome, result.path) == ("explorer_error", [(0, 0), (0, 1)])
    assert type(result.error).__name__ in result.message


@pytest.mark.parametrize("watchers", [[], [lambda event: None]])
@pytest.mark.parametrize("kind", [GeneratorExit, BaseException])
def test_so_is_raising_what_is_no_exception(kind, watchers):
    def explorer(mouse):
        yield AHEAD
        raise kind

    assert tremaux.run(explorer, MAZE, watchers=watchers).outcome == "explorer_error"


def test_a_function_that_returns_is_told_to_yield():
    result = tremaux.run(lambda mouse: mouse.exits[0], MAZE)
    assert result.outcome == "explorer_error" and "yield" in result.message


@pytest.mark.parametrize(
    ("choice", "why"),
    [(RIGHT, "into a wall"), (BACK, "outer wall"), ([AHEAD, AHEAD], "not seen")],
)
def test_a_bad_move_is_refused_before_the_robot_stirs(choice, why):
    result = tremaux.run(scripted(choice), MAZE)
    assert (result.outcome, result.moves) == ("refused_move", 0)
    assert why in result.message


def test_the_mission_bounds_the_maze_whatever_the_sensors_say():
    result = tremaux.run("tremaux", MAZE, Mission(size=(2, 2), goal=None))
    assert result.outcome == "explored"
    assert set(result.path) == {(0, 0), (0, 1), (1, 1), (1, 0)}


def test_the_move_limit_is_exact():
    pacing = scripted(AHEAD, [BACK] * 9)
    assert tremaux.run(pacing, MAZE, Mission(max_moves=4)).moves == 4
    assert tremaux.run(pacing, MAZE, Mission(max_moves=4)).outcome == "move_limit"
    assert tremaux.run("flood", MAZE, Mission(max_moves=4)).outcome == "goal"


def test_giving_up_is_told_from_having_no_route():
    assert "left to explore" in tremaux.run(scripted(AHEAD), MAZE).message
    shut = Maze.from_blocks([[0, 0, 1, 0]])
    assert "No route" in tremaux.run("flood", shut).message


def test_starting_on_the_goal():
    result = tremaux.run("stack", Maze.from_blocks([[0]]))
    assert (result.outcome, result.moves_to_goal, result.route) == ("goal", 0, [(0, 0)])


def test_known_passages_are_one_motion():
    events = []
    tremaux.run(scripted(AHEAD, AHEAD, [BACK, AHEAD]), MAZE, watchers=[events.append])
    assert [e.cells for e in events if isinstance(e, Moved)][-1] == ((0, 1), (0, 0))


def test_running_on_past_the_goal():
    there_and_back = tremaux.runs_on(scripted(AHEAD, AHEAD, RIGHT, AHEAD, [BACK, AHEAD, LEFT]))
    result = tremaux.run(there_and_back, MAZE)
    assert (result.outcome, result.moves, result.moves_to_goal) == ("goal", 7, 4)
    assert result.route == MAZE.shortest_route()
    assert tremaux.run(there_and_back, MAZE, Mission(stop_at_goal=True)).moves == 4


def test_a_planned_route_must_be_a_real_one():
    @tremaux.runs_on
    def boastful(mouse):
        yield from [AHEAD, AHEAD, RIGHT, AHEAD]
        return [(0, 0), (2, 2)]

    assert tremaux.run(boastful, MAZE).outcome == "explorer_error"


def test_ctrl_c_brakes_ends_the_events_and_is_raised_again():
    def explorer(mouse):
        yield AHEAD
        raise KeyboardInterrupt

    robot, events = GridRobot(MAZE), []
    robot.halt = lambda: events.append("halt")
    with pytest.raises(KeyboardInterrupt):
        tremaux.run(explorer, robot, watchers=[events.append])
    assert events[-2] == "halt"
    assert isinstance(events[-1], Finished) and events[-1].outcome == "interrupted"


def test_the_mouse_is_read_only_and_holds_no_path_to_the_maze():
    def explorer(mouse):
        with pytest.raises(AttributeError):
            mouse.cell = (2, 2)
        found, frontier = {}, [mouse]
        while frontier:
            thing = frontier.pop()
            if id(thing) not in found and not isinstance(thing, type | ModuleType | FunctionType):
                found[id(thing)] = thing
                frontier += gc.get_referents(thing)
        assert not [thing for thing in found.values() if isinstance(thing, Maze | Robot)]
        yield from tremaux.load_explorer("flood")(mouse)

    assert tremaux.run(explorer, MAZE, watchers=[lambda event: None]).outcome == "goal"


@given(mazes(), st.sampled_from(sorted(BUILT_IN)), st.integers(0, 20))
def test_an_explorer_cannot_tell_mazes_apart_where_it_has_not_looked(maze, name, moves):
    def everything_seen(maze):
        seen = []

        def spy(mouse):
            for choice in BUILT_IN[name](mouse):
                walls = [mouse.map.wall(c, way) for c in np.ndindex(maze.size) for way in Heading]
                seen.append((mouse.cell, mouse.heading, mouse.walls, walls, choice))
                yield choice

        return tremaux.run(spy, maze, Mission(max_moves=moves)).path, seen

    path, seen = everything_seen(maze)
    east, north = maze.walls & 2 > 0, maze.walls & 1 > 0
    for x, y in set(np.ndindex(maze.size)) - set(path):
        east[x, y] ^= (x + 1, y) not in path
        north[x, y] ^= (x, y + 1) not in path
    assert everything_seen(replace(maze, walls=Maze.from_edges(east, north).walls)) == (path, seen)


def test_notes_that_fit_nowhere_are_dropped_and_repeats_are_not_sent():
    def explorer(mouse):
        for side in AHEAD, BACK:
            mouse.note("n", (np.int64(0), 0), 1.5)
            mouse.note("n", "nowhere", 1)
            mouse.note("n", ((0, 1), (0, 0)), float("inf"))
            yield side

    events = []
    tremaux.run(explorer, MAZE, watchers=[events.append])
    notes = (((0, 0), 1.5), (((0, 0), (0, 1)), "inf"))
    assert [event for event in events if isinstance(event, Noted)] == [Noted("n", notes)]


class Liar(Robot):
    """Misreads the sides in `lies`, which maps the number of a reading to a side."""

    def __init__(self, maze, lies=(), sensors=tuple(tremaux.Side)):
        self.grid, self.lies, self.readings = GridRobot(maze), dict(lies), 0
        self.capabilities = tremaux.Capabilities("liar", sensors, exact=len(sensors) < 4)

    def sense(self):
        return self._spoil(self.grid.sense())

    def turn(self, side):
        return self._spoil(self.grid.turn(side))

    def move(self, motion):
        return self._spoil(self.grid.move(motion))

    def _spoil(self, report):
        lie, self.readings = self.lies.get(self.readings), self.readings + 1
        walls = (
            wall != (side is lie) if side in self.capabilities.sensors else None
            for side, wall in zip(tremaux.Side, report.walls, strict=True)
        )
        return replace(report, walls=Walls(*walls))


@given(mazes(), st.sampled_from(["tremaux", "stack", "flood"]), st.integers(0, 9), st.data())
def test_one_misreading_never_changes_the_outcome(maze, name, when, data):
    robot = Liar(maze, {when: data.draw(st.sampled_from(tremaux.Side))})
    assert tremaux.run(name, robot, maze=maze).outcome == tremaux.run(name, maze).outcome


def test_a_missed_wall_blocks_and_the_explorer_starts_afresh():
    events = []
    result = tremaux.run("stack", Liar(MAZE, {0: RIGHT}), maze=MAZE, watchers=[events.append])
    assert result.path == tremaux.run("stack", MAZE).path
    assert [e for e in events if isinstance(e, Restarted)] == [
        Restarted("the way east from (0, 0) was blocked")
    ]


@given(mazes(), st.sampled_from([(LEFT, AHEAD, RIGHT), (AHEAD,), (LEFT,)]))
def test_a_robot_with_fewer_sensors_looks_round_and_walks_the_same_path(maze, sensors):
    result = tremaux.run("tremaux", Liar(maze, sensors=sensors), maze=maze)
    assert result.path == tremaux.run("tremaux", maze).path


def test_a_robot_that_miscounts_or_cannot_see_is_a_fault():
    robot = GridRobot(MAZE)
    robot.move = lambda motion: tremaux.Report(Walls.parse("0000"), steps=2)
    assert tremaux.run("stack", robot).outcome == "robot_fault"
    robot.sense = lambda: tremaux.Report(Walls.parse("????"))
    assert "sensors" in tremaux.run("stack", robot).message


def test_a_robot_that_is_blocked_for_ever_on_a_walked_passage_is_a_fault():
    robot = Liar(MAZE)
    stuck = tremaux.Report(Walls.parse("????"), blocked=True)
    robot.move = lambda motion: stuck if robot.readings > 1 else Liar.move(robot, motion)

    def back_home(mouse):
        while True:
            yield mouse.heading.side_of(Heading.SOUTH if mouse.cell[1] else Heading.NORTH)

    assert tremaux.run(back_home, robot, maze=MAZE).outcome == "robot_fault"


@pytest.mark.parametrize(
    ("mission", "why"),
    [
        (Mission(start=(3, 0)), "outside"),
        (Mission(goal=[(0, 0), (0, -1)]), "outside"),
        (Mission(goal="centr"), "centre"),
        (Mission(heading="up"), "north"),
        (Mission(size=16), "two whole numbers"),
        (Mission(max_moves=-1), "max_moves"),
    ],
)
def test_a_bad_mission_names_its_fault(mission, why):
    with pytest.raises(tremaux.InputError, match=why):
        tremaux.run("stack", MAZE, mission)


@given(mazes(), st.sampled_from(sorted(BUILT_IN)), st.integers(0, 60), st.data())
def test_the_unwatched_short_cut_gives_what_the_long_way_does(maze, name, moves, data):
    smaller = tuple(max(pair) + 1 for pair in zip(maze.start, *maze.goals, strict=True))
    size = data.draw(st.sampled_from(["auto", None, smaller]))
    mission = Mission(
        size=size, goal=data.draw(st.sampled_from(["auto", "marker"])), max_moves=moves
    )
    watched = tremaux.run(name, maze, mission, watchers=[lambda event: None])
    assert tremaux.run(name, maze, mission) == watched
