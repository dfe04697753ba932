"""The one way to run a child process: start it, talk to it, limit it, and end it.

    with Child(command, limits=[MemoryLimit(500)]) as child:    # OSError if it cannot start
        try:
            with child.within(10):                              # seconds for the whole block
                child.send(b"question\\n")
                answer = child.receive_line()                   # or receive(size)
        except ChildEnded as ended:
            print(f"The program {ended}.")    # "exited with code 1", "went 10 s without answering"

However the child ends, its descendants end with it. A watchdog thread checks the limits, so an
exchange reads no clock, and time for which the computer was suspended does not count. That thread
keeps the Child alive: an owner that may be dropped unclosed needs `weakref.finalize(owner, close)`.
"""

import signal
import subprocess
import threading
import weakref
from collections.abc import Callable, Mapping, Sequence
from contextlib import suppress
from pathlib import Path
from typing import IO, NamedTuple, Self

from tremaux.process.confinement import Confinement
from tremaux.process.limits import DiskLimit, FairClock, Limit, TimeLimit, Watchdog
from tremaux.process.pipes import CHUNK_BYTES, BlockingPipes, Pipes
from tremaux.process.tree import ProcessTree

Sink = Callable[[bytes], None]

_EXITING_S = 1
"""How long a child that has closed its output may take to exit, and so to give its exit code."""
_LAST_WORDS_S = 2
_MAX_LINE_BYTES = 2**26
_MAX_LAST_READS = 64
"""Enough reads to empty a pipe. Any later data is from a descendant that escaped the kill."""
_WINDOWS_CRASHES = {
    0xC0000005: "an access violation",
    0xC0000094: "a division by zero",
    0xC00000FD: "a stack overflow",
}


class Ending(NamedTuple):
    """How a child ended. Its text follows "The program"."""

    exit_code: int | None
    """None if we killed it, and minus a signal's number if somebody else did."""
    limit: Limit | None = None
    """The one that it broke."""

    @property
    def timed_out(self) -> bool:
        return isinstance(self.limit, TimeLimit)

    def __str__(self) -> str:
        code = self.exit_code
        if self.limit:
            return self.limit.why
        if code is None:
            return "was killed"
        if code >= 0xC0000000:
            return f"crashed with {_WINDOWS_CRASHES.get(code, 'an exception')} (0x{code:X})"
        if code < 0 and -code in set(signal.Signals):
            return f"was killed by {signal.Signals(-code).name}"
        return f"exited with code {code}"


class ChildEnded(Exception):
    """There is no more to receive. The child has been closed."""

    def __init__(self, ending: Ending) -> None:
        super().__init__(ending)
        self.ending = ending


