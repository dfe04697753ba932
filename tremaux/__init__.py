"""Tremaux: one explorer, unchanged, from unit test to real robot.

def left_hand(mouse):
    while True:
        yield mouse.exits[0]

result = tremaux.run(left_hand, tremaux.load_maze("maze.txt"))
"""

# ruff: noqa: E402
from tremaux.process.hash_seed import restart_command_with_hash_seed

restart_command_with_hash_seed()  # first, or the command would pay for every import twice

from tremaux import _checkout  # noqa: F401
from tremaux.programs.explorers import load_explorer
from tremaux.robot.compass import Heading, Side, Walls
from tremaux.robot.errors import InputError, RobotFault, TremauxError
from tremaux.robot.interface import Capabilities, Motion, Report, Robot
from tremaux.robot.mission import Mission
from tremaux.robot.mouse import Mouse, runs_on
from tremaux.robot.planning import Profile
from tremaux.robot.result import Result
from tremaux.runtime.api import connect, load_config, race, replay, run, simulate, simulate_physics
from tremaux.sim.formats import load_maze, parse_maze, save_maze
from tremaux.sim.generators import generate_maze
from tremaux.sim.grid import GridRobot
from tremaux.sim.maze import Maze
from tremaux.version import __version__ as __version__

__all__ = [
    "Capabilities",
    "GridRobot",
    "Heading",
    "InputError",
    "Maze",
    "Mission",
    "Motion",
    "Mouse",
    "Profile",
    "Report",
    "Result",
    "Robot",
    "RobotFault",
    "Side",
    "TremauxError",
    "Walls",
    "connect",
    "generate_maze",
    "load_config",
    "load_explorer",
    "load_maze",
    "parse_maze",
    "race",
    "replay",
    "run",
    "runs_on",
    "save_maze",
    "simulate",
    "simulate_physics",
]
