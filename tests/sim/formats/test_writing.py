import shutil
import subprocess
from dataclasses import replace
from xml.etree import ElementTree

import pytest

from tests.sim.formats.samples import SQUARE, THIN
from tremaux.robot.compass import Heading
from tremaux.robot.errors import InputError
from tremaux.sim.formats import load_maze, parse_maze, save_maze


def test_each_loss_is_named(tmp_path):
    maze = replace(SQUARE, start=(1, 2), goals=((3, 4),), heading=Heading.EAST)
    start, goal, heading = save_maze(maze, tmp_path / "m.MAZ")
    assert "start (1, 2)" in start and "goal (3, 4)" in goal and "heading east" in heading
    assert load_maze(tmp_path / "m.MAZ") == SQUARE
    assert "--collapse" in save_maze(SQUARE, tmp_path / "m.csv")[0]
    assert save_maze(SQUARE, tmp_path / "m.dat", "num") == []


@pytest.mark.skipif(not shutil.which("cc"), reason="needs a C compiler")
@pytest.mark.parametrize("maze", [SQUARE, THIN])
def test_a_c_array_compiles_whatever_the_maze_is_called(maze, tmp_path):
    save_maze(replace(maze, name="1st */ finals é.txt"), tmp_path / "m.c")
    assert subprocess.run(["cc", "-fsyntax-only", tmp_path / "m.c"]).returncode == 0


def test_a_notebook_and_print_draw_the_maze():
    maze = replace(THIN, name="<b>&\0")
    texts = [element.text for element in ElementTree.fromstring(maze._repr_svg_())]
    assert [text for text in texts if text] == ["<b>&", "G", "G", "G", "G", "S"]
    assert parse_maze(str(maze)) == maze


@pytest.mark.parametrize(
    ("name", "message"),
    [("m.maz", "16 x 16"), ("m.doc", "which format"), ("no/m.txt", "folder does not exist")],
)
def test_a_refused_write_leaves_nothing(name, message, tmp_path):
    with pytest.raises(InputError, match=message):
        save_maze(THIN, tmp_path / name)
    assert list(tmp_path.iterdir()) == []
