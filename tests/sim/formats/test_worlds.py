"""MJCF and SDF, each loaded by the library that it is for."""

import subprocess
from dataclasses import replace
from itertools import product
from math import pi
from shutil import which

import numpy as np
import pytest

import tremaux
from tremaux import Heading

MAZE = replace(tremaux.generate_maze("contest", size=(6, 8), seed=2), heading=Heading.WEST)
CELLS = list(product(range(MAZE.width), range(MAZE.height)))

LIST_BOXES = """
#include <iostream>
#include <sdf/Box.hh>
#include <sdf/Collision.hh>
#include <sdf/Frame.hh>
#include <sdf/Geometry.hh>
#include <sdf/Link.hh>
#include <sdf/Model.hh>
#include <sdf/Root.hh>
#include <sdf/World.hh>
int main(int, char** arguments) {
  sdf::Root root;
  for (auto& error : root.Load(arguments[1])) return std::cerr << error, 1;
  std::cout << root.WorldByIndex(0)->FrameByName("start")->RawPose() << "\\n";
  auto link = root.WorldByIndex(0)->ModelByIndex(0)->LinkByIndex(0);
  for (uint64_t i = 0; i < link->CollisionCount(); i++) {
    auto box = link->CollisionByIndex(i);
    std::cout << box->RawPose().Pos() << " " << box->Geom()->BoxShape()->Size() << "\\n";
  }
}
"""


@pytest.mark.parametrize(("cell_mm", "half_gap_m"), [(180, 0.084), (90, 0.042), (300, 0.144)])
def test_mujoco_finds_each_wall_where_the_maze_has_it(cli, cell_mm, half_gap_m):
    mujoco = pytest.importorskip("mujoco")
    tremaux.save_maze(MAZE, "maze.txt")
    assert cli("maze", "convert", "maze.txt", "maze.xml", "--cell-mm", cell_mm).code == 0
    model = mujoco.MjModel.from_xml_path("maze.xml")
    data, hit = mujoco.MjData(model), np.zeros(1, np.int32)
    mujoco.mj_forward(model, data)
    for cell, heading in product(CELLS, Heading):
        origin = np.array([*((n + 0.5) * cell_mm / 1000 for n in cell), 0.02])
        way = np.array([*heading.step((0, 0)), 0.0])
        distance_m = mujoco.mj_ray(model, data, origin, way, None, 1, -1, hit)
        assert (distance_m == pytest.approx(half_gap_m)) == MAZE.wall(cell, heading)
    assert model.site("start").pos[:2] == pytest.approx([cell_mm / 2000] * 2)


@pytest.mark.slow
def test_sdformat_finds_each_wall_and_post_where_the_maze_has_it(tmp_path):
    if not (which("g++") and which("pkg-config")):
        pytest.skip("g++ and pkg-config are not installed")
    found = subprocess.run(["pkg-config", "--cflags", "--libs", "sdformat12"], capture_output=True)
    if found.returncode:
        pytest.skip("libsdformat-dev is not installed")
    (tmp_path / "list.cpp").write_text(LIST_BOXES)
    subprocess.run(["g++", "list.cpp", "-o", "list", *found.stdout.split()], check=True)
    tremaux.save_maze(MAZE, "maze.sdf")
    listed = subprocess.run(["./list", "maze.sdf"], capture_output=True, text=True)
    assert (listed.returncode, listed.stderr) == (0, "")
    start, *boxes = (np.array(line.split(), float) for line in listed.stdout.splitlines())
    assert abs(start) == pytest.approx([0.09, 0.09, 0, 0, 0, pi], abs=1e-4)

    def is_solid(x, y):
        return any((abs([0.18 * x, 0.18 * y, 0.02] - box[:3]) < box[3:] / 2).all() for box in boxes)

    for (x, y), heading in product(CELLS, Heading):
        dx, dy = heading.step((0, 0))
        assert is_solid(x + 0.5 + dx / 2, y + 0.5 + dy / 2) == MAZE.wall((x, y), heading)
    assert all(is_solid(x, y) and not is_solid(x + 0.5, y + 0.5) for x, y in CELLS)


def test_a_cell_size_is_refused_where_it_means_nothing():
    with pytest.raises(tremaux.InputError, match="for mjcf, sdf"):
        tremaux.save_maze(MAZE, "maze.txt", cell_mm=300)
