"""Kinds of file that are easily mistaken: each gives its maze, or a refusal with the true cause."""

import io
import json

import numpy as np
import pytest
from PIL import Image, ImageDraw

from tests.sim.formats.importers.pictures import Style, draw, tiled_example
from tests.sim.formats.samples import BLOCKS, KINDS, RESAVED, THIN, cells, lines
from tremaux.robot.compass import HEADINGS
from tremaux.robot.errors import InputError, InputWarning
from tremaux.sim.formats import load_maze, parse_maze
from tremaux.sim.formats.importers.pictures.tiles import find_tiles
from tremaux.sim.generators import generate_maze
from tremaux.sim.maze import EAST, NORTH, SOUTH, WEST

SIZES = [(4, 3), (4, 4), (5, 5), (8, 6), (6, 9), (12, 5), (16, 16)]


def wall_tables(maze, layout):
    north, east, south, west = (
        (maze.walls.T[::-1] & bit > 0).astype(int) for bit in (NORTH, EAST, SOUTH, WEST)
    )
    return {
        "right, bottom": [east, south],
        "top, left": [north, west],
        "open right, open bottom": [1 - east, 1 - south],
        "four sides": [north, east, south, west],
        "every line": [np.vstack([north, south[-1:]]), np.hstack([west, east[:, -1:]])],
        "inner lines": [east[:, :-1], south[:-1]],
    }[layout]


LAYOUTS = ["right, bottom", "top, left", "open right, open bottom", "four sides"]
LAYOUTS += ["every line", "inner lines"]


def spelt(table, between):
    return lines(between.join(map(str, row)) for row in table)


@pytest.mark.parametrize("layout", LAYOUTS)
@pytest.mark.parametrize(
    ("head", "gap"),
    [("{h} {w}\n", "\n"), ("", "\n"), ("{w}\n{h}\n\n", "\n\n"), ("First walls\n", "Other walls\n")],
)
def test_tables_of_walls_are_not_taken_for_blocks(layout, head, gap):
    for seed, size in enumerate(SIZES):
        tables = wall_tables(generate_maze("wilson", size, seed), layout)
        for between in " ", ",", "":
            text = head.format(w=size[0], h=size[1]) + gap.join(spelt(t, between) for t in tables)
            with pytest.raises(InputError, match="tables of walls"):
                parse_maze(text)


@pytest.mark.parametrize("size", SIZES)
def test_tables_of_walls_with_nothing_between_them(size):
    east, south = wall_tables(generate_maze("wilson", size, 1), "right, bottom")
    for table in np.vstack([east, south]), np.hstack([east, south]).reshape(-1, size[0]):
        with pytest.raises(InputError, match=f"promises {size[1]} rows, but {2 * size[1]} follow"):
            parse_maze(f"{size[0]} {size[1]}\n{spelt(table, ' ')}")


def test_tables_of_walls_by_turns_in_json_and_in_code():
    across, upright = wall_tables(THIN, "every line")
    turns = [row for pair in zip(across, upright, strict=False) for row in pair]
    right, bottom = (table.tolist() for table in wall_tables(THIN, "right, bottom"))
    for text in (
        spelt([*turns, across[-1]], " "),
        json.dumps({"right": right, "bottom": bottom}),
        json.dumps({"walls": {"a": across.tolist(), "b": upright.tolist()}}),
        f"right = {right}\nbottom = {bottom}",
    ):
        with pytest.raises(InputError, match="tables of walls"):
            parse_maze(text)


def test_the_option_that_is_named_reads_two_tables_as_one_grid():
    with pytest.raises(InputError, match=r"line 7: .* second table .* --format blocks"):
        load_maze(KINDS / "two_matrices.txt")
    assert load_maze(KINDS / "two_matrices.txt", format="blocks", wall="1").size == (4, 8)


def test_a_stray_blank_line_or_a_table_of_visits_is_no_second_table():
    rows = ["0 0 1 0 0 0", "1 0 1 0 1 0", "0 0 0 0 1 0", "0 1 1 1 1 0"]
    grid = [[int(item) for item in row.split()] for row in rows]
    maze = parse_maze(lines(rows))
    assert parse_maze(lines([*rows[:2], "", *rows[2:]])) == maze
    assert parse_maze(json.dumps({"labyrinth": grid, "visited": [[0] * 6] * 4})) == maze


