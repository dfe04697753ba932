import os
import shutil
import subprocess
import sys
from dataclasses import replace
from xml.etree import ElementTree

import pytest

from tests.sim.formats.samples import SQUARE, THIN
from tremaux.files import decode, read_bytes, write_atomically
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


def test_a_failed_write_keeps_the_old_file(tmp_path, monkeypatch):
    def full(descriptor):
        raise OSError(28, "No space left on device")

    (path := tmp_path / "m.txt").write_text("old")
    monkeypatch.setattr(os, "fsync", full)
    with pytest.raises(InputError, match="no space left"):
        write_atomically(path, "new")
    assert [(file.name, file.read_text()) for file in tmp_path.iterdir()] == [("m.txt", "old")]


@pytest.mark.skipif(not hasattr(os, "O_TMPFILE"), reason="needs Linux's unnamed files")
def test_a_write_that_is_killed_leaves_nothing(tmp_path):
    code = "import os, sys, tremaux; os.fsync = lambda _: os.kill(os.getpid(), 9); "
    code += "tremaux.save_maze(tremaux.generate_maze(), sys.argv[1])"
    assert subprocess.run([sys.executable, "-c", code, tmp_path / "m.txt"]).returncode == -9
    assert list(tmp_path.iterdir()) == []


def test_a_file_that_cannot_be_read_is_explained(tmp_path):
    (tmp_path / "finals.txt").write_bytes(b"0" * 101)
    for name, message in (
        ("final.txt", "Did you mean .*finals"),
        ("", "folder"),
        ("finals.txt", "limit"),
    ):
        with pytest.raises(InputError, match=message):
            read_bytes(tmp_path / name, 100)


@pytest.mark.skipif(os.name != "posix", reason="needs an endless device")
def test_an_endless_file_is_refused():
    with pytest.raises(InputError, match="limit"):
        read_bytes("/dev/zero", 100)


@pytest.mark.parametrize(
    "encoding", ["utf-8", "utf-8-sig", "utf-16", "utf-16-le", "utf-16-be", "utf-32", "cp1252"]
)
def test_text_is_decoded_however_it_was_saved(encoding):
    assert decode("Trémaux:\u00a01\r\nb\rc\n".encode(encoding)) == "Trémaux: 1\nb\nc\n"
