import subprocess
import sys
from dataclasses import replace
from xml.etree import ElementTree

import pytest
from PIL import Image, ImageSequence

import tremaux
from tests.command import wait_until
from tests.view.pages import DARK, LIGHT, colour_at
from tests.view.samples import (
    HTML,
    MAZE,
    NAMED,
    Misreading,
    crashed_race,
    program_log,
    record,
    scribbler,
)
from tremaux.backends.physics import physics_robot
from tremaux.log import Log
from tremaux.robot.events import Body, Traced
from tremaux.view import View, show, watch
from tremaux.view.browser import open_browser
from tremaux.view.export import export
from tremaux.view.timeline import Timeline


@pytest.fixture
def log(cli):
    tremaux.run("tremaux", MAZE, log="run.jsonl")
    return "run.jsonl"


def colours(image):
    return {"#" + bytes(rgb).hex() for _, rgb in image.convert("RGB").getcolors(2**24)}


def texts(path):
    return [node.text for node in ElementTree.parse(path).iter() if node.text]


def test_a_png_shows_the_move_that_was_asked_for(cli, log):
    assert cli("view", log, "-o", "end.png") == (0, "Wrote end.png\n", "")
    cli("view", log, "-o", "start.PNG", "--move", 0, "--dark")
    assert {LIGHT["route"], LIGHT["wall"], LIGHT["mouse"]} <= colours(Image.open("end.png"))
    start = colours(Image.open("start.PNG"))
    assert DARK["faint"] in start and not {DARK["route"], DARK["note"]} & start


def test_a_gif_has_a_frame_for_each_move_and_rests_on_the_last(cli, log):
    cli("view", log, "-o", "run.gif")
    with Image.open("run.gif") as gif:
        assert gif.n_frames == 7
        gif.seek(6)
        assert gif.info["duration"] == 3000


def test_a_gif_plays_a_trajectory_in_real_time(tmp_path):
    View([Timeline.of(program_log())]).save(tmp_path / "run.gif")
    with Image.open(tmp_path / "run.gif") as gif:
        durations = [frame.info["duration"] for frame in ImageSequence.Iterator(gif)]
    assert durations == [40] * 100 + [3000]


def test_one_run_of_a_race_is_exported_alone(tmp_path):
    race = [Timeline.of(crashed_race())]
    export(race, tmp_path / "run.gif", None, False, run=1)
    export(race, tmp_path / "run.svg", None, False, run=1)
    with Image.open(tmp_path / "run.gif") as gif:
        assert gif.n_frames == 51
    assert "Run 1, speed · crashed" in texts(tmp_path / "run.svg")
    with pytest.raises(tremaux.InputError, match="no run 3: its runs are 1, 2"):
        export(race, tmp_path / "run.svg", None, False, run=3)


def test_a_picture_marks_passages_never_driven(tmp_path):
    log = record("stack")
    log.events[-1] = replace(log.events[-1], unconfirmed=(((0, 0), (0, 1)),))
    View([Timeline.of(log)]).save(tmp_path / "run.svg")
    assert texts(tmp_path / "run.svg").count("?") == 1
    assert "1 unconfirmed" in " ".join(texts(tmp_path / "run.svg"))


def test_the_page_and_the_picture_draw_alike(replay, tmp_path):
    View([Timeline.of(log := record("tremaux"))]).save(tmp_path / "run.png")
    picture, page = Image.open(tmp_path / "run.png").convert("RGB"), replay(log)
    cell_px, left_px, top_px = 128, (picture.width - 3 * 128) // 2, 104
    for x, y in (0.8, 0.2), (2.15, 2.85), (1, 2.5), (0.75, 1.25), (2.5, 0.5), (0.5, 2), (2, 1.5):
        pixel = picture.getpixel((left_px + x * cell_px, top_px + (3 - y) * cell_px))
        assert colour_at(page, x, y) == "#" + bytes(pixel).hex()


def test_two_logs_go_side_by_side(cli, log):
    tremaux.run("flood", MAZE, log="flood.jsonl")
    cli("view", log, "flood.jsonl", "-o", "both.svg")
    assert "goal · 6 moves · route 4 · shortest 4" in texts("both.svg")
    assert {"tremaux", "flood"} <= set(texts("both.svg"))


def test_an_svg_keeps_text_as_text(tmp_path):
    watch(scribbler, NAMED).save(tmp_path / "run.svg")
    assert f"scribbler in {HTML}" in texts(tmp_path / "run.svg")
    tags = {node.tag.split("}")[1] for node in ElementTree.parse(tmp_path / "run.svg").iter()}
    assert tags == {"svg", "title", "path", "text"}


