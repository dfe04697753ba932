"""The backends that need no description: the grid, and a log."""

from dataclasses import dataclass
from pathlib import Path

from tremaux.backends.backend import Backend, Simulator
from tremaux.log import read_log
from tremaux.robot.interface import Robot
from tremaux.robot.replay import ReplayRobot
from tremaux.sim.grid import GridRobot, check_rates
from tremaux.sim.maze import Maze


@dataclass(frozen=True)
class GridBackend(Simulator):
    false_wall: float = 0.0
    missed_wall: float = 0.0
    seed: int = 0
    rear_sensor: bool = True

    def __post_init__(self) -> None:
        check_rates(self.false_wall, self.missed_wall)

    def simulate(self, maze: Maze) -> Robot:
        return GridRobot(maze, **vars(self))


@dataclass(frozen=True)
class ReplayBackend(Backend):
    log: Path

    def open(self, maze: Maze | None) -> ReplayRobot:
        stored = read_log(self.log)
        return ReplayRobot(stored.events, stored.maze)
