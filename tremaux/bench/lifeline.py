"""Ties a worker, and whatever it starts, to the life of its coordinator."""

import os
import signal
import sys
import threading

if sys.platform == "win32":
    import _winapi

    from tremaux.process.job_object import THIS_PROCESS, JobObject

    def hold(lifeline: int) -> None:
        """`lifeline` is the coordinator's process id."""
        JobObject(THIS_PROCESS)  # never closed: it ends, with all that is in it, when we do
        coordinator = _winapi.OpenProcess(_winapi.SYNCHRONIZE, False, lifeline)

        def wait() -> None:
            _winapi.WaitForSingleObject(coordinator, _winapi.INFINITE)
            os._exit(1)

        threading.Thread(target=wait, daemon=True).start()

else:
    import fcntl

    def hold(lifeline: int) -> None:
        """`lifeline` is a pipe whose other end only the coordinator has."""
        os.set_inheritable(lifeline, False)
        if sys.platform == "linux":
            # The kernel does it, so it works even while a loop in C shuts out every thread.
            fcntl.fcntl(lifeline, fcntl.F_SETOWN, -os.getpgrp())
            fcntl.fcntl(lifeline, fcntl.F_SETSIG, signal.SIGKILL)
            fcntl.fcntl(lifeline, fcntl.F_SETFL, os.O_ASYNC)

        def wait() -> None:
            os.read(lifeline, 1)
            os.killpg(0, signal.SIGKILL)

        threading.Thread(target=wait, daemon=True).start()