def odd_notes(mouse):
    for note in 10**400, -1e308, 0.123456, "", "\0\ud800é🐭", "x" * 9999:
        mouse.note("odd", mouse.cell, note)
        mouse.note("odd", (10**9, -(10**9)), 1)
        mouse.note("odd", mouse.passage(mouse.exits[0]), note)
        yield mouse.exits[0]


def damaged_trace():
    nan, started = float("nan"), record("flood").started
    body = Body(
        180, -5, ((9, 0), (0, 9), (0, -9)), ((0, 0, 0), (1, 1, 1)), ("a",), (1e6,), (("b", ""),)
    )
    samples = (
        (0, 90, 90, 0, 1e8),
        (),
        (0.1, nan, 1, 1),
        (0.2, 1e300, 0, 0),
        (0.1, 95, 195, 720, -4),
    )
    signals, aims = ((), (None,), (0, nan), (0.1, *range(9))), ((0, 7, 1), (nan, 0, 0))
    return Log({}, MAZE, [started, body, Traced(samples, True, signals, aims, (), ((nan, "x"),))])


ODD_RUNS = {
    "physics": lambda: record("flood", physics_robot(MAZE), tremaux.Mission(max_moves=1)),
    "damaged trace": damaged_trace,
    "misread": lambda: record("stack", Misreading(MAZE)),
    "blocks": lambda: record("flood", tremaux.Maze.from_blocks([[0, 1], [0, 0]])),
    "one cell": lambda: record("flood", tremaux.Maze.from_edges([[1]], [[1]])),
    "no maze": lambda: record("stack", tremaux.GridRobot(MAZE), tremaux.Mission(size=None), False),
    "just started": lambda: Log({}, None, record("flood").events[:1]),
    "odd notes": lambda: record(odd_notes),
}


@pytest.mark.parametrize("name", ODD_RUNS)
def test_every_kind_of_run_exports_and_opens(name, tmp_path, replay):
    view = View([Timeline.of(log := ODD_RUNS[name]())])
    for suffix in "svg", "png", "gif":
        view.save(tmp_path / f"run.{suffix}")
    assert LIGHT["mouse"] in colours(Image.open(tmp_path / "run.png"))
    assert log.started.explorer in texts(tmp_path / "run.svg")
    replay(log).evaluate("for (let n = 0; n <= player.last; n += 0.5) player.jump(n)")


@pytest.mark.parametrize(
    ("arguments", "advice"),
    [
        (["-o", "run.jpg"], ".html, .svg, .png, .gif"),
        (["-o", "taken.svg"], "--overwrite"),
        (["-o", "nowhere/run.svg"], "no folder"),
        (["-o", "run.svg", "--move", 7], "moves 0 to 6"),
        (["-o", "run.svg", "--run", 1], "no runs of a race"),
        (["-o", "run.svg", "--run", 1, "--move", 1], "not both"),
        (["run.gif"], "put -o before it"),
        (["missing.jsonl"], "cannot read the log"),
    ],
)
def test_mistakes_are_explained_and_lose_nothing(cli, log, tmp_path, arguments, advice):
    (tmp_path / "taken.svg").write_text("mine")
    code, _, err = cli("view", log, *arguments)
    assert code == 2 and advice in err
    assert sorted(path.name for path in tmp_path.iterdir()) == ["run.jsonl", "taken.svg"]
    assert (tmp_path / "taken.svg").read_text() == "mine"


@pytest.mark.parametrize("field", ['"cells":[[', '"route":[['])
def test_an_impossible_number_in_a_log_is_bad_input(cli, log, tmp_path, field):
    path = tmp_path / log
    path.write_text(path.read_text().replace(field, field + "9" * 400))
    code, _, err = cli("view", log, "-o", "run.svg")
    assert code == 2 and "damaged" in err


def test_show_explains_what_it_takes():
    with pytest.raises(tremaux.InputError, match=r"watch\(explorer, maze\)"):
        show(tremaux.run("flood", MAZE))


@pytest.mark.skipif(sys.platform != "linux", reason="other systems always have a desktop")
def test_a_browser_opens_only_where_it_can_be_seen(tmp_path, monkeypatch):
    browser, told = tmp_path / "browser", tmp_path / "told"
    browser.write_text(f'#!/bin/sh\necho "$1" > {told}\n')
    browser.chmod(0o755)
    monkeypatch.setenv("BROWSER", str(browser))
    open_browser("file:///run.html")
    wait_until(lambda: told.exists() and told.read_text() == "file:///run.html\n")

    monkeypatch.setenv("BROWSER", "lynx")
    for name in "DISPLAY", "WAYLAND_DISPLAY":
        monkeypatch.delenv(name, raising=False)
    monkeypatch.setattr(subprocess, "Popen", lambda *a, **k: pytest.fail("it started a browser"))
    open_browser("file:///run.html")
