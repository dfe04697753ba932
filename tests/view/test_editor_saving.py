"""A yes answers only the question that was shown, and "saved" means that the file has it all."""

from dataclasses import replace

import tremaux
from tests.view.editing import drag, drawn, warns_of_closing
from tests.view.pages import settle
from tests.view.samples import MAZE
from tremaux.view.editor import Editor

UNKNOWN = """\
o---o---o---o
|   :     G |
o   o...o   o
|   |   :   |
o   o   o...o
| S |       |
o---o---o---o
"""


def test_a_file_that_changes_under_a_question_is_asked_about_afresh(edit, expect, tmp_path):
    tremaux.save_maze(MAZE, file := tmp_path / "maze.txt")
    page, newer = edit(), tremaux.generate_maze("wilson", 4, 1)
    question = page.locator("#question")
    page.evaluate("editor.draft.turnStart(); editor.draft.commit()")
    page.dblclick("#save")
    expect(question).to_contain_text("cannot hold the heading")
    for maze in newer, tremaux.generate_maze("wilson", 4, 2):  # the second question reads the same
        tremaux.save_maze(maze, file)
        with page.expect_response("**/save"):
            page.click("#sure")
        expect(page.locator("#confirm")).to_be_visible()
        expect(question).to_contain_text("maze.txt has changed on disk")
        assert tremaux.load_maze(file) == maze
    page.dispatch_event("#sure", "click", {"detail": 2})  # the rest of a double click
    expect(page.locator("#confirm")).to_be_visible()
    page.click("text=Cancel >> visible=true")
    expect(page.locator("#dirty")).to_have_text("changed on disk")
    page.click("#save")
    page.click("#sure")
    expect(page.locator("#dirty")).to_have_text("partly saved")
    assert tremaux.load_maze(file) == MAZE


def test_a_format_that_loses_something_does_not_count_as_saved(edit, expect, tmp_path):
    page, badge = edit(), "#dirty"
    page.keyboard.press("s")
    drag(page, (1.5, 0.5))
    page.select_option("#format", "num")
    page.click("#save")
    expect(page.locator("#question")).to_contain_text("cannot hold the start (1, 0)")
    page.click("#sure")
    expect(page.locator(badge)).to_have_text("partly saved")
    assert warns_of_closing(page) and drawn(page).start == (1, 0)
    page.reload()
    expect(page.locator(badge)).to_have_text("saved")
    assert drawn(page) == tremaux.load_maze(tmp_path / "maze.num")
    assert not warns_of_closing(page)

    page.select_option("#format", "svg")
    page.evaluate("document.querySelector('#name').value = 'maze.num'")
    page.click("#save")
    expect(page.locator("#question")).to_contain_text("cannot be opened")
    page.click("#sure")
    expect(page.locator(badge)).to_have_text("edited")


def test_unknown_walls_are_asked_about_until_they_are_saved(edit, expect, tmp_path):
    (file := tmp_path / "maze.txt").write_text(UNKNOWN)
    page = edit(tremaux.load_maze(file))
    expect(page.locator("#assumptions")).to_contain_text("4 unknown walls count as wall")
    for button, answer in ("#download", "text=Cancel >> visible=true"), ("#save", "#sure"):
        page.click(button)
        expect(page.locator("#question")).to_contain_text("4 unknown walls")
        assert file.read_text() == UNKNOWN
        page.click(answer)
    expect(page.locator("#toast")).to_have_text("Saved maze.txt")
    page.click("#fill")
    page.click("#undo")
    drag(page, (2, 0.5))
    page.click("#save")
    expect(page.locator("#dirty")).to_have_text("saved")
    assert tremaux.load_maze(file) == drawn(page)


def test_a_page_that_is_cut_off_says_so_and_shows_nothing_stale(revisit, expect, tmp_path):
    legal = tremaux.generate_maze("contest", 16, 1)
    with Editor(replace(legal, name="maze.txt"), tmp_path / "maze.txt", []).server() as server:
        page = revisit(server.url)
        expect(page.locator("#legal")).to_have_text("all kept")

        held = []
        page.route("**/judge", lambda route: held.append(route))  # as if the command were suspended
        drag(page, (1, 0.5))
        expect(page.locator("#legal")).to_have_text("not checked")
        page.keyboard.press("Control+z")
        while not held:
            settle(page)
        held[0].continue_()
        page.unroute("**/judge")
        expect(page.locator("#legal")).to_have_text("all kept")
    expect(page.locator("#trouble")).to_contain_text("no longer running")
    expect(page.locator("#explore")).to_be_disabled()
    page.click("#fill")
    expect(page.locator("#legal")).to_have_text("not checked")
    expect(page.locator("#figures")).to_have_text("Shortestunknown")
    assert page.evaluate("editor.judging.verdict.route") == []
    expect(page.locator("#offline")).to_be_in_viewport()
