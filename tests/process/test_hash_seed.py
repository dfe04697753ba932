"""An explorer that iterates over a set of strings makes the same moves, however it is started."""

import json
import os
import shlex
import subprocess
import sys
import sysconfig
from pathlib import Path
from shutil import which

import pytest

import tremaux
from tests.bench.conftest import read_rows
from tremaux import Heading, Side
from tremaux.process import hash_seed

MODULE = sys.executable, "-m", "tremaux"
SCRIPT = which("tremaux", path=sysconfig.get_path("scripts"))
SET_ORDER = """
import random
def explore(mouse):
    while True:
        ways = {f"{side} of {mouse.cell}": side for side in mouse.exits}
        yield ways[random.choice(list(set(ways)))]
"""


def start(*command, seed=None):
    environment = {k: v for k, v in os.environ.items() if k != "PYTHONHASHSEED"}
    environment |= {"PYTHONHASHSEED": seed} if seed else {}
    return subprocess.run(command, env=environment, capture_output=True, text=True, timeout=300)


@pytest.mark.slow
def test_a_benchs_rerun_command_repeats_its_run_and_so_does_a_replay():
    Path("sets.py").write_text(SET_ORDER)
    start(*MODULE, "bench", "braided:6:1", "--explorer", "sets.py", "--csv", "rows.csv", seed="5")
    (row,) = read_rows(Path("rows.csv"))
    rerun = shlex.split(row["rerun"])[1:]
    again = json.loads(start(*MODULE, *rerun, "--json", "--log", "run.jsonl").stdout)
    assert (again["moves"], again["turns"]) == (int(row["moves"]), int(row["turns"]))
    replayed = start(*MODULE, "run", "--replay", "run.jsonl", "--json", seed="random")
    assert json.loads(replayed.stdout)["path"] == again["path"]


@pytest.mark.parametrize(
    ("launcher", "arguments"),
    [
        ([SCRIPT], ["race", "--explorer"]),
        ([sys.executable, "-E", SCRIPT], ["run", "--explorer"]),
        ([sys.executable, "-I", "-m", "tremaux"], ["sim"]),
    ],
    ids=["script", "as pipx starts it", "isolated"],
)
def test_each_way_of_starting_has_the_seed_and_keeps_the_exit_code(launcher, arguments):
    if None in launcher:
        pytest.skip("the tremaux script is not installed")
    Path("a b.py").write_text("import os, sys\nos._exit(40 + sys.flags.hash_randomization)")
    assert start(*launcher, *arguments, "a b.py").returncode == 40


def test_an_mms_program_has_the_seed(monkeypatch):
    monkeypatch.setenv("PYTHONHASHSEED", "random")
    Path("flag.py").write_text("import sys\nsys.exit(40 + sys.flags.hash_randomization)")
    maze = tremaux.generate_maze("wilson", 3, 0)
    assert tremaux.run(f'mms:"{sys.executable}" flag.py', maze).exit_code == 40


def test_sets_of_sides_and_headings_need_no_seed():
    assert [hash(way) for way in (*Side, *Heading)] == [0, 1, 2, 3, 1, 2, 3, 4]


@pytest.mark.parametrize(
    ("typed", "argv", "restarts"),
    [
        ("python -u -m tremaux run a.yaml", "-m run a.yaml", True),
        ("python bin/tremaux maze edit a.txt", "bin/tremaux maze edit a.txt", True),
        ("python bin/tremaux run", "bin/tremaux run", False),
        ("python bin/tremaux maze info a.txt", "bin/tremaux maze info a.txt", False),
        ("python -m mine run a.yaml", "-m run a.yaml", False),
        ("python mine.py run a.yaml", "mine.py run a.yaml", False),
        ("python mine.py run a.yaml", "tremaux run a.yaml", False),
        ("python mine.py", "tremaux run a.yaml", False),
    ],
)
def test_only_the_command_restarts_and_only_if_it_may_run_a_users_code(
    typed, argv, restarts, monkeypatch
):
    class Flags:
        hash_randomization, ignore_environment = 1, 0

    started = []
    with monkeypatch.context() as patch:
        patch.delenv("PYTHONHASHSEED", raising=False)
        patch.setattr(hash_seed, "_become", lambda command, _: started.append(command[1:]))
        for name, value in ("orig_argv", typed.split()), ("argv", argv.split()), ("flags", Flags):
            patch.setattr(sys, name, value)
        hash_seed.restart_command_with_hash_seed()
    assert started == [typed.split()[1:]] * restarts
