"""Starts a program, and ends all of its descendants when it exits or when the host goes.

Run as a script, on Linux and macOS: `keeper.py FD PROGRAM...`. It is a process of its own so
that it outlives a host that is killed. On the socket FD it writes a line with 0 or the errno of
starting, then one with the exit code. Anything that arrives there, or its closing, means stop.
"""

import os
import select
import signal
import sys
from contextlib import suppress

_PR_SET_CHILD_SUBREAPER = 36

if sys.platform != "win32":

    def keep(host: int, arguments: list[str]) -> None:
        os.set_inheritable(host, False)
        if sys.platform == "linux":
            _adopt_orphans()
        woken, wake = os.pipe()
        os.set_blocking(wake, False)
        signal.set_wakeup_fd(wake, warn_on_full_buffer=False)
        for number in signal.SIGCHLD, signal.SIGTERM, signal.SIGINT, signal.SIGHUP:
            signal.signal(number, lambda *_: None)
        ignored_by_python = signal.SIGPIPE, signal.SIGXFSZ
        try:
            program = os.posix_spawnp(
                arguments[0], arguments, os.environ, setpgroup=0, setsigdef=ignored_by_python
            )
        except OSError as error:
            os.write(host, b"%d\n" % (error.errno or -1))
            return
        try:
            os.write(host, b"0\n")
            os.closerange(0, 3)  # the pipes are the program's alone
            host = _lowest(host)
            while host not in select.select([host, woken], [], [])[0]:
                if set(os.read(woken, 4096)) != {signal.SIGCHLD}:
                    return
                while (ended := os.waitpid(-1, os.WNOHANG))[0]:
                    if ended[0] == program:
                        os.write(host, b"%d\n" % os.waitstatus_to_exitcode(ended[1]))
                        return
        finally:
            _end_all(program)

    def _lowest(descriptor: int) -> int:
        return os.dup(descriptor)  # select refuses the high numbers that a busy host may pass

    def _adopt_orphans() -> None:
        """Then not even a daemon, which leaves its process group, gets away."""
        with suppress(ImportError, OSError, AttributeError):
            import ctypes

            ctypes.CDLL(None).prctl(_PR_SET_CHILD_SUBREAPER, *map(ctypes.c_ulong, (1, 0, 0, 0)))

    def _end_all(program: int) -> None:
        with suppress(OSError):
            os.killpg(program, signal.SIGKILL)
        with suppress(ChildProcessError):  # raised once no child is left
            while True:
                if not os.waitpid(-1, os.WNOHANG)[0]:
                    for child in _children():
                        with suppress(OSError):
                            os.kill(child, signal.SIGKILL)
                    os.wait()

    def _children() -> list[int]:
        children = []
        with suppress(OSError), os.scandir("/proc") as entries:
            for pid in [entry.name for entry in entries if entry.name.isdigit()]:
                with suppress(OSError, IndexError), open(f"/proc/{pid}/stat", "rb") as stat:  # noqa: PTH123
                    if int(stat.read().rpartition(b")")[2].split()[1]) == os.getpid():
                        children.append(int(pid))
        return children

    if __name__ == "__main__":
        with suppress(ConnectionError):
            keep(int(sys.argv[1]), sys.argv[2:])
