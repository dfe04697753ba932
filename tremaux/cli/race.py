"""`tremaux race`."""

import sys
from dataclasses import asdict, replace
from pathlib import Path
from typing import Annotated

import typer
from typer import Option

from tremaux.cli import options
from tremaux.cli.maze_options import with_read_options
from tremaux.cli.session import Output, Session
from tremaux.config import Config, load_config, read_sections
from tremaux.config.fill import load
from tremaux.config.node import Node, Source
from tremaux.config.overrides import set_value
from tremaux.config.robots import GridConfig, ReplayConfig
from tremaux.log import RACING
from tremaux.programs.explorers import MmsProgram, guarded
from tremaux.robot.contest.entry import Entry
from tremaux.robot.contest.rules import Rules
from tremaux.robot.errors import InputError, RobotFault
from tremaux.robot.interface import Robot
from tremaux.robot.mission import Brief
from tremaux.robot.mouse import Explorer
from tremaux.robot.result import Result
from tremaux.runtime.referee import Handled
from tremaux.sim.formats.options import ReadKeywords
from tremaux.terminal.console import say, warn


@with_read_options
@options.with_output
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
    port: options.PortUrl = None,
    baud: options.PortBaud = None,
    settings: options.Settings = None,
    watch: Annotated[bool, Option("--watch", help="Animate the race in the terminal.")] = False,
    *,
    output: Output,
    reading: ReadKeywords,
) -> None:
    """A whole contest entry: search, return, speed runs and score."""
    if watch and output.as_json:
        raise InputError("--watch and --json both need standard output. Give one of them.")
    contest = load(Rules, rules, "--rules")
    sections = read_sections(config_file) if config_file else {}
    if "explorer" not in sections:
        set_value(sections, "explorer.name", Node("fastest", Source("the command line")))
    for flag, key, value in (
        ("--profile", "profile", profile),
        ("--time-limit", "time_limit_s", time_limit),
    ):
        if value is not None:
            set_value(sections, f"mission.{key}", Node(str(value), Source(flag)))
    flags = {
        "--maze": maze,
        "--explorer": explorer,
        "--robot": robot,
        "--port": port,
        "--baud": baud,
    }
    config = load_config(sections, flags, settings or (), demo=config_file is None, reading=reading)
    if config.mission and config.mission.time_limit_s is not None:
        contest = replace(contest, time_limit_s=config.mission.time_limit_s)
    output = replace(output, watch=watch)
    output.check(inputs=[maze, config_file, rules, profile])

    entry, name = Entry(_searcher(config), contest), Path(rules).stem

    def handled(opened: Robot, brief: Brief) -> Robot:
        return Handled(opened, brief, entry.card, lambda fault: _is_back(fault, brief))

    with Session(config, output) as session:
        entry.announce = session.emit
        result = session.run(
            entry, lambda it: _brief(config, it, contest), [entry.watch], handled, RACING
        )
        facts = _facts(entry, name, modelled=isinstance(config.robot, GridConfig))
        code = session.report(result, facts)
        if not output.as_json and entry.card.runs:
            _print_card(entry, result, name)
    raise typer.Exit(code or int(entry.card.best is None))


def _searcher(config: Config) -> Explorer:
    if isinstance(config.robot, ReplayConfig):
        raise InputError("a log cannot race. To watch one again: tremaux view LOG")
    function = config.load_explorer()
    if isinstance(function, MmsProgram):
        raise InputError("an mms program makes its own runs. Use `tremaux mms host` for it.")
    return guarded(config.explorer.name, function)


def _brief(config: Config, robot: Robot, rules: Rules) -> Brief:
    brief = config.brief(robot)
    if not brief.has_goal:
        raise InputError(
            "a race needs a goal. For a classic maze, add --set mission.size=16x16; "
            "or set mission.goal; or pass --maze with the layout."
        )
    if brief.start in brief.goals:
        raise InputError(f"the start {brief.start} is in the goal, so there is nothing to race.")
    return replace(brief, time_limit_s=rules.time_limit_s, stop_at_goal=False)


def _is_back(fault: RobotFault, brief: Brief) -> bool:
    if not (sys.stdin and sys.stdin.isatty()):
        return False
    warn(f"{fault}\nThe clock is running. To go on, put the robot in cell {brief.start},")
    warn(f"facing {brief.heading}. Is it there? [y/N]")
    return sys.stdin.readline().strip().lower() in ("y", "yes")


def _facts(entry: Entry, rules: str, modelled: bool) -> dict[str, object]:
    card, best = entry.card, entry.card.best
    return {
        "rules": {"name": rules, **asdict(card.rules)},
        "times": "modelled" if modelled else "measured",
        "score": best and best.score,
        "best_run": best and card.runs.index(best) + 1,
        "runs": [{**asdict(run), "moves": len(run.path) - 1} for run in card.runs],
        "search_seconds": entry.search_s,
        "proven": entry.is_proven(),
    }


def _print_card(entry: Entry, result: Result, name: str) -> None:
    card, best = entry.card, entry.card.best
    runs = f" and {card.rules.max_runs} runs" if card.rules.max_runs else ""
    say(f"\n{name} rules: {card.rules.time_limit_s:g} s{runs}")
    say("  run  kind     began  moves   mm/s     time    score")
    for number, run in enumerate(card.runs, 1):
        scored = "   failed" if run.score is None else f"{run.seconds:9.3f}{run.score:9.3f}"
        notes = ["best"] * (run is best) + ["touched"] * run.touched
        row = f"{number:5}  {run.kind:<6}{run.began_s:8.1f}{len(run.path) - 1:7}"
        say(f"{row}{run.speed_mm_s:7.0f}{scored}  {', '.join(notes)}".rstrip())
    if best is None:
        say("No score: no run reached the goal in time.")
        return
    proof = "is proven fastest" if entry.is_proven() else "is not proven fastest"
    say(
        f"Score {best.score:.3f}, after {result.seconds or 0:.1f} s in the maze. The route {proof}."
    )
