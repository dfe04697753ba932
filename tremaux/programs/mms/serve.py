"""Hosts a solver from its start to its end, against the clock."""

import math
import sys
from collections.abc import Callable, Sequence
from contextlib import closing, suppress
from dataclasses import replace
from pathlib import Path
from time import monotonic

from tremaux.programs.mms.driven import Operator, RobotWorld
from tremaux.programs.mms.host import Ended, Host, InvalidLine, Rules
from tremaux.programs.mms.program import Program, split_command
from tremaux.programs.mms.solver import Solver
from tremaux.programs.mms.verdict import HostedResult, verdict
from tremaux.programs.mms.world import MazeWorld, World
from tremaux.robot.compass import Heading, centre
from tremaux.robot.errors import RobotFault
from tremaux.robot.events import Started, Watcher
from tremaux.robot.interface import Robot
from tremaux.robot.mission import Brief
from tremaux.robot.result import as_event
from tremaux.sim.grid import GridRobot
from tremaux.sim.maze import Maze
from tremaux.sim.simulated import SimulatedRobot
from tremaux.terminal.console import warn

_STALL_S = 1


def run_program(
    command: str,
    robot: Robot,
    brief: Brief,
    maze: Maze | None,
    watchers: Sequence[Watcher] = (),
    *,
    timeout_s: float | None = None,
    folder: Path | None = None,
) -> HostedResult:
    """Run `command` as an explorer. It goes on past the goal, for its score, until a limit.

    `timeout_s` bounds the program's own time, and None is the default limit. Ctrl-C is an
    outcome, with the KeyboardInterrupt as its `error`. Raises InputError if it cannot start.
    """
    time_limit_s = Rules.time_limit_s if timeout_s is None else timeout_s
    rules = Rules(max_moves=brief.max_moves, time_limit_s=time_limit_s)
    brief = as_in_mms(brief, robot)
    with closing(Program(split_command(command), folder)) as program:
        return serve(program, robot, brief, maze, rules, watchers, _ask_at_terminal)


def as_in_mms(brief: Brief, robot: Robot) -> Brief:
    """A program is never told its start, so a maze's own mark gives way to the one it assumes."""
    if brief.size and not brief.has_goal:
        brief = replace(brief, goals=centre(brief.size))
    if not isinstance(robot, SimulatedRobot):
        return brief
    maze = robot.maze
    if maze.solid is None and brief.start == maze.start and (0, 0) not in brief.goals:
        brief = replace(brief, start=(0, 0))
    if brief.start == (0, 0) and brief.heading == maze.heading:
        brief = replace(brief, heading=Heading.NORTH)
    return replace(brief, size=maze.size)


def ask_operator(brief: Brief) -> bool:
    warn(f"Reset: put the robot in cell {brief.start}, facing {brief.heading}, and press Enter.")
    try:
        return bool(sys.stdin and sys.stdin.readline())
    except (OSError, ValueError):
        return False


def _ask_at_terminal(brief: Brief) -> bool:
    return bool(sys.stdin) and sys.stdin.isatty() and ask_operator(brief)


def serve(
    solver: Solver,
    robot: Robot,
    brief: Brief,
    maze: Maze | None,
    rules: Rules,
    watchers: Sequence[Watcher] = (),
    operator: Operator = ask_operator,
    on_invalid: Callable[[InvalidLine], None] = lambda _: None,
) -> HostedResult:
    """Host `solver` to the end, and close it."""
    world: World
    # Flawed sensors, or a subclass, have faults of their own to show.
    if type(robot) is GridRobot and robot.capabilities == GridRobot.capabilities:
        world = MazeWorld(robot.maze, brief, watchers)
    else:
        world = RobotWorld(robot, brief, watchers, operator)
    host = Host(world, rules, on_invalid)
    error: BaseException | None = None
    with closing(solver):
        try:
            world.emit(Started(f"mms:{solver.name}", brief, robot.capabilities))
            world.begin()
            end = _converse(solver, host)
        except Ended as ended:
            end = ended
        except RobotFault as fault:
            robot.halt()
            world.emit(*fault.telemetry)
            end, error = Ended("robot_fault", str(fault)), fault
        except KeyboardInterrupt as interrupt:
            robot.halt()
            end, error = Ended("interrupted", "Interrupted."), interrupt
        except BaseException:
            robot.halt()
            raise
    with suppress(KeyboardInterrupt):  # the run is over, so Stop in a live view comes too late
        host.flush()
    result = verdict(host, solver, end, error, maze, robot.capabilities)
    world.emit(as_event(result))
    return result


def _converse(solver: Solver, host: Host) -> Ended:
    time_limit_s = host.rules.time_limit_s or math.inf
    idle_limit_s = host.rules.idle_limit_s or math.inf
    began = active = answered = monotonic()
    work = 0
    while (data := solver.read()) is not None:
        if data and (replies := host.feed(data)):
            solver.write(replies)
        now = monotonic()
        if data:
            answered = now
        # A solver that has finished often polls the Reset button for ever, which is no work.
        if work != (work := host.lines - host.reset_polls):
            active = now
        if now - active > idle_limit_s:
            polling = host.reset_polls and now - answered < idle_limit_s / 2 and not host.unfinished
            doing = "only polled wasReset" if polling else "sent no command"
            return Ended("idle", f"The {solver.noun} {doing} for {idle_limit_s:g} s.", not polling)
        if now - began - host.world.waited_s > time_limit_s:
            stalled = now - active > min(_STALL_S, time_limit_s / 2)
            return Ended("time_limit", f"The limit of {time_limit_s:g} s was reached.", stalled)
    return Ended("exit", "")
