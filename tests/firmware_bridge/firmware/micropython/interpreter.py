"""The exported MicroPython folder on the circuit, under the real interpreter."""

import shutil
from dataclasses import replace
from pathlib import Path
from unittest.mock import Mock, patch

from tremaux.emulators.micropython.processor import MicroPythonProcessor
from tremaux.firmware_bridge.export.sources import write_firmware
from tremaux.robot.description import Encoder, Encoders, Motor, Motors
from tremaux.sim.physics.parts.battery import Battery
from tremaux.sim.physics.parts.controls import Button
from tremaux.sim.physics.worlds import WORLDS

MICROPYTHON = shutil.which("micropython")
# The heap is what a Pico has free, and about as much again for the stand-ins.
COMMAND = (MICROPYTHON, "-X", "heapsize=400K", str(Path(__file__).with_name("on_micropython.py")))

HANG, RESUME, CRASH = b"hang!", b"\x02", b"crash!"
# Added to config.py. The hang is in a callback, where a soft timer cannot break in.
SABOTAGE = f"""
import micropython, sys
from mouse.board import Board
def hang(_):
    while sys.stdin.buffer.read(1) != {RESUME!r}:
        pass
def read(board, read=Board.read):
    data = read(board)
    if {HANG!r} in data:
        micropython.schedule(hang, None)
    if {CRASH!r} in data:
        raise OSError("the converter has failed")
    return data
Board.read = read
"""
_PINS = {
    "left_side": ("26", "21"),
    "left_front": ("26", "22"),
    "front": ("26", "22"),
    "right_front": ("27", "22"),
    "right_side": ("27", "21"),
}


def on_a_pico(description):
    """A UKMARSBOT's body, wired as the shipped config.py says."""
    sensors = {
        name: replace(sensor, pin=_PINS[name][0], emitter=_PINS[name][1])
        for name, sensor in description.sensors.items()
        if name in _PINS
    }
    sensors["button"] = Button(pin="15")
    sensors["battery"] = Battery(pin="28", full_scale_v=9.9)
    return replace(
        description,
        board="pico",
        motors=Motors(left=Motor(pwm="2", dir="3"), right=Motor(pwm="4", dir="5")),
        encoders=Encoders(left=Encoder(a="6", b="7"), right=Encoder(a="8", b="9")),
        sensors=sensors,
    )


class InterpreterBoard(MicroPythonProcessor):
    """`config` is added to config.py. With no `command` it runs as under `tremaux sim`."""

    def __init__(self, model, folder, config="", command=COMMAND):
        if model.description.board == "nano":
            same_world = Mock(return_value=model.world, as_built=model.world.as_built)
            with patch.dict(WORLDS, walls=same_world):  # it is only rewired
                model.__init__(model.maze, on_a_pico(model.description), model.seed)
        write_firmware("micropython", folder, model.description, "micropython")
        with (folder / "config.py").open("a") as file:
            file.write(config)
        self.interpreter = command or self.interpreter
        super().__init__(folder, model)

    def hang(self):
        self.step(HANG)
