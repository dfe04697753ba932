"""Runs a sketch that is written inline, on a described robot."""

from contextlib import closing, contextmanager
from importlib.util import find_spec

import pytest

from tests.firmware_bridge.firmware.bench import corridor, described, needs_avr
from tremaux.emulators.sketch.files import as_folder
from tremaux.programs.kinds import open_program
from tremaux.sim.physics.model import Model

needs_zig = pytest.mark.skipif(not find_spec("ziglang"), reason="needs the sketch extra")
both_emulators = pytest.mark.parametrize(
    "emulator", [pytest.param("native", marks=needs_zig), pytest.param("avr", marks=needs_avr)]
)


@contextmanager
def board_for(files, emulator="native", cells=2, named=".", **description):
    """`files` is the text of one .ino, or each file's by name."""
    files = {"sketch.ino": files} if isinstance(files, str) else files
    model = Model(corridor(cells), described(**{"base": "uno-sonar", **description}))
    with as_folder({name: text.encode() for name, text in files.items()}) as folder:
        board = open_program(folder / named, model, emulator)
    with closing(board):
        yield board


def run(board, seconds, data=b""):
    """The lines that it prints."""
    until_s, printed = board.seconds + seconds, board.step(data)
    while board.seconds < until_s:
        printed += board.step()
    return printed.decode().splitlines()


def values(board, seconds, data=b""):
    """What it prints as name=value."""
    return dict(line.split("=", 1) for line in run(board, seconds, data) if "=" in line)


SHOW = '#define SHOW(name, value) (Serial.print(F(#name "=")), Serial.println(value))\n'
