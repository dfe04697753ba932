"""The editor never drops or replaces work without a word, by pointer or by keyboard."""

from dataclasses import replace
from itertools import product
from random import Random

import pytest

import tremaux
from tests.view.editing import drag, drawn
from tests.view.pages import settle
from tremaux.log.maze import StoredMaze
from tremaux.log.plain import to_plain
from tremaux.view.editor import Editor

WEST = tremaux.Heading.WEST
CONTEST = tremaux.generate_maze("contest", 8, 1)
MOVED = replace(CONTEST, start=(7, 1), goals=((6, 6), (7, 7)))
BLOCKS = replace(tremaux.Maze.from_blocks([[0, 0, 0], [0, 1, 1], [0, 0, 0]]), goals=((2, 0),))


@pytest.fixture
def file(tmp_path):
    tremaux.save_maze(MOVED, path := tmp_path / "maze.txt")
    return path


def resize(page, field, cells):
    page.fill(field, str(cells))
    page.press(field, "Tab")


def test_a_download_asks_before_it_drops_the_start_and_goal(edit, expect):
    page = edit(MOVED)
    page.select_option("#format", "num")
    page.click("#download")
    expect(page.locator("#question")).to_contain_text("cannot hold the start (7, 1)")
    with page.expect_download() as download:
        page.click("#sure")
    assert download.value.suggested_filename == "maze.num"


def test_saving_blocks_as_thin_walls_asks(edit, expect, tmp_path):
    page = edit(BLOCKS)
    page.click("#save")
    expect(page.locator("#question")).to_contain_text("cannot hold blocks")
    assert not (tmp_path / "maze.txt").exists()


@pytest.mark.parametrize("maze", [MOVED, CONTEST, BLOCKS])
def test_a_larger_size_brings_back_what_a_smaller_one_cut_off(maze, edit, expect):
    page = edit(maze)
    resize(page, "#width", maze.width - 1)
    expect(page.locator("#cut")).to_contain_text("cuts off")
    assert set(drawn(page).goals) <= set(maze.goals)
    resize(page, "#height", 2)
    page.click("#undo")
    page.click("#redo")
    resize(page, "#width", maze.width)
    resize(page, "#height", maze.height)
    assert drawn(page) == maze
    expect(page.locator("#cut")).to_be_empty()


def test_what_is_drawn_while_it_is_small_stays_and_a_blank_maze_keeps_its_centre(edit):
    page = edit(CONTEST)
    resize(page, "#width", 5)
    drag(page, (1, 0.5))
    resize(page, "#width", 8)
    assert (drawn(page).walls != CONTEST.walls).sum() == 2
    page.click("#clear")
    resize(page, "#width", 3)
    assert drawn(page).goals == ((1, 3), (1, 4))


def test_a_typed_size_counts_and_saving_asks_about_what_it_cuts(file, edit, expect):
    page = edit(MOVED)
    page.fill("#height", "9")
    drag(page, (3, 3.5))
    assert drawn(page).wall((3, 3), WEST) != MOVED.wall((3, 3), WEST)
    assert (drawn(page).walls[:, :7] != MOVED.walls[:, :7]).sum() == 2 and drawn(page).height == 9
    page.fill("#width", "7")
    page.keyboard.press("Control+s")
    expect(page.locator("#question")).to_contain_text("walls, 1 goal cell, and the start at (7, 1)")
    assert tremaux.load_maze(file) == MOVED
    page.click("#sure")
    expect(page.locator("#dirty")).to_have_text("saved")
    expect(page.locator("#cut")).to_be_empty()
    assert tremaux.load_maze(file).size == (7, 9)


def test_one_tab_asks_before_it_saves_over_another(file, edit, visit, expect):
    first = edit(MOVED)
    second = visit(first.url)
    first.click("#clear")
    first.click("#save")
    expect(first.locator("#toast")).to_contain_text("Saved")
    second.click("#fill")
    second.click("#save")
    expect(second.locator("#question")).to_contain_text("another tab")
    assert tremaux.load_maze(file) == drawn(first)


