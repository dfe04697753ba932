"""The editor's size fields, lists and Run."""

import json
import sys
from concurrent.futures import ThreadPoolExecutor
from dataclasses import replace
from pathlib import Path

import pytest

import tremaux
from tests.command import wait_until
from tests.view.client import ask, post
from tests.view.editing import drag, drawn
from tests.view.pages import figure
from tests.view.test_editor import STORED
from tremaux.log.maze import StoredMaze
from tremaux.log.plain import to_plain

BLOCKS = tremaux.parse_maze("""\
1,1,1,1,1,1,1
1,S,0,0,0,0,1
1,1,1,1,1,0,1
1,0,0,0,0,0,1
1,0,1,1,1,1,1
1,0,0,0,0,G,1
1,1,1,1,1,1,1
""")

# Any sizes in turn, and then the first again, give the maze back. Returns those that do not.
RESIZES = """(stored) => {
    const draft = new Draft(stored, () => {}), { text } = draft, { width, height } = draft.maze;
    const sizes = [1, 3, 6, 9].flatMap((x) => [1, 4, 5, 9].map((y) => [x, y]));
    return sizes.flatMap((first) => sizes.map((second) => [first, second])).filter((steps) => {
        draft.revert();
        for (const size of [...steps, [width, height]]) {
            draft.resize(...size);
            if (draft.isBlock(...draft.maze.start)) return true;
        }
        return draft.text !== text || draft.cutOff;
    });
}"""


def test_no_sizes_on_the_way_lose_a_block_or_a_wall(edit, expect):
    page = edit(BLOCKS, "blocks.csv")
    for height in "5", "7":
        page.fill("#height", height)
        page.press("#height", "Enter")
    assert drawn(page) == BLOCKS
    expect(figure(page, "Shortest")).to_have_text("16 moves")

    one_wall = [[(x, y) == (5, 5) for y in range(7)] for x in range(7)]
    for maze in (
        BLOCKS,
        replace(BLOCKS, start=(5, 5), goals=((1, 1), (5, 1))),
        replace(tremaux.generate_maze("wilson", 7, 1), start=(6, 4)),
        tremaux.Maze.from_edges(one_wall, [[0] * 7] * 7),
        tremaux.Maze.from_edges([[0] * 7] * 7, [[0] * 7] * 7),
    ):
        assert page.evaluate(RESIZES, to_plain(StoredMaze.of(maze))) == []

    page.click("[data-tool=start]")
    drag(page, (1.5, 5.5), (1.5, 3.5))
    assert drawn(page) == replace(BLOCKS, start=(1, 3))
    page.fill("#width", "3")
    page.click("#clear")
    page.fill("#width", "7")
    page.press("#width", "Enter")
    assert drawn(page).goals == BLOCKS.goals and not drawn(page).solid.any()


def test_a_click_counts_after_a_size_that_was_only_typed(edit, expect, tmp_path):
    page = edit(replace(tremaux.generate_maze("wilson", 8, 1), goals=((2, 2),)))
    page.fill("#width", "6")
    page.click("#fill", delay=30)
    assert drawn(page).width == 6 and (drawn(page).walls == 15).all()
    page.fill("#height", "4")
    drag(page, (1, 0.5), (1, 2.5))
    opened = [y for y in range(4) if not drawn(page).wall((0, y), tremaux.Heading.EAST)]
    assert (drawn(page).size, opened) == ((6, 4), [0, 1, 2])
    page.fill("#height", "8")
    page.click("#save", delay=30)
    expect(page.locator("#dirty")).to_have_text("saved")
    assert tremaux.load_maze(tmp_path / "maze.txt").size == (6, 8)


def test_letters_belong_to_a_list_that_has_the_focus(edit, expect):
    page = edit()
    for list, typed in ("#kind", "braided"), ("#format", "csv"), ("#explorer", "stack"):
        page.focus(list)
        page.keyboard.type(typed)
        expect(page.locator(list)).to_have_value(typed)
    state = page.evaluate("[editor.tool, theme.dark, editor.trial.dialog.open]")
    assert state == ["walls", False, False]


SLOW = """
import time
def mine(mouse):
    with open("runs", "a") as file:
        file.write("+")
    try:
        while True:
            {think}
            yield mouse.exits[-1]
    finally:
        with open("runs", "a") as file:
            file.write("-")
"""


@pytest.fixture
def runs(monkeypatch):
    """Reads a + for each run that has begun, and a - for each that has ended."""
    monkeypatch.setattr(sys, "path", list(sys.path))
    Path("runs").touch()
    return Path("runs").read_text


def test_a_run_shows_its_progress_and_can_be_cancelled(runs, edit, expect):
    Path("mine.py").write_text(SLOW.format(think="time.sleep(0.1)"))
    page = edit(
        replace(tremaux.generate_maze("wilson", 30, 1), goals=((29, 29),)), "maze.txt", ["mine.py"]
    )
    for _ in range(3):
        page.keyboard.press("r")
    expect(page.locator("#progress")).to_contain_text("moves ·")
    page.click("#cancel")
    wait_until(lambda: runs() == "+-")
    expect(page.locator("#toast")).to_be_hidden()
    page.click("#explore")
    wait_until(lambda: runs() == "+-+")
    page.reload()
    wait_until(lambda: runs() == "+-+-")


def test_an_explorer_that_never_moves_is_cancelled_too(runs, serve_editor):
    Path("mine.py").write_text(SLOW.format(think="while True: time.sleep(0.01)"))
    url = serve_editor(explorers=["mine.py"])

    def explore(id):
        request = {"id": id, "maze": STORED, "explorer": "mine.py", "dark": False}
        return ask(url + "explore", json.dumps(request)).body

    with ThreadPoolExecutor() as pool:
        first = pool.submit(explore, 1)
        wait_until(lambda: runs() == "+")
        second = pool.submit(explore, 2)  # as from another tab
        wait_until(lambda: runs() == "+-+")
        post(url + "cancel", id=2)
        assert first.result() == second.result() == b"the run was cancelled."
