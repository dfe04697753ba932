import re
from dataclasses import replace
from itertools import combinations, product
from math import dist

import pytest
from PIL import Image

import tremaux
from tests.view.pages import (
    DARK,
    LIGHT,
    colour_at,
    figure,
    luminance,
    phone,
    screen_point,
    settle,
    write_html,
)
from tests.view.samples import HTML, MAZE, NAMED, Misreading, record, scribbler
from tremaux.backends.physics import physics_robot
from tremaux.log import Log, read_log
from tremaux.programs.mms.protocol import COLOURS
from tremaux.robot.events import Mapped, Noted, Restarted
from tremaux.view import show, watch
from tremaux.view.style import tile_colours


def test_the_page_is_one_file_that_asks_for_nothing(visit, tmp_path, expect):
    write_html(record("flood"), path := tmp_path / "run.html")
    page, asked = visit("about:blank"), []
    page.on("request", lambda request: asked.append(request.url))
    page.goto(path.as_uri())
    expect(page.locator(".verdict")).to_contain_text("Reached the goal at (2, 2)")
    with page.expect_download() as download:
        page.click("#snapshot")
    assert Image.open(download.value.path()).format == "PNG"
    assert [url for url in asked if not url.startswith(("blob:", "data:"))] == [path.as_uri()]


def test_it_shows_the_truth_against_what_the_mouse_knew(replay):
    page = replay(record("tremaux"))
    assert colour_at(page, 0.75, 1.25) == LIGHT["route"]  # the diagonal across (0, 1)
    assert colour_at(page, 1, 2.5) == LIGHT["wall"]
    page.keyboard.press("Home")
    assert colour_at(page, 1, 2.5) == LIGHT["faint"]
    assert colour_at(page, 0.75, 1.25) == LIGHT["fog"]
    assert colour_at(page, 0, 0.5) == LIGHT["mouse"]  # just sensed
    page.click(".chips >> text=Sensors")
    assert colour_at(page, 0.63, 0.99) != LIGHT["note"]
    page.keyboard.press("ArrowRight")
    assert colour_at(page, 0.63, 0.99) == LIGHT["note"]  # marked once it has been walked
    page.keyboard.press("Home")
    page.click(".chips >> text=True maze")
    assert colour_at(page, 1, 2.5) == LIGHT["fog"]


def test_keys_and_buttons_step_scrub_and_play(replay, expect):
    page = replay(record("tremaux"))
    move = figure(page, "Move")
    for key, shown in ("Home", 0), ("ArrowRight", 1), ("Shift+ArrowRight", 6), ("ArrowLeft", 5):
        page.keyboard.press(key)
        expect(move).to_have_text(f"{shown} of 6")
    for button, shown in ("#back", 4), ("#first", 0), ("#next", 1), ("#last", 6), ("#seek", 3):
        page.click(button)
        expect(move).to_have_text(f"{shown} of 6")
    page.mouse.click(*screen_point(page, 0.5, 2.5))
    expect(page.locator(".doing")).to_have_text("Went north to (0, 2)")
    expect(page.locator(".reading")).to_have_text("Wall left, ahead and right. Open behind.")
    expect(page.locator(".stage .tip")).to_contain_text("marks south: 1")
    page.keyboard.press("ArrowUp")
    expect(page.locator("#speed")).to_have_value("10")
    page.keyboard.press("Space")
    expect(move).to_have_text("6 of 6")
    expect(page.locator("#play")).to_have_attribute("aria-label", "Play")


def test_the_speed_list_keeps_its_keys_until_a_pointer_has_chosen(replay, expect):
    page = replay(record("tremaux"))
    page.focus("#speed")
    page.keyboard.type("20")
    page.keyboard.press("t")
    expect(page.locator("#speed")).to_have_value("20")
    assert page.evaluate("[theme.dark, player.position]") == [False, 6]
    page.dispatch_event("#speed", "pointerdown")
    page.select_option("#speed", "50")
    page.keyboard.press("ArrowLeft")
    expect(figure(page, "Move")).to_have_text("5 of 6")
    page.click("#help")
    page.keyboard.press("Escape")
    page.keyboard.press("Space")
    expect(figure(page, "Move")).to_have_text("6 of 6")


def test_a_race_lists_its_runs_and_score(cli, replay, expect):
    facts = cli("race", "--set", "maze.size=6", "--rules", "apec", "--log", "log", "--json").json
    page = replay(read_log("log"))
    expect(figure(page, "Best score")).to_have_text(f"{facts['score']:.3f}")
    listed = [f"{run['kind']}: {run['seconds']:.3f} s" for run in facts["runs"]]
    expect(page.locator(".incidents li")).to_contain_text(listed)


