"""A maze file past a limit is refused by counting, before the work that would fill the memory."""

import io

import pytest
from PIL import Image

from tremaux import InputError, parse_maze
from tremaux.sim.formats import detect
from tremaux.sim.formats.importers import rows


def picture(size):
    Image.new("1", size).save(file := io.BytesIO(), "PNG")
    return file.getvalue()


FILES = {
    "pixels": (lambda: picture((5000, 4001)), "limit of 20,000,000 pixels"),
    "strip": (lambda: picture((20_001, 9)), "20,000 a side"),
    "goals": (lambda: "S" + "1" * 1000 + "\n" + ("G" * 1001 + "\n") * 1000, "limit is 1,000,000"),
    "strings": (lambda: '{"maze":[' + '""' * 8_000_001, "limit is 8,000,000"),
    "comments": (lambda: "m = [[0, 1], [0, 0]]\n" + "#\n" * 100_000, "comments, and the limit"),
    "sides": (lambda: ("NE,SW," * 2100 + "NE\n") * 2, "a row has 4201 cells"),
    "repeats": (lambda: '[{"x": 1, "y": 2}, {"x": 1, "y": 2}]', r"\(1, 2\) twice"),
}


@pytest.mark.parametrize("name", FILES)
def test_the_refusal_states_the_limit(name):
    content, said = FILES[name]
    with pytest.raises(InputError, match=said):
        parse_maze(content())


@pytest.mark.parametrize("between", [",", " ", "  "])
def test_a_long_line_is_split_in_pieces_to_the_same_symbols(between, monkeypatch):
    line = between.join(["10", "0", "wall", "255"] * 9)
    whole = rows.split(line, between[0])
    monkeypatch.setattr(rows, "HEAD", 7)
    assert rows.split(line, between[0]) == whole and len(whole) == 36


def test_a_lack_of_memory_is_explained(monkeypatch):
    def read(*_):
        raise MemoryError

    monkeypatch.setattr(detect, "read", read)
    with pytest.raises(InputError, match="not enough memory"):
        parse_maze("0,1")
