"""An explorer goes to a board only in a form that MicroPython compiles."""

import sys
from dataclasses import replace

import pytest

import tremaux
from tests.firmware_bridge.firmware.bench import described
from tremaux.firmware_bridge.export.mpy import compile_mpy, mpy_version
from tremaux.firmware_bridge.export.sources import sources, write_firmware
from tremaux.robot.errors import InputWarning
from tremaux.runtime.on_board import entry_for

GEMINI = described(base="gemini")


@pytest.fixture
def entry(tmp_path):
    def write(source):
        file = tmp_path / "mine.py"
        file.write_text(f"{source}\ndef explore(mouse):\n    yield mouse.exits[0]\n", "utf-8")
        return replace(entry_for("flood", GEMINI), explorer=str(file))

    return write


@pytest.mark.parametrize(
    ("source", "complaint"),
    [
        ("import numpy, heapq\nA = numpy.pi, heapq.nsmallest", r"numpy \(line 1\), heapq.n"),
        ("from tremaux import load_maze\nload_maze('maze.txt')", r"tremaux.load_maze \(line 1\)"),
        (
            '"""Notes."""\n\n# More.\nA = [*"ab"]\nmatch A:\n  case 1: pass',
            "line 5: .* cannot comp",
        ),
        ("try:\n    A = 1\n\nexcept* OSError:\n    pass", "line 4: .* cannot compile"),
        (
            "import numpy\nasync def f(a):\n\n  return [b async for b in a]",
            "line 4: .* cannot comp",
        ),
        ("class A(metaclass=type): pass", "line 1: MicroPython has no metaclasses"),
        ("def other(mouse):\n    yield", "needs :function"),
    ],
)
def test_export_names_what_the_board_lacks(entry, source, complaint, tmp_path):
    with pytest.raises(tremaux.InputError, match=complaint):
        write_firmware("micropython", tmp_path / "board", GEMINI, "gemini", entry(source))
    assert not (tmp_path / "board").exists()


def test_a_spelling_that_micropython_lacks_is_mended(entry):
    files = sources("micropython", GEMINI, "gemini", entry(r'A = "\N{BULLET}"'))
    assert "A = '•'" in files["mine.py"].decode()


def test_a_native_function_goes_as_it_is(entry):
    source = "import micropython\n@micropython.native\ndef f(): pass"
    assert source in sources("micropython", GEMINI, "gemini", entry(source))["mine.py"].decode()


def test_a_whole_export_compiles_to_the_version_that_the_manuals_boards_load():
    files = sources("micropython", GEMINI, "gemini", entry_for("fastest", GEMINI))
    assert {mpy_version(compile_mpy(data, name)) for name, data in files.items()} == {6}


def test_without_mpy_cross_it_exports_with_a_warning(entry, monkeypatch):
    monkeypatch.setitem(sys.modules, "mpy_cross", None)
    with pytest.warns(InputWarning, match="mpy-cross is missing"):
        assert "mine.py" in sources("micropython", GEMINI, "gemini", entry(""))
