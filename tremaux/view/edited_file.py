"""The editor's files: what a page opens, and what saving over one would lose."""

import hashlib
import re
import threading
from contextlib import suppress
from dataclasses import replace
from pathlib import Path
from typing import NamedTuple

from tremaux.robot.errors import InputError
from tremaux.sim.formats import WRITERS, dump_maze, load_maze, save_maze
from tremaux.sim.formats.options import ReadKeywords
from tremaux.sim.formats.text import MAX_MAZE_BYTES, read_bytes
from tremaux.sim.formats.writing import choose_format
from tremaux.sim.maze import Maze

MOST_CELLS_A_SIDE = 256
_MOST_NAME_BYTES = 255
_NOT_IN_A_NAME = re.compile(r'[\0-\x1f/\\:*?"<>|]|^\.|^$')


class Opened(NamedTuple):
    maze: Maze
    path: Path
    version: str
    """Names the file and its content when `maze` was read or saved. Empty if there was none."""


class EditedFile:
    """Each page holds the version that it last saw, so no tab saves unasked over another's work."""

    def __init__(self, maze: Maze, path: Path, reading: ReadKeywords) -> None:
        check_size(maze)
        self.opened = Opened(maze, path, _version(path))
        self.lock = threading.Lock()
        self._first, self._reading = path, reading
        self._written: set[str] = set()
        """The versions that are in our own layout, and so have no comments to lose."""
        self._note_layout()

    def reopen(self) -> tuple[Opened, str]:
        """The file as it now is, or else the last maze and why the file does not hold it."""
        with self.lock:
            maze, path, version = self.opened
            try:
                if (now := _version(path)) != version:
                    maze = load_maze(path, **self._reading)
                    check_size(maze)
                    self.opened = Opened(maze, path, now)
                    self._note_layout()
            except InputError as error:
                return self.opened, f"{error} This is the maze as it was before."
            return self.opened, ""

    def path_for(self, name: str, format: str) -> Path:
        """A name with no suffix gets the format's."""
        if name == self._first.name:
            return self._first
        suffixes = [suffix for writer in WRITERS.values() for suffix in writer.suffixes]
        suffix = Path(name).suffix.lower()
        is_foreign = suffix[1:].isalpha() and suffix not in suffixes
        if _NOT_IN_A_NAME.search(name) or is_foreign:
            raise InputError(
                f"give a plain file name, with no folder, that ends in one of {' '.join(suffixes)}."
            )
        if suffix not in suffixes:
            name = name.rstrip(". ") + WRITERS[format].suffixes[0]
        if len(name.encode()) > _MOST_NAME_BYTES:
            raise InputError(
                f"the name is too long. A file's has at most {_MOST_NAME_BYTES} bytes."
            )
        path = self._first.with_name(name)
        if path.is_symlink():
            raise InputError(f"{name} is a link to another file. Choose another name.")
        return path

    def loss_over(self, path: Path, version: str) -> str | None:
        """What is lost if a page that last saw `version` saves to `path`."""
        now = _version(path)
        if not now or (now == version and now in self._written):
            return None
        if now == version:
            return f"Saving rewrites {path.name} in Tremaux's own layout, without any comments."
        if version.rpartition("/")[0] == path.name:
            return (
                f"{path.name} has changed on disk or in another tab. Saving replaces the changes."
            )
        return f"{path.name} exists. Saving replaces it."

    def save(self, maze: Maze, path: Path, format: str) -> str:
        """Returns the new version."""
        save_maze(maze, path, format)
        self._written.add(version := _version(path))
        if WRITERS[format].opens_again:
            self.opened, self._reading = Opened(replace(maze, name=path.name), path, version), {}
        return version

    def _note_layout(self) -> None:
        maze, path, version = self.opened
        with suppress(InputError):
            if version == _version(path, dump_maze(maze, choose_format(path, None))):
                self._written.add(version)


def _version(path: Path, content: bytes | None = None) -> str:
    if content is None:
        content = read_bytes(path, MAX_MAZE_BYTES) if path.is_file() else b""
    return f"{path.name}/{hashlib.sha256(content).hexdigest()}" if content else ""


def check_size(maze: Maze) -> None:
    if max(maze.size) > MOST_CELLS_A_SIDE:
        raise InputError(
            f"{maze.name or 'the maze'} is {maze.width} x {maze.height}, and the editor takes at "
            f"most {MOST_CELLS_A_SIDE} cells a side."
        )