def test_a_marker_is_not_shown_before_it_is_found(replay):
    mission = tremaux.Mission(goal="marker")
    page = replay(record("tremaux", tremaux.GridRobot(MAZE), mission, known=False))
    assert colour_at(page, 2.85, 2.85) not in (LIGHT["fog"], LIGHT["floor"])
    page.keyboard.press("Home")
    assert colour_at(page, 2.85, 2.85) == LIGHT["fog"]


def test_a_misread_is_listed_and_drawn(replay, expect):
    log = record("tremaux", Misreading(MAZE))
    log.events.insert(-1, Mapped((((2, 0), tremaux.Heading.NORTH, True),)))
    page = replay(log)
    assert LIGHT["wrong"] in {colour_at(page, 2.08 + n / 50, 1) for n in range(3)}
    page.click("text=False wall south of (0, 2)")
    expect(figure(page, "Move")).to_contain_text("2 of")
    assert colour_at(page, 0.5, 2) == LIGHT["wrong"]
    page.keyboard.press("Home")
    page.keyboard.press("n")
    expect(figure(page, "Move")).to_contain_text("2 of")


def test_names_and_notes_stay_text(replay, expect):
    page = replay(record(scribbler, NAMED), record("flood", NAMED))
    assert HTML in page.title()
    expect(page.locator(".name").first).to_have_text(f"scribbler in {HTML}")
    expect(page.locator(".chips").first).to_contain_text(HTML)
    page.mouse.move(*screen_point(page, 0.5, 1.5))
    expect(page.locator(".stage .tip").first).to_contain_text(f"{HTML}: {HTML}")
    assert colour_at(page, 0.15, 1.85) == "#ff0000"


def test_two_runs_keep_level_by_move(replay, expect):
    blind = tremaux.GridRobot(MAZE, rear_sensor=False)  # it takes extra steps to look behind
    page = replay(record("tremaux", blind), record("right-hand"))
    page.keyboard.press("Home")
    for _ in range(page.evaluate("player.last")):
        page.keyboard.press("ArrowRight")
        first, second = (int(text.split()[0]) for text in figure(page, "Move").all_inner_texts())
        assert min(first, 6) == min(second, 6)
    expect(figure(page, "Move")).to_have_text(["6 of 6", "10 of 10"])


def test_a_physics_run_shows_its_trajectory_and_beams(replay, expect):
    page = replay(record("flood", physics_robot(MAZE)))
    expect(figure(page, "Time")).to_have_text(re.compile(r"(\d+\.\d) of \1 s"))
    page.keyboard.press("ArrowLeft")
    x, y, beams = page.evaluate("(({x, y, lengths}) => [x, y, lengths])(player.runs[0].pose)")
    assert (x % 1, y % 1) != (0.5, 0.5) and len(beams) == 4
    assert colour_at(page, x + 0.15, y) == LIGHT["mouse"]
    row = [0.4 + n / 200 for n in range(40)]
    drawn = {colour_at(page, x, 0.8) for x in row[::2]}
    page.click(".chips >> text=Trail")
    assert len(drawn) > len({colour_at(page, x, 0.8) for x in row[::8]}) == 1


def test_a_cut_off_hardware_run_shows_its_map_so_far(replay, expect):
    mission = tremaux.Mission(size=None, goal=None)
    log = record("stack", tremaux.GridRobot(MAZE), mission, known=False)
    started, *rest = log.events
    page = replay(Log({}, None, [started, *rest[:-1]]))
    expect(page.locator(".verdict")).to_contain_text("unfinished")
    expect(page.locator(".chips")).not_to_contain_text("True maze")
    assert colour_at(page, 3, 2.5) == LIGHT["wall"]
    page.keyboard.press("Home")
    assert colour_at(page, 3, 2.5) == LIGHT["fog"]


def test_a_phone_in_the_dark(replay, expect):
    page = replay(
        record("tremaux", NAMED), color_scheme="dark", device_scale_factor=2, **phone(360, 700)
    )
    assert page.evaluate("document.documentElement.scrollWidth") == 360
    for control in "#play", "#seek", "#speed", ".stage canvas":
        expect(page.locator(control)).to_be_in_viewport(ratio=1)
    page.tap("#first")
    assert colour_at(page, 1, 2.5) == DARK["faint"]
    page.tap("#theme")
    assert colour_at(page, 1, 2.5) == LIGHT["faint"]


def test_a_phone_can_zoom_in_on_notes_and_a_tip_goes_away(visit, expect, tmp_path):
    write_html(record("flood", tremaux.generate_maze("wilson", 24, 1)), path := tmp_path / "a.html")
    page = visit(path.as_uri(), **phone(390, 844))
    expect(page.get_by_title("Zoom in (+)")).to_be_in_viewport(ratio=1)
    page.tap("text=Zoom in to see the notes")
    expect(page.locator(".hint")).to_be_hidden()
    tip = page.locator(".stage .tip")
    page.clock.install()
    for dismiss in lambda: page.tap("#title"), lambda: page.clock.fast_forward(5000):
        page.tap(".stage canvas")
        expect(tip).to_contain_text("cost")
        assert page.evaluate("player.panels[0].byFinger")
        dismiss()
        expect(tip).to_be_hidden()


