"""The firmware that a described robot would be flashed with, running on its model."""

from collections.abc import Mapping

from tremaux.backends.firmware_names import check_firmware_name
from tremaux.emulators.board import EmulatedBoard
from tremaux.emulators.python_board import PythonBoard
from tremaux.emulators.sketch_board import SketchBoard
from tremaux.emulators.sketch_files import as_folder
from tremaux.firmware_bridge.export.arduino_config import tick_us
from tremaux.firmware_bridge.export.micropython_config import why_not_micropython
from tremaux.firmware_bridge.export.sources import sources
from tremaux.robot.description import RobotDescription
from tremaux.robot.errors import InputError
from tremaux.sim.physics.circuit import Circuit
from tremaux.sim.physics.model import Model

_BOOT_S = 0.1


def usual_firmware(description: RobotDescription) -> str:
    """A robot like a UKMARSBOT gets the MicroPython firmware, which needs no compiler."""
    d = description
    infrared = all(sensor.kind == "infrared" for sensor in d.sensors.values() if sensor.has_beam)
    preferred = d.board == "pico" or (d.board == "nano" and infrared) or not d.motors.left.wiring
    return "micropython" if preferred and not why_not_micropython(d) else "arduino"


def firmware_board(
    firmware: str, model: Model, told: RobotDescription | None = None, name: str | None = None
) -> EmulatedBoard:
    """It is configured for `told`, if that is not the robot that it drives."""
    check_firmware_name(firmware)
    d, name = told or model.description, name or firmware
    if firmware != "micropython":
        emulator = "native" if firmware == "arduino" else "avr"
        return sketch_board(model, sources("arduino", d, name), emulator)
    if problem := why_not_micropython(d):
        raise InputError(f"the MicroPython firmware cannot drive this robot: {problem}.")
    return PythonBoard(model, name, d)


def sketch_board(model: Model, files: Mapping[str, bytes], emulator: str) -> SketchBoard:
    """A sketch, given as its files, once it has booted."""
    from tremaux.emulators.avr import build_avr
    from tremaux.emulators.native import build_native

    d = model.description
    with as_folder(files) as folder:
        build = (build_avr if emulator == "avr" else build_native)(folder, d.board)
    board = SketchBoard(build, Circuit(model), step_s=tick_us(d) / 2e6)
    try:
        board.run_for(_BOOT_S)
    except BaseException:
        board.close()
        raise
    return board
