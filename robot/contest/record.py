"""The map and the legs that a robot keeps of a contest.

A robot sends its record as one line: `record`, the bytes in hex, and the wire protocol's CRC of
them in four hex digits. Version 1 has these bytes:

    2           `R` and the version
    5           width, height, the start's x and y, and its heading from 0 (north) to 3 (west)
    1 + 2 each  the number of goal cells, and each one's x and y
    1/2 a cell  row by row from the south-west, low bits first: two bits for the north side, then
                two for the east, as UNKNOWN, OPEN, WALL or DRIVEN
    8 a leg     its kind, its place in OUTCOMES, its percent of full speed, and the runs begun;
                then hundredths of a second, and moves, in two bytes each, low first
    1/4 a move  after each leg, its headings, low bits first. A return begins where the last leg
                ended, and the others at the start. An Arduino stops keeping moves as it fills
    1           0, or 4 if the contest is over

A MicroPython board runs this too, so a Record stays packed. The export leaves out the functions
that only a host calls.
"""

import re
import struct
from binascii import crc_hqx, unhexlify
from collections.abc import Sequence
from itertools import product
from typing import Any

from tremaux.robot.compass import HEADINGS, Cell, Heading, heading_between, inside
from tremaux.robot.errors import InputError
from tremaux.robot.mission import Brief

VERSION = 1
MAX_RECORD_BYTES = 32 * 1024
"""A contest in the largest maze that a robot takes by itself fills a few kilobytes."""
UNKNOWN, OPEN, WALL, DRIVEN = range(4)
KINDS = ("search", "return", "speed")
"""Stored as 1, 2 and 3."""
OUTCOMES = ("reset", "done", "fault", "mismatch", "no_route", "button")

_OVER = 4
_LEG, _LEG_BYTES = "<4B2H", 8
_LINE = re.compile(rb"record ([0-9A-Fa-f]++) ([0-9A-Fa-f]{4})(?![0-9A-Fa-f])")


class Leg:
    """A search, a return or a speed run. Until it ends, it is saved as cut off by a reset."""

    cells: tuple[Cell, ...] = ()
    """From where it began, as `parse_record` unpacks them. A speed run's are those planned."""

    def __init__(self, kind: str, percent: int = 0, runs: int = 0) -> None:
        self.kind, self.outcome, self.seconds = kind, "reset", 0.0
        self.percent = percent  # of full speed, in a speed run
        self.runs = runs  # how many times it left the start
        self.moves, self.headings = 0, bytearray()

    def extend(self, cells: Sequence[Cell]) -> None:
        for place in range(1, len(cells)):
            if not self.moves % 4:
                self.headings.append(0)
            _set_pair(
                self.headings, self.moves, heading_between(cells[place - 1], cells[place]) - 1
            )
            self.moves += 1

    def to_bytes(self) -> bytes:
        codes = KINDS.index(self.kind) + 1, OUTCOMES.index(self.outcome)
        figures = self.percent, min(self.runs, 255), min(round(100 * self.seconds), 0xFFFF)
        return struct.pack(_LEG, *codes, *figures, self.moves) + bytes(self.headings)


