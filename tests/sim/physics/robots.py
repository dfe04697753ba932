"""Robots with no flaws, and mazes in which the answers can be worked out by hand."""

from dataclasses import replace

import numpy as np

from tremaux import Maze
from tremaux.config.descriptions import load_description

FLAWS = "wheel_mismatch wheel_error track_error motor_mismatch slip sensor_noise sensor_error"
FLAWS += " dark_noise start_error_mm start_error_deg battery_sag lost_echoes gyro_bias_deg_s"
FLAWS += " gyro_drift_deg_s gyro_noise_deg_s gyro_error"
FLAWLESS = dict.fromkeys(FLAWS.split(), 0)


def first_ukmarsbot(**keys):
    """As version 1 placed its sensors: their beams meet the side walls even at rest."""
    return load_description({"version": 1, "counts_per_mm": 3.845, **keys}, "a test")


IDEAL = first_ukmarsbot(**FLAWLESS)


def field(width, height, **changes):
    """Nothing but posts within the outer wall."""
    return replace(Maze.from_edges(np.zeros((width, height)), np.zeros((width, height))), **changes)


def corridor(cells, goals=()):
    return field(1, cells, goals=goals)
