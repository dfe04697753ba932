"""Curves and diagonals on the physics model: `python -m benchmarks.motion MAZE...`.

In each maze the Arduino firmware searches with flood fill, and then makes one run of the fastest
route at full speed. A host drives it, and the robot has its description's flaws, uncalibrated.
`--turns FILE` instead draws the robot's turns, as in docs/internals/firmware.md.
"""

import argparse
from contextlib import closing
from pathlib import Path

import tremaux
from tremaux.backends.firmware import sketch_processor
from tremaux.backends.physics import PhysicsRobot
from tremaux.config.fill import load
from tremaux.firmware_bridge.export.arduino_config import config_header
from tremaux.firmware_bridge.export.sources import sources
from tremaux.robot.description import RobotDescription
from tremaux.robot.errors import RobotFault
from tremaux.robot.motion import Motion
from tremaux.robot.planning.shapes import placed, shapes_of, walls_beside
from tremaux.sim.physics.model import Model
from tremaux.sim.routes import fastest


def curving_robot(
    model: Model, emulator: str = "native", told: RobotDescription | None = None
) -> PhysicsRobot:
    """With calibration left out, so that the link and curves both fit an ATmega328P."""
    d = told or model.description
    config = config_header(d, "robot").replace("CALIBRATION 1", "CALIBRATION 0")
    files = sources("arduino", d) | {"config.h": config.encode()}
    robot = PhysicsRobot(model, sketch_processor(model, files, emulator))
    model.tracing = False
    return robot


def search(robot: PhysicsRobot) -> str:
    result = tremaux.run("flood", robot)
    return f"search: {result.outcome}, {robot.model.seconds / max(result.moves, 1):.3f} s a cell"


def speed_run(robot: PhysicsRobot) -> str:
    assert robot.time_model
    route = fastest(robot.maze, robot.time_model)
    if not route:
        return "no route"
    robot.sense()
    try:
        report = robot.move(Motion(tuple(route.sides), 9999, robot.time_model.style))
    except RobotFault as fault:
        return f"run: {fault}"
    return f"run: {report.seconds:.2f} s, planned {route.seconds:.2f}"


def turns_svg(d: RobotDescription) -> str:
    """Each turn among all the walls that could stand beside it, with the body along the way."""
    cell, parts = d.cell_mm, []
    wide, high = 3.3 * cell, 2.9 * cell
    for index, (kind, shape) in enumerate(shapes_of(d).items()):
        left, top, poses = index % 3 * wide, index // 3 * high, shape.poses()
        walls = walls_beside(shape, cell)
        xs = [x for wall in walls for x, _ in wall]
        x = left + (wide - min(xs) - max(xs)) / 2
        drawn = [f'<path class="wall" d="{_path(wall)}"/>' for wall in walls]
        drawn += [f'<path class="body" d="{_path(placed(d.outline, p))}Z"/>' for p in poses[::4]]
        drawn.append(f'<path class="way" d="{_path(poses)}"/>')
        parts += [
            f'<g transform="translate({x:.0f} {top + 2.2 * cell:.0f}) scale(1 -1)">',
            *drawn,
            f'</g><text x="{left + wide / 2:.0f}" y="{top + 0.5 * cell:.0f}">'
            f"{kind}: clears by {shape.clearance_mm:.0f} mm</text>",
        ]
    style = (
        f"path{{fill:none}}.wall{{stroke:#b33;stroke-width:{d.wall_mm:g};stroke-linecap:square}}"
        ".body{stroke:#89a;stroke-width:1.5}.way{stroke:#06c;stroke-width:4}"
        f"text{{font:{cell / 5:.0f}px sans-serif;text-anchor:middle}}"
    )
    return (
        f'<svg xmlns="http://www.w3.org/2000/svg" viewBox="0 0 {3 * wide:.0f} {3 * high:.0f}">\n'
        f'<style>{style}</style><rect width="100%" height="100%" fill="#fff"/>\n'
        + "\n".join(parts)
        + "\n</svg>\n"
    )


def _path(points) -> str:
    return "M" + "L".join(f"{x:.0f} {y:.0f}" for x, y, *_ in points)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("mazes", nargs="*", type=Path)
    parser.add_argument("--model", default="racer")
    parser.add_argument("--emulator", choices=("native", "avr"), default="native")
    parser.add_argument("--only", choices=("search", "run"))
    parser.add_argument("--mujoco", action="store_true", help="use MuJoCo's dynamics")
    parser.add_argument("--turns", type=Path)
    arguments = parser.parse_args()
    description, physics = load(RobotDescription, arguments.model, "--model"), Model
    if arguments.turns:
        arguments.turns.write_text(turns_svg(description))
    if arguments.mujoco:
        from benchmarks.mujoco_model import MujocoModel as physics
    for seed, path in enumerate(arguments.mazes):
        for name, trial in ("search", search), ("run", speed_run):
            if arguments.only in (None, name):
                model = physics(tremaux.load_maze(path), description, seed)
                with closing(curving_robot(model, arguments.emulator)) as robot:
                    print(f"{path.stem} {trial(robot)}; {model.touches} touches", flush=True)


if __name__ == "__main__":
    main()
