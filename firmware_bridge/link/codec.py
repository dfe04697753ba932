"""Frames to bytes and back, with no I/O. Both ends of the link use it.

See docs/reference/protocol.md.
"""

import re
from binascii import crc_hqx
from dataclasses import dataclass
from typing import Literal

Mark = Literal[">", "<"]
FROM_HOST: Mark = ">"
FROM_ROBOT: Mark = "<"
MAX_BYTES = {FROM_HOST: 47, FROM_ROBOT: 95}
SEQUENCES = 256

_FRAME = re.compile(rb"(.([0-9a-fA-F]{4}) (\d{1,3}) ([^<>*\x00-\x1f\x7f-\xff]+))\*([0-9a-fA-F]{4})")


@dataclass(frozen=True, slots=True)
class Frame:
    link: int
    sequence: int
    body: str

    def encode(self, mark: Mark) -> bytes:
        head = f"{mark}{self.link:04x} {self.sequence} {self.body}".encode("ascii")
        line = b"%s*%04X" % (head, crc_hqx(head, 0xFFFF))
        if len(line) > MAX_BYTES[mark] or _decode(line) != self:
            raise ValueError(f"{self} does not fit in a frame")
        return line + b"\n"


class Decoder:
    """Picks the good frames with one mark out of a stream of any bytes, in bounded memory."""

    def __init__(self, mark: Mark) -> None:
        self._mark = mark.encode()
        self._limit = MAX_BYTES[mark]
        self._partial = b""
        self.bad_lines = 0
        """Lines that had the mark and were no frame."""

    def feed(self, data: bytes) -> list[Frame]:
        *lines, rest = (self._partial + data).split(b"\n")
        # Two bytes past the limit are enough to tell, even after a CR, that a line is too long.
        self._partial = self._from_mark(rest)[: self._limit + 2]
        frames = []
        for line in filter(None, map(self._from_mark, lines)):
            line = line.removesuffix(b"\r")
            if len(line) <= self._limit and (frame := _decode(line)):
                frames.append(frame)
            else:
                self.bad_lines += 1
        return frames

    def _from_mark(self, line: bytes) -> bytes:
        _, mark, tail = line.rpartition(self._mark)
        return mark and mark + tail


def _decode(line: bytes) -> Frame | None:
    match = _FRAME.fullmatch(line)
    if not match or crc_hqx(match[1], 0xFFFF) != int(match[5], 16):
        return None
    frame = Frame(int(match[2], 16), int(match[3]), match[4].decode("ascii"))
    return frame if frame.link and frame.sequence < SEQUENCES else None