@pytest.mark.parametrize("size", [(844, 390), (667, 375), (390, 844), (1100, 720)])
def test_two_runs_fit_any_screen(replay, expect, size):
    log = record("flood")
    log.events[-1] = replace(log.events[-1], turns=123_456_789_012)
    page = replay(log, log, **phone(*size))
    expect(page.locator(".name")).to_have_text(["flood (1)", "flood (2)"])
    expect(page.locator(".incidents li:visible")).to_have_count(2)
    for maze in page.locator(".stage canvas").all():
        expect(maze).to_be_in_viewport(ratio=0.99)
        assert min(maze.bounding_box()["width"], maze.bounding_box()["height"]) > 240
    assert page.evaluate("document.documentElement.scrollWidth") == size[0]
    overflows = "all => all.some(each => each.scrollWidth > each.clientWidth)"
    assert not page.locator(".figures dd").evaluate_all(overflows)


def test_every_event_of_a_long_list_can_be_reached(replay, expect):
    log = record("flood")
    log.events[-1:-1] = [Restarted(f"reason {n}") for n in range(253)]
    page, rows = replay(log), []
    expect(page.locator(".incidents h3")).to_have_text("Events 201\u2013254 of 254")
    for _ in range(2):
        rows += page.locator(".incidents li").all_inner_texts()
        page.click(".earlier")
    assert len({*rows, *page.locator(".incidents li").all_inner_texts()}) == 254


def test_mms_colours_are_told_apart_in_both_themes(replay):
    log, cells = (
        record("stack", tremaux.generate_maze("wilson", 6, 1)),
        product(range(6), (2, 3, 4)),
    )
    notes = tuple(zip(cells, COLOURS.values(), strict=False))
    page = replay(Log({}, log.maze, [log.started, Noted("color", notes)]))
    for _ in range(2):
        drawn = [colour_at(page, x + 0.17, y + 0.17) for (x, y), _ in notes]
        assert drawn == [tile_colours(colour)[0] for _, colour in notes]
        page.keyboard.press("t")
    for a, b in combinations(drawn, 2):
        assert dist(bytes.fromhex(a[1:]), bytes.fromhex(b[1:])) > 25
    for fill, ink in map(tile_colours, COLOURS.values()):
        dark, light = sorted(luminance(colour) + 0.05 for colour in (fill, ink))
        assert light / dark >= 4.5  # WCAG's least contrast for text


def test_passages_never_driven_are_marked(replay, expect):
    log = record("flood")
    log.events[-1] = replace(log.events[-1], unconfirmed=(((0, 0), (0, 1)),))
    page = replay(log)
    expect(figure(page, "Unconfirmed")).to_contain_text("1")
    assert colour_at(page, 0.66, 1) == LIGHT["wrong"]
    page.keyboard.press("Home")
    assert colour_at(page, 0.66, 1) != LIGHT["wrong"]


def test_zooming_keeps_the_mouse_in_a_large_maze_in_view(replay):
    maze = tremaux.generate_maze("wilson", 120, 1)
    page = replay(record("stack", maze, tremaux.Mission(max_moves=300)))
    assert colour_at(page, 120, 100.5) == LIGHT["faint"]
    for _ in range(6):
        page.keyboard.press("+")
        settle(page)
    page.keyboard.press("Home")
    assert colour_at(page, 0.5, 0.4) == LIGHT["mouse"]


def test_seeking_in_a_100_000_move_log_is_exact(replay, expect):
    maze, mission = tremaux.generate_maze("contest", 16, 1), tremaux.Mission(max_moves=100_000)
    path = tremaux.run("left-hand", maze, mission).path
    page = replay(record("left-hand", maze, mission))
    for move in 99_999, 7, 61_234:
        page.locator("#seek").fill(str(move))
        expect(figure(page, "Move")).to_have_text(f"{move:,} of 100,000")
        expect(page.locator(".doing")).to_contain_text(str(path[move]))
        assert page.evaluate("player.runs[0].visits(0.5, 1.5)") == path[: move + 1].count((0, 1))


def test_a_notebook_shows_runs_inline(visit, tmp_path, expect):
    tremaux.run("flood", NAMED, log=tmp_path / "run.jsonl")
    watched = watch(scribbler, NAMED)
    assert watched.result.outcome == "goal"
    page = visit("about:blank")
    page.set_content(watched._repr_html_() + show(watched, tmp_path / "run.jsonl")._repr_html_())
    single, pair = (page.frame_locator("iframe").nth(n) for n in (0, 1))
    expect(pair.locator("#title")).to_have_text("scribbler vs flood")
    expect(page.locator(".tremaux-still").first).to_be_hidden()
    single.locator("#first").click()
    expect(figure(single, "Move")).to_have_text("0 of 6")
