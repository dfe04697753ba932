"""Windows' way to end processes together."""

import sys

if sys.platform == "win32":
    import ctypes
    import struct
    from ctypes.wintypes import HANDLE
    from typing import Any

    CREATE_SUSPENDED = 0x4

    _EXTENDED_LIMIT_INFORMATION = 9
    _LIMIT_FLAGS_OFFSET = 16
    _DIE_ON_UNHANDLED_EXCEPTION = 0x400  # or a crash would wait on a dialogue box
    _SILENT_BREAKAWAY_OK = 0x1000
    _KILL_ON_JOB_CLOSE = 0x2000

    class JobObject:
        """Takes a suspended Popen, which has had no time to start anything, and resumes it."""

        def __init__(self, process: Any, alone: bool = False) -> None:
            """With `alone`, what the process starts, such as a browser, may outlive the job."""
            self._kernel = kernel = ctypes.WinDLL("kernel32")
            kernel.CreateJobObjectW.restype = HANDLE
            self._job = job = HANDLE(kernel.CreateJobObjectW(None, None))
            limits = ctypes.create_string_buffer(144 if sys.maxsize > 2**32 else 112)
            flags = _KILL_ON_JOB_CLOSE | _DIE_ON_UNHANDLED_EXCEPTION
            flags |= _SILENT_BREAKAWAY_OK * alone
            struct.pack_into("I", limits, _LIMIT_FLAGS_OFFSET, flags)
            kernel.SetInformationJobObject(job, _EXTENDED_LIMIT_INFORMATION, limits, len(limits))
            kernel.AssignProcessToJobObject(job, handle := HANDLE(int(process._handle)))
            ctypes.WinDLL("ntdll").NtResumeProcess(handle)

        def end(self) -> None:
            self._kernel.TerminateJobObject(self._job, 1)
            self._kernel.CloseHandle(self._job)
