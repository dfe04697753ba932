"""The child process in which a sketch runs, so that its crash or hang cannot harm this one."""

import signal
import subprocess
import sys
import threading
import weakref
from collections.abc import Sequence
from contextlib import suppress

from tremaux.emulators.records import HEAD, RECORD
from tremaux.robot.errors import InputError, ProgramError

_CHECK_S, _CHECKS_TO_HANG = 0.5, 30
_MAX_MESSAGE = 1 << 26
_OWN_GROUP = None if sys.platform == "win32" else 0
_BAD_MEMORY = "it used memory that is not its own, by a bad pointer or index or endless recursion"
_CAUSES = {
    -signal.SIGSEGV: _BAD_MEMORY,
    -getattr(signal, "SIGBUS", 7): _BAD_MEMORY,
    -signal.SIGFPE: "a division overflowed",
    -signal.SIGABRT: "it damaged the heap, or called abort()",
    0xC0000005: _BAD_MEMORY,
    0xC00000FD: "its stack overflowed",
}


class EmulatorProcess:
    """It ends when it is closed or collected, and when this process dies and its pipe closes."""

    def __init__(self, command: Sequence[str]) -> None:
        try:
            self._child = child = subprocess.Popen(
                command,
                stdin=subprocess.PIPE,
                stdout=subprocess.PIPE,
                stderr=subprocess.DEVNULL,
                process_group=_OWN_GROUP,  # Ctrl-C is for us to handle
            )
        except OSError as error:
            raise InputError(f"{command[0]} could not be started: {error.strerror}.") from None
        assert child.stdin and child.stdout
        self._input, self._output = child.stdin, child.stdout
        self._watch = _Watch(child)
        self.close = weakref.finalize(self, self._watch.end)

    def exchange(self, records: list[bytes], payload: bytes) -> tuple[bytes, bytes]:
        """Send a message, and return the records and the bytes of the next that comes back."""
        watch, read = self._watch, self._output.read
        watch.checks = 0
        try:
            self._input.write(b"".join([HEAD.pack(len(records), len(payload)), *records, payload]))
            self._input.flush()
            head = read(HEAD.size)
            if len(head) == HEAD.size:
                count, size = HEAD.unpack(head)
                split = count * RECORD.size
                if split + size < _MAX_MESSAGE and len(body := read(split + size)) == split + size:
                    return body[:split], body[split:]
        except OSError:
            pass
        finally:
            watch.checks = None
        raise self._failure()

    def _failure(self) -> ProgramError:
        with suppress(subprocess.TimeoutExpired):
            self._child.wait(2)
        code = self._child.returncode
        self.close()
        if self._watch.hung:
            return ProgramError("it waits in a call that the simulated clock cannot see")
        return ProgramError(
            _CAUSES.get(code, _BAD_MEMORY if code is None else f"it ended with code {code}")
        )


class _Watch:
    """Kills a child that does not answer. It counts checks, so a suspended computer is no hang."""

    def __init__(self, child: "subprocess.Popen[bytes]") -> None:
        self.checks: int | None = None
        """How long an answer has been awaited, if one is."""
        self.hung = False
        self._child, self._ended = child, threading.Event()
        threading.Thread(target=self._run, name="sketch watch", daemon=True).start()

    def end(self) -> None:
        self._ended.set()
        self._child.kill()
        with suppress(OSError), self._child:
            pass

    def _run(self) -> None:
        while not self._ended.wait(_CHECK_S):
            if (checks := self.checks) is not None:
                self.checks = checks + 1
                if checks >= _CHECKS_TO_HANG:
                    self.hung = True
                    self._child.kill()
