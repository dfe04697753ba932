"""A student's mms program: built once, and started afresh for each run."""

import errno
import os
import re
import shutil
import sys
from dataclasses import replace
from pathlib import Path
from time import monotonic
from typing import Any

from tremaux.grade.errors import GraderFailed, LoadFailed
from tremaux.grade.work import PRINTED_BYTES_KEPT, Work
from tremaux.process.pipes import Tail
from tremaux.process.supervisor import Child, Ending
from tremaux.programs.mms.driver import MmsProgram
from tremaux.programs.mms.host import Limits
from tremaux.programs.mms.program import Program, split_command
from tremaux.robot.errors import InputError
from tremaux.robot.mission import Mission
from tremaux.robot.mouse import Explorer

_START_S = 2
"""A program's first command may take this much longer than a move, as a JVM's does."""
_COMMAND_WORD = re.compile(r"""(?:^|[;&|(])\s*["']?([\w+.-]+|/[^\s"']+)(?=["'\s]|$)""")
_NOT_FOUND = (1, 9009) if sys.platform == "win32" else (127,)
_NOT_PERMITTED = 126
_NOT_A_PROGRAM = errno.ENOENT, errno.EACCES, errno.ENOEXEC, errno.ENOTDIR, errno.ELOOP
_ADVICE = "Install it, or name its folder under `readable` in the scheme"


class StudentProgram(Work):
    can_shrink = False

    def load(self) -> None:
        if self._scheme.build and self.found.command == self._scheme.run:
            self._build(self._scheme.build)
        self._start().close()
        self.printed, self.traceback = Tail(PRINTED_BYTES_KEPT), ""

    def _start(self) -> Program:
        arguments = split_command(self.found.command)
        with self._starting() as options:
            try:
                return _Timed(arguments, self, options)
            except InputError as error:
                why = str(error).splitlines()[0]
                if Path(arguments[0]).is_absolute() or Path(arguments[0]).name == arguments[0]:
                    raise GraderFailed(f"{why} {_ADVICE}") from None
                if getattr(error.__context__, "errno", None) not in _NOT_A_PROGRAM:
                    raise
                if sys.platform == "linux" and os.statvfs(self._root).f_flag & os.ST_NOEXEC:
                    raise GraderFailed(
                        f"{why} Set TMPDIR to a disk that can run programs"
                    ) from None
                self.lost = LoadFailed(f"The grader {why}")  # it was theirs to supply or build
                raise self.lost from None

    def _build(self, command: str) -> None:
        folder, limit_s = self.found.folder, self._scheme.build_limit_s
        shell = ["/bin/sh", "-c", command]
        if sys.platform == "win32":  # cmd.exe does not read quoted arguments as programs do
            (script := folder / "_build.bat").write_text(f"@{command}\n")
            shell = [str(script)]
        printed = Tail(PRINTED_BYTES_KEPT)
        with self._starting(builds=True) as options:
            build = Child(shell, folder, stderr=printed.add, talks=False, **options)
        ending = build.close(limit_s)
        code, output = ending.exit_code, printed.text
        if code != 0:
            if tool := self._missing_tool(command, code, output):
                raise GraderFailed(f"the build command cannot run {tool}. {_ADVICE}")
            self.traceback = output
            lines = output.splitlines()
            said = next((line for line in lines if "error" in line.lower()), "".join(lines[-1:]))
            how = f"took over {limit_s:g} s" if code is None else ending
            why = self._broken_limit(ending) or f"It {how}. {said[:200]}"
            raise LoadFailed(f"The build failed. {why}".strip())

    def _missing_tool(self, command: str, exit_code: int | None, output: str) -> str:
        """A program of the lecturer's command that the shell says it cannot run."""
        path = self._confinement.environment.get("PATH")
        for tool in map(str, _COMMAND_WORD.findall(command)):
            is_missing = exit_code in _NOT_FOUND and not shutil.which(tool, path=path)
            is_named = any(form in output for form in (f"{tool}: ", f"'{tool}'", f"'{tool} "))
            if is_named and (is_missing or exit_code == _NOT_PERMITTED):
                return tool
        return ""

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
        program: Any = MmsProgram(f"mms:{self.found.label}", self._start, limits)
        return program  # type: ignore[no-any-return]

    def ended(self, program: Program, ending: Ending, seconds: float) -> None:
        self.spent_s += seconds
        if not (lost := self._broken_limit(ending)) and program.exit_code:
            self.traceback = program.stderr[-2000:]
        self.lost = self.lost or lost


class _Timed(Program):
    def __init__(self, arguments: list[str], work: StudentProgram, options: dict[str, Any]) -> None:
        super().__init__(arguments, work.found.folder, work.printed.add, **options)
        self._work: StudentProgram | None = work
        self._began = monotonic()

    def close(self) -> None:
        super().close()
        if work := self._work:
            self._work = None
            work.ended(self, self._child.close(), monotonic() - self._began)
