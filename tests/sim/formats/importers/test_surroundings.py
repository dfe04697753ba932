"""Mazes amid programs, notes and terminal output: what these say is heeded, and no more."""

import json
from dataclasses import replace

import pytest

from tests.sim.formats.samples import RESAVED, TEXTS, lines
from tests.sim.formats.test_reading import settled
from tremaux.robot.errors import InputError
from tremaux.sim.formats import parse_maze
from tremaux.sim.maze import Maze

ROWS = [[0, 1, 0, 0], [0, 1, 0, 1], [0, 0, 0, 0]]
GRID = Maze.from_blocks(ROWS)
FLAT = [square for row in ROWS for square in row]
ART = ["#######", "#S#   #", "# # # #", "#   #E#", "#######"]
POSTS = ["+---+---+---+", "|   |       |", "+   +---+   +", "|           |", "+---+---+---+"]


def each_row(pattern):
    return lines(pattern.format(str(row)[1:-1]) for row in ROWS)


@pytest.mark.parametrize(
    "text",
    [
        "let maze = vec![\n" + each_row("vec![{}],") + "];",
        "val maze = arrayOf(\n" + each_row("intArrayOf({}),") + ")",
        "grid:\n" + each_row("  - [{}]"),
        "#include <stdio.h>\nint main(void) {\nint m[] = {\n" + each_row("{},") + "};\n" * 40,
        "int maze[3][4] = {" + str(FLAT)[1:-1] + "};",
        f"STEPS = [[0, 1], [1, 0], [0, -1], [-1, 0]]\nmaze = {ROWS}",
        f"maze = {ROWS}\nend = randint(0, 3)",
        f"maze = {ROWS}\nseen = {[[0] * 4] * 3}",
        str(ROWS).replace("0", "OPEN").replace("1", "WALL"),
        json.dumps({"width": 4, "height": 3, "data": FLAT}),
        "WALL = 0\nPATH = 1\nmaze = " + str([[1 - square for square in row] for row in ROWS]),
        "Walls: 0 missing\nSource: 2019, 3rd round\nMaze 0: walls of oak\n" + each_row("{}"),
        "# 0 = open path\n" + each_row("{}").replace(",", ""),
    ],
)
def test_a_grid_in_a_program(text):
    assert parse_maze(text) == GRID


@pytest.mark.parametrize(
    "text",
    [
        'MAZE = """' + "\n".join(ART) + '""".splitlines()\n',
        "maze = [\n" + lines(f'list("{row}"),' for row in ART) + "]",
        "maze = [\n" + lines(f'["{row}"],' for row in ART) + "]",
        "maze = (\n" + lines(f'"{row}\\n"' for row in ART) + ")",
        "char[][] maze = {\n" + lines(f'"{row}".toCharArray(),' for row in ART) + "};",
        json.dumps({"maze": lines(ART)}),
        RESAVED["fence"](lines(ART)),
        lines("   ".join(row.replace(" ", ".")) for row in ART),
    ],
)
def test_art_in_a_program(text):
    assert parse_maze(text) == parse_maze(lines(ART))


@pytest.mark.parametrize(
    "text",
    [
        *(lines(POSTS).replace("+", post) for post in ".:*# "),
        lines(f"09:41:07.250 -> {line}" for line in POSTS),
        lines(f"\x1b[32m{line}\x1b[0m" for line in POSTS),
        json.dumps({"maze": POSTS}),
        lines([*POSTS, "Start: 0,0", "Goal: 1,1"]),
    ],
)
def test_posts_in_other_dress(text):
    assert parse_maze(text) == parse_maze(lines(POSTS))


def test_marks_set_into_the_outer_wall():
    maze = parse_maze(lines(["+-S-+---+---+", *POSTS[1:-1], "+---+---+-E-+"]))
    assert maze == replace(parse_maze(lines(POSTS)), start=(0, 1), goals=((2, 0),))


def test_letters_that_mark_nothing_are_mentioned():
    drawing = "+---+---+\n| M   C |\n+---+---+"
    assert "'C' and 'M'" in parse_maze(drawing).assumptions[0]


@pytest.mark.parametrize(
    "code",
    [
        "start, end = (2, 0), (0, 3)",
        "self.start = (2, 0)\nself.goal = (0, 3)",
        "int[] start = {2, 0};\nint[] end = new int[] {0, 3};",
        "Point src = new Point(2, 0), dest = new Point(0, 3);",
        "int startRow = 2, startCol = 0;\nint endRow = 0, endCol = 3;",
        "#define START_ROW 2\n#define START_COL 0\ngoal_row, goal_col = 0, 3",
        "Entry: ['2', '0']\nExit: ['0', '3']",
    ],
)
def test_the_start_and_goal_that_a_program_names(code):
    assert parse_maze(f"maze = {ROWS}\n{code}\n") == replace(GRID, start=(0, 0), goals=((3, 2),))


