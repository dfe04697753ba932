"""Only an answer that follows its question sets a robot off."""

import os
import select
import sys

import pytest

from tremaux.cli import calibrate, flash, grade
from tremaux.robot.errors import InputError
from tremaux.robot.mission import Brief
from tremaux.runtime import operator

pytestmark = pytest.mark.skipif(sys.platform == "win32", reason="needs a terminal")


@pytest.fixture
def type_line(monkeypatch):
    keyboard, terminal = os.openpty()
    with os.fdopen(keyboard, "w", 1) as keys, os.fdopen(terminal) as stdin:

        def type_line(text):
            keys.write(f"{text}\n")
            select.select([stdin], [], [])

        monkeypatch.setattr(sys, "stdin", stdin)
        yield type_line


@pytest.mark.parametrize("stray", ["", "y"])
def test_a_stray_line_does_not_say_that_the_robot_is_back(type_line, monkeypatch, stray):
    type_line(stray)
    monkeypatch.setattr(operator, "_print", lambda question: type_line("n"))
    assert not operator.TerminalOperator().has_put_back(Brief(), "It stalled.", by_default=True)


def test_a_stray_line_does_not_resume_a_run(type_line, monkeypatch):
    type_line("y")
    monkeypatch.setattr(operator, "_print", lambda question: type_line(""))
    assert not operator.TerminalOperator().has_put_back(Brief())


@pytest.mark.parametrize("ask", [flash._ask, grade._agrees_to_go_unconfined])
def test_only_a_yes_after_the_question_uploads_or_grades(type_line, monkeypatch, ask):
    answers = ["", " Yes"]
    monkeypatch.setattr(operator, "_print", lambda question: type_line(answers.pop(0)))
    type_line("y")
    with pytest.raises(InputError, match=r"nothing was uploaded|nobody was graded"):
        ask("a risk")
    type_line("n")
    ask("a risk")
    assert not answers


def test_a_stray_enter_does_not_answer_for_calibration(type_line, monkeypatch):
    def ask(prompt):
        type_line("950")
        return sys.stdin.readline()

    type_line("")
    monkeypatch.setattr("builtins.input", ask)
    assert calibrate._Keyboard().number("How far did it go?", 1000, 500, 1500) == 950
