"""A student's mms program: built once, and started afresh for each run."""

import subprocess
import sys
import threading
from dataclasses import replace
from time import monotonic
from typing import Any

from tremaux.grade.work import LoadFailed, Work
from tremaux.process.tree import ProcessTree, describe_exit
from tremaux.programs.mms.driver import MmsProgram
from tremaux.programs.mms.host import Limits
from tremaux.programs.mms.program import Program, split_command
from tremaux.robot.errors import InputError
from tremaux.robot.mission import Mission
from tremaux.robot.mouse import Explorer

_START_S = 2
"""A program's first command may take this much longer than a move, as a JVM's does."""


class StudentProgram(Work):
    can_shrink = False

    def load(self) -> None:
        if self._scheme.build and self.found.command == self._scheme.run:
            self._build(self._scheme.build)
        try:
            Program(split_command(self.found.command), self.found.folder).close()
        except InputError as error:
            raise LoadFailed(f"The grader {str(error).splitlines()[0]}") from None

    def _build(self, command: str) -> None:
        folder, limit_s = self.found.folder, self._scheme.build_limit_s
        shell = ["/bin/sh", "-c", command]
        if sys.platform == "win32":  # cmd.exe does not read quoted arguments as programs do
            (script := folder / "_build.bat").write_text(f"@{command}\n")
            shell = [str(script)]
        with ProcessTree(shell, folder, stdin=subprocess.DEVNULL, stderr=subprocess.STDOUT) as tree:
            reader = threading.Thread(target=self.printed.drain, args=[tree.process.stdout])
            reader.start()
            code = tree.end(limit_s)
            reader.join(_START_S)
        output, self.printed = self.printed.text, type(self.printed)()
        if code != 0:
            self.traceback = output
            lines = output.splitlines()
            said = next((line for line in lines if "error" in line.lower()), "".join(lines[-1:]))
            how = f"took over {limit_s:g} s" if code is None else describe_exit(code)
            why = self._out_of_memory() or f"It {how}. {said[:200]}"
            raise LoadFailed(f"The build failed. {why}".strip())

    def mission(self, given: Mission | None) -> Mission | None:
        """Many programs never exit, so only a route that earns points is worth waiting for."""
        if self._scheme.points.get("route"):
            return given
        return replace(given or Mission(), stop_at_goal=True)

    def explorer(self, seed: int) -> Explorer:
        self.lost, self.traceback = None, ""
        limits = Limits(
            time_limit_s=self._scheme.run_limit_s, idle_limit_s=self.think_limit_s + _START_S
        )
        program: Any = MmsProgram(f"mms:{self.found.label}", lambda: _Timed(self), limits)
        return program  # type: ignore[no-any-return]

    def ended(self, program: Program, seconds: float) -> None:
        self.spent_s += seconds
        if not (lost := self._out_of_memory()) and program.exit_code:
            self.traceback = program.stderr[-2000:]
        self.lost = self.lost or lost


class _Timed(Program):
    def __init__(self, work: StudentProgram) -> None:
        super().__init__(split_command(work.found.command), work.found.folder, work.printed.add)
        self._work: StudentProgram | None = work
        self._began = monotonic()

    def close(self) -> None:
        super().close()
        if work := self._work:
            self._work = None
            work.ended(self, monotonic() - self._began)
