"""Ties a worker, and whatever it starts, to the life of its coordinator."""

import os
import signal
import sys
import threading

if sys.platform == "win32":
    import _winapi
    import ctypes

    def hold(lifeline: int) -> None:
        """`lifeline` is the coordinator's process id."""
        kernel = ctypes.WinDLL("kernel32")
        kernel.CreateJobObjectW.restype = ctypes.c_void_p
        # Never closed: when this process ends, so does the job, and all that is in it.
        job = ctypes.c_void_p(kernel.CreateJobObjectW(None, None))
        # JOBOBJECT_EXTENDED_LIMIT_INFORMATION, with LimitFlags set to KILL_ON_JOB_CLOSE.
        limits = (ctypes.c_uint32 * (36 if sys.maxsize > 2**32 else 28))()
        limits[4] = 0x2000
        kernel.SetInformationJobObject(job, 9, limits, ctypes.sizeof(limits))
        kernel.AssignProcessToJobObject(job, ctypes.c_void_p(-1))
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
