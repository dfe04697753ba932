"""The backends that need no description: the grid, and a log."""

from dataclasses import dataclass
from pathlib import Path

from tremaux.backends.backend import Backend, Simulator
from tremaux.log import read_log
from tremaux.robot.interface import Robot
from tremaux.robot.replay import ReplayRobot
from tremaux.sim.grid import PrivateGridRobot, check_rates
from tremaux.sim.maze import Maze


@dataclass(frozen=True)
class GridBackend(Simulator):
    """The default robot moves exactly, from cell to cell."""

    false_wall: float = 0.0
    """The chance that an opening reads as a wall."""
    missed_wall: float = 0.0
    """The chance that a wall reads as an opening."""
    seed: int = 0
    """The seed of the misreadings."""
    rear_sensor: bool = True
    """If false, the robot turns in place to see an unknown side behind it."""

    def __post_init__(self) -> None:
        check_rates(self.false_wall, self.missed_wall)

    def simulate(self, maze: Maze) -> Robot:
        return PrivateGridRobot(maze, **vars(self))


@dataclass(frozen=True)
class ReplayBackend(Backend):
    """A robot answers as in a recorded run."""

    log: Path
    """That run's log."""

    def open(self, maze: Maze | None) -> ReplayRobot:
        stored = read_log(self.log)
        return ReplayRobot(stored.events, stored.maze)
