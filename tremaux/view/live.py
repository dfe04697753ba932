"""A run followed in a browser as it happens."""

import math
import sys
import threading
import time
from collections import deque
from contextlib import suppress
from typing import Any, Self

from tremaux.robot.events import Event, Finished, Moved, Posed, Started
from tremaux.sim.maze import Maze
from tremaux.terminal.console import warn
from tremaux.view.browser import open_browser
from tremaux.view.gate import Gate
from tremaux.view.page import page
from tremaux.view.parcel import parcel
from tremaux.view.server import Content, Server
from tremaux.view.timeline import Timeline

_FRAME_S = 0.03
_QUIET_S = 1.0
_FAREWELL_S = 2.0


class LiveView:
    """A context manager, and the last of a run's watchers.

    The run only queues its events. The server's threads do the rest, and only when a page asks,
    so no browser can slow the robot. `moves_per_s` paces a simulation; None is for a real robot.
    """

    def __init__(
        self, config: dict[str, Any], maze: Maze | None, moves_per_s: float | None
    ) -> None:
        self._title = f"Live: {config.get('explorer', {}).get('name', 'run')}"
        self._queue: deque[Event] = deque()
        self._timeline = Timeline(maze)
        self._timeline_lock = threading.Lock()
        self._news = 0
        self._told_end = threading.Event()
        self._posing = False
        paced = moves_per_s if moves_per_s and math.isfinite(moves_per_s) else None
        self._gate = Gate(paced, self._note_news)
        self._server = Server(self._page, {"feed": self._feed, "command": self._command})
        self.url = self._server.url

    def __enter__(self) -> Self:
        self._server.__enter__()
        return self

    def announce(self, browser: bool = True) -> None:
        """Print the address on standard error, and open it."""
        warn(f"Live view: {self.url}")
        if browser:
            open_browser(self.url)

    def __call__(self, event: Event) -> None:
        self._queue.append(event)
        if isinstance(event, Finished):
            self._gate.end()
        self._note_news()
        if isinstance(event, Started):
            self._gate.runner = threading.current_thread()
        elif isinstance(event, Posed):
            self._posing = True  # then a Posed ends each motion, with a Moved or without
            self._gate.after_move(1)
        elif isinstance(event, Moved) and not self._posing:
            self._gate.after_move(len(event.cells))

    def linger(self) -> None:
        """After the run, serve on until Ctrl-C if a person is at the terminal."""
        self._gate.end()
        if all(stream and stream.isatty() for stream in (sys.stdin, sys.stdout, sys.stderr)):
            warn(f"The replay stays at {self.url} until you press Ctrl-C.")
            with suppress(KeyboardInterrupt):
                while True:
                    time.sleep(1)

    def __exit__(self, *details: object) -> None:
        """A page that is watching gets a moment to fetch the end, and then needs no server."""
        self._gate.end()
        self._note_news()
        try:
            if time.monotonic() - self._gate.heard_at < _QUIET_S:
                self._told_end.wait(_FAREWELL_S)
                time.sleep(5 * _FRAME_S)  # for that answer to leave, and those to other tabs
        finally:
            self._server.__exit__()

    def _note_news(self) -> None:
        self._news += 1

    def _page(self) -> str:
        return page("replay", self._title, {"live": True, "pace": self._gate.moves_per_s})

    def _feed(self, request: dict[str, Any]) -> Content:
        """Answers when there is news, or after a quiet spell."""
        gate, until = self._gate, time.monotonic() + _QUIET_S
        while True:
            time.sleep(_FRAME_S)
            gate.heard_at = time.monotonic()
            if request["seen"] != self._news or gate.heard_at > until:
                break
        with self._timeline_lock:
            news, state = self._news, self._state()
            for _ in range(len(self._queue)):
                self._timeline(self._queue.popleft())
            part = parcel(self._timeline, request["cursor"]) if self._timeline.steps else None
            content = Content.json({"seen": news, "state": state, "parcel": part})
        gate.heard_at = time.monotonic()
        if state == "ended":
            self._told_end.set()
        return content

    def _state(self) -> str:
        gate = self._gate
        if gate.ended or gate.stopping:
            return "ended" if gate.ended else "stopping"
        return "paused" if gate.paused else "running" if gate.runner else "waiting"

    def _command(self, request: dict[str, Any]) -> Content:
        self._gate.heard_at = time.monotonic()
        if request["name"] != "pace":
            self._gate.command(request["name"])
        elif not request["pace"] > 0:
            raise ValueError("no pace")
        elif self._gate.moves_per_s:
            self._gate.moves_per_s = float(request["pace"])
        return Content.json({})
