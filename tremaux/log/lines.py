"""Reads the lines of a log, within limits on their size.

One event can describe every cell, and a run lasts longer in a larger maze. So the limits grow with
the maze that the log declares.
"""

import io
import os
from collections.abc import Iterator
from pathlib import Path

from tremaux.files import open_json
from tremaux.robot.compass import Size
from tremaux.robot.errors import InputError
from tremaux.sim.formats.reading import MAX_MARKS
from tremaux.sim.maze import MAX_SIDE

MAX_HEADER_BYTES = 48 * 2**20  # the largest maze of blocks takes 32 MB
MAX_HEADER_VALUES = 4 * MAX_MARKS  # a goal takes three
MAX_LINE_BYTES, LINE_BYTES_PER_CELL = 8 * 2**20, 128
MAX_LOG_BYTES, LOG_BYTES_PER_CELL = 2 * 2**30, 2048
MAX_BLANK_LINES = 100_000


class LogLines:
    """Each line that is not blank, with its number."""

    def __init__(self, path: Path) -> None:
        self._path = path
        self._cells = 0

    def allow_for(self, size: Size | None) -> None:
        """Raise the limits on the lines to come to suit a maze of this size, if it is known."""
        if size is None:
            return
        if not 1 <= min(size) <= max(size) <= MAX_SIDE:
            raise InputError(
                f"its maze is {size[0]} x {size[1]}, and the limit is {MAX_SIDE} cells a side."
            )
        self._cells = max(self._cells, size[0] * size[1])

    def __iter__(self) -> Iterator[tuple[int, str]]:
        try:
            with open_json(self._path) as text:
                yield from self._lines(text)
        except OSError as error:
            raise InputError(f"cannot read the log {self._path}: {error.strerror}.") from None

    def _lines(self, text: io.TextIOWrapper) -> Iterator[tuple[int, str]]:
        # The limits count characters, so that a log saved again as UTF-16 still opens.
        bytes_per_character = len("{".encode(text.encoding)) - len("".encode(text.encoding))
        file_size = os.fstat(text.fileno()).st_size // bytes_per_character
        number, blanks, padding, total, limit = 0, 0, 0, 0, MAX_HEADER_BYTES
        while line := text.readline(limit + 1):
            number, total = number + 1, total + len(line)
            if len(line) > limit:
                raise self._over_limit(f"line {number} is longer than", f"{limit >> 20:,} MB")
            if line[0] != "{" and not line.strip("\0 \t\n"):  # a power cut can leave zeros
                blanks, padding = blanks + 1, padding + len(line)
                # A double-spaced log has as many blank lines as others.
                if padding > MAX_LINE_BYTES + number or 2 * blanks > number + MAX_BLANK_LINES:
                    both = f"{MAX_BLANK_LINES:,} lines or {MAX_LINE_BYTES >> 20} MB"
                    raise self._over_limit("its blank space passes", both)
                continue
            if number - blanks == 1 and sum(map(line.count, "[{,")) > MAX_HEADER_VALUES:
                raise self._over_limit(
                    f"line {number} has more values than", f"{MAX_HEADER_VALUES:,}"
                )
            yield number, line
            limit = MAX_LINE_BYTES + LINE_BYTES_PER_CELL * self._cells
            allowed = MAX_LOG_BYTES + LOG_BYTES_PER_CELL * self._cells
            # A pipe has no size, and may have no end.
            if number - blanks > 1 and max(total, file_size) > allowed:
                raise self._over_limit("it is larger than", f"{allowed / 2**30:.3g} GB")

    def _over_limit(self, what: str, limit: str) -> InputError:
        return InputError(
            f"{self._path}: {what} the limit of {limit}. It is damaged, or is not a Tremaux log."
        )
