"""A simulated owner, who calibrates a robot on the physics model by doing as each step asks.

They see only what a person could, and measure to the nearest mm or degree.
"""

import re
from contextlib import closing, contextmanager
from math import degrees, hypot
from unittest.mock import patch

import numpy as np

from tremaux import Heading
from tremaux.backends.firmware import firmware_processor
from tremaux.emulators.lockstep import LockstepLink
from tremaux.firmware_bridge.calibration.rig import Rig
from tremaux.firmware_bridge.calibration.steps import STEPS, run_steps
from tremaux.firmware_bridge.export.configure import wall_sensors
from tremaux.sim.maze import Maze
from tremaux.sim.physics.model import Model
from tremaux.sim.physics.worlds import walls as world

SIZE = 16
DEAD_END, WALL_END, FLOOR, BY_A_WALL = (0, 2), (3, 1), (8, 7), (8, 15)


def workshop(built, seed=0):
    """The robot in a bare room with a few cells of maze in one corner. It is stood with care."""
    east, north = np.zeros((SIZE, SIZE)), np.zeros((SIZE, SIZE))
    east[0, :3] = north[0, 2] = east[2, :2] = 1
    maze = Maze.from_edges(east, north)
    tiles = world.solid_tiles(maze)
    walls = np.pad(tiles, 1)
    joined = walls[:-2, 1:-1] | walls[2:, 1:-1] | walls[1:-1, :-2] | walls[1:-1, 2:]
    with patch.object(world, "solid_tiles", lambda maze: tiles & joined):  # no lone posts
        return Model(maze, built.changed(start_error_mm=1, start_error_deg=0.5), seed)


class Owner:
    def __init__(self, model, processor):
        self.model, self.processor = model, processor
        self.told, self._rolling_mm = [], 0
        self._mark()

    def tell(self, text):
        self.told.append(text)
        self._rolling_mm = -1 if "slowly back" in text else 1 if "slowly straight" in text else 0

    def pause(self, seconds):
        if self._rolling_mm:
            self.model.push(self._rolling_mm)
        self.processor.run_for(seconds)

    def wait_for(self, request):
        model, d = self.model, self.model.description
        self.told.append(request)
        self.processor.run_for(0.2)
        sensors = wall_sensors(d)
        for name in sensors.values():
            model.cover(name, None)
        if card := re.search(r"card about (\d+) mm from its (.*) sensor", request):
            model.cover(sensors.get(card[2].replace(" ", "_"), sensors["left_front"]), int(card[1]))
        elif "square on to a wall" in request:
            model.place(BY_A_WALL, Heading.NORTH)
            model.y_mm += d.half_gap_mm - max(x for x, _ in d.outline) - 100
        elif re.search("ruler|open floor|on a box|Leave it", request):
            model.place(FLOOR, Heading.NORTH)
        elif "dead end" in request:
            model.place(DEAD_END, Heading.NORTH)
        elif "wall on its left" in request:
            model.place(WALL_END, Heading.NORTH)
        elif "Slide" in request:
            play_mm = d.half_gap_mm - max(y for _, y in d.outline)
            model.x_mm = d.cell_mm / 2 + (-play_mm if "left wall" in request else play_mm)
        self._mark()
        if roll := re.match(r"Roll it straight (forward|back) .*?(\d+) mm", request):
            steps = int(roll[2]) // 5
            for _ in range(steps):
                model.push(5 if roll[1] == "forward" else -5)
                self.processor.run_for(0.01)
        self.processor.run_for(0.2)

    def number(self, question, default, low, high):
        self.processor.run_for(0.5)
        model, (x_mm, y_mm, angle_rad) = self.model, self._pose
        east_mm, north_mm = model.x_mm - x_mm, model.y_mm - y_mm
        if "degrees" in question:  # against the way that it was lined up
            answer = 720 - degrees(model.angle_rad - angle_rad)
        elif "wide" in question:
            answer = 2 * max(y for _, y in model.description.outline)
        elif "left of the line" in question:
            answer = -east_mm  # the line runs north
        else:
            answer = hypot(east_mm, north_mm)
        assert low <= round(answer) <= high, (question, answer)
        return round(answer)

    def choose(self, question, answers):
        if "What now" in question:
            return 0
        left, right = (
            now - was for now, was in zip(self.model.counts(), self._counts, strict=True)
        )
        self._mark()
        side, count = ("left", left) if abs(left) > abs(right) else ("right", right)
        if abs(count) < 5:
            return answers.index("neither")
        if min(abs(left), abs(right)) > abs(count) / 2:
            return answers.index("both wheels")
        return answers.index(f"the {side} wheel, {'forward' if count > 0 else 'backward'}")

    def _mark(self):
        model = self.model
        self._pose, self._counts = (model.x_mm, model.y_mm, model.angle_rad), model.counts()


def take_up(board, model):
    """Connect to a board, as the command does."""
    return Rig(LockstepLink(board).ask), Owner(model, board)


@contextmanager
def at_the_bench(told, built, seed=0, firmware="arduino"):
    """A rig and an owner for the robot `built`, whose firmware was configured for `told`."""
    model = workshop(built, seed)
    with closing(firmware_processor(firmware, model, told)) as board:
        yield take_up(board, model)


def calibrate(told, built, seed, firmware="arduino"):
    """Run every step, and return the settings that were saved on the robot."""
    saved = {}
    with at_the_bench(told, built, seed, firmware) as (rig, owner):
        run_steps(rig, owner, STEPS, saved.update)
    return saved
