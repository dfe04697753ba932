"""Jobs for both roles of the mms protocol: hosting a solver, and running inside mms."""

import os
from collections.abc import Callable
from dataclasses import replace
from functools import cache, partial
from pathlib import Path
from typing import BinaryIO

from tremaux.config import Config
from tremaux.programs.mms.client import MmsRobot, Painter, ResetPressed, Simulator
from tremaux.programs.mms.driver import MmsProgram
from tremaux.programs.mms.host import InvalidLine, Limits
from tremaux.programs.mms.program import Program, join_command
from tremaux.programs.mms.solver import Solver
from tremaux.programs.mms.stderr_copy import StderrCopy
from tremaux.robot.compass import centre
from tremaux.robot.errors import InputError
from tremaux.robot.events import MMS_PREFIX
from tremaux.robot.mission import Brief, Mission, move_allowance
from tremaux.robot.result import Result
from tremaux.runtime.execute import Job, execute
from tremaux.runtime.jobs import job_for
from tremaux.runtime.session import Session


def hosting_job(
    config: Config,
    solver: list[str] | tuple[str, int],
    folder: Path | None,
    limits: Limits,
    stderr: StderrCopy,
    tell: Callable[[str], None],
) -> Job:
    """`solver` is a program's command, or the port and baud rate of a board."""
    if not (config.maze or config.robot.is_real):
        raise InputError("the program needs a maze to run in: pass --maze FILE, before the --.")

    def start() -> Solver:
        if isinstance(solver, tuple):
            from tremaux.programs.mms.serial_solver import SerialSolver

            return stderr.begun(SerialSolver(*solver, stderr.write))
        return stderr.begun(Program(solver, folder, stderr.write))

    def on_invalid(line: InvalidLine) -> None:
        tell(f"warning: {line}, is invalid and gets no reply. {line.why}")

    words = solver if isinstance(solver, list) else [solver[0]]
    name, job = MMS_PREFIX + join_command(words), job_for(config)
    limits = replace(limits, max_moves=config.mission.max_moves if config.mission else None)
    return replace(
        job,
        name=name,
        load=lambda: MmsProgram(name, start, limits, on_invalid, keeps_move_limit=False),
        config={**job.config, "explorer": {"name": name}},
        inputs=[*job.inputs, *filter(os.path.isfile, (Path(folder or "", w) for w in words))],
    )


def run_as_client(
    config: Config, replies: BinaryIO, commands: BinaryIO, tell: Callable[[str], None]
) -> Result:
    """Run the config's explorer on mms's mouse, afresh each time that Reset is pressed."""
    if config.explorer.name.startswith(MMS_PREFIX):
        raise InputError(
            f"{config.explorer.name} already speaks to mms. Make that the Run Command."
        )
    simulator, job = Simulator(replies, commands), job_for(config, think_limit_s=0)
    size, maze = simulator.size(), config.maze
    if maze and maze.size != size:
        raise InputError(f"{maze.name} is not the {size[0]} x {size[1]} maze that mms has open.")
    goals = maze.goals if maze else centre(size)
    defaults = Brief(size=size, goals=goals, max_moves=move_allowance(size))
    brief = (config.mission or Mission()).brief(defaults, MmsRobot.capabilities)
    if (brief.start, brief.heading) != (defaults.start, defaults.heading):
        raise InputError("mms always starts at (0, 0), facing north. Set no other start.")
    open_robot = partial(MmsRobot, simulator, brief.goals)
    job = replace(job, load=cache(job.load), open_robot=open_robot, brief=lambda robot: brief)
    while True:
        result = execute(job, Session(watchers=[Painter(simulator)]))
        if not isinstance(result.error, ResetPressed):
            return result
        tell("Reset was pressed, so the explorer starts afresh.")
