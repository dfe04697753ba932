"""`tremaux robot drive`."""

import sys

from tremaux.cli import options
from tremaux.firmware_bridge.defaults import DEFAULT_BAUD
from tremaux.robot.compass import SIDES, Heading, Side, Walls
from tremaux.robot.interface import Motion
from tremaux.runtime.api import connect
from tremaux.terminal.console import say
from tremaux.terminal.keys import keyboard

_TURNS = {"a": Side.LEFT, "d": Side.RIGHT, "s": Side.BACK}
_REFRESH_S = 0.25


def drive(port: options.RequiredPort, baud: options.Baud = DEFAULT_BAUD) -> None:
    """Steer by keyboard, with live wall readings."""
    with connect(port, baud) as robot, keyboard() as read_key:
        say(f"Driving {robot.capabilities.name}. Its place counts from (0, 0), facing north.")
        say("w or up: one cell   a, d or left, right: turn   s or down: turn round")
        say("q: quit   Ctrl-C: brake at once")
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
