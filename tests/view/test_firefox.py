"""The pages load, play and save in Firefox too."""

from concurrent.futures import ThreadPoolExecutor
from contextlib import suppress
from dataclasses import replace

from PIL import Image

import tremaux
from tests.command import wait_until
from tests.view.client import post
from tests.view.pages import LIGHT, write_html
from tests.view.samples import HTML, MAZE, program_log, record
from tremaux.view.live import LiveView

ARROW_UP, ENTER = "\ue013", "\ue007"  # as WebDriver names them


def test_a_replay_loads_plays_and_saves_a_picture(firefox, tmp_path):
    write_html(record("tremaux"), path := tmp_path / "run.html")
    firefox.visit(path.as_uri())
    firefox.wait_for_text(".verdict", "Reached the goal at (2, 2)")
    firefox.click("#first")
    firefox.wait_for_text(".figures dd", "0 of 6")
    firefox.press(" ")
    firefox.wait_for_text(".figures dd", "6 of 6")
    picture = Image.open(firefox.download("#snapshot")).convert("RGB")
    colours = {"#" + bytes(rgb).hex() for _, rgb in picture.getcolors(2**24)}
    assert {LIGHT["route"], LIGHT["wall"], LIGHT["mouse"]} <= colours


def test_a_trajectory_plays_with_its_plots_and_serial_output(firefox, tmp_path):
    write_html(program_log(), path := tmp_path / "run.html")
    firefox.visit(path.as_uri())
    firefox.wait_for_text(".verdict", "timeout")
    firefox.click("#seek")
    firefox.wait_for_text(".figures", "2.0 of 4.0 s")
    assert firefox.text(".plot b") in ("0.47", "0.50") and HTML not in firefox.text(".serial ol")
    firefox.click("#play")
    firefox.wait_for_text(".serial ol", HTML)
    assert firefox.download(".serial .save").read_text() == f"hello\n{HTML}\n"


def test_a_live_run_is_followed_and_stopped(firefox):
    def run():
        with suppress(KeyboardInterrupt):
            tremaux.run("left-hand", MAZE, tremaux.Mission(goal=None), watchers=[view])

    with LiveView({}, MAZE, 0.1) as view, ThreadPoolExecutor() as pool:
        done = pool.submit(run)
        try:
            firefox.visit(view.url)
            firefox.wait_for_text(".doing", "Went")
            firefox.click("#stop")
            wait_until(done.done)
            firefox.wait_for_text(".verdict", "interrupted")
        finally:
            post(view.url + "command", name="stop")


def test_the_editor_loads_draws_saves_and_downloads(firefox, serve_editor, tmp_path):
    firefox.visit(serve_editor())
    firefox.wait_for_text("#figures dd", "4 moves")
    for key in "g", ARROW_UP, ARROW_UP, ENTER:
        firefox.press(key)
    firefox.wait_for_text("#figures dd", "1 move")
    firefox.click("#save")
    firefox.wait_for_text("#dirty", "saved")
    drawn = replace(MAZE, goals=((0, 1), *MAZE.goals))
    assert tremaux.load_maze(tmp_path / "maze.txt") == drawn
    assert tremaux.load_maze(firefox.download("#download")) == drawn
