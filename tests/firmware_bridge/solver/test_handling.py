"""Starting and stopping the Arduino firmware's contest, and what a crash does to its map."""

from contextlib import ExitStack, closing
from dataclasses import replace

import pytest

import tremaux
from tests.firmware_bridge.firmware.test_robots import pytestmark  # noqa: F401
from tests.firmware_bridge.solver.handler import Handler
from tremaux.backends.firmware import sketch_board
from tremaux.firmware_bridge.firmware.export import sources
from tremaux.robot.description import UKMARSBOT
from tremaux.runtime.on_board import entry_for
from tremaux.sim.physics.model import Model

MAZE = tremaux.generate_maze("contest", size=8, seed=3)
NO_BUTTON = replace(
    UKMARSBOT, sensors={n: s for n, s in UKMARSBOT.sensors.items() if s.kind != "button"}
)


@pytest.fixture
def handler_of():
    with ExitStack() as stack:

        def make(robot=UKMARSBOT, maze=MAZE):
            files = sources(
                "arduino", robot, entry=entry_for("flood", robot, None, ["mission.size=8"])
            )
            model = Model(maze, robot, 1)
            return Handler(
                stack.enter_context(closing(sketch_board(model, files, "native"))), model
            )

        yield make


def false_walls(record, maze=MAZE):
    return [side for side, wall in record.walls.items() if wall != maze.wall(*side)]


def test_it_waits_for_a_hand_and_the_button_stops_it(handler_of):
    handler = handler_of()
    assert not handler.sees_it_leave(9)
    handler.hold_a_hand()
    assert handler.sees_it_leave()
    handler.press()
    assert [leg.outcome for leg in handler.record().legs] == ["button"]
    assert not handler.model.powered


def test_a_wall_before_it_at_power_on_is_not_a_hand(handler_of):
    handler = handler_of()
    handler.model.cover("left_front", 20)
    handler.put_back()
    handler.wait(1)
    handler.model.cover("left_front", None)
    assert not handler.sees_it_leave()


def test_walls_that_it_is_carried_past_after_a_crash_are_not_a_hand(handler_of):
    handler = handler_of()
    handler.press()
    assert handler.sees_it_leave()
    handler.model.jammed = True
    assert handler.hears(b"fault: stall", 2)
    handler.model.jammed = False
    handler.model.place(MAZE.start, MAZE.heading)
    handler.hold_a_hand()
    assert not handler.sees_it_leave()
    handler.press()
    assert handler.sees_it_leave()


def test_with_no_button_it_starts_by_itself_unless_a_hand_clears_its_map(handler_of):
    handler = handler_of(NO_BUTTON)
    assert not handler.sees_it_leave(5) and handler.sees_it_leave(5)
    handler.wait(15)
    handler.put_back()
    assert handler.record().walls
    handler.put_back()
    handler.hold_a_hand(3.2)
    assert not handler.sees_it_leave(9)
    assert (handler.record().walls, handler.record().legs) == ({}, ())


@pytest.mark.parametrize("crash_s", [9, 12, 15])
def test_a_knock_leaves_no_false_wall_and_the_contest_goes_on(handler_of, crash_s):
    handler = handler_of()
    handler.press()
    handler.wait(crash_s)
    handler.model.angle_rad += 0.8
    assert handler.hears(b"fault", 10)
    handler.put_back()
    record = handler.record()
    assert record.walls and not false_walls(record)
    handler.press()
    handler.wait(40, lambda: handler.model.cell in MAZE.goals)
    assert handler.model.cell in MAZE.goals


def test_one_misread_in_passing_does_not_open_a_wall_that_it_has_seen(handler_of):
    handler = handler_of()
    model, walk = handler.model, tremaux.run("flood", MAZE).path
    handler.press()
    for cell in walk[-1], walk[15]:  # the goal, and the cell before a corner on the way home
        handler.wait(60, lambda cell=cell: model.cell == cell)
    model.cover("left_side", 500)
    handler.wait(0.45)
    model.cover("left_side", None)
    handler.wait(60, lambda: model.cell == MAZE.start)
    assert handler.sees_it_leave(9)
    handler.put_back()
    record = handler.record()
    assert [leg.outcome for leg in record.legs] == ["done", "done", "reset"]
    assert not false_walls(record)


@pytest.mark.parametrize("finished", [False, True])
def test_the_map_of_another_maze_is_forgotten(handler_of, finished):
    other = tremaux.generate_maze("contest", size=8, seed=4)
    before, handler = handler_of(), handler_of(maze=other)
    before.press()
    before.wait(200, lambda: before.printed if finished else before.model.cell in MAZE.goals)
    handler.board.eeprom[:] = before.board.eeprom
    for _ in range(3):
        handler.put_back()
        handler.press()
        handler.printed = b""
        handler.wait(60, lambda: handler.printed or handler.model.cell in other.goals)
    assert handler.model.cell in other.goals
    handler.put_back()
    assert not false_walls(handler.record(), other)
