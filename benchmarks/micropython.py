"""The MicroPython firmware on robots that are not as described: `python -m benchmarks.micropython`.

Each robot's wheels, track, motors, sensors and walls differ from its description. It is calibrated
by the steps of `tremaux robot calibrate`, and then searches a contest maze with `flood`. A run is
clean if the robot truly reaches the goal and touches nothing. Give a folder of mazes, or it
generates them.
"""

import argparse
import json
import tempfile
from contextlib import closing
from pathlib import Path

import tremaux
from benchmarks.physics import choose_mazes
from tests.firmware_bridge.calibration.owner import calibrate, take_up
from tests.firmware_bridge.firmware.micropython.interpreter import on_a_pico
from tremaux.backends.physics import PhysicsRobot
from tremaux.config.fill import load
from tremaux.emulators.micropython.control_core import ControlCore
from tremaux.emulators.micropython.processor import MicroPythonProcessor
from tremaux.emulators.processor import Processor
from tremaux.firmware_bridge.export.configure import firmware_settings
from tremaux.firmware_bridge.export.entry import Entry
from tremaux.firmware_bridge.export.sources import write_firmware
from tremaux.robot.description import RobotDescription
from tremaux.sim.physics.model import Model

FIRST_SEED = 1000  # the firmware was tuned on lower ones


def as_built(told: RobotDescription, seed: int) -> RobotDescription:
    sign = (-1) ** seed
    return told.changed(
        wheel_error=0.02 * sign,
        wheel_mismatch=told.flaws.wheel_mismatch * (-1) ** (seed // 2),
        track_error=0.03,
        motor_mm_s_v=0.85 * told.motor_mm_s_v,
        spin_mm_s_v=0.85 * told.spin_mm_s_v,
        sensor_error=0.15,
        wall_reflectance=1 - 0.15 * sign,
        reflectance_spread=0.05,
    )


def exported(
    model: Model, told: RobotDescription, settings: dict[str, int], entry: Entry | None = None
) -> Processor:
    """The whole folder on the circuit, with its calibration saved beside it."""
    if told.board == "nano":
        told = on_a_pico(told)
        model.__init__(model.maze, on_a_pico(model.description), model.seed)  # type: ignore[misc]
        settings = settings | {
            name: abs(settings[name]) for name in ("left_counts_m", "right_motor")
        }
    with tempfile.TemporaryDirectory() as folder:
        write_firmware("micropython", Path(folder), told, entry=entry)
        Path(folder, "settings.json").write_text(json.dumps({"version": 1, "settings": settings}))
        return MicroPythonProcessor(Path(folder), model)


def is_clean(
    maze: tremaux.Maze, told: RobotDescription, seed: int, light: float = 1, pins: bool = False
) -> bool:
    """`light` is how much brighter the walls are than they were at calibration."""
    built = as_built(told, seed)
    try:
        settings = firmware_settings(told) | calibrate(told, built, seed, "micropython")
    except tremaux.RobotFault as fault:
        print(f"  seed {seed} failed calibration: {fault}")
        return False
    model = Model(maze, built.changed(wall_reflectance=light * built.flaws.wall_reflectance), seed)
    board = exported(model, told, settings) if pins else ControlCore(model, "bench", told)
    if not pins:
        take_up(board, model)[0].save(settings)
    with closing(PhysicsRobot(model, board)) as robot:
        result = tremaux.run("flood", robot, tremaux.Mission(max_moves=1000))
    clean = result.outcome == "goal" and model.cell in maze.goals and not model.touches
    if not clean:
        print(f"  seed {seed}: {result.outcome}, {model.touches} touches", flush=True)
    return clean


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("folder", nargs="?", type=Path)
    parser.add_argument("--model", nargs="+", default=["gemini", "ukmarsbot"])
    parser.add_argument("--count", type=int, default=100, help="mazes in the first trial")
    parser.add_argument("--light", type=int, default=20, help="mazes for each change of light")
    parser.add_argument("--pins", type=int, default=5, help="mazes for the exported folder")
    parser.add_argument("--first-seed", type=int, default=FIRST_SEED)
    arguments = parser.parse_args()
    for name in arguments.model:
        told = load(RobotDescription, name, "--model")
        for trial, count, light, pins in (
            ("as calibrated", arguments.count, 1.0, False),
            ("walls 20% brighter", arguments.light, 1.2, False),
            ("walls 20% darker", arguments.light, 0.8, False),
            ("the exported folder on the circuit", arguments.pins, 1.0, True),
        ):
            mazes = enumerate(choose_mazes(arguments.folder, count), arguments.first_seed)
            clean = sum(is_clean(maze, told, seed, light, pins) for seed, maze in mazes)
            print(f"{name}, {trial}: {clean} of {count} clean", flush=True)


if __name__ == "__main__":
    main()
