"""Robots with no flaws, and mazes in which the answers can be worked out by hand."""

from dataclasses import replace

import numpy as np

from tremaux import Maze
from tremaux.robot.description import RobotDescription

FLAWS = "wheel_mismatch wheel_error track_error motor_mismatch slip sensor_noise sensor_error"
FLAWS += " dark_noise start_error_mm start_error_deg battery_sag lost_echoes gyro_bias_deg_s"
FLAWS += " gyro_drift_deg_s gyro_noise_deg_s gyro_error"
FLAWLESS = dict.fromkeys(FLAWS.split(), 0)
IDEAL = RobotDescription(**FLAWLESS)


def field(width, height, **changes):
    """Nothing but posts within the outer wall."""
    return replace(Maze.from_edges(np.zeros((width, height)), np.zeros((width, height))), **changes)


def corridor(cells, goals=()):
    return field(1, cells, goals=goals)
