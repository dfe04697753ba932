"""`tremaux sim`."""

import json
from pathlib import Path
from typing import Annotated

import typer
from typer import Argument, Option

from tremaux.cli import options
from tremaux.cli.errors import exit_code
from tremaux.cli.maze_options import with_read_options
from tremaux.cli.outputs import OutputFlags, with_output
from tremaux.config.honoured import HONOURED
from tremaux.config.overrides import refuse_unused
from tremaux.programs.kinds import kind_of
from tremaux.robot.errors import ProgramError
from tremaux.runtime.referee import ContestResult
from tremaux.runtime.simulation import configure_sim, execute_sim
from tremaux.sim.formats.options import ReadKeywords
from tremaux.terminal.console import print_traceback, warn
from tremaux.terminal.simulation import SerialMonitor


@with_read_options
@with_output
def sim(
    program: Annotated[
        str | None,
        Argument(
            metavar="PROGRAM",
            help="file.py:function, an Arduino sketch or its folder, an AVR .elf or .hex, a "
            "MicroPython folder, or a YAML config that names one.",
        ),
    ] = None,
    config: Annotated[
        str | None, Option(metavar="FILE", help="A YAML config, for the maze, robot and actions.")
    ] = None,
    model: Annotated[
        str | None, Option(metavar="M", help="The robot's description: a file, or one that ships.")
    ] = None,
    maze: Annotated[Path | None, Option(metavar="FILE", help="By default, the demo's.")] = None,
    seconds: Annotated[
        float | None, Option(metavar="S", help="The simulated time allowed.")
    ] = None,
    rules: Annotated[
        str | None,
        Option(metavar="NAME", help="Hold a whole contest: all-japan, ukmars, apec... or a file."),
    ] = None,
    emulator: options.Emulator = None,
    libraries: options.Libraries = None,
    seed: Annotated[int | None, Option(metavar="N", help="Each gives its own noise.")] = None,
    settings: options.Settings = None,
    *,
    output: OutputFlags,
    reading: ReadKeywords,
) -> None:
    """Run a robot's own program, unchanged, on a simulated robot."""
    program, config = options.sort_program(program, config)
    flags: dict[str, object] = {"PROGRAM": program, "--model": model, "--maze": maze}
    flags |= {"--seconds": seconds, "--rules": rules, "--emulator": emulator}
    flags |= {"--libraries": libraries or None, "--seed": seed}
    job, monitor = configure_sim(config, flags, settings or (), reading), SerialMonitor()
    refuse_unused(settings or (), HONOURED["sim"], "sim")
    with output.session(*[monitor] * (not output.as_json), pace=1) as session:
        with output.guarding_json():
            result = execute_sim(job, session)
        if output.as_json:
            print(json.dumps(result.to_json()), flush=True)
        elif session.header:
            monitor.print(session.header, result, session.written)
        for warning in result.warnings:
            warn(f"warning: {warning}")
        if isinstance(result.error, Exception | SystemExit):
            if kind_of(job.source) == "controller" and not isinstance(result.error, ProgramError):
                print_traceback(result.error)
            warn(f"error: {result.message}")
    unscored = isinstance(result, ContestResult) and result.score is None
    raise typer.Exit(exit_code(result.outcome) or int(unscored))
