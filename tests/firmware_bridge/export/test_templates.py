"""A user's text stays text in generated sources."""

import ast
import re
from dataclasses import replace

import pytest

import tremaux
from tests.firmware_bridge.firmware.bench import described
from tremaux.firmware_bridge.export.sources import sources
from tremaux.runtime.on_board import entry_for

AWKWARD = "a\"b'\\\n#error {{ 7 * 7 }} {% raw %} é"
GEMINI = described(base="gemini")


def contest(explorer="flood", **options):
    entry = replace(entry_for("flood", GEMINI), explorer=str(explorer), options=options)
    return sources("micropython", GEMINI, "gemini", entry)


def test_a_robots_name_is_cut_down_to_one_word():
    header = sources("arduino", GEMINI, AWKWARD)["config.h"].decode()
    assert re.search(r'(?m)^#define NAME "a-b-error-7-7[\w-]*"  //', header)
    config = {}
    exec(sources("micropython", GEMINI, AWKWARD)["config.py"], config)
    assert config["NAME"] == "a_b____error____7___"


def test_an_option_reads_back_as_it_was_given():
    tree = ast.parse(contest(note=AWKWARD)["contest.py"])
    [given] = (node for node in ast.walk(tree) if getattr(node, "arg", "") == "note")
    assert given.value.value == AWKWARD


@pytest.mark.parametrize("options", [{"class": 1}, {"a=1, b": 2}, {"limit": float("inf")}])
def test_an_option_that_cannot_be_written_is_refused(options):
    with pytest.raises(tremaux.InputError, match="Use plain values"):
        contest(**options)


@pytest.mark.parametrize(("file", "module"), [("lambda.py", "my_lambda"), ("1 é'.py", "my_1___")])
def test_an_explorers_file_may_have_any_name(tmp_path, file, module):
    (tmp_path / file).write_text("def explore(mouse):\n    yield [*mouse.exits][0]\n")
    files = contest(tmp_path / file)
    assert f"from {module} import explore".encode() in files["contest.py"]
    assert f"{module}.py" in files
