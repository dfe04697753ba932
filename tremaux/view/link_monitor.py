"""Monitors a robot's link for the live page, and polls it while the run is idle."""

import threading
import time
from typing import Protocol, runtime_checkable

from tremaux.robot.errors import RobotFault

_IDLE_S = 1.0  # a busy run finds out by itself, and a check would delay it
_CHECK_EVERY_S = 0.5
_SILENT_S = 1.0


@runtime_checkable
class Linked(Protocol):
    """A robot, such as a serial one, that another thread may check and halt."""

    stop_confirmed: bool | None

    @property
    def silent_s(self) -> float: ...

    def halt(self) -> None: ...

    def check_link(self) -> None: ...


class LinkMonitor:
    def __init__(self, robot: Linked) -> None:
        self.robot = robot
        self._fault = ""
        self._reported_at: float | None = None
        self._closed = threading.Event()

    def note_report(self) -> None:
        """The run has heard from the robot. Checks begin after the first report."""
        if self._reported_at is None:
            threading.Thread(target=self._check, daemon=True).start()
        self._reported_at, self._fault = time.monotonic(), ""

    @property
    def trouble(self) -> str:
        """Empty if all is well."""
        if self._fault or self.robot.silent_s < _SILENT_S:
            return self._fault
        return "the robot is not answering."

    @property
    def awaits_stop(self) -> bool:
        """Whether the final stop is still to be confirmed. It comes after the run has ended."""
        return self.robot.stop_confirmed is None and not self._closed.is_set()

    def close(self) -> None:
        self._closed.set()

    def _check(self) -> None:
        while not self._closed.wait(_CHECK_EVERY_S):
            if time.monotonic() - (self._reported_at or 0) > _IDLE_S:
                try:
                    self.robot.check_link()
                    self._fault = ""
                except RobotFault as fault:
                    self._fault = str(fault)