def test_names(file, edit, expect):
    page = edit(MOVED)
    for name, said in ("x" * 300, "too long"), ("one", "Saved one.txt"), ("v1.5", "Saved v1.5.txt"):
        page.fill("#name", name)
        page.press("#name", "Enter")
        expect(page.locator("#toast")).to_contain_text(said)
    page.fill("#name", "one")
    page.click("#save")
    expect(page.locator("#question")).to_contain_text("one.txt exists")


def test_a_reload_shows_the_file_as_it_now_is(file, edit, expect):
    page = edit(MOVED)
    tremaux.save_maze(CONTEST, file)
    page.reload()
    expect(page.locator("#dirty")).to_have_text("saved")
    assert drawn(page) == CONTEST
    file.write_text("Buy cheese.")
    page.reload()
    expect(page.locator("#dirty")).to_have_text("edited")
    expect(page.locator("#toast")).to_contain_text("not a maze")
    page.click("#save")
    expect(page.locator("#question")).to_contain_text("changed on disk")


@pytest.mark.parametrize(("maze", "button"), [(MOVED, "#save"), (BLOCKS, "#download")])
def test_work_can_be_got_out_after_the_command_has_ended(maze, button, visit, expect, tmp_path):
    with Editor(maze, tmp_path / "maze.txt", []).server() as server:
        page = visit(server.url)
        page.wait_for_selector("#figures dd")
    drag(page, (1.04, 0.5))
    page.click(button)
    expect(page.locator("#question")).to_contain_text("no longer running")
    with page.expect_download() as download:
        page.click("#sure")
    assert tremaux.load_maze(download.value.path()) == drawn(page) != maze


def test_what_the_page_writes_by_itself_reads_back(edit):
    page, random, mazes = edit(), Random(1), []
    for _ in range(40):
        width, height = random.randint(2, 7), random.randint(2, 7)
        rows = [[random.random() < 0.4 for _ in range(height)] for _ in range(width)]
        start, *goals = random.sample(list(product(range(width), range(height))), 4)
        mazes.append(replace(tremaux.Maze.from_edges(rows, rows[::-1]), start=start, goals=goals))
        for x, y in start, *goals:
            rows[x][y] = False
        blocks = tremaux.Maze.from_blocks(list(zip(*rows, strict=True))[::-1])
        mazes.append(replace(blocks, start=start, goals=goals))
    write = "all => Promise.all(all.map((maze) => plainFile(new Draft(maze))[0].text()))"
    files = page.evaluate(write, [to_plain(StoredMaze.of(maze)) for maze in mazes])
    assert [tremaux.parse_maze(file) for file in files] == mazes


def test_r_runs_and_the_keys_work_once_it_is_closed(edit, expect):
    page = edit(CONTEST)
    for close in lambda: page.keyboard.press("Escape"), lambda: page.click("#leave button"):
        page.keyboard.press("r")
        expect(page.frame_locator("#trial iframe").locator(".figures dd").first).to_be_visible()
        close()
        expect(page.locator("#maze")).to_be_focused()
        settle(page)
        page.keyboard.press("g")
        expect(page.locator("[data-tool=goal]")).to_have_attribute("aria-pressed", "true")
        page.keyboard.press("w")


def test_drawing_by_keyboard(edit, expect):
    page = edit(CONTEST)
    page.press("#kind", "ArrowDown")
    page.press("#generate", "ArrowDown")
    page.press("[data-tool=goal]", "Enter")
    for key in "ArrowUp", "Enter":
        page.keyboard.press(key)
    assert drawn(page) == replace(CONTEST, goals=((0, 1), *CONTEST.goals))
    expect(page.locator("#maze")).to_have_css("outline-style", "solid")
