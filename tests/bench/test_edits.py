"""A program that is edited during a batch."""

from pathlib import Path

import pytest

from tests.bench.conftest import read_rows

EDITOR = """
    from pathlib import Path

    def control(robot):
        Path({!r}).write_text({!r})
        yield 0, 0
"""


@pytest.mark.parametrize(
    ("name", "text", "stops"),
    [("helper.py", "KP = 2", True), ("helper.py", "KP = 1", False), ("notes.py", "KP = 2", False)],
)
def test_only_a_change_to_its_own_code_stops_the_batch(cli, write, name, text, stops):
    write("bot/mine.py", "import machine, helper")
    write("bot/helper.py", "KP = 1")
    write("bot/notes.py", "KP = 1")
    write("editor.py", EDITOR.format(str(Path("bot", name).resolve()), text))
    programs = "--program", "editor.py:control", "--program", "bot/mine.py"
    ended = cli("bench", "wilson:3:1", *programs, "--jobs", 1, "--csv", "rows.csv")
    assert (ended.code, "helper.py has changed" in ended.err) == (2 * stops, stops)
    assert len(read_rows(Path("rows.csv"))) == (0 if stops else 2)
