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
from tremaux.view.control import RunControl
from tremaux.view.page import page
from tremaux.view.payload import payload
from tremaux.view.server import Content, Server
from tremaux.view.timeline import Timeline

_FRAME_S = 0.03
_LONG_POLL_S = 1.0
_LAST_FETCH_S = 2.0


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
        self._revision = 0
        self._end_sent = threading.Event()
        self._posing = False
        paced = moves_per_s if moves_per_s and math.isfinite(moves_per_s) else None
        self._control = RunControl(paced, self._changed)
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
            self._control.end()
        self._changed()
        if isinstance(event, Started):
            self._control.runner = threading.current_thread()
        elif isinstance(event, Posed):
            self._posing = True  # then a Posed ends each motion, with a Moved or without
            self._control.after_move(1)
        elif isinstance(event, Moved) and not self._posing:
            self._control.after_move(len(event.cells))

    def linger(self) -> None:
        """After the run, serve on until Ctrl-C if a person is at the terminal."""
        self._control.end()
        if all(stream and stream.isatty() for stream in (sys.stdin, sys.stdout, sys.stderr)):
            warn(f"The replay stays at {self.url} until you press Ctrl-C.")
            with suppress(KeyboardInterrupt):
                while True:
                    time.sleep(1)

    def __exit__(self, *details: object) -> None:
        """A page that is watching gets a moment to fetch the end, and then needs no server."""
        self._control.end()
        self._changed()
        try:
            if time.monotonic() - self._control.polled_at < _LONG_POLL_S:
                self._end_sent.wait(_LAST_FETCH_S)
                time.sleep(5 * _FRAME_S)  # for that answer to leave, and those to other tabs
        finally:
            self._server.__exit__()

    def _changed(self) -> None:
        self._revision += 1

    def _page(self) -> str:
        return page("replay", self._title, {"live": True, "pace": self._control.moves_per_s})

    def _feed(self, request: dict[str, Any]) -> Content:
        """Answers as soon as something has changed, or else after the long poll."""
        control, until = self._control, time.monotonic() + _LONG_POLL_S
        while True:
            time.sleep(_FRAME_S)
            control.polled_at = time.monotonic()
            if request["seen"] != self._revision or control.polled_at > until:
                break
        with self._timeline_lock:
            revision, state = self._revision, self._state()
            for _ in range(len(self._queue)):
                self._timeline(self._queue.popleft())
            part = payload(self._timeline, request["cursor"]) if self._timeline.steps else None
            content = Content.json({"seen": revision, "state": state, "payload": part})
        control.polled_at = time.monotonic()
        if state == "ended":
            self._end_sent.set()
        return content

    def _state(self) -> str:
        control = self._control
        if control.ended or control.stopping:
            return "ended" if control.ended else "stopping"
        return "paused" if control.paused else "running" if control.runner else "waiting"

    def _command(self, request: dict[str, Any]) -> Content:
        self._control.polled_at = time.monotonic()
        if request["name"] != "pace":
            self._control.command(request["name"])
        elif not request["pace"] > 0:
            raise ValueError("no pace")
        elif self._control.moves_per_s:
            self._control.moves_per_s = float(request["pace"])
        return Content.json({})
