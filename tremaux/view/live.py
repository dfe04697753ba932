"""A run followed in a browser as it happens."""

import math
import sys
import threading
import time
from collections import deque
from collections.abc import Callable
from contextlib import suppress
from typing import Any, Self

from tremaux.robot.errors import UNCONFIRMED_STOP
from tremaux.robot.events import Event, Finished, Moved, Posed, Sensed, Started, Traced
from tremaux.robot.interface import Robot
from tremaux.sim.maze import Maze
from tremaux.terminal.console import warn
from tremaux.view.control import RunControl
from tremaux.view.followed import FollowedRobot
from tremaux.view.link_monitor import Linked, LinkMonitor
from tremaux.view.page import page, to_json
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
    A `timed` run has a trajectory and no moves, so its pace is a multiple of real time.
    `question` gives what the terminal is waiting for a person to answer, if anything.
    """

    def __init__(
        self,
        config: dict[str, Any],
        maze: Maze | None,
        moves_per_s: float | None,
        *,
        robot: Robot | None = None,
        timed: bool = False,
        question: Callable[[], str] = str,
    ) -> None:
        self._title = f"Live: {config.get('explorer', {}).get('name', 'run')}"
        self._queue: deque[Event] = deque()
        self._timeline = Timeline(maze)
        self._timeline_lock = threading.Lock()
        self._events_seen = 0
        self._timed, self._real = timed, moves_per_s is None
        self._traced_s: float | None = None
        self._link = LinkMonitor(robot) if isinstance(robot, Linked) else None
        self._end_sent = threading.Event()
        self._has_poses = self._follows = False
        self._question = question
        paced = moves_per_s if moves_per_s and math.isfinite(moves_per_s) else None
        self._control = RunControl(paced, self._on_page_gone)
        self._server = Server(self._page, {"feed": self._feed, "command": self._command})
        self.url = self._server.url

    def __enter__(self) -> Self:
        self._server.__enter__()
        return self

    def follow(self, robot: Robot) -> Robot:
        """A real robot as the run is to drive it. A pause then holds it before each motion."""
        self._follows = True
        return FollowedRobot(robot, self._control)

    def __call__(self, event: Event) -> None:
        self._queue.append(event)
        self._events_seen += 1
        if self._link and isinstance(event, Moved | Sensed):
            self._link.note_report()
        match event:
            case Started():
                self._control.runner = threading.current_thread()
            case Finished():
                self._control.end()
            case _ if self._follows:
                pass
            case Posed():
                self._has_poses = True  # then a Posed ends each motion, with a Moved or without
                self._control.wait(1)
            case Moved() if not self._has_poses:
                self._control.wait(len(event.cells))
            case Traced(samples=[first, *_]) if self._timed and not self._control.interrupted:
                since_s = first[0] if self._traced_s is None else self._traced_s
                self._traced_s = event.samples[-1][0]
                self._control.wait(self._traced_s - since_s)

    def linger(self) -> None:
        """After the run, serve on until Ctrl-C if a person is at the terminal."""
        self._end()
        if all(stream and stream.isatty() for stream in (sys.stdin, sys.stdout, sys.stderr)):
            warn(f"The replay stays at {self.url} until you press Ctrl-C.")
            with suppress(KeyboardInterrupt):
                while True:
                    time.sleep(1)

    def __exit__(self, *details: object) -> None:
        """A page that is watching gets a moment to fetch the end, and then needs no server."""
        self._end()
        try:
            if time.monotonic() - self._control.polled_at < _LONG_POLL_S:
                self._end_sent.wait(_LAST_FETCH_S)
                time.sleep(5 * _FRAME_S)  # for that answer to leave, and those to other tabs
        finally:
            self._server.__exit__()

    def _on_page_gone(self) -> bool:
        """A real robot moves only because somebody has asked it to."""
        if self._real:
            warn(
                "The page has gone, and the robot stays paused. "
                f"To go on, open {self.url} and press Resume. To stop, press Ctrl-C."
            )
        else:
            warn("The page that paused the run has gone, so the run goes on.")
        return not self._real

    def _end(self) -> None:
        self._control.end()
        if self._link:
            self._link.close()

    def _page(self) -> str:
        return page("replay", self._title, {"live": {"timed": self._timed, "real": self._real}})

    def _feed(self, request: dict[str, Any]) -> Content:
        """Answers as soon as the status differs from the one seen, or else after the long poll."""
        control, until = self._control, time.monotonic() + _LONG_POLL_S
        while True:
            time.sleep(_FRAME_S)
            control.polled_at = time.monotonic()
            if request["seen"] != self._status() or control.polled_at > until:
                break
        with self._timeline_lock:
            status = self._status()
            for _ in range(len(self._queue)):
                self._timeline(self._queue.popleft())
            if status["state"] == "asking" and self._question():
                self._timeline.crash()
            part = (
                payload(self._timeline, dict(request["cursor"])) if self._timeline.steps else None
            )
            # Encoded under the lock, since the payload shares lists with the timeline.
            content = Content("application/json", to_json({"status": status, "payload": part}))
        control.polled_at = time.monotonic()
        if status["state"] == "ended":
            self._end_sent.set()
        return content

    def _status(self) -> dict[str, Any]:
        control, link, alarm = self._control, self._link, ""
        if control.ended and not (link and link.awaits_stop):
            state = "ended"
        elif control.ended or control.stopping:
            state = "stopping"
        elif question := self._question():
            state, alarm = "asking", f"{question[0].upper()}{question[1:]} Answer in the terminal."
        elif link and (trouble := link.trouble):
            state, alarm = "silent", trouble[0].upper() + trouble[1:]
        elif control.paused:
            state = "paused" if control.is_held or not self._real else "pausing"
        else:
            state = "running" if control.runner else "waiting"
        if link and link.robot.stop_confirmed is False:
            alarm = f"{UNCONFIRMED_STOP} {alarm}" if state == "asking" else UNCONFIRMED_STOP
        return {
            "events": self._events_seen,
            "state": state,
            "alarm": alarm,
            "paused": control.paused,
            "pace": control.pace,
        }

    def _command(self, request: dict[str, Any]) -> Any:
        control = self._control
        control.polled_at = time.monotonic()
        if request["name"] != "pace":
            control.command(request["name"])
        elif not 0 < request["pace"] < math.inf:
            raise ValueError("no pace")
        elif control.pace:
            control.pace = float(request["pace"])
        if request["name"] == "stop" and self._link and not control.ended:
            self._link.robot.halt()  # the explorer may be busy, or may swallow the interrupt
        return {}