@pytest.mark.parametrize(
    "ends",
    [{"start": "2,0", "end": "(0, 3)"}, {"startX": 0, "startY": 2, "endX": 3, "endY": 0}],
)
def test_the_start_and_goal_that_json_names(ends):
    maze = parse_maze(json.dumps({"maze": ROWS, **ends}))
    assert maze == replace(GRID, start=(0, 0), goals=((3, 2),))


def test_a_legend_outranks_the_usual_marks():
    maze = parse_maze("0=path 1=wall 2=exit 3=start\n3 1 0\n0 0 2")
    assert (maze.start, maze.goals) == ((0, 1), ((2, 0),))


@pytest.mark.parametrize(
    ("text", "size", "moves"),
    [
        ("D7\n\n0,0\n1,0\nE\n", (2, 1), 1),
        ("D17\n903\nEEE\n\n0,2\n1,1\n", (3, 3), 2),
        ("2\n1,6\n1,12\n", (2, 2), 0),
        ("A B", (3, 1), 2),
        ("A  \n# B\n", (3, 2), 3),
        ("A  \n#  \n# B\n", (3, 3), 4),
        ("A   \n    \n# ##\n#  B\n", (4, 4), 6),
        ("###B#\n### #\n#   #\n# # #\n# # #\n# # #\n# # #\n   A#\n", (5, 8), 7),
        ("Corridor\nby Ann\nS,0,0,G\nNot hard.\n", (4, 1), 3),
    ],
)
def test_small_and_open_mazes(text, size, moves):
    maze = parse_maze(text)
    assert (maze.size, maze.shortest_moves) == (size, moves)


@pytest.mark.parametrize(
    ("text", "cause", "moves"),
    [
        (lines([*POSTS, "Goal: 2,1"]), "line 6: the goal 2,1 may count from the top", 3),
        ("1,1,1,1,1\n1,0,1,1,1\n1,1,1,1,1\n1,1,1,0,1\n1,1,1,1,1", "obstacle", 8),
    ],
)
def test_a_doubt_names_its_option(text, cause, moves):
    with pytest.raises(InputError, match=cause) as error:
        parse_maze(text)
    assert parse_maze(text, **settled(str(error.value))).shortest_moves == moves


@pytest.mark.parametrize(
    ("text", "message"),
    [
        (lines([*POSTS, "Goal: 20,10"]), "line 6: the goal 20,10 is outside"),
        ("height 5\nwidth 4\n" + each_row("{}"), "line 5: .* promises 5"),
        (TEXTS["art-gaps"] + "\n" + TEXTS["art-gaps"], "line 9: a second maze"),
        (json.dumps({"size": 4, "walls": [[0, 1], [1, 1], [1, 0]]}), "lists walls"),
        (json.dumps({"horizontal": ROWS, "vertical": ROWS}), "lists walls"),
        ("01001000 01100101\n01101100 01101111", "line 1: item 9"),
        ("val maze = arrayOf(\n" + each_row("intArrayOf({}),"), "line 4: .* not closed"),
        ("#" * 300_000, "the limit is 4096"),
    ],
    ids=lambda value: value[:24],
)
def test_what_would_be_misread_is_refused(text, message):
    with pytest.raises(InputError, match=message):
        parse_maze(text)


@pytest.mark.parametrize("encoding", ["utf-8", "utf-16"])
def test_vast_text_with_an_emoji_is_refused(encoding):
    data = "🐭".encode(encoding) + "0".encode(encoding.replace("16", "16-le")) * 20_000_001
    with pytest.raises(InputError, match="text with emoji is 20,000,000"):
        parse_maze(data)


@pytest.mark.parametrize("damage", ["NaN", "inf", "n/a", "#DIV/0!", "about 0"])
@pytest.mark.parametrize(("line", "item"), [(1, "S,0"), (4, "1,G")])
def test_a_damaged_first_or_last_row_with_a_mark_is_no_note(damage, line, item):
    damaged = item.replace(item.strip("SG,"), damage)
    with pytest.raises(InputError, match=f"line {line}"):
        parse_maze("S,0,1,0\n1,0,1,0\n0,0,0,0\n0,1,1,G\n".replace(item, damaged))
