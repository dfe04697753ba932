"""A preprocessed source file, in which each line knows where it came from."""

import codecs
import re
from collections.abc import Callable, Iterator
from dataclasses import dataclass

_MARKER = re.compile(r'# (\d+) "(.*)"[ \d]*\r?$')

TOKEN = re.compile(
    r"""(?:u8|[uUL])?R"(?P<fence>[^ ()\n]*)\((?s:.*?)\)(?P=fence)"
      | (?:u8|[uUL])?"(?:\\.|[^"\\\n])*" | (?:u8|[uUL])?'(?:\\.|[^'\\\n])*'
      | (?m:^\#.*)
      | \.?\d(?:[eEpP][+-]|'\w|[\w.])* | [\w$\x80-\xff]+ | :: | -> | \S""",
    re.X,
)


@dataclass(frozen=True)
class Region:
    """Lines that follow each other in one file. The text is Latin-1, so that bytes survive."""

    marker: str
    file: str
    line: int
    text: str
    is_users: bool


def split_regions(text: str, is_users: Callable[[str], bool]) -> Iterator[Region]:
    for part in re.split(r'^(?=# \d+ ")', text, flags=re.M):
        marker, _, body = part.partition("\n")
        if match := _MARKER.match(marker):
            escaped = codecs.decode(match[2].encode("latin-1"), "unicode_escape")
            file = escaped.encode("latin-1").decode(errors="replace")
            yield Region(marker + "\n", file, int(match[1]), body, is_users(file))


def join_regions(regions: list[Region]) -> str:
    return "".join(region.marker + region.text for region in regions)


def origin(text: str, line: int) -> tuple[str, int]:
    """The file and line from which this line of a preprocessed text came."""
    *_, last = split_regions("\n".join(text.split("\n")[:line]), bool)
    return last.file, last.line + last.text.count("\n")
