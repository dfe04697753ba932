"""The map and the legs that a robot keeps of a contest. docs/contest.md gives the format."""

import re
import struct
import time
from binascii import crc_hqx, unhexlify
from collections.abc import Iterator
from contextlib import closing
from dataclasses import dataclass
from typing import Any

from tremaux.firmware_bridge.link.defaults import DEFAULT_BAUD
from tremaux.robot.compass import HEADINGS, Cell, Heading, inside
from tremaux.robot.errors import InputError, RobotFault
from tremaux.robot.mission import Brief

VERSION = 1
KINDS = {1: "search", 2: "return", 3: "speed"}
OUTCOMES = ("reset", "done", "fault", "mismatch", "no_route", "button")
MAX_RECORD_BYTES = 32 * 1024
"""A contest in the largest maze that a robot takes by itself fills a few kilobytes."""

_OVER = 4
_LEG = struct.Struct("<4B2H")
_LINE = re.compile(rb"record ([0-9A-Fa-f]++) ([0-9A-Fa-f]{4})(?![0-9A-Fa-f])")
_ASK_EVERY_S = 0.5
_MAX_HEARD_BYTES = 4 * MAX_RECORD_BYTES


@dataclass(frozen=True)
class Leg:
    kind: str
    outcome: str
    percent: int
    """Of full speed, in a speed run."""
    runs: int
    """How many times it left the start."""
    seconds: float
    cells: tuple[Cell, ...]
    """From where it began. A speed run's are those that it planned."""


@dataclass(frozen=True)
class Record:
    """What the robot believes: nothing here was seen by a referee."""

    brief: Brief
    walls: dict[tuple[Cell, Heading], bool]
    """The north and east sides that it knows."""
    legs: tuple[Leg, ...]
    is_over: bool

    def to_json(self) -> dict[str, Any]:
        brief = self.brief
        return {
            "size": brief.size,
            "start": brief.start,
            "goals": brief.goals,
            "walls": [[cell, str(side), wall] for (cell, side), wall in self.walls.items()],
            "legs": [vars(leg) for leg in self.legs],
            "over": self.is_over,
        }


def mission_bytes(brief: Brief) -> bytes:
    """How a record begins."""
    goals = (number for goal in brief.goals for number in goal)
    head = VERSION, *(brief.size or ()), *brief.start, brief.heading - 1, len(brief.goals)
    return b"R" + bytes([*head, *goals])


def fetch_record(url: str, baud: int = DEFAULT_BAUD, timeout_s: float = 8.0) -> Record:
    """Ask a robot that is waiting for its start. Opening the port may reset it, which is safe."""
    from tremaux.firmware_bridge.link.port import Port

    heard, asked_s, deadline_s = b"", 0.0, time.monotonic() + timeout_s
    with closing(Port(url, baud)) as port:
        while (now_s := time.monotonic()) < deadline_s:
            if now_s - asked_s > _ASK_EVERY_S:
                port.write(b"?")
                asked_s = now_s
            heard = (heard + port.read())[-_MAX_HEARD_BYTES:]
            if data := _last_whole(heard):
                return parse_record(data)
    raise RobotFault(
        f"no {'whole ' * (b'record ' in heard)}record came from {url} in {timeout_s:g} s.\n"
        "Only firmware written with --explorer keeps one. Check the baud rate, and reset the robot."
    )


def record_in(text: bytes) -> Record:
    """The last record in what a robot printed."""
    # Without its zero bytes, ASCII that a Windows shell saved as UTF-16 reads the same.
    text = text.replace(b"\0", b"")
    if data := _last_whole(text):
        return parse_record(data)
    raise InputError(
        "the record is damaged: its checksum is wrong. Ask the robot for it again."
        if b"record " in text
        else "there is no line that begins with 'record'. Send the robot a ? to have it printed."
    )


def _last_whole(text: bytes) -> bytes | None:
    for body, crc in reversed(_LINE.findall(text)):
        if len(body) % 2 == 0 and crc_hqx(data := unhexlify(body), 0xFFFF) == int(crc, 16):
            return data
    return None


def parse_record(data: bytes) -> Record:
    if len(data) < 8 or data[:1] != b"R":
        raise InputError("this is not the record of a contest.")
    if len(data) > MAX_RECORD_BYTES:
        raise InputError(
            f"the record has {len(data):,} bytes, and the limit is {MAX_RECORD_BYTES:,}. "
            "No robot keeps one so long."
        )
    version, width, height, x, y, heading, count = data[1:8]
    if version != VERSION:
        raise InputError(f"this Tremaux reads record version {VERSION}, not {version}.")
    map_at, size = 8 + 2 * count, (width, height)
    legs_at = map_at + (width * height + 1) // 2
    if len(data) < legs_at:
        raise InputError("the record is damaged: it ends within the map.")
    goals = tuple(zip(data[8:map_at:2], data[9:map_at:2], strict=True))
    if heading > 3 or not all(inside(cell, size) for cell in ((x, y), *goals)):
        raise InputError("the record is damaged: its start or goal is outside the maze.")
    brief = Brief(size=size, start=(x, y), heading=HEADINGS[heading], goals=goals)
    walls = {}
    for place, edge in enumerate(_pairs(data[map_at:legs_at], 2 * width * height)):
        cell, side = (place // 2 % width, place // 2 // width), HEADINGS[place % 2]
        if edge and inside(side.step(cell), size):
            walls[cell, side] = edge == 2
    return Record(brief, walls, *_legs(data[legs_at:], brief.start, size))


def _legs(data: bytes, start: Cell, size: tuple[int, int]) -> tuple[tuple[Leg, ...], bool]:
    legs: list[Leg] = []
    while data and data[0] in KINDS:
        kind, outcome, percent, runs, centiseconds, moves = _LEG.unpack_from(data.ljust(_LEG.size))
        end = _LEG.size + (moves + 3) // 4
        cells = [legs[-1].cells[-1] if legs and KINDS[kind] == "return" else start]
        for heading in _pairs(data[_LEG.size : end], moves):
            cells.append(HEADINGS[heading].step(cells[-1]))
        if len(data) < end or outcome >= len(OUTCOMES) or not all(inside(c, size) for c in cells):
            raise InputError(f"the record is damaged in leg {len(legs) + 1}.")
        seconds = centiseconds / 100
        legs.append(Leg(KINDS[kind], OUTCOMES[outcome], percent, runs, seconds, tuple(cells)))
        data = data[end:]
    return tuple(legs), data[:1] == bytes([_OVER])


def _pairs(data: bytes, count: int) -> Iterator[int]:
    return (data[at // 4] >> at % 4 * 2 & 3 for at in range(min(count, 4 * len(data))))
