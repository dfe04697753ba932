import json
import shutil
import subprocess

import pytest

import tremaux

MAZE = """\
o---o---o---o
|   |     G |
o   o   o---o
|       |   |
o   o---o   o
| S |       |
o---o---o---o
"""


@pytest.fixture(autouse=True)
def maze_file(tmp_path):
    (tmp_path / "maze.txt").write_text(MAZE)


def test_the_json_of_version_1(cli):
    exported = cli("maze", "route", "maze.txt").json
    assert (exported["format"], exported["version"]) == ("tremaux-route", 1)
    assert exported["route"] == [[0, 0], [0, 1], [1, 1], [1, 2], [2, 2]]
    assert exported["motions"] == [
        {"kind": "in_45", "hand": "right", "seconds": 0.257},
        {"kind": "diagonal", "cells": 1, "seconds": pytest.approx(0.1203, abs=1e-3)},
        {"kind": "out_45", "hand": "right", "seconds": 0.257},
    ]
    assert tremaux.Profile(**exported["profile"]) == tremaux.Profile()


def test_info_run_and_route_agree(cli):
    flags = "maze.txt", "--profile", "ukmarsbot"
    fastest = cli("maze", "info", *flags, "--json").json["fastest"]
    ran = cli(
        *("run", "--maze", "maze.txt", "--explorer", "fastest", "--json"),
        *("--set", "mission.profile=ukmarsbot"),
    ).json
    assert (
        fastest["seconds"] == ran["route_seconds"] == cli("maze", "route", *flags).json["seconds"]
    )
    assert "The fastest route: 4 moves, 3 turns" in cli("maze", "info", *flags).out


@pytest.mark.skipif(not shutil.which("cc"), reason="there is no C compiler")
def test_the_c_array_compiles_and_keeps_its_numbers(cli, tmp_path):
    assert cli("maze", "route", "maze.txt", "-o", "route.h").code == 0
    (tmp_path / "main.c").write_text(
        '#include <stdio.h>\n#include "route.h"\nint main(void) {\n'
        '  for (int i = 0; ROUTE[i][0]; i++) printf("%d:%d ", ROUTE[i][0], ROUTE[i][1]);\n}\n'
    )
    subprocess.run(["cc", "-Wall", "-Werror", "main.c", "-o", "main"], cwd=tmp_path, check=True)
    assert subprocess.check_output([tmp_path / "main"]) == b"13:0 2:1 15:0 "


def test_nothing_is_overwritten_unasked(cli, tmp_path):
    (tmp_path / "route.json").write_text("mine")
    assert cli("maze", "route", "maze.txt", "-o", "route.json").code == 2
    assert cli("maze", "route", "maze.txt", "-o", "maze.txt", "--to", "c", "--overwrite").code == 2
    assert cli("maze", "route", "maze.txt", "-o", "route.json", "--overwrite").code == 0
    assert json.loads((tmp_path / "route.json").read_text())["moves"] == 4


def test_a_maze_with_no_route(cli, tmp_path):
    (tmp_path / "maze.txt").write_text(MAZE.replace("o   o   o---o", "o   o---o---o"))
    assert cli("maze", "route", "maze.txt").code == 1
    assert (
        cli("maze", "info", "maze.txt", "--profile", "champion", "--json").json["fastest"] is None
    )
