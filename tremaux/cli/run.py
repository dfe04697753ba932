"""`tremaux run`."""

from dataclasses import replace
from pathlib import Path

from tremaux.cli import options
from tremaux.cli.options import option, switch, with_read_options
from tremaux.cli.outputs import OutputFlags, run_and_exit, with_output
from tremaux.config import configure
from tremaux.config.honoured import HONOURED, honoured_for_mms
from tremaux.config.overrides import refuse_unused
from tremaux.files import next_free
from tremaux.log import read_log
from tremaux.programs.explorers import MMS_PREFIX, THINK_LIMIT_S
from tremaux.robot.errors import InputError
from tremaux.runtime.jobs import job_for
from tremaux.runtime.operator import TerminalOperator
from tremaux.runtime.resume import configure_from, replaying, resuming
from tremaux.sim.formats.options import ReadKeywords
from tremaux.terminal.outputs import Summary


@with_read_options
@with_output
def run(
    config_file: options.ConfigFile = None,
    maze: options.MazeFile = None,
    explorer: options.ExplorerName = None,
    robot: options.RobotKind = None,
    model: options.Model = None,
    port: options.PortUrl = None,
    baud: options.PortBaud = None,
    settings: options.Settings = None,
    watch: bool = switch("--watch", "Animate the run in the terminal."),
    pace: float = option("N", "Moves a second for a watched simulation.", default=20, min=0.01),
    replay: Path | None = option("LOG", "Use a log as the robot, and find where it differs."),
    resume: Path | None = option("LOG", "Carry on from the start, with a log's map."),
    placed: bool = switch("--placed", "With --resume: the robot is back at the start."),
    think_limit: float = option(
        "S", "CPU seconds your explorer has per move; 0 is any.", default=THINK_LIMIT_S, min=0
    ),
    *,
    output: OutputFlags,
    reading: ReadKeywords,
) -> None:
    """Explore a maze, simulated or real. With no arguments, a demo."""
    if placed and not resume:
        raise InputError("--placed goes with --resume LOG.")
    if resume and replay:
        raise InputError("--resume drives a robot, and --replay stands in for one. Give one.")
    flags: dict[str, object] = {
        "--maze": maze,
        "--explorer": explorer,
        "--robot": robot,
        "--model": model,
        "--replay": replay,
    }
    flags |= {"--port": port, "--baud": baud}
    with output.guarding_json():
        if source := resume or replay:
            log = read_log(source)
            config = configure_from(log, source, config_file, flags, settings or (), reading)
        else:
            config = configure(config_file, flags, settings or (), reading)
    is_mms = config.explorer.name.startswith(MMS_PREFIX)
    honoured = honoured_for_mms("run", config.robot) if is_mms else HONOURED["run"]
    refuse_unused(settings or (), honoured, "run")
    job = job_for(config, think_limit)
    if replay:
        job = replaying(job, log)
    elif resume:
        job = resuming(job, config, log, placed, TerminalOperator())
        # Always log it, so that it can be resumed in its turn.
        output = replace(output, log=output.log or next_free(resume))
    job = replace(job, inputs=[*job.inputs, source])
    run_and_exit(job, output, Summary(), watch=watch, pace=pace)
