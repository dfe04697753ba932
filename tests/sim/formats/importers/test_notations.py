"""The many ways to list a maze's cells or draw its walls: each gives that maze, or a refusal."""

import json
import re
from pathlib import Path

import numpy as np
import pytest

from tests.sim.formats.samples import RESAVED, SQUARE, THIN, cells, drawn, lines, remasked
from tremaux.robot.compass import HEADINGS
from tremaux.robot.errors import InputError, InputWarning
from tremaux.sim.formats import load_maze, parse_maze, posts_text
from tremaux.sim.formats.write_text import blocks
from tremaux.sim.generators import generate_maze

CASES = Path(__file__).with_name("cases")
MAZES = [THIN, SQUARE, generate_maze("backtracker", (4, 5), 1), generate_maze("braided", 7, 2)]
WORDS = ["north", "east", "south", "west"]


@pytest.mark.parametrize("name", sorted({f.name for f in CASES.iterdir()} - {"up-right-both.txt"}))
def test_one_maze_in_eight_notations(name):
    maze = load_maze(CASES / name)
    assert maze == load_maze(CASES / "underscores-and-dots.txt")
    assert (maze.size, maze.start, maze.shortest_moves) == ((6, 6), (0, 0), 23)


def sides(maze, cell, names, kind):
    """`kind` is walls, open, or inner for the walls without the outer wall."""
    places = set(cells(maze))
    return [
        name
        for name, side in zip(names, HEADINGS, strict=True)
        if maze.wall(cell, side) == (kind != "open")
        and (kind != "inner" or side.step(cell) in places)
    ]


def listing(pattern, names="NESW", between="", header=()):
    def write(maze, kind):
        return lines([*header]) + lines(
            pattern.format(
                x=x, y=y, row=maze.height - 1 - y, x1=x + 1, y1=y + 1,
                sides=between.join(sides(maze, (x, y), names, kind)),
            )
            for x, y in cells(maze)
        )  # fmt: skip

    return write


def grid(maze, kind, names="NESW", join="".join):
    return [
        [join(sides(maze, (x, y), names, kind)) for x in range(maze.width)]
        for y in reversed(range(maze.height))
    ]


def objects(key, join):
    return lambda maze, kind: json.dumps(
        [{"x": x, "y": y, key: join(sides(maze, (x, y), WORDS, kind))} for x, y in cells(maze)]
    )


NOTATIONS = {
    "words": listing("{x},{y} {sides}", [word.upper() for word in WORDS], " ", ["16 16"]),
    "letters": listing("{x} {y} {sides}"),
    "rows": listing("{row};{x};{sides}", "URDL", header=["row;col;sides"]),
    "from-1": listing("({x1}, {y1}): {sides}", ["top", "right", "bottom", "left"], ", "),
    "csv": listing('{x},{y},"{sides}"', between=",", header=["x,y,walls"]),
    "labelled": listing("cell {x} {y} -> {sides}", WORDS, "|"),
    "json-rows": lambda maze, kind: json.dumps(grid(maze, kind)),
    "json-indented": lambda maze, kind: json.dumps(grid(maze, kind), indent=1),
    "json-lists": lambda maze, kind: json.dumps(grid(maze, kind, WORDS, list)),
    "json-key": lambda maze, kind: json.dumps({"name": "mine", "rows": grid(maze, kind)}),
    "json-objects": objects("sides", " ".join),
    "json-exits": objects("exits", list),
    "json-triples": lambda maze, kind: json.dumps(
        [[*cell, "".join(sides(maze, cell, "NESW", kind))] for cell in cells(maze)]
    ),
    "json-places": lambda maze, kind: json.dumps(
        {f"{x},{y}": sides(maze, (x, y), "NESW", kind) for x, y in cells(maze)}
    ),
    "python": lambda maze, kind: "maze = [\n" + lines(f"  {r}," for r in grid(maze, kind)) + "]",
    "grid-csv": lambda maze, kind: lines(map(",".join, grid(maze, kind, "TRBL"))),
    "grid-spaced": lambda maze, kind: lines(
        " ".join(f"{item or '-':4}" for item in row) for row in grid(maze, kind, "nesw")
    ),
}


@pytest.mark.parametrize("kind", ["walls", "open", "inner"])
@pytest.mark.parametrize("name", NOTATIONS)
def test_sides_in_letters_or_words(name, kind):
    for maze in MAZES:
        assert parse_maze(NOTATIONS[name](maze, kind)) == maze


