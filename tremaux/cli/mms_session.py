"""One hosted run from the command line, and what it prints."""

import codecs
import sys
import threading
from collections.abc import Callable, Mapping
from contextlib import ExitStack, closing
from dataclasses import replace
from pathlib import Path
from typing import BinaryIO

from tremaux.cli.session import Session
from tremaux.programs.explorers import MMS_PREFIX
from tremaux.programs.mms.host import INVALID_LINES_KEPT, InvalidLine, Rules
from tremaux.programs.mms.serve import as_in_mms, serve
from tremaux.programs.mms.solver import ErrorSink, Solver
from tremaux.programs.mms.stats import MEASURES, SPANS, Stats
from tremaux.programs.mms.verdict import HostedResult
from tremaux.robot.errors import RobotFault
from tremaux.robot.interface import Robot
from tremaux.robot.mission import Brief, Mission
from tremaux.robot.result import Result
from tremaux.terminal.console import safe, say, warn

_MOST_SHOWN_BYTES = 4 * 2**20
_MOST_FILED_BYTES = 64 * 2**20
_LAST_BYTES = 2**14


class HostSession(Session):
    def host(
        self, start: Callable[[ErrorSink], Solver], rules: Rules, stderr: Path | None
    ) -> Result:
        config, maze = self.config, self.config.maze
        with ExitStack() as stack:
            copy = stack.enter_context(closing(StderrCopy(stderr)))
            try:
                solver = stack.enter_context(closing(start(copy.write)))
                robot = stack.enter_context(config.robot.open(maze))
            except (RobotFault, KeyboardInterrupt) as error:
                return self._never_started(error)
            copy.begin()
            explorer = {"name": MMS_PREFIX + solver.name}
            self.config = replace(config, resolved={**config.resolved, "explorer": explorer})
            brief = self._brief(robot)
            rules = replace(rules, max_moves=config.mission.max_moves if config.mission else None)
            self._name_run(solver.name, robot)
            watchers = self._attach(stack, brief)
            return serve(solver, robot, brief, maze, rules, watchers, on_invalid=_tell_of)

    def report(self, result: Result, more: Mapping[str, object] = {}) -> int:
        if not isinstance(result, HostedResult):  # it never started
            more = {"stats": Stats().numbers(), "ended": result.outcome, **more}
        return super().report(result, more)

    def _brief(self, robot: Robot) -> Brief:
        asked, mission = self.config.brief(robot), self.config.mission or Mission()
        brief = as_in_mms(asked, robot)
        if mission.start is not None or mission.heading is not None:
            brief = replace(brief, start=asked.start, heading=asked.heading)
        elif brief.start != asked.start:
            warn(f"As in mms, the start is (0, 0), not the maze's own {asked.start}.")
        if not brief.has_goal:
            warn("No goal is set. Pass --maze with the layout, or --set mission.size=16x16.")
        return brief

    def _print(self, result: Result) -> None:
        super()._print(result)
        if not isinstance(result, HostedResult):
            return
        if result.crashes:
            say(f"  {'crashes':<11}{result.crashes}")
        if result.invalid_count:
            listed = f", the first {INVALID_LINES_KEPT} listed above"
            more = result.invalid_count > INVALID_LINES_KEPT
            say(f"  {'invalid':<11}{result.invalid_count} of its lines{listed * more}")
        say(f"  {'score':<11}{result.stats['score']:g}\n")
        say(" " * 13 + "".join(f"  {measure:>8}" for measure in MEASURES))
        for span in SPANS:
            values = (f"  {result.stats[f'{span}-{m}']:>{max(8, len(m))}g}" for m in MEASURES)
            say(f"  {span:<11}{''.join(values)}")


def _tell_of(invalid: InvalidLine) -> None:
    warn(f"warning: {invalid}, is invalid and gets no reply. {invalid.why}")


class StderrCopy:
    """Passes on a solver's standard error as it comes. Of a flood, only the start and the end."""

    def __init__(self, path: Path | None) -> None:
        self._path = path
        self._file: BinaryIO | None = None
        self._opening = threading.Lock()
        self._decode = codecs.getincrementaldecoder("utf-8")("replace").decode
        self._room = _MOST_FILED_BYTES if path else _MOST_SHOWN_BYTES
        self._held, self._held_back = b"", 0
        self._failure: OSError | None = None

    def begin(self) -> None:
        """The solver has started, so an older file may now give way to an empty one."""
        self._pass_on(b"")

    def write(self, data: bytes) -> None:
        passed, rest = data[: self._room], data[self._room :]
        self._room -= len(passed)
        self._held = (self._held + rest)[-_LAST_BYTES:]
        self._held_back += len(rest)
        if passed:
            self._pass_on(passed)

    def close(self) -> None:
        if left_out := self._held_back - len(self._held):
            self._pass_on(f"\n[{left_out} bytes are left out]\n".encode())
        if self._held:
            self._pass_on(self._held)
        if self._file:
            self._file.close()
        if self._path and self._failure:
            warn(f"warning: cannot write {self._path}: {self._failure.strerror}.")

    def _pass_on(self, data: bytes) -> None:
        try:
            if self._path:
                with self._opening:
                    self._file = self._file or self._path.open("wb", buffering=0)
                self._file.write(data)
            elif data:
                sys.stderr.write(safe(self._decode(data.replace(b"\r", b""))))
                sys.stderr.flush()
        except OSError as error:
            self._failure = error
