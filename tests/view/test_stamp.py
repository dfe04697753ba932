"""Which replays may replace which files without --overwrite."""

import base64
import gzip
import json
from pathlib import Path

import pytest

from tremaux.view.stamp import is_simulated_replay

PAGE = Path("run.html")
SMALL = "--set", "maze={generate: wilson, size: 3}"
ROVER = """
import tremaux

class Rover(tremaux.GridRobot):
    is_real = True

class Unsaid(tremaux.GridRobot):
    def __init__(self, maze):
        super().__init__(maze)
        self.is_real = True
"""
REAL = "--robot", "rover.py:Rover"


@pytest.fixture(autouse=True)
def files(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    Path("rover.py").write_text(ROVER)
    Path("idle.py").write_text("def control(robot):\n    print('speed:1')\n    yield 0, 0\n")


def is_refused(ran, kept):
    return ran.code == 2 and "--overwrite" in ran.err and PAGE.read_bytes() == kept


def test_simulated_replays_replace_one_another(cli):
    assert cli("run", *SMALL, "--log", "a.jsonl", "--html", PAGE).code == 0
    for words in [
        ("race", *SMALL, "--html"),
        ("sim", "idle.py:control", "--html"),
        ("view", "a.jsonl", "--dark", "-o"),
        ("run", "--replay", "a.jsonl", "--html"),
        ("run", *SMALL, "--explorer", "flood", "--html"),
    ]:
        before = PAGE.read_bytes()
        assert cli(*words, PAGE).code in (0, 1) and PAGE.read_bytes() != before
    assert cli("run", *SMALL, "--log", "a.jsonl").code == 2


def test_what_a_real_robot_did_neither_replaces_nor_is_replaced(cli):
    assert cli("run", *SMALL, *REAL, "--log", "real.jsonl").code == 0
    cli("sim", "idle.py:control", "--log", "sim.jsonl")
    Path("real.txt").write_text("speed:2\nspeed:3\n")
    for words in [
        ("run", *SMALL, *REAL, "--html"),
        ("run", "--replay", "real.jsonl", "--html"),
        ("view", "real.jsonl", "-o"),
        ("view", "sim.jsonl", "real.jsonl", "-o"),
        ("view", "sim.jsonl", "--capture", "real.txt", "-o"),
    ]:
        assert cli("view", "sim.jsonl", "-o", PAGE, "--overwrite").code == 0
        simulated = PAGE.read_bytes()
        assert is_refused(cli(*words, PAGE), simulated)
        assert cli(*words, PAGE, "--overwrite").code == 0
        real = PAGE.read_bytes()
        assert is_refused(cli("run", *SMALL, "--html", PAGE), real)


def test_an_edited_replay_is_the_users_own(cli):
    cli("run", *SMALL, "--html", PAGE)
    PAGE.write_bytes(edited := PAGE.read_bytes().replace(b"<body>", b"<body>My notes"))
    assert is_refused(cli("run", *SMALL, "--html", PAGE), edited)


def test_a_file_that_changes_during_the_run_is_kept_and_so_is_the_replay(cli):
    cli("run", *SMALL, "--html", PAGE)
    Path("m.py").write_text(
        "import pathlib\ndef explore(mouse):\n"
        "    pathlib.Path('run.html').write_text('mine')\n    yield mouse.exits[0]\n"
    )
    ran = cli("run", *SMALL, "--explorer", "m.py", "--html", PAGE)
    assert ran.code == 2 and "run.2.html" in ran.err
    assert PAGE.read_text() == "mine" and is_simulated_replay(Path("run.2.html"))


def test_a_robot_that_proves_real_once_it_is_open_replaces_nothing(cli):
    cli("run", *SMALL, "--html", PAGE)
    before = PAGE.read_bytes()
    assert cli("run", *SMALL, "--robot", "rover.py:Unsaid", "--html", PAGE).code == 2
    assert PAGE.read_bytes() == before and not is_simulated_replay(Path("run.2.html"))


def test_view_numbers_its_page_if_the_name_is_taken(cli):
    cli("run", *SMALL, *REAL, "--log", "a.jsonl")
    for _ in range(2):
        assert cli("view", "a.jsonl", "--no-open").out == "Wrote a.jsonl.html\n"
    cli("run", *SMALL, "--log", "a.jsonl", "--overwrite")
    for move in 1, 2:
        assert cli("view", "a.jsonl", "--no-open", "--move", move).out == "Wrote a.jsonl.2.html\n"


@pytest.mark.parametrize(("samples", "expected"), [([[1]], True), ([[1], []], False)])
def test_a_page_of_the_first_release_counts_if_every_run_has_physics(samples, expected):
    runs = json.dumps({"runs": [{"samples": each} for each in samples]})
    PAGE.write_text(
        '<meta name="generator" content="Tremaux 0.1.0"><script id="data" type="application/gzip">'
        f"{base64.b64encode(gzip.compress(runs.encode())).decode()}</script></html>\n"
    )
    assert is_simulated_replay(PAGE) is expected
