"""Each format gives the right maze, and each doubt a message that names its option."""

import json
import re
from dataclasses import fields, replace

import numpy as np
import pytest

from tests.sim.formats import samples
from tests.sim.formats.samples import BLOCKS, SQUARE, TEXTS, THIN, drawn, lines, remasked
from tremaux.robot.compass import Heading
from tremaux.robot.errors import InputError
from tremaux.sim.formats import ReadOptions, dump_maze, parse_maze
from tremaux.sim.formats.options import ReadKeywords
from tremaux.sim.generators import generate_maze
from tremaux.sim.maze import Maze

SMALL = parse_maze("""
    o---o---o---o
    | S |       |
    o   o---o   o
    |         G |
    o---o---o---o
""")


def test_a_drawing_is_read_with_north_at_the_top():
    assert SMALL.walls.tolist() == [[12, 11], [5, 13], [6, 3]]
    assert (SMALL.start, SMALL.goals, SMALL.assumptions) == ((0, 1), ((2, 0),), ())


@pytest.mark.parametrize(
    "drawing",
    [
        "+--+--+--+\n|S |     |\n+  +--+  +\n|       G|\n+--+--+--+",
        "+-+-+-+\n|s|   |\n+ +-+ +\n|    g|\n+-+-+-+",
        "o - o - o - o\n| A |       |\no   o - o   o\n|         B |\no - o - o - o",
        "+--+--+--+\n|S |     |\n|  |     |\n+  +--+  +\n|        |\n|      G |\n+--+--+--+",
        "┌───┬───────┐\n│ S │       │\n│   └───╴   │\n│         G │\n└───────────┘",
        "+   +---+---+\n|   |       |\n+   +---+   +\n|           |\n+---+---+   +",
        "+---+---+---+\n    |       |\n+   +---+   +\n|\n+---+---+---+",
        "+---+---+---+\n| S |       |\n+ . +---+   +\n| . . . . G |\n+---+---+---+",
        "  +--+--+--+\n1 |S |     |\n  +  +--+  +\n0 |       G| <- goal\n  +--+--+--+\n   0  1  2",
        "+------+\n| Mine |\n+------+\n\n+-+-+-+\n|S|   |\n+ +-+ +\n|    G|\n+-+-+-+",
    ],
)
def test_dialects_of_posts_text(drawing):
    assert parse_maze(drawing) == SMALL


def test_walls_drawn_with_underscores():
    assert parse_maze(" _____\n| |_  |\n|_____|").walls.tolist() == SMALL.walls.tolist()


def test_a_mark_on_a_post_means_the_four_cells_around_it():
    maze = parse_maze(
        "OSHWDEM v1\n+---+---+---+\n| A |       |\n+   +   B   +\n|           |\n"
        + "+---" * 3
        + "+"
    )
    assert (maze.start, maze.goals) == ((0, 1), ((1, 0), (1, 1), (2, 0), (2, 1)))


def test_an_arrow_gives_the_start_and_heading():
    maze = parse_maze("o---o---o\n| G   < |\no---o---o")
    assert (maze.start, maze.heading) == ((1, 0), Heading.WEST)


@pytest.mark.parametrize(
    ("top", "bottom", "goals"),
    [
        ("|   |       |", "|           |", ((1, 0), (1, 1))),
        ("|  4|  1   0|", "|  3   2   1|", ((2, 1),)),
        ("| v | >   * |", "| >   >   ^ |", ((2, 1),)),
    ],
)
def test_the_maps_that_ukmarsbot_prints(top, bottom, goals):
    log = ["RDY", "> W", "o---o---o---o", top, "o   o###o   o", bottom, "o---o---o---o", "", "> "]
    maze = parse_maze("\r\n".join(log).encode())
    assert (maze.walls.tolist(), maze.start, maze.goals) == (SMALL.walls.tolist(), (0, 0), goals)


@pytest.mark.parametrize(("across", "upright"), [(" . ", "."), ("···", ":"), ("Â·Â·Â·", ":")])
def test_unknown_walls_are_walls_unless_told(across, upright):
    drawing = f"+---+---+\n| G     |\n+{across}+---+\n| S {upright}   |\n+---+---+"
    assert parse_maze(drawing).shortest_moves is None
    assert "2 unknown walls" in parse_maze(drawing).assumptions[0]
    assert parse_maze(drawing, unknown="open").shortest_moves == 1