@pytest.mark.parametrize("name", ["words", "rows", "csv", "grid-csv", "grid-spaced", "python"])
def test_they_survive_resaving_but_not_cutting(name):
    text = NOTATIONS[name](THIN, "walls")
    assert [way for way, save in RESAVED.items() if read(save(text)) != THIN] == []
    cuts = range(len(text) // 3, len(text), 3)
    assert [cut for cut in cuts if read(text[:cut]) not in (None, THIN)] == []


def read(text, **options):
    try:
        return parse_maze(text, **options)
    except InputError:
        return None


def mask_list(maze, order, pattern="{row};{x};{mask}", header=()):
    masks = remasked(maze, order)
    return lines(header) + lines(
        pattern.format(x=x, y=y, row=maze.height - 1 - y, mask=masks[x, y]) for x, y in cells(maze)
    )


@pytest.mark.parametrize("maze", MAZES)
def test_a_mask_for_each_cell(maze):
    assert parse_maze(mask_list(maze, "NESW")) == maze
    assert parse_maze(mask_list(maze, "NESW", "{x} {y} 0x{mask:x}")) == maze
    assert parse_maze(mask_list(maze, "WSEN", "{x},{y},{mask:04b}")) == maze
    assert parse_maze(mask_list(maze, "NSEW", header=["row;col;mask"])) == maze
    assert parse_maze(mask_list(maze, "NESW", "{y},{x},{mask}", ["y,x,walls"])) == maze


@pytest.mark.parametrize("order", ["WSEN", "NSEW", "SEWN"])
def test_an_unusual_order_of_bits_is_asked_for(order):
    text = mask_list(SQUARE, order, "{x} {y} {mask}")
    with pytest.raises(InputError, match=f"Settle it with --bits {order}"):
        parse_maze(text)
    assert parse_maze(text, bits=order) == SQUARE


def test_masks_that_leave_out_the_outer_wall_are_not_read_inside_out():
    masks = [[sum(row) for row in column] for column in grid(THIN, "inner", [1, 2, 4, 8], list)]
    assert parse_maze(json.dumps(masks)) == THIN


@pytest.mark.parametrize(
    ("post", "wall", "gap", "side"),
    [
        (" ", "___", "...", "."),
        ("+", "---", "...", ":"),
        ("+", "___", "   ", " "),
        (".", "===", "   ", " "),
    ],
)
def test_walls_and_openings_in_other_strokes(post, wall, gap, side):
    rows = posts_text(THIN).splitlines()
    rows[::2] = [r.replace("   ", gap).replace("---", wall).replace("o", post) for r in rows[::2]]
    rows[1::2] = [
        re.sub("(.)(...)", lambda m: m[1].replace(" ", side) + m[2], r) for r in rows[1::2]
    ]
    assert parse_maze(lines(rows)) == THIN


def north_and_east(symbols, between=" "):
    return lines(between.join(symbols[mask & 3] for mask in row) for row in THIN.walls.T[::-1])


@pytest.mark.parametrize(
    "text",
    [
        (CASES / "up-right-both.txt").read_text(),
        north_and_east("0123"),
        north_and_east("0123", ","),
        north_and_east(".NEB"),
        north_and_east("._|L", ""),
        north_and_east("oabc", ""),
        posts_text(THIN).replace("o", " ").replace("---", "~~~").replace("|", "!"),
        posts_text(THIN).replace("o", " ").replace("---", "_ _"),
        json.dumps([["door", "wall+key"], ["pit", "door"]], indent=1),
    ],
    ids=lambda text: text[:12],
)
def test_a_private_notation_gets_no_advice_but_from_walls(text):
    with pytest.raises(InputError, match=r"Maze\.from_walls") as error:
        parse_maze(text)
    assert not re.search("--(wall|format|start)|damaged", str(error.value))


WIDE = drawn(" #", squares=(blocks(THIN) == 1).repeat(np.resize([1, 3], 17), axis=1).astype(int))


def test_thin_walls_drawn_in_blocks_are_never_read_as_blocks_in_silence():
    with pytest.warns(InputWarning, match="--collapse makes it 8 x 6 cells"):
        assert parse_maze(WIDE).size == (33, 13)
    assert parse_maze(WIDE, collapse=True) == THIN


@pytest.mark.filterwarnings("error")
def test_true_blocks_bring_no_warning():
    assert parse_maze(WIDE, format="blocks").size == (33, 13)
    assert parse_maze(drawn(" #SG", squares=blocks(THIN))).size == (17, 13)


@pytest.mark.parametrize(
    "command", ["maze info", "run --json --maze", "race --json --maze", "bench --explorer flood"]
)
def test_every_command_passes_the_warning_on(command, cli):
    Path("wide.txt").write_text(WIDE)
    assert cli(*command.split(), "wide.txt").err.count("warning: wide.txt: each square") == 1
