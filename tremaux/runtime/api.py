"""`run`, and the robots that it can be given."""

import os
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import replace
from functools import partial
from pathlib import Path

from tremaux.firmware_bridge.defaults import CONNECT_S, DEFAULT_BAUD, MOVE_S, SILENCE_S
from tremaux.log import LogWriter, Replay, read_log
from tremaux.programs.explorers import MmsProgram, load_explorer, name_of
from tremaux.robot.catch_up import catching_up
from tremaux.robot.compass import inside
from tremaux.robot.errors import InputError
from tremaux.robot.events import Watcher
from tremaux.robot.interface import Capabilities, Robot
from tremaux.robot.loop import explore
from tremaux.robot.mission import Brief, Mission
from tremaux.robot.mouse import Explorer
from tremaux.robot.replay import Diverged
from tremaux.robot.result import Result
from tremaux.sim.grid import GridRobot
from tremaux.sim.maze import Maze
from tremaux.sim.simulated import SimulatedRobot


def run(
    explorer: Explorer | str,
    robot: Maze | Robot,
    mission: Mission | None = None,
    *,
    maze: Maze | None = None,
    log: str | os.PathLike[str] | None = None,
    watchers: Iterable[Watcher] = (),
) -> Result:
    """Let an explorer drive a robot. A Maze stands for a grid robot in it.

    `maze` is the layout that a real robot is in: it supplies the mission's defaults, and the
    explorer never sees it. `log` is a new file to write. Each watcher is called with each event.

    A failing explorer or robot is an outcome, not an exception. Ctrl-C brakes the robot,
    ends the log, and is raised again.
    """
    if isinstance(robot, Maze):
        robot = GridRobot(robot)
    if not isinstance(robot, Robot):
        raise InputError(f"run needs a Maze or a Robot, not {robot!r}. load_maze reads a file.")
    if not (isinstance(explorer, str) or callable(explorer)):
        raise InputError(f"run needs an explorer function or its name, not {explorer!r}.")
    if not (isinstance(mission, Mission | None) and isinstance(maze, Maze | None)):
        raise InputError("run's mission must be a Mission, and its maze a Maze from load_maze.")
    name = explorer if isinstance(explorer, str) else name_of(explorer)
    function = load_explorer(explorer) if isinstance(explorer, str) else explorer
    maze = maze or maze_of(robot)
    brief = brief_for(mission, robot, maze)
    if log is None:
        result = carry_out(function, name, robot, brief, maze, list(watchers))
    else:
        config = {"explorer": {**getattr(function, "keywords", {}), "name": name}}
        with LogWriter(Path(log), config, maze) as writer:
            result = carry_out(function, name, robot, brief, maze, [writer, *watchers])
        writer.check()
    if isinstance(result.error, KeyboardInterrupt):
        raise result.error
    return result


def connect(
    port: str | os.PathLike[str],
    baud: int = DEFAULT_BAUD,
    *,
    connect_timeout_s: float = CONNECT_S,
    reply_timeout_s: float = SILENCE_S,
    move_timeout_s: float = MOVE_S,
) -> Robot:
    """The robot on a serial device or any pyserial URL. Use it in a `with` block.

    The timeouts bound the wait for a board to boot, for any answer, and for each cell of a move.
    """
    from tremaux.firmware_bridge.serial_robot import SerialRobot

    return SerialRobot(os.fspath(port), baud, connect_timeout_s, reply_timeout_s, move_timeout_s)


def simulate_physics(
    maze: Maze, model: str | os.PathLike[str] | Mapping[str, object] = "ukmarsbot", seed: int = 0
) -> Robot:
    """The shipped firmware on the physics model. `model` is a profile's name, file or keys."""
    from tremaux.config.fill import fill
    from tremaux.config.node import Node, Source
    from tremaux.config.robots import PhysicsConfig

    keys = {"model": dict(model) if isinstance(model, Mapping) else os.fspath(model), "seed": seed}
    return fill(PhysicsConfig, Node.of(keys, Source("simulate_physics"))).open(maze)


def replay(log: str | os.PathLike[str]) -> Robot:
    """A robot that answers as the one in the log did, and faults at the first move that differs."""
    return Replay(read_log(log))


def maze_of(robot: Robot) -> Maze | None:
    return robot.maze if isinstance(robot, SimulatedRobot | Replay) else None


def brief_for(mission: Mission | None, robot: Robot, maze: Maze | None) -> Brief:
    if isinstance(robot, Replay):
        return mission.brief(robot.brief, robot.capabilities) if mission else robot.brief
    return brief_in(maze, mission, robot.capabilities)


def brief_in(maze: Maze | None, mission: Mission | None, capabilities: Capabilities) -> Brief:
    if maze and not mission:
        return maze._brief
    brief = (mission or Mission()).brief(maze._brief if maze else Brief(), capabilities)
    if maze and maze.solid is not None:
        for role, cells in ("start", {brief.start}), ("goal", set(brief.goals) - set(maze.goals)):
            if cells and all(inside(cell, maze.size) and maze.solid[cell] for cell in cells):
                raise InputError(f"the {role} {min(cells)} is a filled square. Choose floor.")
    if maze and not inside(brief.start, maze.size):
        raise InputError(f"the start {brief.start} is outside the maze.")
    return brief


def carry_out(
    explorer: Explorer,
    name: str,
    robot: Robot,
    brief: Brief,
    maze: Maze | None,
    watchers: Sequence[Watcher],
) -> Result:
    """Run with everything settled, and measure the result against the maze if there is one."""
    if isinstance(explorer, MmsProgram):
        from tremaux.programs.mms import run_program

        command, timeout_s, folder = explorer.command, explorer.timeout_s, Path(explorer.dir)
        return run_program(
            command, robot, brief, maze, watchers, timeout_s=timeout_s, folder=folder
        )
    if isinstance(robot, SimulatedRobot):
        robot.place(brief.start, brief.heading)
    if brief.recalled:
        explorer = catching_up(explorer)
    result = explore(explorer, robot, brief, watchers, name)
    if isinstance(robot, Replay) and not result.error and (shortfall := robot.shortfall()):
        message = f"{result.message} But {shortfall}"
        result = replace(result, outcome="robot_fault", message=message, error=Diverged(shortfall))
    return replace(result, _shortest=partial(shortest_for, maze, brief)) if maze else result


def shortest_for(maze: Maze, brief: Brief) -> int | None:
    """The moves of the shortest route from this mission's start to its goal."""
    goals = maze.goals if brief.marker else tuple(g for g in brief.goals if inside(g, maze.size))
    if (brief.start, goals) != (maze.start, maze.goals):
        maze = replace(maze, start=brief.start, goals=goals)
    return maze.shortest_moves
