"""The far end of a port that pyserial can open: a pty, or a loopback socket without one."""

import os
import select
import socket
import sys
from contextlib import suppress
from typing import Protocol


class Line(Protocol):
    url: str

    def read(self, timeout_s: float) -> bytes: ...

    def write(self, data: bytes) -> None:
        """Like a UART, it never waits: what nobody reads is lost."""

    def take_opening(self) -> bool:
        """Whether a host has opened the port since this was last asked."""

    def close(self) -> None: ...


def open_line(use_socket: bool = False) -> Line:
    if sys.platform != "win32" and not use_socket:
        with suppress(OSError):
            return _Pty()
    return _Socket()


if sys.platform != "win32":
    import termios
    import tty

    _SPEEDS = slice(4, 6)
    _UNOPENED = [termios.B50] * 2

    class _Pty:
        def __init__(self) -> None:
            # Holding the host's end open too keeps the pty alive between one host and the next.
            self._ours, self._hosts = os.openpty()
            tty.setraw(self._hosts)
            os.set_blocking(self._ours, False)
            self.url = os.ttyname(self._hosts)
            self.take_opening()

        def read(self, timeout_s: float) -> bytes:
            if select.select([self._ours], [], [], timeout_s)[0]:
                with suppress(BlockingIOError):
                    return os.read(self._ours, 4096)
            return b""

        def write(self, data: bytes) -> None:
            with suppress(BlockingIOError):
                os.write(self._ours, data)

        def take_opening(self) -> bool:
            """A host sets a baud rate as it opens the port, so we put back one that none uses."""
            mode = termios.tcgetattr(self._hosts)
            if mode[_SPEEDS] == _UNOPENED:
                return False
            mode[_SPEEDS] = _UNOPENED
            termios.tcsetattr(self._hosts, termios.TCSANOW, mode)
            return True

        def close(self) -> None:
            os.close(self._ours)
            os.close(self._hosts)


class _Socket:
    """Serves one host at a time. A second is turned away, as by a busy port."""

    def __init__(self) -> None:
        self._listener = socket.create_server(("127.0.0.1", 0))
        self._host: socket.socket | None = None
        self._opened = False
        self.url = f"socket://127.0.0.1:{self._listener.getsockname()[1]}"

    def read(self, timeout_s: float) -> bytes:
        ready = select.select([self._listener, *filter(None, [self._host])], [], [], timeout_s)[0]
        if self._host and self._host in ready:
            with suppress(OSError):
                if data := self._host.recv(4096):
                    return data
            self._host.close()
            self._host = None
        if self._listener in ready:
            with suppress(OSError):
                self._admit(self._listener.accept()[0])
        return b""

    def _admit(self, caller: socket.socket) -> None:
        if self._host:
            caller.close()
            return
        caller.setsockopt(socket.IPPROTO_TCP, socket.TCP_NODELAY, 1)
        caller.setblocking(False)
        self._host, self._opened = caller, True

    def take_opening(self) -> bool:
        opened, self._opened = self._opened, False
        return opened

    def write(self, data: bytes) -> None:
        if self._host:
            with suppress(OSError):
                self._host.send(data)

    def close(self) -> None:
        if self._host:
            self._host.close()
        self._listener.close()
