"""Hosts a solver from its start to its end, against the clock."""

import math
from collections.abc import Callable, Iterator
from contextlib import closing, suppress
from functools import partial
from time import monotonic

from tremaux.programs.driver import RunContext
from tremaux.programs.mms.host import Ended, Host, InvalidLine, Limits
from tremaux.programs.mms.robot_world import RobotWorld
from tremaux.programs.mms.solver import Solver
from tremaux.programs.mms.verdict import HostedResult, claims_goal, verdict
from tremaux.programs.mms.world import MazeWorld, MmsWorld
from tremaux.robot.errors import RobotFault
from tremaux.robot.events import Started
from tremaux.robot.result import End, as_event

_STALL_S = 1


def serve(
    solver: Solver,
    run: RunContext,
    limits: Limits,
    on_invalid: Callable[[InvalidLine], None] | None = None,
) -> HostedResult:
    """Host `solver` to the end, and close it."""
    robot, brief = run.robot, run.brief
    world: MmsWorld
    if robot.is_ideal:
        world = MazeWorld(robot.known_maze, brief, run.watchers)
    else:
        world = RobotWorld(run.navigator(), partial(_fetch, run))
    host = Host(world, limits, on_invalid)
    error: BaseException | None = None
    caveat = ""
    with closing(solver):
        try:
            world.emit(Started(f"mms:{solver.name}", brief, robot.capabilities, robot.firmware))
            end = _host_to_the_end(solver, host)
            caveat = world.conclude(claims_goal(host, end))
        except RobotFault as fault:
            world.halt(fault)
            if not world.keeps_goal:
                host.moves_to_goal = host.best_walk = None
            end, error = Ended("robot_fault", str(fault)), fault
        except KeyboardInterrupt as interrupt:
            world.halt()
            end, error = Ended("interrupted", "Interrupted."), interrupt
        except BaseException:
            robot.halt()
            raise
    with suppress(KeyboardInterrupt):  # the run is over, so Stop in a live view comes too late
        host.flush()
    result = verdict(host, solver, end, error, robot.capabilities, caveat)
    world.emit(as_event(result))
    return result


def _host_to_the_end(solver: Solver, host: Host) -> Ended:
    try:
        host.world.begin()
        for _ in converse(solver, host):
            pass
    except Ended as ended:
        return ended
    except End as timeout:
        return Ended("time_limit", timeout.why)
    return Ended("exit", "")


def _fetch(run: RunContext) -> bool:
    if run.robot.is_real:
        run.robot.sense()  # it must be at rest before a hand nears it
        if not run.operator.has_put_back(run.brief, "The program was reset.", by_default=True):
            return False
    run.robot.was_put_back(run.brief)
    return True


def converse(solver: Solver, host: Host) -> Iterator[None]:
    """Answer the solver, yielding after each read, until Ended is raised."""
    time_limit_s = host.limits.time_limit_s or math.inf
    idle_limit_s = host.limits.idle_limit_s or math.inf
    began = active = answered = monotonic()
    work = lines = 0
    while (data := solver.read()) is not None:
        if data and (replies := host.feed(data)):
            solver.write(replies)
        now = monotonic()
        # Only whole lines count: one may arrive in pieces, or never end.
        if lines != (lines := host.lines):
            answered = now
        # A solver that has finished often polls the Reset button for ever, which is no work.
        if work != (work := host.lines - host.reset_polls):
            active = now
        if now - active > idle_limit_s:
            polling = host.reset_polls and now - answered < idle_limit_s / 2
            doing = "only polled wasReset" if polling else "sent no command"
            raise Ended("idle", f"The {solver.noun} {doing} for {idle_limit_s:g} s.", not polling)
        if now - began - host.world.waited_s > time_limit_s:
            stalled = now - answered > min(_STALL_S, time_limit_s / 2)
            raise Ended("time_limit", f"The limit of {time_limit_s:g} s was reached.", stalled)
        yield
    raise Ended("exit", "")
