"""`tremaux run`."""

import sys
from contextlib import nullcontext
from dataclasses import replace
from pathlib import Path
from typing import Annotated

import typer
from typer import Option

from tremaux.cli import options
from tremaux.cli.maze_options import with_read_options
from tremaux.cli.session import Output, Session
from tremaux.config import Config, load_config, read_sections
from tremaux.config.node import Node, Source
from tremaux.config.overrides import Sections
from tremaux.config.robots import SerialConfig
from tremaux.log import Log, read_log
from tremaux.programs.explorers import MMS_PREFIX, THINK_LIMIT_S, guarded, split_name
from tremaux.robot.errors import InputError
from tremaux.robot.explorers import BUILT_IN
from tremaux.robot.interface import Robot
from tremaux.robot.mission import Brief, Mission
from tremaux.runtime.resume import check_start, next_log_name, recall
from tremaux.sim.formats.options import ReadKeywords
from tremaux.terminal.console import stdout_to_stderr, warn


@with_read_options
@options.with_output
def run(
    config_file: options.ConfigFile = None,
    maze: options.MazeFile = None,
    explorer: options.ExplorerName = None,
    robot: options.RobotKind = None,
    port: options.PortUrl = None,
    baud: options.PortBaud = None,
    settings: options.Settings = None,
    watch: Annotated[bool, Option("--watch", help="Animate the run in the terminal.")] = False,
    pace: Annotated[
        float, Option(min=0.01, metavar="N", help="Moves a second for a watched simulation.")
    ] = 20,
    replay: Annotated[
        Path | None,
        Option(metavar="LOG", help="Use a log as the robot, and find where it differs."),
    ] = None,
    resume: Annotated[
        Path | None, Option(metavar="LOG", help="Carry on from the start, with a log's map.")
    ] = None,
    placed: Annotated[
        bool, Option("--placed", help="With --resume: the robot is back at the start.")
    ] = False,
    think_limit: Annotated[
        float, Option(min=0, metavar="S", help="CPU seconds your explorer has per move; 0 is any.")
    ] = THINK_LIMIT_S,
    *,
    output: Output,
    reading: ReadKeywords,
) -> None:
    """Explore a maze, simulated or real. With no arguments, a demo."""
    if placed and not resume:
        raise InputError("--placed goes with --resume LOG.")
    if resume and replay:
        raise InputError("--resume drives a robot, and --replay stands in for one. Give one.")
    if watch and output.as_json:
        raise InputError("--watch and --json both need standard output. Give one of them.")
    earlier = read_log(source) if (source := resume or replay) else None
    sections = _logged_sections(earlier, source) if earlier and source else {}
    config = load_config(
        sections | (read_sections(config_file) if config_file else {}),
        {
            "--maze": maze,
            "--explorer": explorer,
            "--robot": robot,
            "--port": port,
            "--baud": baud,
            "--replay": replay,
        },
        settings or (),
        maze=earlier.maze if earlier else None,
        demo=config_file is None and earlier is None,
        reading=reading,
    )
    if resume and not config.sections["robot"].value:
        raise InputError(f"{resume} does not say which robot made it. Pass --port or --robot.")
    if source:
        _refuse_code_from_a_log(config, source)
    log = output.log
    if resume and log is None:
        log = next_log_name(resume)  # a second mishap must not lose what this run learns
    output = replace(output, log=log, watch=watch, pace=pace)
    output.check(inputs=[source, config_file, *config.files])
    if config.explorer.name not in BUILT_IN:
        _seed_random(config, earlier)
    with stdout_to_stderr() if output.as_json else nullcontext():
        function = guarded(config.explorer.name, config.load_explorer(), think_limit)
    recalled = _recall(earlier, config) if earlier and resume else None
    if recalled and isinstance(config.robot, SerialConfig) and not placed:
        _ask_operator(recalled)

    def brief_for(opened: Robot) -> Brief:
        return _resumed_brief(config, opened, recalled) if recalled else config.brief(opened)

    with Session(config, output) as session:
        code = session.report(session.run(function, brief_for))
    raise typer.Exit(code)


def _logged_sections(log: Log, path: Path) -> Sections:
    source = Source(str(path))
    wanted = (name for name in ("explorer", "robot") if isinstance(log.config.get(name), dict))
    return {name: Node.of(log.config[name], source, name) for name in wanted}


def _refuse_code_from_a_log(config: Config, path: Path) -> None:
    """A log is data. It may pick a built-in explorer or a file here, but no command or module."""
    label, name = config.sections["explorer"].mapping().get("name"), config.explorer.name
    is_file = split_name(name)[0].lower().endswith(".py") and not name.startswith(MMS_PREFIX)
    if label and label.source.name == str(path) and not (name in BUILT_IN or is_file):
        raise InputError(f"{path} was made by {name!r}. To run that, name it with --explorer.")


def _seed_random(config: Config, earlier: Log | None) -> None:
    """So that an explorer which uses `random` repeats its bench row, and replays."""
    from tremaux.runtime.seeding import seed_chance

    logged = earlier.config.get("robot") if earlier else None
    seed = getattr(config.robot, "seed", logged.get("seed") if isinstance(logged, dict) else 0)
    seed_chance(seed if isinstance(seed, int) else 0)


def _recall(earlier: Log, config: Config) -> Brief:
    brief, mission = recall(earlier), config.mission or Mission()
    if earlier.maze and config.maze and earlier.maze.walls.tobytes() != config.maze.walls.tobytes():
        raise InputError("the log was made in another maze, so its map is of no use in this one.")
    if mission.start not in (None, brief.start) or mission.heading not in (None, brief.heading):
        raise InputError(
            f"a resumed run starts as its log did: {brief.start}, facing {brief.heading}."
        )
    return brief


def _ask_operator(brief: Brief) -> None:
    place = f"Put the robot back in cell {brief.start}, facing {brief.heading}"
    if not sys.stdin.isatty():
        raise InputError(f"nobody has confirmed where the robot is. {place}, and pass --placed.")
    warn(f"{place}. Is it there? [y/N]")
    if sys.stdin.readline().strip().lower() not in ("y", "yes"):
        raise InputError("the robot's place was not confirmed, so it has not been moved.")


def _resumed_brief(config: Config, robot: Robot, recalled: Brief) -> Brief:
    brief = config.mission.brief(recalled, robot.capabilities) if config.mission else recalled
    if isinstance(config.robot, SerialConfig):
        check_start(robot, brief)
    return brief
