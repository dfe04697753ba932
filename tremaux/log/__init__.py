"""Run logs: a header line, then a line of JSON for each event. See docs/reference/logs.md."""

import json
import os
import re
from dataclasses import dataclass
from pathlib import Path
from typing import Any, BinaryIO, Self

from tremaux.files import check_writable, lock, within_memory
from tremaux.log.lines import LogLines
from tremaux.log.maze import StoredMaze
from tremaux.log.plain import from_plain, to_plain
from tremaux.log.upgrade import VERSION, upgrade_event, upgrade_header
from tremaux.robot.errors import InputError
from tremaux.robot.events import Event, Started
from tremaux.sim.maze import Maze
from tremaux.version import __version__

FORMAT = "tremaux-log"
_to_json = json.JSONEncoder(separators=(",", ":"), check_circular=False).encode

# slots=True replaces each class, so it may be listed twice. The later one is the one in use.
_EVENTS = {re.sub(r"\B([A-Z])", r"_\1", k.__name__).lower(): k for k in Event.__subclasses__()}
_NAMES = {kind: name for name, kind in _EVENTS.items()}


@dataclass(frozen=True)
class Log:
    """A run as it was recorded. One that was killed lacks its Finished event."""

    config: dict[str, Any]
    maze: Maze | None
    events: list[Event]
    is_simulated: bool = False

    @property
    def started(self) -> Started:
        first = self.events[0]
        assert isinstance(first, Started)
        return first


def encode_event(event: Event) -> dict[str, Any]:
    return {"event": _NAMES[type(event)], **to_plain(event)}


def encode_header(config: dict[str, Any], maze: Maze | None, is_simulated: bool) -> dict[str, Any]:
    stored = maze and to_plain(StoredMaze.of(maze))
    header = {"format": FORMAT, "version": VERSION, "tremaux": __version__}
    return {**header, "simulated": is_simulated, "config": to_plain(config), "maze": stored}


class LogWriter:
    """A watcher that puts each event in the file before the run goes on.

    A full disk does not end a run: `check` raises afterwards.
    """

    def __init__(
        self,
        path: Path,
        config: dict[str, Any],
        maze: Maze | None,
        overwrite: bool | None = None,
        is_simulated: bool = False,
    ) -> None:
        self._path = path
        self._failure: OSError | None = None
        check_writable(path, overwrite)
        try:
            self._file = _open_exclusive(path, bool(overwrite))
        except OSError as error:
            raise InputError(f"cannot write the log {path}: {error.strerror}.") from None
        self._write(encode_header(config, maze, is_simulated))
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
            why = self._failure.strerror
            raise InputError(f"cannot write the log {self._path}: {why}. It is cut short.")

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *details: object) -> None:
        self._file.close()


def _open_exclusive(path: Path, overwrite: bool) -> BinaryIO:
    """Open a file to write from its start, unless another run is writing it."""
    file = path.open("ab" if overwrite or path.exists() else "xb", buffering=0)
    try:
        if path.is_file():
            lock(file.fileno())
            file.truncate(0)
            file.seek(0)  # locking moves it, on Windows
    except OSError:
        file.close()
        raise
    return file


def read_log(path: str | os.PathLike[str]) -> Log:
    """Read a log, up to its last whole line."""
    with within_memory(f"the log {path}"):
        return _read(Path(path))


def _read(path: Path) -> Log:
    lines, log, cut_off = LogLines(path), None, None
    for number, line in lines:
        if cut_off:
            raise cut_off  # a killed run leaves half a line only at the end
        try:
            if log is None:
                log = _decode_header(json.loads(line))
                lines.allow_for(log.maze.size if log.maze else None)
            elif event := _decode_event(json.loads(line), log.config):
                log.events.append(event)
                if isinstance(event, Started):
                    lines.allow_for(event.brief.size)
        except InputError as error:
            raise InputError(f"{path}, line {number}: {error}") from None
        except (ValueError, RecursionError, OverflowError) as error:
            if log is None:
                raise InputError(
                    f"{path} is not a Tremaux log. `tremaux run --log` writes one."
                ) from None
            cut_off = InputError(f"{path}, line {number}: the log is damaged ({error}).")
            if not isinstance(error, json.JSONDecodeError):
                raise cut_off from None
    if log is None or not log.events or not isinstance(log.events[0], Started):
        raise InputError(f"{path} holds no run: it ends before the robot started.")
    return log


def _decode_header(record: Any) -> Log:
    match record:
        case {"format": format, "config": dict(config)} if format == FORMAT:
            upgrade_header(record)
            maze = from_plain(StoredMaze, record["maze"]).maze() if record.get("maze") else None
            return Log(config, maze, [], record["simulated"] is True)
    raise ValueError("no header")


def _decode_event(record: Any, config: dict[str, Any]) -> Event | None:
    """None for a kind of event that only a later release knows."""
    if not (isinstance(record, dict) and isinstance(record.get("event"), str)):
        raise ValueError("the line names no event")
    upgrade_event(record, config)
    kind = _EVENTS.get(record["event"])
    return from_plain(kind, record) if kind else None
