"""`tremaux race`."""

from dataclasses import replace
from typing import Annotated

from typer import Option

from tremaux.cli import options
from tremaux.cli.maze_options import with_read_options
from tremaux.cli.outputs import OutputFlags, run_and_exit, with_output
from tremaux.config import configure
from tremaux.config.honoured import HONOURED
from tremaux.config.overrides import refuse_unused
from tremaux.runtime.jobs import job_for, load_rules, racing
from tremaux.sim.formats.options import ReadKeywords
from tremaux.terminal.outputs import Summary
from tremaux.terminal.scores import print_card


@with_read_options
@with_output
def race(
    config_file: options.ConfigFile = None,
    rules: Annotated[
        str,
        Option(metavar="NAME", help="all-japan, ukmars, apec, apec-2009, ieee, or a YAML file."),
    ] = "all-japan",
    profile: Annotated[
        str | None,
        Option(metavar="NAME", help="The time model: champion, ukmarsbot, or a YAML file."),
    ] = None,
    time_limit: Annotated[
        float | None, Option(metavar="S", help="Seconds in the maze, in place of the rules'.")
    ] = None,
    maze: options.MazeFile = None,
    explorer: Annotated[
        str | None, Option(metavar="NAME", help="The one that searches. By default, fastest.")
    ] = None,
    robot: options.RobotKind = None,
    model: options.Model = None,
    port: options.PortUrl = None,
    baud: options.PortBaud = None,
    settings: options.Settings = None,
    watch: Annotated[bool, Option("--watch", help="Animate the race in the terminal.")] = False,
    *,
    output: OutputFlags,
    reading: ReadKeywords,
) -> None:
    """Rehearse a contest: search, return, speed runs and score."""
    contest = load_rules(rules, "--rules")
    flags: dict[str, object] = {"--maze": maze, "--explorer": explorer, "--robot": robot}
    flags["--model"] = model
    flags |= {"--port": port, "--baud": baud, "--profile": profile, "--time-limit": time_limit}
    with output.guarding_json():
        config = configure(config_file, flags, settings or (), reading, explorer="fastest")
    refuse_unused(settings or (), HONOURED["race"], "race")
    job = racing(job_for(config), *contest, config.profile_name)
    job = replace(job, inputs=[*job.inputs, rules])
    run_and_exit(job, output, Summary(print_card), watch=watch)
