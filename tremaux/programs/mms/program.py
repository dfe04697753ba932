"""A solver that is a process."""

import errno
import os
import shlex
from collections.abc import Sequence
from contextlib import suppress
from pathlib import Path
from typing import Any

from tremaux.process.hash_seed import HASH_SEED
from tremaux.process.limits import TICK_S
from tremaux.process.supervisor import Child, Sink
from tremaux.programs.mms.solver import Solver
from tremaux.robot.errors import InputError

_INTERPRETERS = {".py": "python", ".js": "node", ".java": "java", ".jar": "java -jar", ".sh": "sh"}


def split_command(command: str) -> list[str]:
    """Spaces separate and quotes group. A backslash, and an apostrophe with no pair, are plain."""
    for quotes in "\"'", '"':
        lexer = shlex.shlex(command, posix=True)
        lexer.whitespace_split, lexer.commenters, lexer.escape, lexer.quotes = True, "", "", quotes
        try:
            arguments = list(lexer)
        except ValueError:
            continue
        if not arguments:
            raise InputError("mms: needs a command after it, as in 'mms:python Main.py'.")
        return arguments
    raise InputError(f"the command {command!r} has a quote that is never closed.")


def join_command(arguments: Sequence[str]) -> str:
    return " ".join(f'"{word}"' if " " in word else word for word in arguments)


class Program(Solver):
    def __init__(
        self,
        arguments: Sequence[str],
        folder: Path | None = None,
        on_stderr: Sink | None = None,
        **options: Any,
    ) -> None:
        """`options` are for its Child."""
        super().__init__(join_command(arguments), on_stderr)
        if not arguments[0] or "\0" in self.name:
            raise InputError(f"{self.name!r} is no command.")
        if folder and not folder.is_dir():
            raise InputError(f"there is no folder {folder} to run the program in.")
        try:
            self._child = Child(
                arguments, folder, env=os.environ | HASH_SEED, stderr=self._keep_stderr, **options
            )
        except OSError as error:
            raise InputError(_advise_on_starting(arguments[0], folder, error)) from None

    def read(self) -> bytes | None:
        data = self._child.receive_some()
        # Closing its output is not exiting.
        return b"" if data is None and not self._child.wait(TICK_S) else data

    def write(self, data: bytes) -> None:
        self._child.send(data)

    def close(self) -> None:
        self.exit_code = self._child.close().exit_code


def _advise_on_starting(name: str, folder: Path | None, error: OSError) -> str:
    path = Path(folder or "", name)
    is_file = False
    with suppress(OSError):
        is_file = path.is_file()
    if is_file and path.suffix in _INTERPRETERS:
        hint = f"Name its interpreter too: {_INTERPRETERS[path.suffix]} {name}"
    elif is_file and error.errno == errno.ENOENT and Path(name).name == name:
        hint = f"For the one in this folder, write ./{name}"
    elif is_file:
        hint = "Build it first, make it executable, or name its interpreter before it."
    elif " " in name:
        hint = "No shell is used, so give the program and each argument as a word of its own."
    else:
        hint = "Check its name, and build it first if it is compiled."
    return f"cannot start the program {name!r}: {error.strerror}.\n{hint}"