class Child:
    """One thread talks to it and closes it. Any thread may `kill` it.

    - `stderr` is a function that takes what is written there, or else as for Popen.
    - With a `confinement` it gets that one's environment, or ConfinementFailed is raised.
    - With `fair`, `within` does not count its waits for a busy CPU.
    - Unless it `talks`, it has no input, and all of its output goes to `stderr`.
    - `lockstep` is for our own compiled programs, which start no others, read all that is sent and
      exit when their input closes. It starts sooner, and an exchange is one write and one read.
    """

    def __init__(
        self,
        command: Sequence[str],
        folder: Path | None = None,
        *,
        env: Mapping[str, str] | None = None,
        stderr: Sink | int | None = subprocess.DEVNULL,
        limits: Sequence[Limit] = (),
        confinement: Confinement | None = None,
        fair: bool = False,
        talks: bool = True,
        lockstep: bool = False,
    ) -> None:
        streams = {"stderr": subprocess.PIPE if callable(stderr) else stderr}
        if not talks:
            streams = {"stdin": subprocess.DEVNULL, "stdout": streams["stderr"]}
            streams["stderr"] = subprocess.STDOUT
        self._tree = ProcessTree(command, folder, confinement, lockstep, env=env, **streams)
        process, self.pid = self._tree.process, self._tree.pid
        self.ending: Ending | None = None
        """None while it runs."""
        self._ending_lock = threading.Lock()
        self._received, self._hung_up, self._last_reads = bytearray(), not talks, 0
        self._close_pipes: Callable[[], object] = tuple
        if talks:
            assert process.stdin and process.stdout
            self._pipes = (BlockingPipes if lockstep else Pipes)(process.stdout, process.stdin)
            self._close_pipes = weakref.finalize(self, self._pipes.close)
        self._drainer = None
        if callable(stderr):
            source = process.stderr or process.stdout
            self._drainer = threading.Thread(target=_drain, args=[source, stderr], daemon=True)
            self._drainer.start()
        self._answering = _Answering(FairClock(self.pid) if fair else None)
        self._limits = [*limits, self._answering]
        self._exit = _Exit(process)
        self._watchdog = Watchdog(process.pid, [*self._limits, self._exit], self.kill)
        self._watchdog.start()

    def within(self, seconds: float) -> "_Answering":
        """In a `with` block: the child is killed if the block lasts longer. Zero is no limit."""
        self._answering.seconds = seconds
        return self._answering

    def send(self, data: bytes) -> None:
        """What a child that has ended or closed its input is sent is dropped."""
        if not self.ending:
            self._pipes.write(data)

    def receive(self, size: int) -> bytes:
        """Exactly `size` bytes. Raises ChildEnded."""
        received = self._received
        while len(received) < size:
            self._receive_more()
        data = bytes(received[:size])
        del received[:size]
        return data

    def receive_line(self, max_bytes: int = _MAX_LINE_BYTES) -> bytes:
        """A line without its line feed. Raises ChildEnded, as it does if the line is too long."""
        searched = 0
        while (end := self._received.find(b"\n", searched)) < 0:
            if (searched := len(self._received)) > max_bytes:
                raise ChildEnded(self.close())
            self._receive_more()
        return self.receive(end + 1)[:-1]

    def receive_some(self) -> bytes | None:
        """What arrives within a tick, or None once its output has ended. Use no other `receive`."""
        if self._hung_up:
            return None
        had_ended = self.ending  # and so all that it wrote is in the pipe
        data = self._pipes.read()
        if had_ended:
            self._last_reads += 1
        if data is None or (had_ended and (not data or self._last_reads > _MAX_LAST_READS)):
            self._hung_up, data = True, None
        return data

    def _receive_more(self) -> None:
        if (data := self.receive_some()) is None:
            raise ChildEnded(self.close(_EXITING_S))
        self._received += data

    def wait(self, seconds: float) -> bool:
        """Whether it has ended by then."""
        with suppress(subprocess.TimeoutExpired):
            self._tree.process.wait(seconds)
        return self._tree.process.returncode is not None

    def kill(self, limit: Limit | None = None) -> Ending:
        """Ends it and its descendants, unless it has ended already. `limit` is the reason."""
        with self._ending_lock:
            if not self.ending:
                self._watchdog.stop()
                exit_code = self._tree.end()
                if limit is None or limit is self._exit:  # files outlast the process that wrote
                    disks = (each for each in self._limits if isinstance(each, DiskLimit))
                    limit = next((disk for disk in disks if disk.is_broken(0)), None)
                self.ending = Ending(exit_code, limit)
            return self.ending

    def close(self, grace_s: float = 0) -> Ending:
        """Kills what is left after `grace_s`, and waits for the end of `stderr`. Safe to repeat."""
        self.wait(grace_s)
        ending, self._hung_up = self.kill(), True
        self._close_pipes()
        drainer, self._drainer = self._drainer, None
        if drainer:
            drainer.join(_LAST_WORDS_S)
        return ending

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *details: object) -> None:
        self.close()


class _Answering(TimeLimit):
    """Times each `with` block."""

    def __init__(self, clock: FairClock | None) -> None:
        self._blocks = 0
        self._block: int | None = None
        super().__init__(0, "", lambda: self._block, clock)

    def is_broken(self, pid: int) -> bool:
        self.why = f"went {self.seconds:g} s without answering"
        return super().is_broken(pid)

    def __enter__(self) -> None:
        self._block = self._blocks = self._blocks + 1

    def __exit__(self, *details: object) -> None:
        self._block = None


class _Exit:
    """Has the watchdog notice an exit too, since a descendant may be holding the pipes open."""

    why = "exited"

    def __init__(self, process: "subprocess.Popen[bytes]") -> None:
        self._process = process

    def is_broken(self, pid: int) -> bool:
        return self._process.poll() is not None


def _drain(pipe: IO[bytes], sink: Sink) -> None:
    with pipe:
        while data := pipe.read(CHUNK_BYTES):
            with suppress(OSError):  # a full disk must not block the child
                sink(data)
