"""The flags that choose a run's outputs, and the printing of its result."""

import json
from contextlib import AbstractContextManager, nullcontext
from dataclasses import dataclass
from math import inf
from pathlib import Path
from typing import NoReturn

import typer

from tremaux.cli import options
from tremaux.cli.errors import exit_code
from tremaux.robot.errors import InputError, ProgramError, RobotCrashed
from tremaux.robot.events import FAULTS
from tremaux.runtime.execute import Job, execute
from tremaux.runtime.operator import TerminalOperator
from tremaux.runtime.session import LogFile, Output, Session
from tremaux.terminal.console import print_traceback, stdout_to_stderr, warn
from tremaux.terminal.outputs import Animation, Summary
from tremaux.terminal.shell import command


@dataclass(frozen=True)
class OutputFlags:
    log: options.LogFile = None
    html: options.HtmlFile = None
    live: options.Live = False
    no_open: options.NoOpen = False
    overwrite: options.Overwrite = False
    as_json: options.AsJson = False

    def session(self, *first: Output, pace: float = 20, reads_pipes: bool = False) -> Session:
        outputs = [LogFile(self.log, self.overwrite)] if self.log else []
        later, operator = list(first), TerminalOperator(reads_pipes=reads_pipes)
        if self.html or self.live:
            from tremaux.view.outputs import LivePage, PageFile

            later += [PageFile(self.html, self.overwrite)] if self.html else []
            # Last, so that the log has each event before a pause or a stop.
            later += [LivePage(pace, not self.no_open, operator)] if self.live else []
        return Session([*outputs, *later], operator=operator, overwrite=self.overwrite)

    def guarding_json(self) -> AbstractContextManager[None]:
        """Wrap whatever runs users' code in this, since that may print."""
        return stdout_to_stderr() if self.as_json else nullcontext()


with_output = options.with_flags("output", OutputFlags)


def run_and_exit(
    job: Job,
    flags: OutputFlags,
    summary: Summary,
    *,
    watch: bool = False,
    pace: float = 20,
    reads_pipes: bool = False,
) -> NoReturn:
    """Execute the job, print its result, and exit with the code for its outcome."""
    if watch and flags.as_json:
        raise InputError("--watch and --json both need standard output. Give one of them.")
    summary.is_printed, summary.is_animated = not flags.as_json, watch
    shown = [summary, *[Animation(summary, inf if flags.live else pace)] * watch]
    with flags.session(*shown, pace=pace, reads_pipes=reads_pipes) as session:
        with flags.guarding_json():
            result = execute(job, session)
        header = session.header
        if flags.as_json:
            print(json.dumps({**summary.facts(), **result.to_json()}), flush=True)
        elif header:
            summary.print(header, result, session.written)
        for warning in summary.warnings(result):
            warn(f"warning: {warning}")
        error = result.error
        if result.outcome == "explorer_error" and error and not isinstance(error, ProgramError):
            print_traceback(error)
        elif isinstance(error, RobotCrashed) and error.__cause__:
            print_traceback(error.__cause__)
        if result.outcome in FAULTS or not header:
            warn(f"error: {result.message}")
        stopped_short = result.outcome in ("robot_fault", "interrupted")
        if stopped_short and header and header.is_real:
            _offer_resume(session.written.get("log"))
    raise typer.Exit(exit_code(result.outcome) or int(not result.succeeded))


def _offer_resume(log: Path | None) -> None:
    if log:
        warn(f"To carry on with the map so far: {command('tremaux', 'run', '--resume', str(log))}")
    else:
        warn("Next time add --log FILE, and `tremaux run --resume FILE` can carry on with the map.")
