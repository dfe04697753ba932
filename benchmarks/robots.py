"""The Arduino firmware on robots that are not as described: `python -m benchmarks.robots`.

Each robot is built unlike its description, calibrated by the steps of `tremaux robot calibrate`,
and then searches a maze. `uno-sonar` has mazes of 6 x 6, and may brush a wall. The others have
contest mazes, from a folder or else generated, and must touch nothing. Either way the robot must
truly end at the goal.
"""

import argparse
from contextlib import closing
from pathlib import Path

import tremaux
from benchmarks.micropython import FIRST_SEED, as_built
from benchmarks.physics import choose_mazes
from tests.firmware_bridge.calibration.owner import calibrate, take_up
from tremaux.backends.firmware import firmware_processor
from tremaux.backends.physics import PhysicsRobot
from tremaux.config.fill import load
from tremaux.robot.description import RobotDescription
from tremaux.sim.physics.model import Model

SMALL_KINDS = ("contest", "backtracker")


def as_it_is(told: RobotDescription, seed: int) -> RobotDescription:
    built = as_built(told, seed)
    if not any(sensor.reads_brightness for sensor in told.sensors.values()):
        built = built.changed(sensor_error=told.flaws.sensor_error)  # these parts come calibrated
    if told.has_encoders:
        return built
    return built.changed(
        motor_mismatch=0.1 * (-1) ** (seed // 4),
        battery_fall=0.1,
        lost_echoes=0.02,
        echo_limit_deg=40,
    )


def search(
    maze: tremaux.Maze,
    model: Model,
    told: RobotDescription,
    settings: dict[str, int],
    explorer: str,
    firmware: str,
) -> tuple[bool, int]:
    """Whether it truly reached the goal, and how many times it touched."""
    with closing(firmware_processor(firmware, model, told)) as board:
        take_up(board, model)[0].save(settings)
        robot = PhysicsRobot(model, board)
        model.tracing = False
        result = tremaux.run(explorer, robot, tremaux.Mission(max_moves=1000))
    arrived = result.outcome == "goal" and model.cell in maze.goals
    if not arrived or model.touches:
        print(
            f"  seed {model.seed}, {explorer}: {model.touches} touches. {result.message}",
            flush=True,
        )
    return arrived, model.touches


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("folder", nargs="?", type=Path)
    parser.add_argument("--model", nargs="+", default=["uno-sonar", "tof-gyro", "ukmarsbot"])
    parser.add_argument("--firmware", choices=("arduino", "avr"), default="arduino")
    parser.add_argument("--count", type=int, default=100)
    parser.add_argument("--light", type=float, default=1, help="of the walls, against calibration")
    parser.add_argument("--uncalibrated", action="store_true")
    parser.add_argument("--first-seed", type=int, default=FIRST_SEED)
    arguments = parser.parse_args()
    seeds = range(arguments.first_seed, arguments.first_seed + arguments.count)
    for name in arguments.model:
        told = load(RobotDescription, name, "--model")
        if told.has_encoders:
            mazes, explorers = choose_mazes(arguments.folder, arguments.count), ["flood"]
        else:
            mazes = [tremaux.generate_maze(SMALL_KINDS[seed % 2], 6, seed) for seed in seeds]
            explorers = ["tremaux", "flood"]
        runs: dict[str, list[tuple[bool, int]]] = {explorer: [] for explorer in explorers}
        for seed, maze in zip(seeds, mazes, strict=True):
            built = as_it_is(told, seed)
            lit = built.changed(wall_reflectance=arguments.light * built.flaws.wall_reflectance)
            try:
                settings = (
                    {}
                    if arguments.uncalibrated
                    else calibrate(told, built, seed, arguments.firmware)
                )
            except tremaux.RobotFault as fault:
                print(f"  seed {seed} failed calibration: {fault}", flush=True)
                continue
            for explorer in explorers:
                model = Model(maze, lit, seed)
                runs[explorer].append(
                    search(maze, model, told, settings, explorer, arguments.firmware)
                )
            if (done := seed - seeds[0] + 1) % 10 == 0 or seed == seeds[-1]:
                for explorer, results in runs.items():
                    arrived = sum(arrived for arrived, _ in results)
                    clean = sum(arrived and not touches for arrived, touches in results)
                    print(
                        f"{name}, {explorer}: {arrived} of {done} at the goal, {clean} untouched",
                        flush=True,
                    )


if __name__ == "__main__":
    main()
