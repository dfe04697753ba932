"""A real robot under a live page: it is followed cell by cell, and moves only when asked."""

import os
import sys
import time
from concurrent.futures import ThreadPoolExecutor
from contextlib import ExitStack, suppress
from pathlib import Path

import pytest

import tremaux
from tests.command import finish, wait_until
from tests.firmware_bridge.link.devices import Rigged
from tests.view.client import post
from tests.view.pages import figure
from tremaux.firmware_bridge.link.virtual import VirtualPort
from tremaux.robot.compass import sides_along
from tremaux.robot.events import Attempted, Moved
from tremaux.view import control
from tremaux.view.live import LiveView

SNAKE = tremaux.load_maze(Path(__file__).with_name("snake.txt"))
ROUTE = SNAKE.shortest_route()


class Race:
    """It races in a thread of its own, and pauses itself two cells into its speed run."""

    def __init__(self, stack):
        self.device, self.events, self.state_while_rolling = Rigged(SNAKE), [], None
        robot = stack.enter_context(
            tremaux.connect(stack.enter_context(VirtualPort(self.device)).url)
        )
        self.view = stack.enter_context(LiveView({}, SNAKE, None, robot=robot))
        self.done = stack.enter_context(ThreadPoolExecutor()).submit(self._race, robot)
        stack.callback(self.press, "stop")
        self.await_state("paused")

    def _race(self, robot):
        with suppress(KeyboardInterrupt):
            watchers = [self._watch, self.view]
            return tremaux.race("flood", robot, rules="apec", maze=SNAKE, watchers=watchers)

    def _watch(self, event):
        self.events.append(event)
        is_racing = any(isinstance(each, Attempted) and each.run == 2 for each in self.events)
        is_there = isinstance(event, Moved) and event.cells == (ROUTE[2],)
        if is_racing and is_there and not self.state_while_rolling:
            self.press("pause")
            self.state_while_rolling = self.view._status()["state"]

    def press(self, name):
        post(self.view.url + "command", name=name)

    def await_state(self, state):
        wait_until(lambda: self.view._status()["state"] == state)

    @property
    def cell(self):
        return self.device.robot.true_pose()[0]


@pytest.fixture
def race():
    with ExitStack() as stack:
        yield Race(stack)


def test_pause_holds_a_speed_run_at_the_next_cell_and_stop_names_that_cell(race, visit, expect):
    assert (race.state_while_rolling, race.cell) == ("pausing", ROUTE[2])
    assert race.device.verbs[-1] == "SENSE", "it is brought to rest before it counts as paused"
    page = visit(race.view.url)
    expect(page.locator(".doing")).to_contain_text(str(ROUTE[2]))
    page.click("#step")
    expect(page.locator(".doing")).to_contain_text(str(ROUTE[3]))
    expect(page.locator("#state")).to_have_text("paused")
    page.click("#stop")
    race.done.result(timeout=90)
    ending, moves = race.events[-1], 2 * (len(ROUTE) - 1) + 3
    assert (ending.outcome, ending.moves, race.cell) == ("interrupted", moves, ROUTE[3])
    assert ending.message == f"Interrupted. The run ended at cell {ROUTE[3]} after {moves} moves."
    expect(figure(page, "Move")).to_have_text(f"{moves} of {moves}")


def test_a_speed_run_that_was_paused_still_scores(race):
    race.press("resume")
    runs = race.done.result(timeout=90).runs
    assert runs[1]["kind"] == "speed" and runs[1]["seconds"]
    assert runs[1]["speed_mm_s"] == runs[0]["speed_mm_s"], "it was driven at search speed"


def test_it_stays_paused_when_its_page_has_gone(race, monkeypatch):
    told = []
    monkeypatch.setattr("tremaux.view.live.warn", told.append)
    monkeypatch.setattr(control, "PAGE_TIMEOUT_S", 0)
    wait_until(lambda: told)
    time.sleep(0.3)
    assert (race.view._status()["state"], race.cell, len(told)) == ("paused", ROUTE[2], 1)
    assert race.view.url in told[0] and "Ctrl-C" in told[0]


def whole_route(mouse):
    """Learns the way, comes home, and then drives it in one motion."""
    while mouse.cell != ROUTE[-1]:
        yield mouse.exits[0]
    for route in ROUTE[::-1], ROUTE:
        yield tremaux.Motion(tuple(sides_along(route, mouse.heading)), 900)


def test_with_no_page_a_fault_keeps_the_legs_that_were_driven_and_the_log_replays():
    def stall(device, frame):
        is_last_run = len(device.heard) > len(ROUTE) + 14
        return "ERR stall" if is_last_run and device.robot.true_pose()[0] == (2, 0) else None

    explorer = tremaux.runs_on(whole_route)
    with VirtualPort(Rigged(SNAKE, stall)) as port, tremaux.connect(port.url) as robot:
        result = tremaux.run(explorer, robot, maze=SNAKE, log="run.jsonl")
    assert (result.outcome, result.path[-11:]) == ("robot_fault", ROUTE[:11])
    assert "had set off for (2, 4)" in result.message
    assert tremaux.run(explorer, tremaux.replay("run.jsonl")).path == result.path


@pytest.mark.skipif(sys.platform == "win32", reason="needs a terminal")
def test_the_page_says_when_the_terminal_waits_for_the_robot_to_be_put_back(spawn, visit, expect):
    stalls = iter([None, None, "ERR stall"])
    device = Rigged(SNAKE, lambda _, frame: next(stalls, None) if "MOVE" in frame.body else None)
    tremaux.save_maze(SNAKE, "snake.txt")
    keyboard, terminal = os.openpty()
    with (
        VirtualPort(device) as port,
        os.fdopen(keyboard, "w", 1) as keys,
        os.fdopen(terminal) as stdin,
    ):
        flags = "--maze", "snake.txt", "--rules", "apec", "--live", "--no-open", "--json"
        process = spawn("race", "--port", port.url, *flags, stdin=stdin)
        page = visit(next(line for line in process.stderr if "Live view" in line).split()[-1])
        expect(page.locator("#state")).to_have_text("waiting to be put back")
        expect(page.locator("#alarm")).to_contain_text("put the robot in cell (0, 0)")
        assert "under way" not in page.inner_text("body")
        keys.write("y\n")
        expect(page.locator("#state")).to_have_text("ended")
        expect(page.locator("#alarm")).to_be_hidden()
        assert finish(process).json["score"]
