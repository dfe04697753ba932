"""Our dynamics against MuJoCo's, and how fast each runs: `python -m benchmarks.dynamics`.

Both get the same motor commands, with no feedback, on the `racer` with its flaws taken out.
The exit code is 1 if they part by more than a bound.
"""

import sys
import time
from collections.abc import Callable, Iterator
from dataclasses import replace
from functools import partial
from itertools import pairwise
from math import cos, degrees, dist, hypot, inf, radians, sin
from typing import Any

import numpy as np

import tremaux
from benchmarks.mujoco_model import MujocoModel, scene
from tremaux.config.fill import load
from tremaux.programs.controller import Controller
from tremaux.robot.description import RobotDescription
from tremaux.runtime.referee import Referee
from tremaux.sim.physics.model import Model

FLAWS = "wheel_mismatch wheel_error track_error motor_mismatch slip backlash_mm start_error_mm"
RACER = load(RobotDescription, "racer", "benchmark")
IDEAL = RACER.changed(cell_mm=1000, **dict.fromkeys([*FLAWS.split(), "start_error_deg"], 0))  # type: ignore[arg-type]
FIELD = replace(tremaux.Maze.from_edges(np.zeros((9, 9)), np.zeros((9, 9))), start=(4, 4))

Commands = list[tuple[float, float, float]]
"""Seconds, and the left and right duties."""
MANOEUVRES: dict[str, tuple[Commands, float, float]] = {
    # The commands; the most that the paths may part, as a share of the way; and the headings.
    "straight": ([(0.6, 0.2, 0.2), (0.5, 0, 0)], 0.02, 1),
    "spin": ([(0.6, -0.1, 0.1), (0.5, 0, 0)], 0.02, 5),
    "curve": ([(1.5, 0.1, 0.14)], 0.02, 3),
    "wheelspin": ([(0.3, 0.9, 0.9), (0.6, 0, 0)], 0.05, 1),
    "skid": ([(0.4, 0.25, 0.25), (0.3, 0.2, 0.4), (0.4, 0, 0)], 0.05, 10),
}


def follow(model: Model, commands: Commands) -> list[tuple[float, float, float]]:
    poses = [(model.x_mm, model.y_mm, model.angle_rad)]
    for seconds, left, right in commands:
        model.drive(left, right)
        for _ in range(round(seconds / 0.01)):
            model.step(0.01)
            poses.append((model.x_mm, model.y_mm, model.angle_rad))
    assert not model.touches
    return poses


def slid_mm(poses: list[tuple[float, float, float]]) -> float:
    """How far it went sideways."""
    steps = pairwise(poses)
    return sum(
        abs((y1 - y) * cos((a + a1) / 2) - (x1 - x) * sin((a + a1) / 2))
        for (x, y, a), (x1, y1, a1) in steps
    )


def compare() -> bool:
    print("manoeuvre   way, mm  turned, deg  slid, mm (MuJoCo)  apart, mm (bound)  deg (bound)")
    agree = True
    for name, (commands, share, most_deg) in MANOEUVRES.items():
        ours = follow(Model(FIELD, IDEAL), commands)
        theirs = follow(MujocoModel(FIELD, IDEAL), commands)
        way_mm = sum(hypot(b[0] - a[0], b[1] - a[1]) for a, b in pairwise(ours))
        apart_mm = max(dist(a[:2], b[:2]) for a, b in zip(ours, theirs, strict=True))
        apart_deg = max(degrees(abs(a[2] - b[2])) for a, b in zip(ours, theirs, strict=True))
        most_mm = max(share * way_mm, 1)
        agree &= apart_mm <= most_mm and apart_deg <= most_deg
        print(
            f"{name:<11}{way_mm:8.0f}{degrees(ours[-1][2] - ours[0][2]):13.0f}"
            f"{slid_mm(ours):10.0f} ({slid_mm(theirs):4.0f})  {apart_mm:11.1f} ({most_mm:3.0f})"
            f"{apart_deg:9.1f} ({most_deg:g})"
        )
    return agree


def duties(seconds: float) -> tuple[float, float]:
    """To and fro along the first corridor."""
    duty = 0.1 if seconds % 2 < 1 else -0.1
    return duty, duty


def run_ours(maze: tremaux.Maze, robot: RobotDescription, seconds: float) -> Callable[[], Any]:
    names = [name for name, sensor in robot.sensors.items() if sensor.senses == "walls"]

    def control(senses: Any) -> Iterator[tuple[float, float]]:
        while True:
            _ = [senses.read(name) for name in names], senses.counts
            yield duties(senses.seconds)

    model = Model(maze, robot)
    return Referee(model, Controller(control, model), seconds).run


def run_mujoco(
    maze: tremaux.Maze, robot: RobotDescription, seconds: float, fan_deg: list[float]
) -> Callable[[], Any]:
    """MuJoCo alone, with 2 ms steps, casting each sensor's rays only once a tick."""
    import mujoco

    world = mujoco.MjModel.from_xml_string(scene(maze, robot, 0.002))
    data, hit = mujoco.MjData(world), np.zeros(1, np.int32)
    data.qpos[[0, 1, 3]] = 0.09, 0.09, np.pi / 2
    body = world.body("robot").id
    aims = [
        radians(s.deg + deg)
        for s in robot.sensors.values()
        if s.senses == "walls"
        for deg in fan_deg
    ]

    def run() -> None:
        while data.time < seconds:
            x, y, _, angle, *_ = data.qpos.tolist()
            for aim in aims:
                way = np.array([cos(angle + aim), sin(angle + aim), 0])
                mujoco.mj_ray(world, data, np.array([x, y, 0.04]), way, None, 1, body, hit)
            data.ctrl[:] = [8 * duty for duty in duties(data.time)]
            mujoco.mj_step(world, data, 5)

    return run


def race(seconds: float = 20, rounds: int = 9) -> None:
    """The three take turns, and each one's best round counts, since a machine's speed wanders."""
    maze = tremaux.generate_maze("contest", size=16, seed=0)
    robot = IDEAL.changed(cell_mm=180)
    entrants = {
        "ours, three rays a sensor": partial(run_ours, maze, robot, seconds),
        "MuJoCo, the same rays": partial(run_mujoco, maze, robot, seconds, [-3, 0, 3]),
        "MuJoCo, one ray a sensor": partial(run_mujoco, maze, robot, seconds, [0]),
    }
    best_s = dict.fromkeys(entrants, inf)
    for _ in range(rounds):
        for name, prepare in entrants.items():
            run, began = prepare(), time.process_time()
            run()
            best_s[name] = min(best_s[name], time.process_time() - began)
    print("\n100 Hz control in a 16 x 16 maze   times real time   ours is faster by")
    ours_s = next(iter(best_s.values()))
    for name, cpu_s in best_s.items():
        print(f"{name:<34}{seconds / cpu_s:16.0f}{cpu_s / ours_s:20.1f}")


if __name__ == "__main__":
    agreed = compare()
    race()
    sys.exit(not agreed)
