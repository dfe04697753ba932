"""The words of the protocol, and how mms v1.2.0 reads them."""

import re

WALL_QUERIES = {
    b"wallFront": 0,
    b"wallFrontRight": 1,
    b"wallRight": 2,
    b"wallBackRight": 3,
    b"wallBack": 4,
    b"wallBackLeft": 5,
    b"wallLeft": 6,
    b"wallFrontLeft": 7,
}
"""In eighths of a turn, clockwise from straight ahead."""

TURNS = {
    b"turnRight": 2,
    b"turnRight90": 2,
    b"turnRight45": 1,
    b"turnLeft": -2,
    b"turnLeft90": -2,
    b"turnLeft45": -1,
}
HALF_STEPS = {b"moveForward": 2, b"moveForwardHalf": 1}

DRAWING = {
    b"setWall": "X Y D, where D is one of n e s w",
    b"clearWall": "X Y D, where D is one of n e s w",
    b"setColor": "X Y C, where C is one of k b a c g o r w y B C A G O R V Y",
    b"clearColor": "X Y",
    b"clearAllColor": "no argument",
    b"setText": "X Y TEXT, with single spaces between them",
    b"clearText": "X Y",
    b"clearAllText": "no argument",
}
"""The commands that have no reply, and what each takes."""

COLOURS = {
    b"k": "#000000",
    b"b": "#0000b3",
    b"a": "#b3b3b3",
    b"c": "#006666",
    b"g": "#00b300",
    b"o": "#b36600",
    b"r": "#cc0000",
    b"w": "#ffffff",
    b"y": "#b3b300",
    b"B": "#000033",
    b"C": "#003333",
    b"A": "#1a1a1a",
    b"G": "#004d00",
    b"O": "#331a00",
    b"R": "#4d0000",
    b"V": "#330033",
    b"Y": "#333300",
}

_INTEGER = re.compile(rb"\s*([+-]?)0*([0-9]{1,10})\s*")


class Invalid(Exception):
    """A line that mms would drop without a reply. The message says why."""


def words(line: bytes) -> list[bytes]:
    """Only a space separates; a tab does not."""
    return [word for word in line.split(b" ") if word]


def is_drawing(line: bytes) -> bool:
    """Valid or not, so its sender expects no reply."""
    return line.lstrip().startswith((b"set", b"clear"))


def integer(word: bytes) -> int | None:
    """A decimal number that fits in 32 bits, or None."""
    match = _INTEGER.fullmatch(word)
    value = int(match[1] + match[2]) if match else None
    return value if value is not None and -(2**31) <= value < 2**31 else None


def shown(line: bytes, max_bytes: int = 80) -> str:
    return line[:max_bytes].decode(errors="replace") + "..." * (len(line) > max_bytes)
