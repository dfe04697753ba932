"""A child process and its descendants, which end together, even if this process is killed.

On Windows a job object sees to that. Elsewhere subreaper.py stands between us and the child.
"""

import errno
import json
import os
import signal
import socket
import subprocess
import sys
from collections.abc import Sequence
from contextlib import suppress
from importlib.util import find_spec
from pathlib import Path
from typing import Any, Self

from tremaux.process.confinement import CURRENT, Confinement, ConfinementFailed

if sys.platform == "win32":
    from tremaux.process.job_object import CREATE_SUSPENDED, JobObject

_END_S = 10
_PIPES = {"bufsize": 0, **dict.fromkeys(("stdin", "stdout", "stderr"), subprocess.PIPE)}
_WINDOWS_CRASHES = {
    0xC0000005: "an access violation",
    0xC0000094: "a division by zero",
    0xC00000FD: "a stack overflow",
}


class ProcessTree:
    """Takes Popen's options, with unbuffered pipes by default. Raises OSError if it cannot start.

    Use `process` for the pipes, `poll` and `wait`. The exit code comes from `end`.
    Within `Confinement.applied` the child is confined, or else ConfinementFailed is raised.
    """

    process: "subprocess.Popen[bytes]"
    _socket: socket.socket

    def __init__(self, arguments: Sequence[str], folder: Path | None = None, **options: Any):
        options = {**_PIPES, "cwd": folder, **options}
        if confinement := CURRENT.get():
            options["env"] = confinement.environment
        self._ended = False
        self._exit_code: int | None = None
        if sys.platform == "win32":
            if folder and (folder / arguments[0]).is_file():  # Windows would look in our folder
                arguments = [str((folder / arguments[0]).absolute()), *arguments[1:]]
            flags = CREATE_SUSPENDED | subprocess.CREATE_NEW_PROCESS_GROUP
            self.process = subprocess.Popen(arguments, creationflags=flags, **options)
            self._job, self.pid = JobObject(self.process), self.process.pid
        else:
            self._socket, theirs = socket.socketpair()
            libraries = _folders_of("psutil", *("py_landlock", "pyseccomp") * bool(confinement))
            script = str(Path(__file__).absolute().with_name("subreaper.py"))
            command = [sys.executable, "-I", "-S", script, str(theirs.fileno()), libraries]
            command.append(_rules(confinement))
            options.update(pass_fds=[theirs.fileno()], start_new_session=True)
            try:
                with theirs:
                    self.process = subprocess.Popen([*command, *arguments], **options)
                pid = self._receive()
                self.pid = pid or -errno.ECHILD
                if self.pid < 0:
                    printed = b"".join(filter(None, self.process.communicate()))
                    if pid == 0:
                        raise ConfinementFailed(printed.decode(errors="replace").strip())
                    raise OSError(-self.pid, os.strerror(-self.pid))
            except BaseException:
                self._socket.close()
                raise

    def end(self, grace_s: float | None = 0) -> int | None:
        """Kills what is left after `grace_s`. Returns the exit code, unless we killed the child."""
        if self._ended:
            return self._exit_code
        self._ended = True
        with suppress(subprocess.TimeoutExpired):
            self.process.wait(grace_s)
        if sys.platform == "win32":
            self._exit_code = self.process.poll()
            self._job.end()
        else:
            with self._socket, suppress(OSError):
                self._socket.settimeout(_END_S)
                with suppress(OSError):
                    self._socket.shutdown(socket.SHUT_WR)
                self._exit_code = self._receive()
                self._receive()  # returns as the subreaper exits, sooner than a polling wait
            if self._exit_code is None:
                with suppress(OSError):  # in case the subreaper was killed before it could
                    os.killpg(self.pid, signal.SIGKILL)
        self.process.kill()
        self.process.wait()
        return self._exit_code

    def _receive(self) -> int | None:
        with self._socket.makefile("rb", buffering=0) as lines:
            line = lines.readline()
        return int(line) if line else None

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *details: object) -> None:
        self.end()
        with suppress(OSError):
            self.process.__exit__(None, None, None)


def _folders_of(*modules: str) -> str:
    """Where the subreaper, which starts with the standard library alone, finds these."""
    files = [Path(spec.origin) for spec in map(find_spec, modules) if spec and spec.origin]
    return os.pathsep.join(str(file.parents[file.name == "__init__.py"]) for file in files)


def _rules(confinement: Confinement | None) -> str:
    if not (confinement and confinement.enforced):
        return ""
    paths = confinement.readable, confinement.writable
    return json.dumps([*paths, confinement.max_file_bytes, confinement.builds])


def describe_exit(code: int | None) -> str:
    """How a process ended, to follow "The program"."""
    if code is None:
        return "was killed"
    if code >= 0xC0000000:
        return f"crashed with {_WINDOWS_CRASHES.get(code, 'an exception')} (0x{code:X})"
    if code < 0 and -code in set(signal.Signals):
        return f"was killed by {signal.Signals(-code).name}"
    return f"exited with code {code}"


def python_command(module: str, function: str) -> list[str]:
    """The command that calls one of our functions in a new interpreter."""
    root = ascii(str(Path(__file__).parents[2]))
    code = f"import sys; sys.path.append({root}); from {module} import {function}; {function}()"
    return [sys.executable, "-P", "-c", code]  # -P, or a user's random.py would be imported