@pytest.mark.parametrize(
    ("kind", "format", "expected"),
    [
        ("posts-in-cells", "posts-text", THIN),
        ("num", "num", THIN),
        ("c-flat", "c-array", SQUARE),
        ("udacity", "udacity-mask", SQUARE),
        ("hex", "hex-grid", replace(THIN, goals=THIN.goals[:1])),
        ("json-cells", "json-cells", replace(THIN, goals=THIN.goals[:1])),
        ("pyamaze", "pyamaze-csv", replace(THIN, start=(7, 0), goals=((0, 5),))),
    ],
)
def test_thin_walled_formats(kind, format, expected):
    maze = parse_maze(TEXTS[kind])
    assert (maze, maze.format) == (expected, format)


@pytest.mark.parametrize("kind", list(TEXTS)[list(TEXTS).index("csv") :])
def test_block_formats(kind):
    expected = replace(Maze.from_blocks(BLOCKS == 1), start=(1, 1), goals=((5, 3),))
    if kind == "art-gaps":
        expected = replace(Maze.from_blocks(samples.with_gaps()), start=(0, 5), goals=((10, 1),))
    assert parse_maze(TEXTS[kind]) == expected


@pytest.mark.parametrize(
    "text",
    [
        "0 1 0\n0 0 0",
        "[[0, 1, 0], [0, 0, 0]]",
        "[[0 1 0]\n [0 0 0]]",
        "[0, 1, 0]\n[0, 0, 0]",
        "array([[0., 1., 0.],\n       [0., 0., 0.]])",
        "[[false, true, false], [false, false, false]]",
        "0.000e+00 1.000e+00 0.000e+00\n0.000e+00 0.000e+00 0.000e+00",
        ",0,1,2\n0,0,1,0\n1,0,0,0",
        "c1,c2,c3\n0,1,0\n0,0,0",
        "2 3\n0 -1 0\n0 0 0",
        "int m[] = {\n  0, 1, 0,\n  0, 0, 0};",
        "int dx[] = {0, 1, 0, -1};\nint m[2][3] = {{0,1,0}, // top\n {0,0,0}}; /* {1,1,1} */",
        "STEPS = [(0, 1), (1, 0)]\nmaze = [[0, 1, 0],  # top\n        [0, 0, 0]]\nend = (1, 2)",
        'maze = [\n    "S#.",\n    "..G",\n]',
        "char m[2][3] = {{'S', '#', ' '}, {' ', ' ', 'E'}};",
        '{"name": "mine", "grid": [[0, 1, 0], [0, 0, 0]], "goal": {"x": 2, "y": 1}}',
        '{"maze": ["A# ", "  B"]}',
        "0 1 0\n0 0 0\nStart: 0,0\nEnd: 1,2",
        "1 = path, 0 = wall\n1,0,1\n1,1,1",
        "// 0 means wall\nint[][] m = {{1, 0, 1}, {1, 1, 1}};",
        "maze = [0 1 0; 0 0 0];",
        "⬜⬛⬜\n⬜⬜⬜",
    ],
)
def test_other_spellings_of_one_grid(text):
    assert parse_maze(text) == Maze.from_blocks([[0, 1, 0], [0, 0, 0]])


@pytest.mark.parametrize("middle", ["     ", ""])
def test_a_row_may_be_all_floor(middle):
    maze = parse_maze(lines(["#####", "#####", middle, "#####", "#####"]))
    assert (maze.size, maze.start, maze.goals) == ((5, 5), (0, 2), ((4, 2),))


def test_leading_spaces_are_floor():
    maze = parse_maze("  #B\n #  \nA  #\n")
    assert (maze.size, maze.shortest_moves) == ((4, 3), 5)


def test_six_columns_of_blocks_are_not_a_list_of_cells():
    assert parse_maze("0,1,S,1,0,0\n0,1,0,0,G,1\n0,0,1,1,1,1").size == (6, 3)
    assert parse_maze("0 0 0 0 1 1\n0 1 0 1 0 0\n1 0 0 1 1 0\n1 1 0 0 0 0").size == (6, 4)
    assert parse_maze("0 0 0 0 1 1\n0 1 1 0 0 1\n1 0 0 1 1 0\n1 1 1 1 0 0").size == (2, 2)


def test_a_maz_file_with_its_origin_at_the_top_left_or_with_flags():
    assert parse_maze(SQUARE.walls.T[::-1].tobytes()) == SQUARE
    flagged = parse_maze((SQUARE.walls | 0xF0).tobytes())
    assert flagged == SQUARE and "the other bits are not walls" in flagged.assumptions


