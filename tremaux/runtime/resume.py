"""Runs that start from a log: a replay, or carrying on after a reboot, a lost link or a crash.

The robot's place is never guessed: someone puts it back at the start, and its walls must agree.
"""

from collections.abc import Iterable, Mapping
from contextlib import AbstractContextManager
from dataclasses import replace
from pathlib import Path

from tremaux.config import Config, load_config, read_sections
from tremaux.config.node import Node, Source
from tremaux.log import Log
from tremaux.log.scene import Scene
from tremaux.programs.loading import is_file, split_name
from tremaux.robot.compass import TURN, Cell, Heading, Walls, passage_between, walls_agree
from tremaux.robot.errors import InputError, RobotFault
from tremaux.robot.events import MMS_PREFIX, Moved, Sensed, Strayed
from tremaux.robot.interface import Robot
from tremaux.robot.mission import Brief, Mission
from tremaux.runtime.execute import Job
from tremaux.runtime.operator import TerminalOperator
from tremaux.runtime.seeding import seed_of

_MAX_READINGS = 3


def configure_from(
    log: Log,
    path: Path,
    file: str | None,
    flags: Mapping[str, object],
    settings: Iterable[str],
    reading: Mapping[str, object],
) -> Config:
    """The log's explorer, robot and maze, overridden by the user's config and flags."""
    if "sim" in log.config:
        raise InputError(
            f"{path} is from `tremaux sim`, and holds no explorer's moves. Watch it with "
            "`tremaux view`; the same command and seed repeat it."
        )
    source = Source(str(path), is_log=True)
    logged = {name: log.config.get(name) for name in ("explorer", "robot")}
    sections = {k: Node.of(v, source, k) for k, v in logged.items() if isinstance(v, dict)}
    # A log may come from anyone, so it can select a built-in or a local file, but never run a
    # command or import a module.
    sections |= read_sections(file) if file else {}
    if not flags["--robot"] and (name := _logged_code(sections.get("robot"), "kind", source)):
        if not flags["--replay"]:
            raise InputError(f"{path} was made on {name!r}. To drive that, name it with --robot.")
        del sections["robot"]
    config = load_config(sections, flags, settings, maze=log.maze, reading=reading)
    if name := _logged_code(config.sections["explorer"], "name", source):
        raise InputError(f"{path} was made by {name!r}. To run that, name it with --explorer.")
    return config


def _logged_code(section: Node | None, key: str, log: Source) -> str:
    """The module or command that the log gives for that key, if it does."""
    label = section.mapping().get(key) if section else None
    name = label.text() if label and label.source is log else ""
    module = split_name(name)[0]
    return name if name.startswith(MMS_PREFIX) or (module and not is_file(module)) else ""


def replaying(job: Job, log: Log) -> Job:
    seed = None if job.seed is None else seed_of(log) or 0
    return replace(job, seed=seed, is_simulated=log.is_simulated)


def resuming(job: Job, config: Config, log: Log, placed: bool, operator: TerminalOperator) -> Job:
    """The job, with the log's map. `placed` says that the robot is back at the start."""
    recalled, mission = recall(log), config.mission or Mission()
    if not config.sections["robot"].value:
        raise InputError("the log does not say which robot made it. Pass --port or --robot.")
    if log.maze and config.maze and log.maze.walls.tobytes() != config.maze.walls.tobytes():
        raise InputError("the log was made in another maze, so its map is of no use in this one.")
    start = f"{recalled.start}, facing {recalled.heading}"
    if mission.start not in (None, recalled.start) or mission.heading not in (
        None,
        recalled.heading,
    ):
        raise InputError(f"a resumed run starts as its log did: {start}.")

    def open_robot() -> AbstractContextManager[Robot]:
        if config.robot.is_real and not placed:
            if not operator.is_present:
                raise InputError(
                    "nobody has confirmed where the robot is. "
                    f"Put the robot back in cell {start}, and pass --placed."
                )
            if not operator.has_put_back(recalled):
                raise InputError("the robot's place was not confirmed, so it has not been moved.")
        return job.open_robot()

    def brief_for(robot: Robot) -> Brief:
        brief = config.mission.brief(recalled, robot.capabilities) if config.mission else recalled
        if robot.is_real:
            check_start(robot, brief)
        return brief

    is_simulated = job.is_simulated and log.is_simulated
    return replace(job, open_robot=open_robot, brief=brief_for, is_simulated=is_simulated)


def recall(log: Log) -> Brief:
    """The log's mission, with the walls that its run had mapped before the robot got lost."""
    scene = Scene()
    slips = [event.after_moves for event in log.events[-3:] if isinstance(event, Strayed)]
    for event in log.events:
        if slips and isinstance(event, Moved) and len(scene.path) + len(event.cells) > slips[0] + 1:
            break
        scene(event)

    def walls_of(cell: Cell) -> Walls:
        passages = (passage_between(cell, way.step(cell)) for way in TURN[Heading.NORTH])
        return Walls(*map(scene.walls.get, passages))

    brief = log.started.brief
    looked = any(isinstance(event, Sensed) for event in log.events)
    cells = dict.fromkeys([*(cell for cell, _ in brief.recalled), *(scene.path if looked else [])])
    known = dict(brief.recalled) | {c: w for c in cells if set(w := walls_of(c)) != {None}}
    return replace(brief, goals=tuple(sorted(scene.goals)), recalled=tuple(known.items()))


def check_start(robot: Robot, brief: Brief) -> None:
    """Raise RobotFault unless the walls that the robot senses match the log's start cell."""
    facing_north = dict(brief.recalled).get(brief.start)
    if facing_north is None:
        return
    logged = Walls(*(facing_north[Heading.NORTH.side_of(way)] for way in TURN[brief.heading]))
    for _ in range(_MAX_READINGS):  # one misreading is no reason to refuse
        seen = robot.sense().walls
        if walls_agree(seen, logged):
            return
    raise RobotFault(
        f"the robot does not seem to be at the start: it sees {_in_words(seen)}, "
        f"and the log has {_in_words(logged)}.\n"
        f"Put it in cell {brief.start}, facing {brief.heading}, and resume again."
    )


def _in_words(walls: Walls) -> str:
    sides = [side for side, wall in zip(walls._fields, walls, strict=True) if wall]
    return f"walls {', '.join(sides)}" if sides else "no wall"
