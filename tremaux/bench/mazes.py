"""The mazes of a batch: files, folders, globs and generated families."""

import hashlib
import os
import re
import warnings
from bisect import bisect_right
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import replace
from itertools import accumulate
from pathlib import Path
from typing import Any, NamedTuple

from tremaux.files import read_bytes
from tremaux.robot.compass import Size
from tremaux.robot.errors import InputError, InputWarning, suggest
from tremaux.sim.formats import parse_maze
from tremaux.sim.formats.folders import maze_files
from tremaux.sim.formats.reading import MAX_MAZE_BYTES
from tremaux.sim.generators import KINDS, generate_maze
from tremaux.sim.maze import Maze
from tremaux.terminal.shell import command

_FAMILY = re.compile(
    r"([a-z]+)(?::(\d{1,9})(?:[x×](\d{1,9}))?(?::(\d[\d_,]{0,14}))?)?(?:@(\d{1,18}))?", re.I | re.A
)
_FAMILY_HINT = "A family is KIND:SIZE:COUNT, such as contest:16:100 or wilson:20x12:50@1000."
_DEFAULT_COUNT = 100


class Generated(NamedTuple):
    kind: str
    size: Size
    seed: int

    @property
    def name(self) -> str:
        return f"{self.kind}:{self.size[0]}x{self.size[1]}@{self.seed}"

    @property
    def flags(self) -> str:
        size = f"--set maze.size={self.size[0]}x{self.size[1]}"
        return f"--set maze.generate={self.kind} {size} --set maze.seed={self.seed}"

    @property
    def cells(self) -> int:
        return self.size[0] * self.size[1]

    def load(self, reading: dict[str, Any]) -> Maze:
        return generate_maze(*self)


class MazeFile(NamedTuple):
    """A file with its content, so that a worker needs no access to it."""

    name: str
    flags: str
    content: bytes | InputError

    @property
    def cells(self) -> int:
        """A guess, from the size of a cell in a text drawing."""
        return len(self.content) // 8 if isinstance(self.content, bytes) else 0

    def load(self, reading: dict[str, Any]) -> Maze:
        if isinstance(self.content, InputError):
            raise self.content
        with warnings.catch_warnings(action="ignore", category=InputWarning):  # runner.py reports
            return replace(parse_maze(self.content, **reading), name=Path(self.name).name)


Source = Generated | MazeFile


class Family(NamedTuple):
    first: Generated
    members: int


class Mazes:
    """A lazy list: a maze is read or generated only when it is needed."""

    def __init__(self, parts: list[Family | str], reading_flags: str = "") -> None:
        self._parts = parts
        self._reading_flags = reading_flags
        self._starts = [0, *accumulate(1 if isinstance(p, str) else p.members for p in parts)]
        self.files = [part for part in parts if isinstance(part, str)]
        self.families = [part for part in parts if isinstance(part, Family)]

    def __len__(self) -> int:
        return self._starts[-1]

    def source(self, index: int) -> Source:
        place = bisect_right(self._starts, index) - 1
        part = self._parts[place]
        if isinstance(part, Family):
            kind, size, seed = part.first
            return Generated(kind, size, seed + index - self._starts[place])
        flags = f"{command('--maze', part)} {self._reading_flags}".rstrip()
        return MazeFile(part, flags, _content(part))

    def fingerprints(self) -> Iterator[object]:
        for part in self._parts:
            if isinstance(part, Family):
                yield part
            else:
                data = _content(part)
                yield part, isinstance(data, bytes) and hashlib.sha256(data).hexdigest()


def find_mazes(names: Iterable[str], outputs: Iterable[Path] = ()) -> list[Family | str]:
    """Each maze once, in the order given. A folder's or a glob's are sorted."""
    parts: list[Family | str] = []
    seen: set[object] = set()
    written = {os.path.realpath(output) for output in outputs}
    for name in names:
        for part in _expand(name):
            key = os.path.realpath(part) if isinstance(part, str) else part
            if key in written and part != name and not os.path.getsize(str(key)):  # noqa: PTH202
                continue
            if key in written:
                raise InputError(f"{part} is both a maze and an output. Choose another output.")
            if key not in seen:
                seen.add(key)
                # To a spreadsheet or a shell, =x, -x and ~x are more than names.
                odd = isinstance(part, str) and re.match(r"[-=+@~\s]", part)
                parts.append(f"./{part}" if odd else part)
    return parts


def _expand(name: str) -> Sequence[Family | str]:
    if not os.path.lexists(name):
        if family := _family(name):
            return [family]
        if name.isalpha():
            raise InputError(f"{name!r} is no file, folder or family. {suggest(name, KINDS)}")
    return maze_files(name)


def _family(name: str) -> Family | None:
    match = _FAMILY.fullmatch(name.strip())
    kind = re.split("[:@]", name)[0].strip().lower()
    if match and kind in KINDS:
        _, width, height, count, seed = match.groups()
        members = int(re.sub("[_,]", "", count)) if count else 1 if seed else _DEFAULT_COUNT
        if members:
            size = int(width or 16), int(height or width or 16)
            return Family(Generated(kind, size, int(seed or 0)), members)
    if kind in KINDS:
        raise InputError(f"cannot make sense of the family {name!r}. {_FAMILY_HINT}")
    if match and len(kind) > 1 and not name.isalpha():
        raise InputError(f"there is no kind of maze called {kind!r}. {suggest(kind, KINDS)}")
    return None


def _content(path: str) -> bytes | InputError:
    try:
        if os.path.exists(path) and not os.path.isfile(path):  # noqa: PTH110, PTH113
            raise InputError("it is a pipe or a device. Save the maze to a file.")
        return read_bytes(path, MAX_MAZE_BYTES)
    except InputError as error:
        return InputError(str(error).removeprefix(f"{path}: "))