class Record:
    """What the robot believes: nothing here was seen by a referee."""

    walls: dict[tuple[Cell, Heading], bool]
    """The inner north and east sides that it knows, as `parse_record` unpacks them."""

    def __init__(self, brief: Brief) -> None:
        self.brief, self.size = brief, brief.size or (0, 0)
        self.forget_map()
        self.forget_legs()

    def forget_map(self) -> None:
        self.sides = bytearray((self.size[0] * self.size[1] + 1) // 2)

    def forget_legs(self) -> None:
        self.legs: list[Leg] = []
        self.is_over = False

    def side(self, cell: Cell, heading: Heading, sides: bytearray | None = None) -> int:
        """UNKNOWN, OPEN, WALL or DRIVEN. `sides` is an earlier copy to read instead."""
        place = self._place(cell, heading)
        return WALL if place < 0 else _pair(sides or self.sides, place)

    def set_side(self, cell: Cell, heading: Heading, state: int) -> None:
        if (place := self._place(cell, heading)) >= 0:
            _set_pair(self.sides, place, state)

    def to_bytes(self) -> bytes:
        legs = b"".join([leg.to_bytes() for leg in self.legs])
        return mission_bytes(self.brief) + bytes(self.sides) + legs + bytes([_OVER * self.is_over])

    def load(self, data: bytes) -> None:
        """Take the map and the legs from a record of this mission."""
        map_at = len(mission_bytes(self.brief))
        at = map_at + len(self.sides)
        if len(data) < at:
            raise InputError("the record is damaged: it ends within the map.")
        self.sides[:] = data[map_at:at]
        while at < len(data) and 1 <= data[at] <= len(KINDS):
            head = data[at : at + _LEG_BYTES] + bytes(_LEG_BYTES)  # padded, as it may be cut off
            kind, outcome, percent, runs, centiseconds, moves = struct.unpack_from(_LEG, head)
            first, at = at + _LEG_BYTES, at + _LEG_BYTES + (moves + 3) // 4
            if len(data) < at or outcome >= len(OUTCOMES):
                raise InputError(f"the record is damaged in leg {len(self.legs) + 1}.")
            leg = Leg(KINDS[kind - 1], percent, runs)
            leg.outcome, leg.seconds = OUTCOMES[outcome], centiseconds / 100
            leg.moves, leg.headings = moves, bytearray(data[first:at])
            self.legs.append(leg)
        self.is_over = at < len(data) and data[at] == _OVER

    def _place(self, cell: Cell, heading: Heading) -> int:
        """Each cell holds its north and east sides. The outer wall is -1."""
        beyond = heading.step(cell)
        if not (inside(cell, self.size) and inside(beyond, self.size)):
            return -1
        x, y = min(cell, beyond)
        return 2 * (y * self.size[0] + x) + (cell[0] != beyond[0])


def mission_bytes(brief: Brief) -> bytes:
    """How a record begins."""
    goals = (number for goal in brief.goals for number in goal)
    head = VERSION, *(brief.size or ()), *brief.start, brief.heading - 1, len(brief.goals)
    return b"R" + bytes([*head, *goals])


def resume_record(brief: Brief, saved: bytes) -> Record:
    """The record that a board saved, or a blank one if that is damaged or of another mission."""
    record = Record(brief)
    try:
        record.load(saved)
    except InputError:
        return Record(brief)
    return record if record.to_bytes() == saved else Record(brief)


def parse_record(data: bytes) -> Record:
    """A record of any mission, with its walls and each leg's cells unpacked."""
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
    map_at, size, start = 8 + 2 * count, (width, height), (x, y)
    if len(data) < map_at:
        raise InputError("the record is damaged: it ends before the map.")
    goals = tuple(zip(data[8:map_at:2], data[9:map_at:2], strict=True))
    if heading > 3 or not all(inside(cell, size) for cell in (start, *goals)):
        raise InputError("the record is damaged: its start or goal is outside the maze.")
    record = Record(Brief(size=size, start=start, heading=HEADINGS[heading], goals=goals))
    record.load(data)
    record.walls = {
        ((x, y), way): state == WALL
        for y, x, way in product(range(height), range(width), HEADINGS[:2])
        if inside(way.step((x, y)), size) and (state := record.side((x, y), way))
    }
    cells = [start]
    for number, leg in enumerate(record.legs, 1):
        cells = [cells[-1] if leg.kind == "return" else start]
        for move in range(leg.moves):
            cells.append(HEADINGS[_pair(leg.headings, move)].step(cells[-1]))
        if not all(inside(cell, size) for cell in cells):
            raise InputError(f"the record is damaged in leg {number}.")
        leg.cells = tuple(cells)
    return record


def record_in(text: bytes) -> Record:
    """The last record in what a robot printed."""
    # A capture may hold line noise, so it is searched as bytes and never decoded. Without its zero
    # bytes, ASCII that a Windows shell saved as UTF-16 reads the same.
    text = text.replace(b"\0", b"")
    if data := last_whole_record(text):
        return parse_record(data)
    raise InputError(
        "the record is damaged: its checksum is wrong. Ask the robot for it again."
        if b"record " in text
        else "there is no line that begins with 'record'. Send the robot a ? to have it printed."
    )


def last_whole_record(text: bytes) -> bytes | None:
    """The bytes of the last printed record whose checksum is right."""
    for body, crc in reversed(_LINE.findall(text)):
        if len(body) % 2 == 0 and crc_hqx(data := unhexlify(body), 0xFFFF) == int(crc, 16):
            return data
    return None


def record_json(record: Record) -> dict[str, Any]:
    keys = "kind", "outcome", "percent", "runs", "seconds", "cells"
    return {
        "size": record.size,
        "start": record.brief.start,
        "goals": record.brief.goals,
        "walls": [[cell, str(side), wall] for (cell, side), wall in record.walls.items()],
        "legs": [{key: getattr(leg, key) for key in keys} for leg in record.legs],
        "over": record.is_over,
    }


def _pair(packed: bytearray, place: int) -> int:
    """Sides and headings take two bits each, the low bits first."""
    return packed[place >> 2] >> (place & 3) * 2 & 3


def _set_pair(packed: bytearray, place: int, value: int) -> None:
    packed[place >> 2] ^= (_pair(packed, place) ^ value) << (place & 3) * 2
