"""How well calibration fits the simulator to a robot: `python -m benchmarks.calibration`.

Each robot is built at random, unlike its description, and a simulated owner calibrates it. The
description that this writes is then compared with the robot as it was built.
"""

import argparse
import tempfile
from pathlib import Path
from random import Random

from tests.firmware_bridge.calibration.test_robots import open_loop, own_file, run
from tremaux.config.descriptions import load_description
from tremaux.firmware_bridge.calibration.steps import STEPS
from tremaux.robot.description import RobotDescription

# Each robot's firmware, and a duty near its search speed.
ROBOTS = {
    "ukmarsbot": ("arduino", 0.25),
    "uno-sonar": ("arduino", 0.5),
    "tof-gyro": ("arduino", 0.3),
    "gemini": ("micropython", 0.25),
}


def as_built(told: RobotDescription, seed: int) -> RobotDescription:
    between = Random(seed).uniform
    speed, lag = between(0.7, 1.3), between(0.8, 1.5)
    friction_v = told.friction_v * between(0.7, 1.4)
    return told.changed(
        motor_mm_s_v=speed * told.motor_mm_s_v,
        spin_mm_s_v=speed * told.spin_mm_s_v * between(0.9, 1.1),
        motor_lag_s=lag * told.motor_lag_s,
        spin_lag_s=lag * told.spin_lag_s,
        friction_v=friction_v,
        start_v=friction_v + between(0.2, 0.6),
        motor_mismatch=between(-0.15, 0.15),
        wheel_mismatch=between(-0.02, 0.02),
        wheel_error=between(-0.04, 0.04),
        track_error=between(-0.05, 0.05),
    )


def errors(d: RobotDescription, built: RobotDescription, duty: float) -> dict[str, float]:
    (mm, deg), (true_mm, true_deg) = (open_loop(robot, duty, duty) for robot in (d, built))
    spun, true_spun = (open_loop(robot, -duty, duty)[1] for robot in (d, built))
    return {
        "distance %": 100 * (mm / true_mm - 1),
        "veer deg": deg - true_deg,
        "spin %": 100 * (spun / true_spun - 1),
        "lag %": 100 * (d.motor_lag_s / built.motor_lag_s - 1),
        "start V": max(d.start_v, d.friction_v) - built.start_v,
    }


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--model", nargs="+", choices=ROBOTS, default=list(ROBOTS))
    parser.add_argument("--count", type=int, default=8)
    parser.add_argument("--first-seed", type=int, default=1000)
    arguments = parser.parse_args()
    for name in arguments.model:
        firmware, duty = ROBOTS[name]
        before, after = [], []
        for seed in range(arguments.first_seed, arguments.first_seed + arguments.count):
            with tempfile.TemporaryDirectory() as folder:
                path, told = own_file(Path(folder), name)
                built = as_built(told, seed)
                run(path, built, STEPS, firmware)
                before.append(errors(told, built, duty))
                after.append(errors(load_description(path, name), built, duty))
        for label, rows in ("described", before), ("fitted", after):
            worst = (f"{key} {max(abs(row[key]) for row in rows):.2f}" for key in rows[0])
            print(f"{name}, {label}, worst of {len(rows)}: {', '.join(worst)}", flush=True)


if __name__ == "__main__":
    main()
