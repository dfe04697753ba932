"""What is written reads back as the same maze, but for exactly what the writer says is lost."""

from dataclasses import replace
from pathlib import Path

import numpy as np
import pytest

from tests.sim.formats.random_mazes import random_maze, round_trip_faults
from tests.sim.formats.samples import KINDS, RESAVED, RESAVED_BY_SPREADSHEETS
from tremaux.robot.errors import InputError
from tremaux.sim.formats import WRITERS, dump_maze, load_maze, losses, parse_maze
from tremaux.sim.formats.write_text import block_csv
from tremaux.sim.maze import Maze

STORED = Path(__file__).parents[2] / "promises" / "stored"
FORMATS = [name for name, writer in WRITERS.items() if writer.opens_again]
OPEN_BELOW = replace(
    Maze.from_blocks([[1, 1, 1, 1, 1], [1, 0, 0, 0, 1], [1, 0, 1, 0, 1], [1, 0, 0, 0, 1]]),
    start=(1, 2),
    goals=((3, 2),),
)

pytestmark = pytest.mark.filterwarnings("ignore::tremaux.robot.errors.InputWarning")


@pytest.mark.parametrize("blocks", [False, True], ids=["thin", "blocks"])
@pytest.mark.parametrize("format", FORMATS)
def test_a_maze_comes_back_but_for_what_the_warnings_name(format, blocks):
    for seed in range(300 if format == "csv" else 60):
        maze = random_maze(seed, blocks, (16, 16) if format == "maz" else None)
        assert round_trip_faults(maze, format) == [], seed


def test_goals_stay_goals_where_there_is_no_other_floor():
    maze = load_maze(KINDS / "six_goals.csv")
    assert (maze.start, maze.goals) == ((1, 5), tuple((x, y) for x in (3, 4, 5) for y in (1, 2)))


def test_a_bare_grid_of_an_earlier_release_is_right_or_settled_by_options():
    for seed in range(300):
        maze = random_maze(seed, blocks=True)
        if not losses(maze, "csv"):
            try:
                back = parse_maze(block_csv(maze))
            except InputError as error:
                assert "--wall 1" in str(error) or "--format blocks" in str(error)
                back = parse_maze(block_csv(maze), wall="1", format="blocks")
            assert back == maze, seed


def test_a_csv_has_a_note_only_if_it_would_be_doubted():
    assert dump_maze(Maze.from_blocks([[0, 1], [0, 0]]), "csv") == b"S,1\n0,G\n"
    assert dump_maze(OPEN_BELOW, "csv").startswith(b"# rows=4 columns=5 wall=1\n1,1,1,1,1\n")


def test_a_stored_csv_with_a_note_opens():
    assert load_maze(STORED / "0.3.0" / "blocks-with-note.csv") == OPEN_BELOW


@pytest.mark.parametrize("way", RESAVED | RESAVED_BY_SPREADSHEETS)
def test_the_note_outlasts_resaving(way):
    text = dump_maze(OPEN_BELOW, "csv").decode()
    assert parse_maze((RESAVED | RESAVED_BY_SPREADSHEETS)[way](text)) == OPEN_BELOW


def test_the_note_shows_up_a_lost_row_or_column():
    with pytest.raises(InputError, match="promises 4"):
        parse_maze(dump_maze(OPEN_BELOW, "csv")[:-10])
    with pytest.raises(InputError, match="promises 5 columns"):
        parse_maze(dump_maze(OPEN_BELOW, "csv").replace(b",1\n", b"\n"))


@pytest.mark.parametrize("unknown", ["wall", "open"])
@pytest.mark.parametrize("format", ["text", "num", "c", "csv", "png"])
def test_unknown_walls_are_named_as_lost(format, unknown):
    maze = parse_maze("o---o---o\n| G :   |\no...o   o\n| S     |\no---o---o", unknown=unknown)
    assert any("cannot hold the 2 unknown walls" in loss for loss in losses(maze, format))


@pytest.mark.parametrize(("format", "width"), [("csv", 2047), ("text", 4096), ("png", 4096)])
def test_a_file_that_is_too_large_to_open_is_named(format, width):
    widest, wider = (Maze.from_edges(*np.zeros((2, w, 2))) for w in (width, width + 1))
    assert round_trip_faults(widest, format) == []
    assert "larger than Tremaux will read back" in losses(wider, format)[-1]
    with pytest.raises(InputError, match="limit"):
        parse_maze(dump_maze(wider, format), collapse=format == "csv")
