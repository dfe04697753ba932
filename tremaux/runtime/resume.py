"""Carrying on from a log after a reboot, a lost link or a crash.

The robot's place is never guessed: someone puts it back at the start, and its walls must agree.
"""

from dataclasses import replace
from itertools import count
from pathlib import Path

from tremaux.log import Log
from tremaux.log.scene import Scene
from tremaux.robot.compass import TURN, Cell, Heading, Walls, passage_between
from tremaux.robot.errors import RobotFault
from tremaux.robot.events import Sensed
from tremaux.robot.interface import Robot
from tremaux.robot.mission import Brief

_LOOKS = 3


def recall(log: Log) -> Brief:
    """The log's mission, with all that its run had learned."""
    scene = Scene()
    for event in log.events:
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
    """Raise RobotFault unless the robot sees at its place what the log has at the start."""
    facing_north = dict(brief.recalled).get(brief.start)
    if facing_north is None:
        return
    logged = Walls(*(facing_north[Heading.NORTH.side_of(way)] for way in TURN[brief.heading]))
    for _ in range(_LOOKS):  # one misreading is no reason to refuse
        seen = robot.sense().walls
        if all(None in (a, b) or a == b for a, b in zip(seen, logged, strict=True)):
            return
    raise RobotFault(
        f"the robot does not seem to be at the start: it sees {_in_words(seen)}, "
        f"and the log has {_in_words(logged)}.\n"
        f"Put it in cell {brief.start}, facing {brief.heading}, and resume again."
    )


def _in_words(walls: Walls) -> str:
    sides = [side for side, wall in zip(walls._fields, walls, strict=True) if wall]
    return f"walls {', '.join(sides)}" if sides else "no wall"


def next_log_name(path: Path) -> Path:
    """run.jsonl is followed by run.2.jsonl, and that by run.3.jsonl."""
    base, _, number = path.stem.rpartition(".")
    stem = base if base and number.isdigit() else path.stem
    return next(p for n in count(2) if not (p := path.with_stem(f"{stem}.{n}")).exists())
