import sys
from dataclasses import replace
from pathlib import Path

from tremaux import load_explorer, parse_maze, run
from tremaux.programs.mms.host import Host, Limits
from tremaux.programs.mms.world import MazeWorld

PROGRAMS = Path(__file__).parent / "programs"

# The goal is (1, 1), and a left hand on the wall finds it.
HOOK = """\
o---o---o---o
|           |
o   o---o   o
|   | G |   |
o   o   o   o
|   |       |
o---o---o---o
"""
OPEN = """\
o---o---o---o
|         G |
o   o   o   o
|           |
o   o   o   o
|           |
o---o---o---o
"""
TO_THE_GOAL = (
    "moveForward 2;turnRight;moveForward 2;turnRight;moveForward 2;turnRight;moveForward;"
    "turnRight;moveForward"
)


def hosted(text=HOOK, watchers=(), brief={}, **rules):  # noqa: B006
    maze = parse_maze(text)
    return Host(MazeWorld(maze, replace(maze._brief, **brief), watchers), Limits(**rules))


def run_program(command, robot, mission=None, watchers=(), **options):
    return run(load_explorer(f"mms:{command}", **options), robot, mission, watchers=watchers)


def talk(host, commands):
    """The replies to commands that are separated by semicolons."""
    return host.feed(commands.replace(";", "\n").encode() + b"\n").decode().split()


def mouse(*habits):
    """The command for programs/mouse.py, which acts out each of `habits` in turn."""
    return [sys.executable, str(PROGRAMS / "mouse.py"), *map(str, habits)]


def quoted(arguments):
    return " ".join(f'"{argument}"' for argument in arguments)
