"""Starts a program, and kills all of its descendants when it exits or when our parent does.

A script for Linux and macOS: `subreaper.py FD LIBRARIES RULES PROGRAM...`. RULES is empty, or the
arguments of restrict.py's `restrict` as JSON. On the socket FD it writes a line with the program's
pid, minus the errno of starting it, or 0 if it could not be confined; then one with the exit code.
That socket is also the parent watch: it closes when the parent dies, however that happens.
"""

import os
import select
import signal
import sys
from contextlib import suppress

_PR_SET_CHILD_SUBREAPER = 36

if sys.platform != "win32":

    def supervise(parent: int, rules: str, arguments: list[str]) -> None:
        os.set_inheritable(parent, False)
        with suppress(ImportError, OSError, AttributeError):  # only Linux has prctl
            import ctypes

            # Orphans become our children, so not even a daemon gets away.
            ctypes.CDLL(None).prctl(_PR_SET_CHILD_SUBREAPER, *map(ctypes.c_ulong, (1, 0, 0, 0)))
        signals, wakeup = os.pipe()
        os.set_blocking(wakeup, False)
        signal.set_wakeup_fd(wakeup, warn_on_full_buffer=False)
        for number in signal.SIGCHLD, signal.SIGTERM, signal.SIGINT, signal.SIGHUP:
            signal.signal(number, lambda *_: None)
        try:
            program = _start_confined(arguments, rules) if rules else _start(arguments)
        except OSError as error:
            os.write(parent, b"%d\n" % -(error.errno or 1))
            return
        if not program:
            os.write(parent, b"0\n")
            return
        try:
            os.write(parent, b"%d\n" % program)
            os.closerange(0, 3)  # the pipes are the program's alone
            parent = os.dup(parent)  # select refuses the high numbers that a busy parent may pass
            while parent not in select.select([parent, signals], [], [])[0]:
                if set(os.read(signals, 4096)) != {signal.SIGCHLD}:
                    return
                while (ended := os.waitpid(-1, os.WNOHANG))[0]:
                    if ended[0] == program:
                        os.write(parent, b"%d\n" % os.waitstatus_to_exitcode(ended[1]))
                        return
        finally:
            _kill_descendants(program)

    def _start(arguments: list[str]) -> int:
        ignored_by_python = signal.SIGPIPE, signal.SIGXFSZ
        return os.posix_spawnp(
            arguments[0], arguments, os.environ, setpgroup=0, setsigdef=ignored_by_python
        )

    def _start_confined(arguments: list[str], rules: str) -> int:
        """Returns 0, and prints why, if it cannot be confined. We stay outside, out of reach."""
        import json
        import runpy
        import subprocess

        def confine() -> None:
            try:
                script = __file__.removesuffix("subreaper.py") + "restrict.py"
                runpy.run_path(script)["restrict"](*json.loads(rules))
            except Exception as error:
                print(error, file=sys.stderr, flush=True)
                raise

        try:
            process = subprocess.Popen(arguments, process_group=0, preexec_fn=confine)
        except subprocess.SubprocessError:
            return 0
        process.returncode = 0  # or it would reap the program as it is deleted
        return process.pid

    def _kill_descendants(program: int) -> None:
        with suppress(OSError):
            os.killpg(program, signal.SIGKILL)
            os.waitpid(-program, 0)
        with suppress(ChildProcessError):  # raised once no child is left
            while True:
                if not os.waitpid(-1, os.WNOHANG)[0]:
                    import psutil  # only now: it takes longer to import than most runs take

                    for child in psutil.Process().children(recursive=True):
                        with suppress(psutil.Error):
                            child.kill()
                    os.wait()

    if __name__ == "__main__":
        sys.path += sys.argv[2].split(os.pathsep)
        with suppress(ConnectionError):
            supervise(int(sys.argv[1]), sys.argv[3], sys.argv[4:])
