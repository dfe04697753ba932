"""The page with Python in it, in Chromium."""

from dataclasses import replace
from pathlib import Path

import pytest

import tremaux
from tests.command import wait_until
from tests.playground.tab import PATIENCE_MS
from tremaux.config import configure
from tremaux.runtime.virtual import virtual_device

FIRST_MAZE = tremaux.generate_maze("contest", 8, seed=1)
TINY = "1"


def downloaded(tab):
    """The page's program and maze, as the command's arguments."""
    tab.page.click("[data-view=maze]")
    maze = tab.download(tab.frame("maze").locator("#download"))
    assert tab.download(tab.page.locator("#download")) == "my_mouse.py"
    return "my_mouse.py", "--maze", maze, "--json"


def test_from_opening_to_a_solved_maze_with_the_moves_of_the_command(tab, cli):
    tab.page.focus(".cm-content")
    tab.page.keyboard.press("ControlOrMeta+Enter")
    answer = tab.answer()
    tab.frame("replay").locator(".verdict", has_text="Reached the goal").wait_for()
    command = cli("run", "--explorer", *downloaded(tab)).json
    assert answer["result"]["path"] == command["path"] and answer["message"] == command["message"]


@pytest.mark.slow
def test_the_first_visit_is_under_15_mb(site):
    assert sum(path.stat().st_size for path in site.iterdir()) < 15e6


def test_walls_tape_and_a_line_controller_match_the_command(tab, cli):
    tab.page.select_option("#mazes", TINY)
    on_tape = "--model", "uno-line", "--set", "robot.firmware=micropython"
    for robot, flags in ("walls", ("--robot", "physics")), ("lines", on_tape):
        tab.page.select_option("#robots", robot)
        walk = tab.press("#run")["result"]
        command = cli("run", *flags, "--explorer", *downloaded(tab)).json
        assert walk == {"outcome": "goal", "moves": command["moves"], "path": command["path"]}
    tab.page.select_option("#programs", label="Line controller")
    answer = tab.press("#run")
    program, *flags = downloaded(tab)
    command = cli("sim", f"{program}:control", "--model", "uno-line", *flags).json
    assert answer["ok"] and answer["message"] == command["message"]


def test_a_generated_and_drawn_maze_is_the_one_that_runs(tab):
    editor = tab.frame("maze")
    editor.locator("#figures", has_text="22 moves").wait_for()
    editor.locator("#generate").click()
    tab.wait_for("#mazes", "Your maze")
    for key in "g", "ArrowUp", "ArrowUp", "Enter":
        editor.locator("body").press(key)
    editor.locator("#figures dd").first.get_by_text("1 move", exact=True).wait_for()
    assert tab.press("#run")["result"]["path"] == [[0, 0], [0, 1]]


def test_colours_and_pictures_need_no_pillow(tab):
    tab.write(
        tab.code.replace('"visits", mouse.cell, visits[mouse.cell]', '"color", (0, 0), "red"')
    )
    assert tab.press("#run")["ok"]
    assert tab.page.evaluate("'#ff0000' in playground.answer.replay.runs[0].facts.tiles")
    tremaux.save_maze(FIRST_MAZE, "maze.png")
    tab.page.set_input_files("#file", "maze.png")
    tab.wait_for("#message", "tremaux maze convert")


def test_check_shows_the_smallest_maze_and_compare_ranks(tab):
    tab.page.select_option("#programs", label="left-hand")
    assert "the smallest found" in tab.press("#check")["message"]
    tab.page.click("#adopt")
    assert not tab.press("#run")["ok"]
    tab.press("#compare")
    assert "0%" in tab.page.text_content("#ranking .yours")
    tab.press("#ranking button >> nth=0")
    tab.frame("replay").locator("main.pair").wait_for()


def test_an_error_and_an_endless_loop_point_at_the_line(tab):
    tab.write("def explore(mouse):\n    print('<b>hi</b>')\n    yield 1 / 0\n")
    tab.press("#run")
    assert "1 / 0" in tab.page.text_content(".mistake")
    tab.wait_for("#printed", "<b>hi</b>")
    tab.write("def explore(mouse):\n    while True: print('again')\n    yield\n")
    assert "without yielding" in tab.press("#run")["message"]
    assert "while True" in tab.page.text_content(".mistake")


