"""The lines of a log, however an editor or a shell has saved it since."""

import io
from collections.abc import Iterator
from pathlib import Path

from tremaux.robot.errors import InputError


def numbered_lines(path: Path, limit: int) -> Iterator[tuple[int, str, bool]]:
    """Each line that is not blank, with its number and whether it is the last."""
    try:
        with path.open("rb") as raw:
            utf16 = raw.peek(2)[:2] in (b"\xff\xfe", b"\xfe\xff")
            text = io.TextIOWrapper(raw, "utf-16" if utf16 else "utf-8-sig", errors="replace")
            held = None
            for number, line in enumerate(iter(lambda: text.readline(limit), ""), 1):
                if len(line) == limit:
                    raise InputError(f"{path} is not a Tremaux log: line {number} has no end.")
                if line.strip("\0 \t\n"):  # a power cut can leave a file padded with zeros
                    if held:
                        yield *held, False
                    held = number, line
            if held:
                yield *held, True
    except OSError as error:
        raise InputError(f"cannot read the log {path}: {error.strerror}.") from None
