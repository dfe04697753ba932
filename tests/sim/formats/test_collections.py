"""Real files from other projects, against their listed answers."""

import csv

import pytest

from tests.sim.formats.samples import RESAVED
from tremaux.robot.errors import InputError
from tremaux.sim.formats import load_maze, parse_maze

AMBIGUOUS = {
    "hies-maze.csv": ("--wall 0", {"wall": "0"}),
    "funkypeng-maze.json": ("--bits SEWN", {"bits": "SEWN"}),
    "stratiuk-matrix2.csv": ("--start 1,2", {"start": (1, 2)}),
}


def table(path, delimiter=","):
    return list(csv.DictReader(path.read_text("utf-8").splitlines(), delimiter=delimiter))


def test_contest_mazes(shared):
    for row in table(shared / "mazes/contest/reference.csv"):
        maze = load_maze(shared / "mazes/contest" / row["file"])
        moves = int(row["shortest_moves"]) if row["shortest_moves"] else None
        assert (*maze.size, maze.shortest_moves) == (int(row["width"]), int(row["height"]), moves)


def test_wild_files(shared):
    for row in table(shared / "mazes/wild/index.tsv", "\t"):
        path = shared / "mazes/wild" / row["file"]
        advice, options = AMBIGUOUS.get(row["file"], ("not a maze|empty", {}))
        if options or not row["width"]:
            with pytest.raises(InputError, match=advice):
                load_maze(path)
        if row["width"]:
            maze = load_maze(path, **options)
            assert (maze.format, *map(str, maze.size)) == (
                row["format"],
                row["width"],
                row["height"],
            )
            assert row["shortest_moves"] in ("", str(maze.shortest_moves or "unreachable")), path


def test_binary_files_agree_with_their_drawings(shared):
    files = sorted((shared / "mazes/wild/pairs").iterdir(), key=lambda file: file.name.lower())
    mazes = [load_maze(file) for file in files]
    assert mazes and mazes[::2] == mazes[1::2]


@pytest.mark.slow
@pytest.mark.parametrize("way", RESAVED)
def test_wild_files_resaved(shared, way):
    for row in table(shared / "mazes/wild/index.tsv", "\t"):
        if row["width"] and row["format"] not in ("maz-binary", "png-blocks"):
            text = (shared / "mazes/wild" / row["file"]).read_text("utf-8").rstrip("\n") + "\n"
            _, options = AMBIGUOUS.get(row["file"], ("", {}))
            try:
                resaved = parse_maze(RESAVED[way](text), **options)
            except InputError as error:
                pytest.fail(f"{row['file']}: {error}")
            assert resaved == parse_maze(text, **options), row["file"]
