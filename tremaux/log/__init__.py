"""Run logs: a header line, then a line of JSON for each event. See docs/logs.md."""

import json
import os
import re
from dataclasses import dataclass
from pathlib import Path
from typing import Any, Self

from tremaux.log.lines import numbered_lines
from tremaux.log.maze import StoredMaze
from tremaux.log.plain import from_plain, to_plain
from tremaux.programs.explorers import MMS_PREFIX
from tremaux.robot.errors import InputError
from tremaux.robot.events import Event, Started
from tremaux.robot.replay import ReplayRobot
from tremaux.sim.grid import GridRobot
from tremaux.sim.maze import Maze
from tremaux.version import __version__

FORMAT = "tremaux-log"
VERSION = 1
RACING = " (race)"
"""Follows the name of an explorer that searched in a race."""
_MAX_LINE_BYTES = 256 * 2**20
_to_json = json.JSONEncoder(separators=(",", ":"), check_circular=False).encode

# slots=True makes each class twice; the later, real one wins here.
_EVENTS = {re.sub(r"\B([A-Z])", r"_\1", k.__name__).lower(): k for k in Event.__subclasses__()}
_NAMES = {kind: name for name, kind in _EVENTS.items()}


@dataclass(frozen=True)
class Log:
    """A run as it was recorded. One that was killed lacks its Finished event."""

    config: dict[str, Any]
    maze: Maze | None
    events: list[Event]

    @property
    def started(self) -> Started:
        first = self.events[0]
        assert isinstance(first, Started)
        return first


class Replay(ReplayRobot):
    """A log as a Robot. A run on it takes its mission and maze from the log."""

    def __init__(self, log: Log) -> None:
        super().__init__(log.events)
        started = log.started
        if started.explorer.startswith(MMS_PREFIX) and self.capabilities == GridRobot.capabilities:
            raise InputError(
                "the log is of an mms program on the grid, so it holds no robot's answers to "
                "replay. Run the program again, or watch it with `tremaux view LOG`."
            )
        if started.explorer.endswith(RACING):
            raise InputError(
                "the log is of a race, whose speed runs no explorer would repeat. "
                "Watch it with `tremaux view LOG`."
            )
        self.maze = log.maze


def encode_event(event: Event) -> dict[str, Any]:
    return {"event": _NAMES[type(event)], **to_plain(event)}


def encode_header(config: dict[str, Any], maze: Maze | None) -> dict[str, Any]:
    stored = maze and to_plain(StoredMaze.of(maze))
    header = {"format": FORMAT, "version": VERSION, "tremaux": __version__}
    return {**header, "config": to_plain(config), "maze": stored}


def check_writable(path: Path, overwrite: bool) -> None:
    """Fail now, before any robot is woken, if a result could not be written there."""
    try:
        if path.is_dir():
            raise InputError(f"{path} is a folder. Give a file name.")
        if path.is_file() and not overwrite:
            raise InputError(f"{path} already exists. Choose another name, or pass --overwrite.")
        if not path.parent.is_dir():
            raise InputError(f"cannot write {path}: there is no folder {path.parent}.")
    except OSError as error:
        raise InputError(f"cannot write {path}: {error.strerror}.") from None


class LogWriter:
    """A watcher that puts each event in the file before the run goes on.

    A full disk does not end a run: `check` raises afterwards.
    """

    def __init__(
        self, path: Path, config: dict[str, Any], maze: Maze | None, overwrite: bool = False
    ) -> None:
        self._path = path
        self._failure: OSError | None = None
        check_writable(path, overwrite)
        try:
            self._file = path.open("wb" if overwrite or path.exists() else "xb", buffering=0)
        except OSError as error:
            raise self._cannot_write(error) from None
        self._write(encode_header(config, maze))
        if self._failure:
            self._file.close()
            self.check()

    def __call__(self, event: Event) -> None:
        self._write(encode_event(event))

    def _write(self, record: dict[str, Any]) -> None:
        line = _to_json(record).encode() + b"\n"
        try:
            while line and not self._failure:
                line = line[self._file.write(line) :]
        except OSError as error:
            self._failure = error

    def check(self) -> None:
        if self._failure:
            raise self._cannot_write(self._failure)

    def _cannot_write(self, error: OSError) -> InputError:
        return InputError(f"cannot write the log {self._path}: {error.strerror}.")

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *details: object) -> None:
        self._file.close()


def read_log(path: str | os.PathLike[str]) -> Log:
    """Read a log, up to its last whole line."""
    records: list[Log | Event | None] = []
    for number, line, last in numbered_lines(Path(path), _MAX_LINE_BYTES):
        try:
            records.append(_decode(json.loads(line), first=not records))
        except InputError as error:
            raise InputError(f"{path}, line {number}: {error}") from None
        except (ValueError, RecursionError, OverflowError) as error:
            if not records:
                raise InputError(
                    f"{path} is not a Tremaux log. `tremaux run --log` writes one."
                ) from None
            if not (last and isinstance(error, json.JSONDecodeError)):
                raise InputError(f"{path}, line {number}: the log is damaged ({error}).") from None
    events = [record for record in records if isinstance(record, Event)]
    if not events or not isinstance(events[0], Started):
        raise InputError(f"{path} holds no run: it ends before the robot started.")
    header = records[0]
    assert isinstance(header, Log)
    return Log(header.config, header.maze, events)


def _decode(record: Any, first: bool) -> Log | Event | None:
    if not isinstance(record, dict):
        raise ValueError("the line is no JSON object")
    if not first:
        if not isinstance(record.get("event"), str):
            raise ValueError("the line names no event")
        kind = _EVENTS.get(record["event"])  # a later release may log more kinds
        return from_plain(kind, record) if kind else None
    if record.get("format") != FORMAT or not isinstance(record.get("config"), dict):
        raise ValueError("no header")
    if record.get("version") != VERSION:
        raise InputError(
            f"the log has format version {record.get('version')!r}, and this Tremaux reads "
            f"version {VERSION}. Upgrade Tremaux."
        )
    maze = from_plain(StoredMaze, record["maze"]).maze() if record.get("maze") else None
    return Log(record["config"], maze, [])
