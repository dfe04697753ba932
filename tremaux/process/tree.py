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
from typing import Any

from tremaux.process.confinement import Confinement, ConfinementFailed

if sys.platform == "win32":
    from tremaux.process.job_object import CREATE_SUSPENDED, JobObject

_END_S = 10
_PIPES = {"bufsize": 0, **dict.fromkeys(("stdin", "stdout", "stderr"), subprocess.PIPE)}


class ProcessTree:
    """The supervisor's means of starting and ending. Takes Popen's options.

    Use `process` for the pipes, `poll` and `wait`. The exit code comes from `end`. A `direct` child
    has no subreaper, and so only its process group ends with it.
    """

    process: "subprocess.Popen[bytes]"
    _socket: socket.socket | None = None

    def __init__(
        self,
        arguments: Sequence[str],
        folder: Path | None = None,
        confinement: Confinement | None = None,
        direct: bool = False,
        **options: Any,
    ) -> None:
        options = {**_PIPES, "cwd": folder, **options}
        if confinement:
            options["env"] = confinement.environment
        if sys.platform == "win32":
            if folder and (folder / arguments[0]).is_file():  # Windows would look in our folder
                arguments = [str((folder / arguments[0]).absolute()), *arguments[1:]]
            flags = CREATE_SUSPENDED | subprocess.CREATE_NEW_PROCESS_GROUP
            self.process = subprocess.Popen(arguments, creationflags=flags, **options)
            self._job, self.pid = JobObject(self.process), self.process.pid
        elif direct and not confinement:
            self.process = subprocess.Popen(arguments, process_group=0, **options)
            self.pid = self.process.pid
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
                pid = _receive(self._socket)
                self.pid = pid or -errno.ECHILD
                if self.pid < 0:
                    printed = b"".join(filter(None, self.process.communicate()))
                    if pid == 0:
                        raise ConfinementFailed(printed.decode(errors="replace").strip())
                    raise OSError(-self.pid, os.strerror(-self.pid))
            except BaseException:
                self._socket.close()
                raise

    def end(self) -> int | None:
        """Kills what is left. Returns the exit code, unless we killed the child. Call it once."""
        exit_code = None if self._socket else self.process.poll()
        if sys.platform == "win32":
            self._job.end()
        else:
            if subreaper := self._socket:
                with subreaper, suppress(OSError):
                    subreaper.settimeout(_END_S)
                    with suppress(OSError):
                        subreaper.shutdown(socket.SHUT_WR)
                    exit_code = _receive(subreaper)
                    _receive(subreaper)  # returns as it exits, sooner than a polling wait
            if exit_code is None or not subreaper:
                with suppress(OSError):  # a subreaper may have been killed before it could
                    os.killpg(self.pid, signal.SIGKILL)
        self.process.kill()
        self.process.wait()
        return exit_code


def _receive(subreaper: socket.socket) -> int | None:
    with subreaper.makefile("rb", buffering=0) as lines:
        line = lines.readline()
    return int(line) if line else None


def _folders_of(*modules: str) -> str:
    """Where the subreaper, which starts with the standard library alone, finds these."""
    files = [Path(spec.origin) for spec in map(find_spec, modules) if spec and spec.origin]
    return os.pathsep.join(str(file.parents[file.name == "__init__.py"]) for file in files)


def _rules(confinement: Confinement | None) -> str:
    if not (confinement and confinement.enforced):
        return ""
    paths = confinement.readable, confinement.writable
    return json.dumps([*paths, confinement.max_file_bytes, confinement.builds])


def python_command(module: str, function: str) -> list[str]:
    """The command that calls one of our functions in a new interpreter."""
    root = ascii(str(Path(__file__).parents[2]))
    code = f"import sys; sys.path.append({root}); from {module} import {function}; {function}()"
    return [sys.executable, "-P", "-c", code]  # -P, or a user's random.py would be imported