@pytest.mark.parametrize(
    "cell",
    [
        lambda sides: {"walls": dict(zip(["top", "right", "bottom", "left"], sides, strict=True))},
        lambda sides: {"walls": sides},
        lambda sides: {f"{name}Open": not on for name, on in zip("NESW", sides, strict=True)},
        lambda sides: {"walls": [name for name, on in zip("NESW", sides, strict=True) if on]},
    ],
)
def test_json_cells_in_one_list(cell):
    cells = [
        {"x": x, "y": THIN.height - 1 - y, **cell([THIN.wall((x, y), side) for side in Heading])}
        for x, y in samples.cells(THIN)
    ]
    assert parse_maze(json.dumps({"cells": cells})) == THIN


def test_collapsing_finds_the_cells_at_any_pitch():
    maze = generate_maze("braided", (5, 3), seed=2)
    rows, columns = np.resize([1, 3], 7), np.resize([2, 5], 11)
    squares = np.where(BLOCKS == 1, 1, 0).repeat(rows, axis=0).repeat(columns, axis=1)
    assert parse_maze(drawn(" #", squares=squares), collapse=True) == maze
    assert parse_maze(drawn("01SG", ",", BLOCKS[1:-1, 1:-1]), collapse=True) == maze


def settled(message):
    """The first option that a message offers, as keywords."""
    name, value = re.search(r"[Ss]ettle it with --([\w-]+) (\S+)", message).groups()
    name = name.replace("-", "_")
    assert f"maze.{name}" in message and f"{name}=" in message
    return {name: value.strip('"')}


@pytest.mark.parametrize(
    ("text", "cause", "moves"),
    [
        ("{{1,0,0,0},{1,1,0,1},{0,1,0,0},{0,1,1,1}}", "corners", 6),
        (drawn("10SG", ","), "outer wall", parse_maze(TEXTS["csv"]).shortest_moves),
        ("S1000\n01110\n00010\n01110\n0111G", "reached only if", 8),
        ("0,S,0\n1,1,F\n0,S,0", "2 starts", 2),
        ("o---o---o---o\n| S   S   G |\no---o---o---o", "2 starts", 2),
        ("## # ##\n#     #\n#S#####", "2 gaps", 3),
        ("0 0 0\n0 0 0\n0 0 0\nStart: 0,0\nEnd: 0,2", "row, column or x, y", 2),
        ("2,0,7\n0,1,0", "'7'", 2),
        ("######\n#S**G#\n#    #\n######", "'*'", 3),
        ("#######\n#S    #\n# # # #\n#    G#\n# # # #", "cut off", 6),
        (json.dumps({"cells": remasked(SQUARE, "SEWN").tolist()}), "mirror", SQUARE.shortest_moves),
    ],
)
def test_an_ambiguous_file_names_the_option_that_settles_it(text, cause, moves):
    with pytest.raises(InputError, match=re.escape(cause)) as error:
        parse_maze(text)
    assert parse_maze(text, **settled(str(error.value))).shortest_moves == moves


def test_bits_may_skip_one():
    text = lines(" ".join(map(str, column * 2 + 1)) for column in remasked(THIN, "ESWN"))
    assert parse_maze(text, bits="xeswn") == THIN


def one_sided(maze):
    walls = maze.walls.copy()
    walls[2, 3] ^= 2
    return walls


NUM = TEXTS["num"].splitlines()


