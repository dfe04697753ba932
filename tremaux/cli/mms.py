"""`tremaux mms`: the simulator's protocol, in both roles."""

import math
import os
import sys
from contextlib import redirect_stdout
from dataclasses import replace
from pathlib import Path
from typing import Annotated

import typer
from typer import Argument, Option

from tremaux.cli import options
from tremaux.cli.errors import exit_code
from tremaux.cli.maze_options import with_read_options
from tremaux.cli.mms_session import HostSession
from tremaux.cli.session import Output
from tremaux.config import load_config
from tremaux.programs.explorers import MMS_PREFIX
from tremaux.programs.mms.host import Rules
from tremaux.programs.mms.program import Program
from tremaux.programs.mms.solver import ErrorSink, Solver
from tremaux.programs.mms.stats import Scoring
from tremaux.robot.compass import centre
from tremaux.robot.errors import InputError
from tremaux.robot.loop import explore
from tremaux.robot.mission import Brief, Mission, move_allowance
from tremaux.sim.formats.options import ReadKeywords
from tremaux.terminal.console import warn
from tremaux.terminal.traces import print_traceback

app = typer.Typer(
    help="Run programs written for the mms simulator, or run inside it.", no_args_is_help=True
)

_SCORINGS: dict[str, Scoring] = {"1.2.0": "1.2.0", "1.1.0": "1.1.0"}
_MMS_ARDUINO_BAUD = 19200


