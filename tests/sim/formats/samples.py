"""One maze written the way each other program writes it, and the ways people save a file."""

import json
from pathlib import Path

import numpy as np

from tremaux.robot.compass import HEADINGS
from tremaux.sim.formats import dump_maze, posts_text
from tremaux.sim.formats.write_text import blocks
from tremaux.sim.generators import generate_maze

KINDS = Path(__file__).parent / "importers" / "kinds"
THIN = generate_maze("wilson", (8, 6), seed=3)
SQUARE = generate_maze("contest", 16, seed=1)
BLOCKS = blocks(generate_maze("braided", (5, 3), seed=2))


def lines(rows):
    return "".join(f"{row}\n" for row in rows)


def cells(maze):
    return [(x, y) for x in range(maze.width) for y in range(maze.height)]


def drawn(symbols, between="", squares=BLOCKS):
    """`symbols` stand for floor, wall, start and goal."""
    return lines(between.join(symbols[square] for square in row) for row in squares)


def literal(before, opening, closing, after, symbols="0123"):
    rows = (f"    {opening}{row}{closing}" for row in drawn(symbols, ", ").splitlines())
    return before + ",\n".join(rows) + after


def hex_grid(maze):
    rows = ("".join(f"{mask:X}" for mask in row) for row in maze.walls.T[::-1])
    ends = (f"{x},{maze.height - 1 - y}" for x, y in (maze.start, maze.goals[0]))
    return lines([*rows, "", *ends, "NNEESSEE"])


def udacity(maze):
    return lines([maze.width, *(",".join(map(str, 15 - column)) for column in maze.walls)])


def pyamaze(maze):
    north, east, south, west = HEADINGS
    return "  cell  ,E,W,N,S\n" + lines(
        f'"({maze.height - y}, {x + 1})",'
        + ",".join(str(int(not maze.wall((x, y), side))) for side in (east, west, north, south))
        for x, y in cells(maze)
    )


def json_cells(maze):
    rows = [
        [{str(side): maze.wall((x, y), side) for side in HEADINGS} for x in range(maze.width)]
        for y in reversed(range(maze.height))
    ]
    start, goal = ({"row": maze.height - 1 - y, "col": x} for x, y in (maze.start, maze.goals[0]))
    return json.dumps({"maze": rows, "start": start, "goal": goal}, indent=2) + "\n"


def remasked(maze, order):
    """The masks, indexed [x, y], with their bits in another order."""
    walls = maze.walls.astype(int)
    return sum((walls >> "NESW".index(side) & 1) << bit for bit, side in enumerate(order))


def with_gaps():
    squares = np.where(BLOCKS == 1, 1, 0)
    squares[1, 0] = squares[-2, -1] = 0
    return squares


TEXTS = {
    "posts": posts_text(THIN),
    "posts-plus": posts_text(THIN).replace("o", "+"),
    "posts-in-cells": lines(",".join(line) for line in posts_text(THIN).splitlines()),
    "num": dump_maze(THIN, "num").decode(),
    "c-flat": dump_maze(SQUARE, "c").decode(),
    "c-nested": dump_maze(THIN, "c").decode(),
    "hex": hex_grid(THIN),
    "udacity": udacity(SQUARE),
    "pyamaze": pyamaze(THIN),
    "json-cells": json_cells(THIN),
    "csv": drawn("01SG", ","),
    "csv-digits": drawn("0124", ", "),
    "csv-blanks": drawn(["", "x", "S", "E"], ","),
    "spaced": drawn("0123", " "),
    "digits": drawn("01SG"),
    "java": literal("int[][] maze = {\n", "{", "}", "\n};\n"),
    "python": literal("maze = [\n", "[", "]", ",\n]\n"),
    "art": drawn(" #AB"),
    "art-dots": drawn(".#SE"),
    "art-letters": drawn("OXAB"),
    "art-spaced": drawn("-#sg", " "),
    "art-gaps": drawn(" #", squares=with_gaps()),
    "art-legend": "7x11* o12\n" + drawn(" *12"),
}
COMMAS = {"posts-in-cells", "udacity", "pyamaze", "csv", "csv-digits", "csv-blanks"}


def _each_line(change):
    return lambda text: lines(change(line) for line in text.splitlines())


def _in_the_middle(line):
    def insert(text):
        rows = text.splitlines()
        return lines([*rows[: len(rows) // 2], line, *rows[len(rows) // 2 :]])

    return insert


RESAVED = {
    "bom": lambda text: text.encode("utf-8-sig"),
    "utf-16": lambda text: text.encode("utf-16"),
    "utf-16-be-bare": lambda text: text.encode("utf-16-be"),
    "utf-16-le-bare": lambda text: text.encode("utf-16-le"),
    "crlf": lambda text: text.replace("\n", "\r\n").encode(),
    "cr": lambda text: text.replace("\n", "\r").encode(),
    "no-last-newline": lambda text: text.rstrip("\n"),
    "title": lambda text: "Finals 2019, maze no. 2 (Zoë's)\n" + text,
    "cp1252-title": lambda text: ("Labyrinthe de Trémaux\n\n" + text).encode("cp1252"),
    "underlined-title": lambda text: "MAZE 1\n======\n\n" + text,
    "dashed-title": lambda text: "-----------\nOur maze\n-----------\n" + text,
    "comment": lambda text: "# Practice maze [2], 16x16\n" + text,
    "heading": lambda text: "#\n### Maze ###\n#\n" + text,
    "dated": lambda text: "2024-05-01\n" + text + "(c) 2020\n",
    "notes": lambda text: text + "Best time: 12.5 s, 3 runs.\nS = start, G = goal\n",
    "notes-apart": lambda text: text + "\n\nNotes:\n- built 2024-01-02\n- see [1] and (2, 3)\n",
    "blank-ends": lambda text: "\n\n" + text + "\n\n",
    "blank-inside": _in_the_middle(""),
    "double-spaced": lambda text: text.replace("\n", "\n\n"),
    "indented": _each_line(lambda line: "    " + line),
    "tab-indented": _each_line(lambda line: "\t" + line),
    "trailing-spaces": _each_line(lambda line: line + "  "),
    "stripped": _each_line(str.rstrip),
    "nbsp": lambda text: text.replace(" ", "\u00a0").encode(),
    "fence": lambda text: f"Here it is:\n\n```text\n{text}```\n",
    "bare-fence": lambda text: f"```\n{text}```\n",
    "lower": str.lower,
    "upper": str.upper,
}
RESAVED_BY_SPREADSHEETS = {
    "semicolons": lambda text: text.replace(",", ";"),
    "tabs": lambda text: text.replace(",", "\t"),
    "empty-rows": lambda text: ",,,,\n" + text + ",,,,,,,,,,\n,,,,,,,,,,\n",
    "empty-row-inside": _in_the_middle("," * 10),
    "title-row": lambda text: "My maze,,,,,,,,,,\n,,,,,,,,,,\n" + text + "Made by me,,,\n",
    "trailing-commas": _each_line(lambda line: line + ",,"),
    "empty-first-column": _each_line(lambda line: "," + line),
    "separator-hint": lambda text: "sep=;\n" + text.replace(",", ";"),
    "quoted": _each_line(lambda line: ",".join(f'"{item}"' for item in line.split(","))),
}
