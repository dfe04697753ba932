"""Pipes to a child process, with bounded waits and bounded buffers whatever the child does."""

import os
import queue
import select
import sys
import threading
import time
from contextlib import suppress
from typing import IO

from tremaux.process.limits import TICK_S

CHUNK_BYTES = 2**16
MAX_UNREAD_BYTES = 2**22
"""Past this backlog of replies, nothing is read from the child until it has read some."""


class Tail:
    """How much a child has printed, and the end of it."""

    def __init__(self, max_bytes: int) -> None:
        self.size, self.data, self._max_bytes = 0, b"", max_bytes

    def add(self, data: bytes) -> None:
        self.size += len(data)
        self.data = (self.data + data)[-self._max_bytes :]

    @property
    def text(self) -> str:
        text = self.data.decode(errors="replace").replace("\r\n", "\n")
        return "..." * (self.size > len(self.data)) + text


class BlockingPipes:
    """The quickest, for a child that is ours. Only its answer or its end ends a wait."""

    def __init__(self, stdout: IO[bytes], stdin: IO[bytes]) -> None:
        self._stdout, self._stdin = stdout, stdin

    def read(self) -> bytes | None:
        return self._stdout.read(CHUNK_BYTES) or None

    def write(self, data: bytes) -> None:
        try:
            while data:
                data = data[self._stdin.write(data) :]
        except OSError:  # it has ended, as the next read will show
            pass

    def close(self) -> None:
        self._stdout.close()
        self._stdin.close()


class ThreadedPipes:
    """For Windows, which cannot poll a pipe."""

    def __init__(self, stdout: IO[bytes], stdin: IO[bytes]) -> None:
        self._received: queue.Queue[bytes | None] = queue.Queue(16)
        self._unread = bytearray()
        self._changed = threading.Condition()
        self._closed = False
        threading.Thread(target=self._read_forever, args=[stdout], daemon=True).start()
        threading.Thread(target=self._write_forever, args=[stdin], daemon=True).start()

    def read(self) -> bytes | None:
        """What arrives within a tick, or None at the end."""
        if len(self._unread) > MAX_UNREAD_BYTES:
            time.sleep(TICK_S)
            return b""
        try:
            return self._received.get(timeout=TICK_S)
        except queue.Empty:
            return b""

    def write(self, data: bytes) -> None:
        with self._changed:
            self._unread += data
            self._changed.notify()

    def close(self) -> None:
        with self._changed:
            self._closed = True
            self._changed.notify()

    def _read_forever(self, stdout: IO[bytes]) -> None:
        data: bytes | None = b""
        with stdout:
            while data is not None and not self._closed:
                data = stdout.read(CHUNK_BYTES) or None
                while not self._closed:
                    with suppress(queue.Full):
                        self._received.put(data, timeout=TICK_S)
                        break

    def _write_forever(self, stdin: IO[bytes]) -> None:
        with stdin:
            while not self._closed:
                with self._changed:
                    self._changed.wait_for(lambda: self._unread or self._closed)
                    data = bytes(self._unread[:CHUNK_BYTES])
                sent = len(data)
                with suppress(OSError):  # it has closed its input, and may yet go on
                    sent = stdin.write(data)
                with self._changed:
                    del self._unread[:sent]


if sys.platform == "win32":
    Pipes = ThreadedPipes
else:

    class Pipes:
        """The same with no thread to wake for each reply, which is several times quicker."""

        def __init__(self, stdout: IO[bytes], stdin: IO[bytes]) -> None:
            self._files = stdout, stdin
            self._in, self._out = stdout.fileno(), stdin.fileno()
            self._unread = bytearray()
            os.set_blocking(self._out, False)
            self._readable = select.poll()
            self._readable.register(self._in, select.POLLIN)

        def read(self) -> bytes | None:
            if self._unread:
                ready = self._work_off_backlog()
            else:
                ready = bool(self._readable.poll(TICK_S * 1000))
            return (os.read(self._in, CHUNK_BYTES) or None) if ready else b""

        def write(self, data: bytes) -> None:
            if self._unread:
                self._unread += data
            elif (sent := self._send(data)) < len(data):
                self._unread += data[sent:]

        def close(self) -> None:
            for file in self._files:
                file.close()

        def _work_off_backlog(self) -> bool:
            """Returns whether there is also something to read."""
            either = select.poll()
            either.register(self._out, select.POLLOUT)
            if len(self._unread) <= MAX_UNREAD_BYTES:
                either.register(self._in, select.POLLIN)
            ready = dict(either.poll(TICK_S * 1000))
            if self._out in ready:
                del self._unread[: self._send(self._unread)]
            return self._in in ready

        def _send(self, data: bytes | bytearray) -> int:
            try:
                return os.write(self._out, data)
            except BlockingIOError:
                return 0
            except BrokenPipeError:  # it has closed its input, and may yet go on
                return len(data)