@pytest.mark.parametrize("size", [(4, 4), (8, 6), (16, 16)])
def test_tables_of_walls_show_by_their_outer_walls_alone(size):
    tables = wall_tables(generate_maze("wilson", size, 1), "right, bottom")
    with pytest.raises(InputError, match="tables of walls"):
        parse_maze(spelt(np.vstack(tables), ","))


def test_tables_of_walls_side_by_side():
    with pytest.raises(InputError, match="promises 8 columns, but 16 follow"):
        parse_maze("6 8\n" + spelt(np.hstack(wall_tables(THIN, "right, bottom")), " "))


def test_a_tall_grid_with_no_route_is_one_grid():
    text = "0 1 0 0\n0 1 0 0\n0 0 0 0\n0 0 0 0\n1 1 1 1\n0 0 0 0\n0 0 1 0\n0 0 0 0\n"
    assert parse_maze(text).size == (4, 8)
    assert parse_maze(f"4\n{text}0 0 0 0").size == (4, 9)


def test_a_width_and_a_height_on_a_line_each():
    assert parse_maze("4\n2\n0 0 1 0\n1 0 0 0\n").size == (4, 2)
    assert parse_maze("1\n3\n0 0 1\n1 0 0\n1 1 0\n").size == (3, 3)


def with_words(words, symbols):
    rows = [[symbols[square] for square in row] for row in BLOCKS]
    floor = np.argwhere(BLOCKS == 0)
    for word, (row, column) in zip(words, floor[::5], strict=False):
        rows[row][column] = word
    return rows


SPELLINGS = {
    "commas": lambda rows: spelt(rows, ","),
    "semicolons": lambda rows: "Level 2;;;\n" + spelt(rows, ";"),
    "tabs": lambda rows: spelt(rows, "\t"),
    "spaces": lambda rows: spelt(rows, " "),
    "json": lambda rows: json.dumps({"grid": rows}),
    "python": lambda rows: f"maze = {rows}",
}


@pytest.mark.parametrize("spelling", SPELLINGS)
@pytest.mark.parametrize("symbols", ["01SG", "PWSE", ".#SG"])
@pytest.mark.parametrize("words", [["K1"], ["K1", "K2", "D1", "D2", "T10"], ["key", "door"]])
def test_words_in_a_grid_are_named_and_are_floor_once_the_wall_is(spelling, symbols, words):
    text = SPELLINGS[spelling](with_words(words, symbols))
    with pytest.raises(InputError, match="--wall") as error:
        parse_maze(text)
    assert all(word.upper() in str(error.value) for word in words)
    assert parse_maze(text, wall=symbols[1]) == parse_maze(spelt(BLOCKS, ","))


@pytest.mark.parametrize("way", ["crlf", "title", "notes", "dated", "blank-inside", "lower"])
def test_numbered_marks_can_be_the_start_or_goal(way):
    text = RESAVED[way]((KINDS / "numbered_marks.csv").read_text())
    for options in {}, {"wall": "W"}:
        with pytest.raises(InputError, match="'K1' and 'K2'"):
            parse_maze(text, **options)
    maze = parse_maze(text, wall="W", goal_mark="K1")
    assert (maze.size, maze.start, maze.goals) == ((5, 10), (4, 0), ((0, 9),))


@pytest.mark.parametrize("edge", ["K1,K2,K3,P,P", "P,K1,K2,K3,K4"])
def test_a_row_of_mostly_words_is_no_title_or_note(edge):
    rows = [edge, "W,W,W,W,P", "S,P,P,P,E", "P,W,W,W,W", "D1,D2,D3,D4,D5"]
    assert parse_maze(lines(rows), wall="W").size == (5, 5)


@pytest.mark.parametrize(
    "text", ["r1,0,1,0\nr2,0,0,0\nr3,1,1,0", "0,0,0\n0,#REF!,0\n0,1,0", "0,0,0\n0,NaN,0\n0,1,0"]
)
def test_labels_and_damage_do_not_become_floor(text):
    with pytest.raises(InputError):
        parse_maze(text, wall="1")


def json_cells(x_key, y_key, names=("WallUp", "WallRight", "WallDown", "WallLeft"), scale=1):
    return json.dumps(
        [
            {x_key: x * scale, y_key: y * scale}
            | {
                name: int(THIN.wall((x, y), way))
                for name, way in zip(names, HEADINGS, strict=False)
            }
            for x, y in cells(THIN)
        ]
    )


