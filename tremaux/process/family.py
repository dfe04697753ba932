"""A process and all that it starts, which end together, and end if this process is killed."""

import os
import socket
import subprocess
import sys
from collections.abc import Sequence
from contextlib import suppress
from pathlib import Path
from subprocess import PIPE

_END_S = 10

if sys.platform == "win32":
    import ctypes
    from ctypes.wintypes import HANDLE

    from tremaux.process.job_object import JobObject

    _CREATE_SUSPENDED = 0x4

    class Family:
        """A job object, which Windows ends when its last handle closes."""

        def __init__(self, arguments: Sequence[str], folder: Path | None) -> None:
            if folder and (folder / arguments[0]).is_file():  # Windows would look in our folder
                arguments = [str((folder / arguments[0]).absolute()), *arguments[1:]]
            self.process = subprocess.Popen(
                arguments,
                bufsize=0,
                stdin=PIPE,
                stdout=PIPE,
                stderr=PIPE,
                cwd=folder,
                # Suspended, it can start nothing before it has joined the job.
                creationflags=_CREATE_SUSPENDED | subprocess.CREATE_NEW_PROCESS_GROUP,
            )
            handle = int(self.process._handle)  # type: ignore[attr-defined]
            self._job = JobObject(handle)
            ctypes.WinDLL("ntdll").NtResumeProcess(HANDLE(handle))

        def end(self) -> int | None:
            """Returns the exit code, if the program had exited by itself."""
            code = self.process.poll()
            self._job.end()
            self.process.kill()  # in case it could not join the job
            with suppress(subprocess.TimeoutExpired):
                self.process.wait(_END_S)
            return code

else:

    class Family:
        """`process` is the keeper, whose pipes are the program's and which exits when that does."""

        def __init__(self, arguments: Sequence[str], folder: Path | None) -> None:
            keeper = Path(__file__).absolute().with_name("keeper.py")
            self._line, far_end = socket.socketpair()
            try:
                with far_end:
                    self.process = subprocess.Popen(
                        [sys.executable, "-I", "-S", keeper, str(far_end.fileno()), *arguments],
                        bufsize=0,
                        stdin=PIPE,
                        stdout=PIPE,
                        stderr=PIPE,
                        cwd=folder,
                        pass_fds=[far_end.fileno()],
                        start_new_session=True,
                    )
                if error := self._hear():
                    self.process.communicate()
                    raise OSError(error, os.strerror(error))
            except BaseException:
                self._line.close()
                raise

        def end(self) -> int | None:
            """Returns the exit code, if the program had exited by itself."""
            with self._line, suppress(OSError, subprocess.TimeoutExpired):
                self._line.settimeout(_END_S)
                with suppress(OSError):
                    self._line.shutdown(socket.SHUT_WR)
                code = self._hear()
                self._hear()  # the line closes as the keeper exits, and this wait does not poll
                self.process.wait(_END_S)
                return code
            return None

        def _hear(self) -> int | None:
            with self._line.makefile("rb", buffering=0) as lines:
                line = lines.readline()
            return int(line) if line else None
