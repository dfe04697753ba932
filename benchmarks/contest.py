"""Whole contests with no host, timed by the referee of `tremaux sim`.

    python -m benchmarks.contest racer MAZES/classic --count 100
    python -m benchmarks.contest ukmarsbot MAZES/classic/apec2019.txt --emulator avr
    python -m benchmarks.contest gemini MAZES/classic --emulator micropython --explorer my_mouse.py

Each robot has its description's flaws. It is calibrated under the hosted firmware by the steps of
`tremaux robot calibrate`, and then runs the firmware of `--explorer` with what was saved.
A contest is clean if it has a timed speed run, no touch of a wall and no put-back.
"""

import argparse
from contextlib import closing
from dataclasses import replace
from pathlib import Path

import tremaux
from benchmarks.micropython import exported
from benchmarks.physics import choose_mazes
from tests.firmware_bridge.calibration.owner import calibrate, take_up
from tremaux.backends.firmware import sketch_processor
from tremaux.config.fill import load
from tremaux.emulators.processor import Processor
from tremaux.emulators.sketch.files import as_folder
from tremaux.firmware_bridge.export.entry import Entry
from tremaux.firmware_bridge.export.sources import sources
from tremaux.programs.kinds import open_program
from tremaux.robot.description import RobotDescription
from tremaux.robot.explorers import BUILT_IN
from tremaux.robot.planning import route_seconds
from tremaux.runtime.on_board import entry_for
from tremaux.runtime.referee import Referee, SimContestResult
from tremaux.sim.physics.model import Model


def calibrated_eeprom(robot: RobotDescription, maze: tremaux.Maze, seed: int) -> bytearray:
    settings = calibrate(robot, robot, seed)
    model, files = Model(maze, robot, seed), sources("arduino", robot, "arduino")
    with closing(sketch_processor(model, files, "native")) as board:
        take_up(board, model)[0].save(settings)
        return board.eeprom


def calibrated_board(model: Model, entry: Entry, emulator: str) -> Processor:
    robot, seed = model.description, model.seed
    if emulator == "micropython":
        return exported(model, robot, calibrate(robot, robot, seed, emulator), entry)
    eeprom = calibrated_eeprom(robot, model.maze, seed)
    with as_folder(sources("arduino", robot, "contest", entry)) as folder:
        board = open_program(folder, model, emulator)
    board.eeprom[:] = eeprom
    return board


def contest(model: Model, entry: Entry, emulator: str, runs: int) -> SimContestResult:
    """The referee ends it after that many runs, which the robot is not told."""
    with closing(calibrated_board(model, entry, emulator)) as board:
        result = Referee(model, board, rules=replace(entry.rules, max_runs=runs)).run()
    assert isinstance(result, SimContestResult)
    return result


def report(maze: tremaux.Maze, entry: Entry, result: SimContestResult) -> bool:
    """Print a line, and return whether the contest was clean."""
    times = " ".join(f"{run['seconds']:.2f}" if run["seconds"] else "-" for run in result.runs)
    line = f"{maze.name}: runs {times} s, {result.touches} touches, {result.put_backs} put-backs"
    timed = [run for run in result.runs if run["seconds"]]
    if timed and timed[0]["kind"] == "search":
        line += f", search {timed[0]['seconds'] / (timed[0]['moves'] - 1):.3f} s a cell"
    if entry.explorer not in BUILT_IN:
        walk = tremaux.run(tremaux.load_explorer(entry.explorer), maze).path
        line += f" {'by' if result.path[: len(walk)] == walk else 'NOT by'} its path on the grid"
    speed_runs = [run for run in timed if run["kind"] == "speed"]
    if speed_runs:
        best = min(speed_runs, key=lambda run: run["seconds"])
        planned_s = route_seconds(best["path"], maze.heading, entry.profile)
        line += f", planned {planned_s:.2f} s ({best['seconds'] / planned_s - 1:+.1%})"
    print(line, *(each for each in result.serial.splitlines() if "fault" in each), flush=True)
    return bool(speed_runs) and not (result.touches or result.put_backs)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__.splitlines()[0])
    parser.add_argument("model")
    parser.add_argument("mazes", type=Path, nargs="?", help="a file or a folder; else generated")
    parser.add_argument("--count", type=int, default=10, help="of the folder's mazes")
    parser.add_argument("--skip", type=int, default=0, help="the first few of those")
    parser.add_argument("--explorer", default="prove")
    parser.add_argument("--emulator", choices=("native", "avr", "micropython"), default="native")
    parser.add_argument("--runs", type=int, default=4, help="4 ends it after the run at full speed")
    parser.add_argument("--mujoco", action="store_true", help="use MuJoCo's dynamics")
    flags = parser.parse_args()
    robot, physics = load(RobotDescription, flags.model, "model"), Model
    if flags.mujoco:
        from benchmarks.mujoco_model import MujocoModel as physics
    is_file = flags.mazes and flags.mazes.is_file()
    mazes = [tremaux.load_maze(flags.mazes)] if is_file else choose_mazes(flags.mazes, flags.count)
    clean = []
    for seed, maze in list(enumerate(mazes))[flags.skip :]:
        entry = entry_for(flags.explorer, robot)
        brief = replace(
            entry.brief, size=maze.size, start=maze.start, heading=maze.heading, goals=maze.goals
        )
        entry = replace(entry, brief=brief)
        result = contest(physics(maze, robot, seed), entry, flags.emulator, flags.runs)
        clean.append(report(maze, entry, result))
    print(f"{flags.model}: {sum(clean)} of {len(clean)} contests were clean")


if __name__ == "__main__":
    main()
