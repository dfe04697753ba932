"""What Windows is asked for, heard by a stand-in for its kernel."""

import ctypes
import runpy
import struct
import sys
from unittest.mock import Mock

from tremaux.process import job_object


def test_a_job_ends_with_its_handle_and_a_crash_opens_no_dialogue(monkeypatch):
    kernel = Mock(**{"CreateJobObjectW.return_value": 40})
    with monkeypatch.context() as patch:
        patch.setattr(sys, "platform", "win32")
        patch.setattr(ctypes, "WinDLL", lambda name: kernel, raising=False)
        runpy.run_path(job_object.__file__)["JobObject"](7).end()
    job, kind, limits, size = kernel.SetInformationJobObject.call_args.args
    assert (job.value, kind, size) == (40, 9, 144 if sys.maxsize > 2**32 else 112)
    assert struct.unpack_from("I", limits, 16) == (0x2400,)
    assert [handle.value for handle in kernel.AssignProcessToJobObject.call_args.args] == [40, 7]
    assert [call[0] for call in kernel.method_calls[-2:]] == ["TerminateJobObject", "CloseHandle"]
