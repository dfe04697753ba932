"""The pages under a finger, and on a small screen held either way."""

import pytest

import tremaux
from tests.view.pages import EDITOR, REPLAY, figure, phone, screen_point, settle
from tests.view.samples import crashed_race, record
from tremaux.robot.events import Moved, Restarted

SCREENS = [(390, 844), (320, 568), (844, 390), (667, 375), (568, 320), (820, 1180), (1100, 720)]


@pytest.fixture(scope="module")
def eventful():
    """A long run, with a restart before every 150th move."""
    log = record(
        "left-hand", tremaux.generate_maze("contest", 16, 1), tremaux.Mission(max_moves=1400)
    )
    moves = [n for n, event in enumerate(log.events) if isinstance(event, Moved)]
    for move in range(1350, 0, -150):
        log.events.insert(moves[move], Restarted(f"after move {move}"))
    return log


def is_within(inner, outer):
    inner, outer = inner.bounding_box(), outer.bounding_box()
    return outer["y"] - 1 <= inner["y"] <= outer["y"] + outer["height"] - inner["height"] + 1


def check_zoom_buttons(page, camera):
    for width, height in SCREENS:
        page.set_viewport_size({"width": width, "height": height})
        page.evaluate("scrollTo(0, 0)")
        right, bottom = screen_point(page, 16, 0, camera)
        for button in page.locator(".zoom").first.locator("button").all():
            box = button.bounding_box()
            assert box["x"] >= right or box["y"] >= bottom, (width, height)
            assert box["x"] + box["width"] <= width
        assert page.evaluate("document.documentElement.scrollWidth") == width
        assert bottom < height


def test_a_replay_under_a_finger(eventful, replay, expect):
    page = replay(eventful, **phone(390, 700))
    settle(page)
    assert is_within(page.locator(".incidents .current"), page.locator(".incidents ol"))

    box, move = page.locator("#seek").bounding_box(), figure(page, "Move")
    x = box["x"] + page.evaluate("player.scrubber.xOf(600)")
    for beside, below in (9, 8), (-12, 20):
        page.tap("#first")
        page.touchscreen.tap(x + beside, box["y"] + below)
        expect(move).to_have_text("600 of 1,400")
    page.touchscreen.tap(x + 12, box["y"] + box["height"] - 4)  # the graph below is for scrubbing
    expect(move).not_to_have_text("600 of 1,400")

    page.tap("text=after move 1200")
    expect(move).to_have_text("1,200 of 1,400")
    maze = page.locator(".stage canvas")
    expect(maze).to_be_in_viewport(ratio=0.99)
    assert (
        maze.bounding_box()["y"] + maze.bounding_box()["height"]
        <= page.locator("footer").bounding_box()["y"]
    )
    check_zoom_buttons(page, REPLAY)


def test_the_lists_open_at_the_current_event(eventful, replay, expect):
    page = replay(eventful)
    expect(page.locator(".incidents .current")).to_be_in_viewport(ratio=0.95)
    page.set_viewport_size({"width": 1100, "height": 640})
    settle(page)
    assert is_within(page.locator(".incidents .current"), page.locator(".incidents ol"))


def test_a_tap_on_a_run_brings_back_its_maze_beside_another(eventful, replay, expect):
    page = replay(eventful, crashed_race(), **phone(667, 375))
    for size in (667, 375), (390, 700):
        page.set_viewport_size({"width": size[0], "height": size[1]})
        page.locator(".attempts li button").last.tap()
        expect(page.locator(".stage canvas").last).to_be_in_viewport(ratio=0.99)


def test_the_editor_under_a_finger(edit, expect):
    page = edit(tremaux.generate_maze("contest", 16, 1), **phone(390, 700))
    check_zoom_buttons(page, EDITOR)
    page.set_viewport_size({"width": 390, "height": 700})
    page.fill("#width", "9")
    page.tap("#fill")
    expect(figure(page, "Shortest")).to_have_text("no route")
    assert page.evaluate("editor.draft.maze.width") == 9
