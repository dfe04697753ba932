"""However a file was saved it gives the same maze, and however it was damaged, no other."""

import random
import re

import pytest

from tests.sim.formats.samples import (
    COMMAS,
    RESAVED,
    RESAVED_BY_SPREADSHEETS,
    SQUARE,
    TEXTS,
    THIN,
    lines,
)
from tremaux.robot.errors import InputError
from tremaux.sim.formats import dump_maze, parse_maze

FILES = {name: text.encode() for name, text in TEXTS.items()}
FILES |= {"maz": dump_maze(SQUARE, "maz"), "png": dump_maze(THIN, "png")}


@pytest.mark.parametrize("way", RESAVED)
@pytest.mark.parametrize("kind", TEXTS)
def test_a_resaved_file_gives_the_same_maze(kind, way):
    assert parse_maze(RESAVED[way](TEXTS[kind])) == parse_maze(TEXTS[kind])


@pytest.mark.parametrize("way", RESAVED_BY_SPREADSHEETS)
@pytest.mark.parametrize("kind", sorted(COMMAS))
def test_a_file_from_a_spreadsheet_gives_the_same_maze(kind, way):
    assert parse_maze(RESAVED_BY_SPREADSHEETS[way](TEXTS[kind])) == parse_maze(TEXTS[kind])


def walls_or_refusal(data):
    try:
        return parse_maze(data).walls.tolist()
    except InputError:
        return None


@pytest.mark.parametrize("kind", FILES)
def test_a_file_cut_off_anywhere_never_gives_other_walls(kind):
    data = FILES[kind]
    whole = walls_or_refusal(data)
    line_ends = [found.end() for found in re.finditer(b"\n", data)]
    cuts = {*range(len(data) // 4, len(data), len(data) // 150 + 1), *line_ends[3:60]}
    assert [cut for cut in sorted(cuts) if walls_or_refusal(data[:cut]) not in (None, whole)] == []


@pytest.mark.parametrize("kind", sorted(set(TEXTS) - {"json-cells", "c-flat", "c-nested"}))
def test_a_stray_line_inside_is_refused_or_harmless(kind):
    rows = TEXTS[kind].splitlines()
    whole = walls_or_refusal(TEXTS[kind])
    for index in range(1, len(rows)):
        damaged = lines([*rows[:index], "page two follows", *rows[index:]])
        assert walls_or_refusal(damaged) in (None, whole), index


def mutated(data, dice):
    data = bytearray(data)
    for _ in range(dice.choice([1, 1, 2, 5])):
        at, other = dice.randrange(len(data) + 1), dice.randrange(len(data) + 1)
        length = dice.choice([0, 1, 1, 3, 20, len(data)])
        data[at : at + length] = dice.choice(
            [
                b"",
                dice.randbytes(1),
                data[other : other + dice.choice([1, 5, 40])],
                dice.choice(list(FILES.values()))[:80],
                *(dice.choice([b"\n", b",", b"[", b"}", b'"', b"-1", b"99999999999", b"S"]),) * 2,
            ]
        )
    return bytes(data)


OPTIONS = [{}] * 8 + [
    {"collapse": True},
    {"wall": "0"},
    {"wall": "#"},
    {"bits": "XSEWN"},
    {"start": (1, 1), "goal": (0, 0)},
    {"start_mark": "g", "goal_mark": "s"},
    *({"format": family} for family in ("posts", "blocks", "masks", "num")),
]


@pytest.mark.slow
@pytest.mark.parametrize("kind", FILES)
def test_fuzzing_yields_a_maze_or_our_own_error(kind):
    dice = random.Random(kind)
    for _ in range(150):
        data = mutated(FILES[kind], dice)
        try:
            maze = parse_maze(data, **dice.choice(OPTIONS))
        except InputError as error:
            assert str(error).isprintable() and len(str(error)) < 700, data
        else:
            assert maze.format and maze.goals, data
