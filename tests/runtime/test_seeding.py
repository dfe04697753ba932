"""Explorers that draw on the global random generators."""

import random
import runpy
from pathlib import Path

import numpy as np
import pytest

import tremaux
from tests.contract import MAZE
from tests.testing.test_check_explorer import failure, run_pasted
from tremaux.testing import CheckFailed, check_explorer, check_replay

WANDER = """
import random
import numpy as np

def wander(mouse):
    while True:
        yield mouse.exits[(random.randrange(99) + np.random.randint(99)) % len(mouse.exits)]
"""


@pytest.fixture
def wander(tmp_path):
    (tmp_path / "wander.py").write_text(WANDER)
    return runpy.run_path(str(tmp_path / "wander.py"))["wander"]


@pytest.mark.parametrize("flags", [[], ["--set", "robot.seed=7"]])
def test_a_log_made_by_the_command_replays(cli, wander, flags):
    Path("maze.txt").write_text(str(tremaux.generate_maze("wilson", 6, 1)))
    cli("run", "--maze", "maze.txt", "--explorer", "wander.py", "--log", "run.jsonl", *flags)
    assert check_replay(wander, "run.jsonl").moves > 5


def test_a_log_made_from_python_replays_with_the_callers_seed(wander, tmp_path):
    def seed():
        random.seed(3)
        np.random.seed(3)

    seed()
    result = tremaux.run(wander, MAZE, log=tmp_path / "run.jsonl")
    seed()
    assert check_replay(wander, tmp_path / "run.jsonl").path == result.path


@pytest.mark.parametrize("seed", [0, 5])
def test_a_failure_repeats_in_the_pasted_test(wander, seed):
    error = failure(wander, seed=seed)
    assert "walked differently" not in str(error)
    with pytest.raises(CheckFailed) as again:
        run_pasted(str(error), wander=wander)
    assert again.value.result.path == error.result.path


def test_a_check_leaves_the_callers_generators_alone():
    before = random.getstate(), np.random.get_state()[1].tolist()
    check_explorer("flood", MAZE, seed=9)
    assert (random.getstate(), np.random.get_state()[1].tolist()) == before
