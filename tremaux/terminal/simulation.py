"""A simulated program in the terminal: what it prints, and how it did."""

from collections.abc import Iterator, Mapping
from contextlib import contextmanager

from tremaux.log.scene import Scene
from tremaux.robot.compass import HEADINGS, Heading
from tremaux.robot.events import Event, Traced, Watcher
from tremaux.runtime.referee import ContestResult, SimResult
from tremaux.runtime.session import Header, Output
from tremaux.terminal.console import say
from tremaux.terminal.scores import print_runs

_MAX_LINES = 200
_MAX_COLUMNS = 200


class SerialMonitor(Output):
    """Prints each line of serial output with its simulated time, up to a limit."""

    def __init__(self) -> None:
        self._lines, self._unfinished, self._seconds = 0, "", 0.0
        self._heading: Heading | None = None

    @contextmanager
    def open(self, header: Header) -> Iterator[Watcher]:
        say(header.title)
        yield self._watch
        if self._unfinished:
            self._print(self._unfinished)
        if self._lines > _MAX_LINES:
            say(f"... and {self._lines - _MAX_LINES:,} more lines, which --json and --html keep.")

    def print(self, header: Header, result: SimResult, files: Mapping[str, object]) -> None:
        from tremaux.terminal.show import print_scene, print_summary

        scene = Scene(header.maze)
        scene.path, scene.cell = result.path, result.path[-1]
        scene.heading = scene.heading if self._heading is None else self._heading
        print_scene(scene)
        say()
        shortest = result.shortest_moves
        route = {"route": f"the shortest has {shortest} moves"} if shortest else {}
        print_summary(result, scene, {**route, "touches": result.touches, **files})
        if isinstance(result, ContestResult):
            print_runs(result)

    def _watch(self, event: Event) -> None:
        if not isinstance(event, Traced):
            return
        self._heading = HEADINGS[round(event.samples[-1][3] / 90) % 4]
        for self._seconds, text in event.serial:
            *lines, rest = (self._unfinished + text).split("\n")
            self._unfinished = rest[: _MAX_COLUMNS + 1]
            for line in lines:
                self._print(line)

    def _print(self, line: str) -> None:
        self._lines += 1
        if self._lines <= _MAX_LINES:
            line = line.rstrip("\r")
            cut = "..." * (len(line) > _MAX_COLUMNS)
            say(f"{self._seconds:8.3f}  {line[:_MAX_COLUMNS]}{cut}")
