"""Firmware on the model, with a host that a test works by hand on the simulated clock."""

from dataclasses import replace
from math import degrees, hypot

import numpy as np
import pytest

from tests.firmware_bridge.firmware.micropython.interpreter import (
    MICROPYTHON,
    SABOTAGE,
    InterpreterBoard,
)
from tests.sim.physics.robots import first_ukmarsbot
from tremaux.backends.firmware import firmware_processor
from tremaux.config.fill import fill
from tremaux.config.node import Node, Source
from tremaux.emulators.simavr.builder import chip_image, missing_packages
from tremaux.emulators.sketch.files import as_folder
from tremaux.firmware_bridge.export.configure import firmware_settings
from tremaux.firmware_bridge.link.codec import FROM_HOST, FROM_ROBOT, Decoder, Frame
from tremaux.robot.description import RobotDescription
from tremaux.sim.maze import Maze
from tremaux.sim.physics.model import Model

needs_avr = pytest.mark.skipif(
    bool(missing_packages()), reason=f"needs {' '.join(missing_packages())}"
)
needs_micropython = pytest.mark.skipif(not MICROPYTHON, reason="needs micropython on PATH")

UKMARSBOT = pytest.param("avr", marks=needs_avr)
# The same source as "micropython", in the real interpreter.
INTERPRETER = pytest.param("interpreter", marks=[needs_micropython, pytest.mark.slow])
FIRMWARES = [UKMARSBOT, "micropython", INTERPRETER]
SLOW_UKMARSBOT = pytest.param("avr", marks=[needs_avr, pytest.mark.slow])
slow_on_avr = pytest.mark.parametrize("firmware", [SLOW_UKMARSBOT, "micropython", INTERPRETER])
"""For a long drive, which takes simavr seconds."""
LINK = 0x9C41
EXAMPLE_SETTINGS = {name: abs(n) for name, n in firmware_settings(first_ukmarsbot()).items()}
"""Those of a config.py with no description."""


def corridor(cells):
    """A dead end that runs north from the start."""
    return replace(field(1, cells), goals=())


def field(width, height):
    """Nothing but posts within the outer wall."""
    return Maze.from_edges(np.zeros((width, height)), np.zeros((width, height)))


def described(**keys):
    return fill(RobotDescription, Node.of(keys, Source("a test")))


def flash_image(files):
    with as_folder(files) as folder:
        return chip_image(folder, "nano").flash


def make_board(name, model, folder):
    if name == "interpreter":
        return InterpreterBoard(model, folder / f"board-{id(model)}", SABOTAGE)
    return firmware_processor(name, model)


class Bench:
    def __init__(self, board, model):
        self.board, self.model = board, model
        self.link, self.sequence = LINK, 0
        self._decoder = Decoder(FROM_ROBOT)

    @classmethod
    def build(cls, name, maze, folder, seed=0, **profile):
        model = Model(maze, first_ukmarsbot(**profile), seed)
        return cls(make_board(name, model, folder), model)

    def run(self, seconds, data=b""):
        """Send bytes, say no more for that long, and return the frames that came back."""
        until, frames = self.board.seconds + seconds, []
        while data or self.board.seconds < until:
            frames += self._decoder.feed(self.board.step(data[:25]))
            data = data[25:]
        return frames

    def line(self, body, sequence=None, link=None):
        sequence = self.sequence if sequence is None else sequence % 256
        return Frame(link or self.link, sequence, body).encode(FROM_HOST)

    def send(self, body, sequence=None, link=None):
        """Send one frame, and return the bodies of what comes back at once."""
        return [frame.body for frame in self.run(0.03, self.line(body, sequence, link))]

    def greet(self):
        self.link, self.sequence = self.link + 1, 0
        self.run(0.05)
        return self.send("HELLO")[0]

    def start(self, body):
        self.sequence, self.body = (self.sequence + 1) % 256, body
        return self.send(body)

    def poll(self, seconds=60.0):
        """Repeat the command until its final reply, which is returned, or for that long."""
        until = self.board.seconds + seconds
        while self.board.seconds < until:
            for body in self.send(self.body):
                if body != "BUSY":
                    return body.partition(" ms=")[0]
        return None

    def ask(self, body):
        self.start(body)
        return self.poll()

    def off_centre_mm(self):
        model, cell_mm = self.model, self.model.description.cell_mm
        return hypot(model.x_mm % cell_mm - cell_mm / 2, model.y_mm % cell_mm - cell_mm / 2)

    def askew_deg(self):
        return abs((degrees(self.model.angle_rad) + 45) % 90 - 45)

    def is_at_rest(self):
        return not self.model.powered and self.model.speed_mm_s == 0

    def rests_in(self, cell):
        self.run(1.0)
        return (
            self.is_at_rest()
            and self.model.cell == cell
            and self.off_centre_mm() < 12
            and not self.model.touches
        )
