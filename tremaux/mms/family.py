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
    import struct
    from ctypes.wintypes import HANDLE

    _CREATE_SUSPENDED = 0x4
    _EXTENDED_LIMIT_INFORMATION = 9
    _DIE_ON_UNHANDLED_EXCEPTION = 0x400  # or a crash would wait on a dialogue box
    _KILL_ON_JOB_CLOSE = 0x2000

    class Family:
        """A job object, which Windows ends when its last handle closes."""

        def __init__(self, arguments: Sequence[str], folder: Path | None) -> None:
            self._kernel = kernel = ctypes.WinDLL("kernel32", use_last_error=True)
            kernel.CreateJobObjectW.restype = HANDLE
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
            self._job = HANDLE(kernel.CreateJobObjectW(None, None))
            limits = ctypes.create_string_buffer(144 if sys.maxsize > 2**32 else 112)
            struct.pack_into("I", limits, 16, _KILL_ON_JOB_CLOSE | _DIE_ON_UNHANDLED_EXCEPTION)
            handle = HANDLE(int(self.process._handle))  # type: ignore[attr-defined]
            kernel.SetInformationJobObject(
                self._job, _EXTENDED_LIMIT_INFORMATION, limits, len(limits)
            )
            kernel.AssignProcessToJobObject(self._job, handle)
            ctypes.WinDLL("ntdll").NtResumeProcess(handle)

        def end(self) -> int | None:
            """Returns the exit code, if the program had exited by itself."""
            code = self.process.poll()
            self._kernel.TerminateJobObject(self._job, 1)
            self._kernel.CloseHandle(self._job)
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