@pytest.mark.parametrize(
    "keys",
    [("PosX", "PosY"), ("PosY", "PosX"), ("x_pos", "y_pos"), ("colIndex", "rowIndex")],
)
def test_json_coordinates_under_longer_names(keys):
    assert parse_maze(json_cells(*keys)) == THIN


def test_json_whose_x_counts_the_rows():
    maze = load_maze(KINDS / "posx_cells.json")
    assert maze.walls.tolist() == [[13, 13], [6, 3]]


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        (json_cells("Spalte", "Zeile"), "'Spalte', 'Zeile'.* x and y, row and col"),
        (json_cells("x", "y", ["Oben", "Rechts", "Unten", "Links"]), "'Oben'.* north, east"),
        (json_cells("x", "y", ["top", "right"]), "four sides.*'top' and 'right'"),
        (json_cells("PosX", "PosY", scale=1000), "from 0 to 7000.* not in cells"),
    ],
    ids=["place", "sides", "two sides", "pixels"],
)
def test_json_that_is_not_read_is_told_which_keys_are(text, cause):
    with pytest.raises(InputError, match=cause):
        parse_maze(text)


def test_grey_blocks_with_grid_lines():
    maze = load_maze(KINDS / "grey_blocks_grid.png")
    assert (maze.size, maze.start, maze.goals) == ((9, 9), (0, 7), ((8, 1),))
    assert maze.shortest_moves == 22


@pytest.mark.parametrize("seed", range(25))
def test_blocks_with_grid_lines_in_any_style(seed):
    maze, picture = tiled_example(seed)
    assert parse_maze(picture) == maze


def squared(colours, size=(20, 20), walls=None):
    """A picture of squares in these colours, between pale lines, with thin `walls` over them."""
    (wide, tall), (height, width) = size, np.shape(colours)
    image = Image.new("RGB", (width * wide + 1, height * tall + 1))
    pen = ImageDraw.Draw(image)
    for row, x in np.ndindex(height, width):
        box = [x * wide, row * tall, (x + 1) * wide, (row + 1) * tall]
        pen.rectangle(box, str(colours[row][x]), "#ddd")
    for x, y in cells(walls) if walls else ():
        left, top = x * wide, (height - 1 - y) * tall
        corners = [(left, top), (left + wide, top), (left + wide, top + tall), (left, top + tall)]
        for side, way in enumerate(HEADINGS):
            if walls.wall((x, y), way):
                pen.line([corners[side], corners[(side + 1) % 4]], "black", 3)
    image.save(file := io.BytesIO(), "PNG")
    return file.getvalue()


def test_a_spreadsheet_of_blocks_with_no_outer_wall():
    solid = BLOCKS[1:-1, 1:-1] == 1
    picture = squared(np.where(solid, "#444", "white"), (64, 20))
    assert np.array_equal(parse_maze(picture).solid, solid[::-1].T)


def test_painted_cells_between_thin_walls_are_no_blocks():
    is_painted = np.random.default_rng(1).random(THIN.size[::-1]) < 0.4
    assert parse_maze(squared(np.where(is_painted, "#bbb", "white"), walls=THIN)) == THIN


def test_the_posts_of_thick_walls_are_no_grid_lines():
    maze = generate_maze("contest", 32, 1)
    picture = draw(maze, Style(16, 4, ("white", "red", "#ddd", "black"), 3, extras=("posts",)))
    assert find_tiles(np.asarray(Image.open(io.BytesIO(picture)))) is None


def test_a_striped_table_is_no_maze():
    picture = Image.open(io.BytesIO(squared([["white"] * 6, ["#999"] * 6] * 4)))
    assert find_tiles(np.asarray(picture)) is None


def test_uneven_blocks_are_not_read_a_pixel_at_a_time_without_a_word():
    floor, sizes = np.pad([[1, 1, 1], [0, 0, 1], [1, 1, 1]], 1) > 0, [9, 14, 23, 11, 17]
    image = Image.fromarray(floor.repeat(sizes, axis=0).repeat(sizes, axis=1))
    image.save(file := io.BytesIO(), "PNG")
    with pytest.warns(InputWarning, match="size is unclear"):
        parse_maze(file.getvalue())
