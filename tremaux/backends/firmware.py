"""The firmware that a described robot would be flashed with, running on its model."""

import tempfile
from functools import lru_cache
from pathlib import Path

from tremaux.firmware_bridge.emulator.cache import Build
from tremaux.firmware_bridge.emulator.sketch_board import SketchBoard
from tremaux.firmware_bridge.firmware.arduino_config import tick_us
from tremaux.firmware_bridge.firmware.export import sources
from tremaux.robot.description import RobotDescription
from tremaux.sim.physics.circuit import Circuit
from tremaux.sim.physics.model import Model


def sketch_board(
    model: Model,
    emulator: str = "native",
    name: str = "arduino",
    told: RobotDescription | None = None,
) -> SketchBoard:
    """The Arduino firmware. It is built for `told`, if that is not the robot that it drives."""
    d = told or model.description
    build = _build(tuple(sources("arduino", d, name).items()), d.board, emulator)
    return SketchBoard(build, Circuit(model), step_s=tick_us(d) / 2e6)


@lru_cache(maxsize=8)
def _build(files: tuple[tuple[str, bytes], ...], board: str, emulator: str) -> Build:
    from tremaux.firmware_bridge.emulator.native import build_native

    with tempfile.TemporaryDirectory() as scratch:
        folder = Path(scratch, "portable")
        folder.mkdir()
        for name, data in files:
            (folder / name).write_bytes(data)
        return build_native(folder, board)
