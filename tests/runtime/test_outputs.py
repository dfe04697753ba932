"""Whatever happens to one output, the others are written, and none is claimed in vain."""

import os
import subprocess
import sys
from pathlib import Path

import pytest

import tremaux
from tests.command import finish
from tremaux.log import LogWriter, read_log

posix = pytest.mark.skipif(os.name != "posix", reason="it needs a POSIX shell")


def shell(line):
    command = line.replace("tremaux", f"'{sys.executable}' -m tremaux")
    return subprocess.run(command, shell=True, capture_output=True, text=True)


def test_a_reader_that_leaves_costs_neither_the_page_nor_the_exit_code(spawn):
    process = spawn("run", "--html", "h.html")
    process.stdout.close()
    assert (process.wait(), process.stderr.read()) == (0, "")
    assert Path("h.html").stat().st_size


@posix
def test_closed_streams_are_no_error_and_spoil_no_file():
    ran = shell("tremaux run --json --log a.jsonl >&-")
    assert (ran.returncode, ran.stderr) == (0, "")
    assert read_log("a.jsonl").events[-1].outcome == "goal"


@posix
def test_every_file_that_fails_is_named_and_none_is_listed_as_written():
    ran = shell("ulimit -f 8; tremaux run --log a.jsonl --html a.html")
    assert ran.returncode == 2 and "a.jsonl" in ran.stderr and "a.html" in ran.stderr
    assert "goal" in ran.stdout and "a.jsonl" not in ran.stdout and "a.html" not in ran.stdout


def test_two_runs_cannot_write_one_log(spawn):
    with LogWriter(Path("a.jsonl"), {}, None):
        before = Path("a.jsonl").read_bytes()
        ran = finish(spawn("run", "--log", "a.jsonl", "--overwrite"))
    assert ran.code == 2 and "another run is writing it" in ran.err
    assert Path("a.jsonl").read_bytes() == before


def test_an_output_that_cannot_be_made_is_refused_before_the_run(cli):
    Path("loud.py").write_text("print('loaded')\ndef go(mouse):\n    yield mouse.exits[0]\n")
    names = ["pic.png", "x" * 300 + ".html", *["/proc/page.html"] * Path("/proc").is_dir()]
    for name in names:
        ran = cli("run", "--explorer", "loud.py", "--html", name)
        assert (ran.code, ran.out) == (2, "") and name in ran.err


def test_no_output_replaces_an_input(cli):
    Path("mine.yaml").write_text("base: worn\n")
    flags = "--robot", "physics", "--set", "robot.model=mine.yaml", "--overwrite"
    assert "also an input" in cli("run", *flags, "--log", "mine.yaml").err


DRUNK = """\
import random
print("hello")
def drunk(mouse):
    while True:
        yield random.choice(mouse.exits)
"""


def test_the_command_and_python_make_the_same_seeded_race_and_run(cli):
    Path("drunk.py").write_text(DRUNK)
    Path("c.yaml").write_text("maze: {generate: contest, size: 6}\nexplorer: drunk.py\n")
    printed = cli("race", "c.yaml", "--rules", "apec", "--json").json
    ran = cli("run", "c.yaml", "--json").json
    raced = tremaux.race("drunk.py", tremaux.generate_maze("contest", 6), rules="apec")
    assert [key for key in printed if not hasattr(raced, key)] == []
    assert (raced.score, raced.moves) == (printed["score"], printed["moves"])
    assert tremaux.load_config("c.yaml").run().moves == ran["moves"]


def test_a_large_mazes_summary_asks_for_no_notes(cli):
    Path("spy.py").write_text("def spy(mouse):\n    print(mouse.watched)\n    yield from ()\n")
    for size, watched in (16, "True"), (64, "False"):
        assert cli("run", "--explorer", "spy.py", "--set", f"maze.size={size}").out.startswith(
            watched
        )


@pytest.mark.parametrize("command", ["run", "race"])
def test_a_physics_run_names_the_firmware_that_it_got_by_default(cli, command):
    Path("c.yaml").write_text("maze: {generate: wilson, size: 3}\nrobot: physics\n")
    assert "\n  firmware   micropython\n" in cli(command, "c.yaml", "--log", "run.jsonl").out
    assert read_log("run.jsonl").started.firmware == "micropython"
    assert cli(command, "c.yaml", "--json").json["firmware"] == "micropython"
    assert "firmware" not in cli(command, "c.yaml", "--robot", "grid", "--json").json


def test_a_physics_run_from_python_names_its_firmware_and_so_does_its_replay():
    robot = tremaux.simulate_physics(tremaux.generate_maze("wilson", 3))
    assert tremaux.run("flood", robot, log="run.jsonl").firmware == "micropython"
    assert tremaux.run("flood", tremaux.replay("run.jsonl")).firmware == "micropython"