@pytest.mark.parametrize(
    ("data", "message"),
    [
        ("", "empty"),
        (TEXTS["posts"][:200], "line 6: .* cut off"),
        (TEXTS["posts"].replace("\n|", "\n| ", 1), "line 2: "),
        ("o---o---o\n|       |\no-  o   o\n|       |\no---o---o", "line 3: '-', character 2"),
        (TEXTS["posts"] + "\n" + TEXTS["posts"].replace("S", " "), "line 15: a second drawing"),
        ("0,1,0\n0,0\n0,0,0", "line 2: this row is 2 long"),
        ("0,1\n0,0,0\n0,0,0", "line 1: this row is 2 long"),
        ("0,1,0\n0,,0\n0,0,0", "line 2: item 2 is empty"),
        ("0,0,0\n0,1,0\n0,#REF!,0", "line 3: "),
        ("#####\n#S  #\n# ##\n#  G#\n#####", "line 3: this row is shorter"),
        (" #  B \n # ## \n#    #\nA  ", "line 4: .* cut off"),
        (TEXTS["art-spaced"].replace("# - -", "# --", 1), "line 2: .* not evenly spaced"),
        (lines(NUM[:2]), "line .: .* cut off"),
        ("4\n....\n.#G.\n..S.", "line 4: .* promises 4"),
        ("0 1\n0 0\nStart: 0,0\nEnd: 5,5", "line 4: the goal 5,5 is outside the 2 x 2 maze"),
        ("{{0,1,0},\n{0,0,0},\n{0,", "line 3: the array is not closed"),
        (TEXTS["json-cells"][:500], r"line \d+: .* cut off"),
        (lines(NUM[:20]), "line 20: .* cut off"),
        (lines(NUM[:18]), r"line \d+: the outer wall is open to the east"),
        (lines([*NUM[:9], "1 3 0 2 0 1", *NUM[10:]]), "line 10: expected a cell"),
        (lines([*NUM, "0 0 1 1 1 1"]), "line 49: .* other walls on line 1"),
        (dump_maze(SQUARE, "maz")[:255], "256 bytes, but this has 255"),
        (one_sided(SQUARE).tobytes(), r"byte \d+: a one-sided wall.*\(2, 3\)"),
        (lines(",".join(map(str, 15 - c)) for c in one_sided(THIN)), "line [34], item 4: a one-s"),
        (dump_maze(THIN, "png")[:200], "cut off or damaged"),
        (b"PK\3\4 and so on", "save the sheet as CSV"),
    ],
    ids=lambda value: str(value)[:24],
)
def test_a_damaged_file_is_refused_with_its_line_and_cause(data, message):
    with pytest.raises(InputError, match=message):
        parse_maze(data)


@pytest.mark.parametrize(
    "data",
    [
        "Dear diary,\nnothing happened today.\n",
        "name,age\nbob,3\nann,4\n",
        "1,2,3\n4,5,6\n7,8,9\n",
        "(0, 0)\n(0, 1)\n(1, 1)\n",
        "maze: a.txt\nexplorer: flood\n",
        '{"name": "x", "files": ["dist", "src"]}',
        "+------+\n| name |\n+------+\n| anna |\n+------+",
        "3\n0 0 0\n1 2 0\n2 4 0\n12\n" + lines(f"{n} {n + 1}" for n in range(12)),
        "#########\n#       #\n#########\n" + "import this\n" * 60,
        dump_maze(THIN, "svg"),
        bytes(range(256)),
        b"Just two hundred and fifty-six bytes of text. ".ljust(256, b"o"),
    ],
    ids=lambda value: str(value)[:24],
)
def test_what_is_no_maze_is_refused(data):
    with pytest.raises(InputError, match="not a maze"):
        parse_maze(data)


@pytest.mark.parametrize(
    "text",
    [
        lines(["0," * 4096 + "0"] * 2),
        "0,0\n" * 4097,
        "0\n" * 100_000,
        "o---" * 4097 + "o\n|" + " " * 16387 + "|\n" + "o---" * 4097 + "o",
        "0 0 1 1 1 1\n999999999 0 1 1 1 1\n",
        "[" + "[0,0,0]," * 5000 + "]",
    ],
    ids=len,
)
def test_a_maze_past_the_limit_is_refused(text):
    with pytest.raises(InputError, match="the limit is 4096 x 4096"):
        parse_maze(text)


def test_a_maze_at_the_limit_is_read():
    assert parse_maze(lines(["0," * 4095 + "0"] * 2)).size == (4096, 2)
    assert parse_maze("0,0\n" * 4096).size == (2, 4096)


def test_json_nesting_is_bounded():
    with pytest.raises(InputError, match="nested too deeply"):
        parse_maze('{"a":' * 200_000)


@pytest.mark.parametrize(
    ("options", "message"),
    [
        ({"colapse": True}, "Did you mean 'collapse'"),
        ({"bits": "NEWW"}, "once each"),
        ({"start": "here"}, "x,y"),
        ({"unknown": "walls"}, "Did you mean 'wall'"),
        ({"goal": (9, 9)}, "outside the 3 x 2 maze"),
        ({"start": (1, 1)}, "inside a wall"),
        ({"wall": "#"}, "no square holds the wall"),
        ({"goal_mark": "Z"}, "no square holds the goal mark"),
    ],
)
def test_a_wrong_option_is_explained(options, message):
    with pytest.raises(InputError, match=message):
        parse_maze("0,1,0\n0,0,0", **options)


def test_each_option_is_a_keyword():
    assert list(ReadKeywords.__annotations__) == [field.name for field in fields(ReadOptions)]