def _rules(
    scoring: Annotated[
        str, Option(metavar="VERSION", help="Score as mms 1.2.0, or in whole cells as 1.1.0.")
    ] = Rules.scoring,
    reset_on_crash: Annotated[
        bool, Option("--reset-on-crash", help="Press Reset after each crash.")
    ] = False,
    reset_at: Annotated[
        list[int] | None,
        Option(min=0, metavar="N", help="Press Reset once the mouse has entered N cells."),
    ] = None,
    forbid_stats: Annotated[
        bool, Option("--forbid-stats", help="End the program if it sends getStat.")
    ] = False,
    max_motions: Annotated[
        int | None,
        Option(min=0, metavar="N", help="Moves, turns and resets; 0 is any. Default: 80 a cell."),
    ] = None,
    timeout: Annotated[
        float, Option(min=0, metavar="S", help="Seconds that the program has in all; 0 is any.")
    ] = Rules.time_limit_s,
    idle_timeout: Annotated[
        float, Option(min=0, metavar="S", help="Seconds that it may send nothing; 0 is any.")
    ] = Rules.idle_limit_s,
) -> Rules:
    if (version := _SCORINGS.get(scoring.lower().removeprefix("v"))) is None:
        raise InputError(f"--scoring is 1.2.0 or 1.1.0, not {scoring!r}.")
    if math.isnan(timeout + idle_timeout):
        raise InputError("--timeout and --idle-timeout are numbers of seconds.")
    return Rules(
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
@options.with_output
@options.with_flags("rules", _rules)
def host(
    program: Annotated[
        list[str] | None,
        Argument(metavar="PROGRAM", help="After --, the Run Command, such as: python Main.py"),
    ] = None,
    maze: options.MazeFile = None,
    robot: options.RobotKind = None,
    port: options.PortUrl = None,
    baud: options.PortBaud = None,
    settings: options.Settings = None,
    folder: Annotated[
        Path | None, Option("--dir", metavar="DIR", help="The folder to run the program in.")
    ] = None,
    stderr: Annotated[
        Path | None, Option(metavar="FILE", help="Write its standard error here, not to ours.")
    ] = None,
    board: Annotated[
        str | None,
        Option(metavar="PORT", help="In place of a program: a board that is itself the solver."),
    ] = None,
    board_baud: Annotated[
        int, Option(min=1, metavar="RATE", help="That board's baud rate.")
    ] = _MMS_ARDUINO_BAUD,
    force_centre: Annotated[
        bool, Option("--centre", "--center", help="The goal is the centre, whatever is marked.")
    ] = False,
    stop_at_goal: Annotated[
        bool, Option("--stop-at-goal", help="End the program when it first stops at the goal.")
    ] = False,
    *,
    rules: Rules,
    output: Output,
    reading: ReadKeywords,
) -> None:
    """Run an mms program, unchanged and with no window, in a maze or on a robot."""
    if bool(program) == bool(board):
        raise InputError(
            "give one solver: a program after --, as in\n"
            "  tremaux mms host --maze maze.txt -- python Main.py\n"
            "or a board that speaks the protocol, with --board PORT."
        )
    implied = {"mission.goal=centre": force_centre, "mission.stop_at_goal=true": stop_at_goal}
    config = load_config(
        {},
        {"--maze": maze, "--robot": robot, "--port": port, "--baud": baud},
        [*(settings or ()), *(setting for setting, given in implied.items() if given)],
        reading=reading,
    )
    if not (config.maze or config.resolved["robot"]["kind"] == "serial"):
        raise InputError("the program needs a maze to run in: pass --maze FILE, before the --.")
    if config.sections["explorer"].value:
        raise InputError("the program is the explorer here, so `--set explorer` has no effect.")
    if config.maze and "start" in reading and not (config.mission and config.mission.start):
        mission = replace(config.mission or Mission(), start=config.maze.start)
        config = replace(config, mission=mission)  # asked for, and so no mere mark in the file
    inputs = [maze, *filter(os.path.isfile, (Path(folder or "", word) for word in program or ()))]
    output.check([*inputs, stderr])
    Output(stderr, output.overwrite).check(inputs)

    def start(on_stderr: ErrorSink) -> Solver:
        if not board:
            return Program(program or [], folder, on_stderr)
        from tremaux.programs.mms.board import Board

        return Board(board, board_baud, on_stderr)

    with HostSession(config, output) as session:
        code = session.report(session.host(start, rules, stderr))
    raise typer.Exit(code)


@app.command()
def client(
    explorer: options.ExplorerName = None,
    maze: Annotated[
        Path | None,
        Option(metavar="FILE", help="Take the goal from this file's marks, not the centre."),
    ] = None,
    settings: options.Settings = None,
) -> None:
    """Run an explorer inside mms: make this its Run Command."""
    from tremaux.programs.mms.client import MmsRobot, Painter, ResetPressed, Simulator

    config = load_config({}, {"--explorer": explorer, "--maze": maze}, settings or ())
    name = config.explorer.name
    if name.startswith(MMS_PREFIX):
        raise InputError(f"{name} already speaks to mms. Make that the Run Command.")
    if sys.stdin.isatty():
        raise InputError(
            "this command is for mms to run: make it the Run Command. To try it without mms:\n"
            "  tremaux mms host --maze maze.txt -- tremaux mms client"
        )
    commands = sys.stdout.buffer
    simulator = Simulator(sys.stdin.buffer, commands)
    with redirect_stdout(sys.stderr):  # an explorer may print
        function = config.load_explorer()
        size = simulator.size()
        if config.maze and config.maze.size != size:
            raise InputError(f"{maze} is not the {size[0]} x {size[1]} maze that mms has open.")
        goals = config.maze.goals if config.maze else centre(size)
        defaults = Brief(size=size, goals=goals, max_moves=move_allowance(size))
        brief = (config.mission or Mission()).brief(defaults, MmsRobot.capabilities)
        if (brief.start, brief.heading) != (defaults.start, defaults.heading):
            raise InputError("mms always starts at (0, 0), facing north. Set no other start.")
        while True:
            robot = MmsRobot(simulator, brief.goals)
            result = explore(function, robot, brief, [Painter(simulator)], name)
            if not isinstance(result.error, ResetPressed):
                break
            warn("Reset was pressed, so the explorer starts afresh.")
    commands.flush()
    if result.outcome == "explorer_error" and result.error:
        print_traceback(result.error)
    warn(result.message)
    raise typer.Exit(exit_code(result.outcome))
