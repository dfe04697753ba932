"""Holds this interpreter's Python code to a confinement, with an audit hook.

It works on every system, and stops accidents. It cannot stop someone who sets out to get round it.
"""

import errno
import os
import sys
from collections.abc import Iterable
from typing import Any

from tremaux.process.confinement import Confinement

_WRITING = os.O_WRONLY | os.O_RDWR | os.O_CREAT | os.O_TRUNC
_LISTS = "os.listdir", "os.scandir"
_CHANGES = {
    **dict.fromkeys(["os.remove", "os.rmdir", "os.mkdir", "os.truncate", "shutil.rmtree"], (0,)),
    **dict.fromkeys(["os.chmod", "os.chown", "os.utime", "sqlite3.connect"], (0,)),
    **dict.fromkeys(["os.rename", "os.link"], (0, 1)),
    **dict.fromkeys(["os.symlink", "shutil.copyfile", "_winapi.CopyFile2"], (1,)),
}
"""Each event's arguments that name a file which it changes."""
_NETWORK = "socket.connect", "socket.bind", "socket.sendto", "socket.getaddrinfo"
_SIGNALS = "os.kill", "os.killpg"
_EVENTS = frozenset(["open", *_LISTS, *_CHANGES, *_NETWORK, *_SIGNALS])


def guard(confinement: Confinement) -> None:
    """From now on, what it forbids raises PermissionError."""
    writable = _prefixes(confinement.writable)
    readable = writable + _prefixes(confinement.readable)
    searched = set(_prefixes(sys.path))

    def check(path: Any, allowed: tuple[str, ...], listing: bool = False) -> None:
        if isinstance(path, int):
            return
        (real,) = _prefixes([name := os.fsdecode(path or ".")])
        is_stream = name in ("/dev/stdout", "/dev/stderr")
        if not (real.startswith(allowed) or is_stream or (listing and real in searched)):
            raise PermissionError(errno.EACCES, "Graded code must keep to its own folder", name)

    def hook(event: str, arguments: tuple[Any, ...]) -> None:
        if event not in _EVENTS:
            return
        if event == "open":
            check(arguments[0], writable if arguments[2] & _WRITING else readable)
        elif event in _LISTS:
            check(arguments[0], readable, listing=True)
        elif event in _CHANGES:
            for place in _CHANGES[event]:
                check(arguments[place], writable)
        elif event in _NETWORK:
            raise PermissionError(errno.EACCES, "Graded code may not use the network")
        elif not _is_own(arguments[0]):
            raise PermissionError(errno.EPERM, "Graded code may not signal other processes")

    sys.addaudithook(hook)


def _prefixes(paths: Iterable[str]) -> tuple[str, ...]:
    return tuple(os.path.normcase(os.path.realpath(path)) + os.sep for path in paths)


def _is_own(pid: int) -> bool:
    """Whether it is this process, or one that it started."""
    if sys.platform == "win32":
        return pid == os.getpid()
    try:
        return pid > 0 and os.getpgid(pid) == os.getpgrp()
    except ProcessLookupError:
        return True
