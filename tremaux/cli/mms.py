"""`tremaux mms`: the simulator's protocol, in both roles."""

import math
import sys
from contextlib import closing, redirect_stdout
from dataclasses import replace
from pathlib import Path
from typing import Annotated

import typer
from typer import Option

from tremaux.cli import options
from tremaux.cli.errors import exit_code
from tremaux.cli.options import argument, option, switch, with_read_options
from tremaux.cli.outputs import OutputFlags, run_and_exit, with_output
from tremaux.config import load_config
from tremaux.config.honoured import HONOURED, honoured_for_mms
from tremaux.config.overrides import refuse_unused
from tremaux.files import check_writable
from tremaux.programs.mms.host import Limits
from tremaux.programs.mms.stats import Scoring
from tremaux.programs.mms.stderr_copy import StderrCopy
from tremaux.robot.errors import InputError
from tremaux.runtime.mms import hosting_job, run_as_client
from tremaux.sim.formats.options import ReadKeywords
from tremaux.terminal.console import print_traceback, warn
from tremaux.terminal.outputs import Summary
from tremaux.terminal.scores import print_mms_stats

app = typer.Typer(
    help="Run programs written for the mms simulator, or run inside it.", no_args_is_help=True
)

_SCORINGS: dict[str, Scoring] = {"1.2.0": "1.2.0", "1.1.0": "1.1.0"}
_MMS_ARDUINO_BAUD = 19200


def _limits(
    scoring: str = option(
        "VERSION", "Score as mms 1.2.0, or in whole cells as 1.1.0.", default=Limits.scoring
    ),
    reset_on_crash: bool = switch("--reset-on-crash", "Press Reset after each crash."),
    reset_at: list[int] | None = option(
        "N", "Press Reset once the mouse has entered N cells.", min=0
    ),
    forbid_stats: bool = switch("--forbid-stats", "End the program if it sends getStat."),
    max_motions: int | None = option(
        "N", "Moves, turns and resets; 0 is any. Default: 80 a cell.", min=0
    ),
    timeout: float = option(
        "S", "Seconds that the program has in all; 0 is any.", default=Limits.time_limit_s, min=0
    ),
    idle_timeout: float = option(
        "S", "Seconds that it may send nothing; 0 is any.", default=Limits.idle_limit_s, min=0
    ),
) -> Limits:
    if (version := _SCORINGS.get(scoring.lower().removeprefix("v"))) is None:
        raise InputError(f"--scoring is 1.2.0 or 1.1.0, not {scoring!r}.")
    if math.isnan(timeout + idle_timeout):
        raise InputError("--timeout and --idle-timeout are numbers of seconds.")
    return Limits(
        max_motions=max_motions,
        time_limit_s=timeout,
        idle_limit_s=idle_timeout,
        scoring=version,
        reset_on_crash=reset_on_crash,
        reset_at_moves=tuple(reset_at or ()),
        allow_stats=not forbid_stats,
    )


@app.command(context_settings={"allow_interspersed_args": False})
@with_read_options
@with_output
@options.with_flags("limits", _limits)
def host(
    program: list[str] | None = argument(
        "PROGRAM", "After --, the Run Command, such as: python Main.py", default=None
    ),
    maze: options.MazeFile = None,
    robot: options.RobotKind = None,
    port: options.PortUrl = None,
    baud: options.PortBaud = None,
    settings: options.Settings = None,
    folder: Path | None = option("DIR", "The folder to run the program in.", "--dir"),
    stderr: Path | None = option("FILE", "Write its standard error here, not to ours."),
    board: str | None = option("PORT", "In place of a program: a board that is itself the solver."),
    board_baud: int = option("RATE", "That board's baud rate.", default=_MMS_ARDUINO_BAUD, min=1),
    force_centre: Annotated[
        bool, Option("--centre", "--center", help="The goal is the centre, whatever is marked.")
    ] = False,
    stop_at_goal: Annotated[
        bool | None,
        Option(
            "--stop-at-goal/--no-stop-at-goal",
            help="End the program at the goal. That is the default on a real robot.",
        ),
    ] = None,
    *,
    limits: Limits,
    output: OutputFlags,
    reading: ReadKeywords,
) -> None:
    """Run an mms program, unchanged and with no window, in a maze or on a robot."""
    if bool(program) == bool(board):
        raise InputError(
            "give one solver: a program after --, as in\n"
            "  tremaux mms host --maze maze.txt -- python Main.py\n"
            "or a board that speaks the protocol, with --board PORT."
        )
    implied = {
        "mission.goal=centre": force_centre,
        f"mission.stop_at_goal={stop_at_goal}": stop_at_goal is not None,
    }
    flags = {"--maze": maze, "--robot": robot, "--port": port, "--baud": baud}
    settings = [*(settings or ()), *(setting for setting, given in implied.items() if given)]
    with output.guarding_json():
        config = load_config({}, flags, settings, reading=reading)
    refuse_unused(settings, honoured_for_mms("mms host", config.robot), "mms host")
    with closing(StderrCopy(stderr)) as copy:
        solver = (board, board_baud) if board else program or []
        job = hosting_job(config, solver, folder, limits, copy, warn)
        if stderr:
            check_writable(stderr, output.overwrite, job.inputs)
        job = replace(job, inputs=[*job.inputs, stderr])
        run_and_exit(job, output, Summary(print_mms_stats), reads_pipes=True)


@app.command()
def client(
    explorer: options.ExplorerName = None,
    maze: Path | None = option("FILE", "Take the goal from this file's marks, not the centre."),
    settings: options.Settings = None,
) -> None:
    """Run an explorer inside mms: make this its Run Command."""
    config = load_config({}, {"--explorer": explorer, "--maze": maze}, settings or ())
    refuse_unused(settings or (), HONOURED["mms client"], "mms client")
    if sys.stdin.isatty():
        raise InputError(
            "this command is for mms to run: make it the Run Command. To try it without mms:\n"
            "  tremaux mms host --maze maze.txt -- tremaux mms client"
        )
    commands = sys.stdout.buffer
    with redirect_stdout(sys.stderr):  # an explorer may print
        result = run_as_client(config, sys.stdin.buffer, commands, warn)
    commands.flush()
    if result.outcome == "explorer_error" and result.error:
        print_traceback(result.error)
    warn(result.message)
    raise typer.Exit(exit_code(result.outcome))