NOSY = """
import js

def reaches(name, attempt):
    try:
        attempt()
        print(name, "reached")
    except Exception:
        print(name, "refused")

def ask_server():
    request = js.XMLHttpRequest.new()
    request.open("GET", "URLfrom-the-link", False)
    request.send()

reaches("storage", lambda: js.localStorage.length)
reaches("database", lambda: js.indexedDB.open("any"))
reaches("cache", lambda: js.caches.keys)
reaches("network", ask_server)
js.postMessage(js.JSON.parse('{"news": {"baud": 9600, "write": [70]}}'))
print("origin", js.origin, flush=True)

import time
time.sleep(0.2)
print("looping")
while True:
    try:
        sum(range(10**15))
    except BaseException:
        pass
"""


def test_code_from_a_link_is_confined_and_stop_ends_it(tab):
    tab.write(NOSY.replace("URL", tab.server.url))
    link = tab.link()
    tab.write("# mine")
    tab.page.goto(link)
    tab.wait_for("#notice", "came from a link")
    assert tab.page.is_hidden("#output") and tab.page.is_enabled("#run")
    tab.page.click("#run")
    tab.wait_for("#printed", "looping")
    assert tab.press("#stop")["message"] == "Stopped."
    printed = tab.page.text_content("#printed")
    assert printed.count("refused") == 4 and "origin null" in printed
    assert not tab.heard and not any("from-the-link" in path for path in tab.server.asked)
    tab.start_afresh()
    assert tab.press("#run")["ok"]


def drive(tab, kind, cell_s):
    """Starts the page's program on a virtual robot in the tiny maze."""
    tab.page.select_option("#mazes", TINY)
    tab.page.click("#real")
    tab.page.select_option("#dialect", kind)
    Path("robot.yaml").write_text(tab.page.input_value("#config"))
    maze = tremaux.generate_maze("backtracker", 4, seed=2)
    config = replace(configure("robot.yaml", {"--port": "none"}), maze=maze)
    tab.device = virtual_device(config, False, cell_s, 1, print)
    tab.page.click("#drive")
    tab.page.wait_for_selector("#stop:enabled")
    return maze


def await_move(tab, move):
    wait_until(lambda: tab.page.wait_for_timeout(50) or move in tab.heard, PATIENCE_MS / 1000)


ROBOTS = pytest.mark.parametrize(
    ("kind", "move", "stop"), [("serial", b"MOVE", "STOP"), ("text", b"F", "X")]
)


@ROBOTS
def test_a_real_robot_is_driven_and_stop_brakes_it(tab, cli, kind, move, stop):
    tremaux.save_maze(drive(tab, kind, 0), "tiny.txt")
    walk = tab.answer()["result"]
    Path("my_mouse.py").write_text(tab.code)
    command = cli("run", "--explorer", "my_mouse.py", "--maze", "tiny.txt", "--json").json
    assert walk["outcome"] == "goal" and walk["path"] == command["path"]
    assert tab.page.evaluate("standInPort.readable") is None

    tab.heard = b""
    drive(tab, kind, 600)
    await_move(tab, move)
    assert "Reached" not in tab.press("#stop")["message"]
    _, stopped, after = tab.heard.partition(stop.encode())
    assert stopped and move not in after


def test_leaving_the_page_brakes_and_it_then_opens_offline(tab):
    drive(tab, "text", 600)
    await_move(tab, b"F")
    tab.page.evaluate("navigator.serviceWorker.ready.then(() => {})")
    tab.server.is_down = True
    tab.page.context.set_offline(True)
    try:
        tab.page.reload()
        assert tab.page.evaluate("localStorage.written") == "X"
        assert tab.press("#run")["ok"]
    finally:
        tab.server.is_down = False
        tab.page.context.set_offline(False)


def test_the_page_itself_brakes_a_robot_whose_explorer_is_stuck(tab):
    tab.write(
        "def explore(mouse):\n    yield mouse.exits[0]\n    print('stuck')\n    sum(range(10**15))"
    )
    drive(tab, "serial", 0)
    tab.wait_for("#printed", "stuck")
    assert "switch it off" in tab.press("#stop")["message"]
    assert b" STOP*" in tab.heard.splitlines()[-1]
