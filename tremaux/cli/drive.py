"""`tremaux robot drive`."""

import sys

from tremaux.backends.backend import Backend
from tremaux.cli.real_robot import with_real_robot
from tremaux.firmware_bridge.link.text.dialect import Dialect
from tremaux.robot.compass import SIDES, Heading, Side, Walls
from tremaux.robot.interface import Motion
from tremaux.terminal.console import say
from tremaux.terminal.keys import keyboard

_TURNS = {"a": Side.LEFT, "d": Side.RIGHT, "s": Side.BACK}
_REFRESH_S = 0.25


@with_real_robot
def drive(backend: Backend) -> None:
    """Steer by keyboard, with live wall readings."""
    with backend.open(None) as robot, keyboard() as read_key:
        say(f"Driving {robot.capabilities.name}. Its place counts from (0, 0), facing north.")
        say("w or up: one cell   a, d or left, right: turn   s or down: turn round")
        dialect = backend if isinstance(backend, Dialect) else None
        can_brake = not dialect or dialect.stop
        say(f"q: quit   Ctrl-C: {'brake at once' if can_brake else 'quit, as it cannot brake'}")
        if dialect and dialect.way_to_face(Side.LEFT) is None:
            say("It cannot turn left or right in place, so it turns with its next move.")
        cell, heading, remark = (0, 0), Heading.NORTH, ""
        report = robot.sense()
        while True:
            remark = remark or ("goal" if report.goal else "")
            _show(f"{cell} {heading!s:<5}  {_readings(report.walls)}  {remark}")
            key = read_key(_REFRESH_S)
            while key == "\n":
                key = read_key(_REFRESH_S)
            if key in ("", "q", "\x04"):
                break
            remark = remark if key is None else ""
            if key in _TURNS:
                report, heading = robot.turn(_TURNS[key]), heading.turn(_TURNS[key])
            elif key == "w" and report.walls.ahead:
                remark = "wall ahead"
            elif key == "w":
                report = robot.move(Motion((Side.AHEAD,)))
                cell, remark = (cell, "blocked") if report.blocked else (heading.step(cell), "")
            else:
                report = robot.sense()
        if sys.stdout.isatty():
            say()


def _readings(walls: Walls) -> str:
    words = {True: "WALL", False: "open", None: "?"}
    return "  ".join(f"{side} {words[walls[side]]:<4}" for side in SIDES)


def _show(line: str) -> None:
    if sys.stdout.isatty():
        print(f"\r{line:<79}", end="", flush=True)
    else:
        say(line.rstrip())
