"""A feedback page shows one run, and its test makes that run again."""

import re
import runpy
from html import unescape
from pathlib import Path

import pytest

from tests.grade.conftest import good_but, notebook, write_all
from tremaux.grade import example
from tremaux.testing import CheckFailed

TWO_FAILURES = """\
def explore(mouse):
    for _ in range(8):
        if mouse.cell == (1, 1):
            raise ValueError(f"bad cell {mouse.cell}")
        yield mouse.exits[0]
"""
BY_CHANCE = """\
import random
from words import WORDS
random.random()
def explore(mouse, seed=None):
    for word in list(WORDS) * 3:
        assert word != "w7" or random.random() < 0.5, (word, seed, mouse.cell)
        yield random.choice(mouse.exits)
"""


@pytest.fixture(autouse=True)
def little_shrinking(no_judge_process, monkeypatch):
    monkeypatch.setattr(example, "_MAX_TRIES", 10)


def example_on(page):
    """Its message, traceback and drawing, and its test."""
    html = Path(page).read_text("utf-8").partition("<h2>The smallest maze")[2]
    html = re.sub(r"<h2>.*|<iframe.*?</iframe>", "", html, flags=re.S)
    *run, _, test = (unescape(t) for _, t in re.findall(r"<(p|pre)>(.*?)</\1>", html, re.S))
    return run, test


def what_the_test_says(test, folder):
    write_all(folder, {"test_feedback.py": test})
    with pytest.raises(CheckFailed) as failed:
        runpy.run_path(f"{folder}/test_feedback.py")["test_the_maze_that_failed"]()
    return str(failed.value)


def test_no_other_mazes_traceback_is_beside_the_replay(grade):
    _, rows = grade({"a.py": TWO_FAILURES}, "contest:16:10", "--feedback", "pages")
    assert re.search("ended in no_route.*ended in explorer_error", rows["a"]["problem"])
    run, _ = example_on("pages/a.html")
    assert "ValueError" not in "".join(run)
    assert re.search("In other mazes.*bad cell", Path("pages/a.html").read_text("utf-8"), re.S)


def test_the_test_fails_as_the_page_says(grade, monkeypatch):
    monkeypatch.setenv("PYTHONHASHSEED", "1")
    files = {
        "chance/lab 3/m (1).py": BY_CHANCE,
        "chance/words.py": "WORDS = {f'w{n}' for n in range(12)}",
        "cells/a.ipynb": notebook("%time 1", good_but("assert len(visits) < 3")),
    }
    settings = "--set", "robot.seed=5", "--set", "robot.false_wall=0.05"
    grade(files, "wilson:9:1", *settings, "-j", 1, "--feedback", "pages")
    monkeypatch.setenv("PYTHONHASHSEED", "2")
    for student, folder in ("chance", "chance/lab 3"), ("cells", "cells"):
        run, test = example_on(f"pages/{student}.html")
        assert "AssertionError" in run[1]
        assert what_the_test_says(test, f"class/{folder}") == "\n\n".join(run)
