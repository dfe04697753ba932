"""Serves a Device on a port, so that the host's whole serial path runs with no hardware."""

import threading
from collections import deque
from collections.abc import Callable
from time import monotonic
from typing import Self

from tremaux.firmware_bridge.link.codec import FROM_HOST, Decoder
from tremaux.firmware_bridge.link.device import Device
from tremaux.firmware_bridge.link.lines import open_line

_TICK_S = 0.005


class VirtualPort:
    """Owns `device`. Call `serve`, or use it in a `with` block to serve from a thread.

    Unless told to `stay`, it plays the operator too, and puts the robot back at the start
    for each new host.
    """

    def __init__(self, device: Device, *, use_socket: bool = False, stay: bool = False) -> None:
        self._device = device
        self._line = open_line(use_socket)
        self.url = self._line.url
        self._stay = stay
        self._decoder = Decoder(FROM_HOST)
        self._links: deque[int] = deque(maxlen=2)
        self._requests: deque[Callable[[], None]] = deque()
        self._closing = False
        self._thread: threading.Thread | None = None

    def place(self) -> None:
        """Put the robot back at the start. Safe from any thread or signal handler."""
        self._requests.append(self._device.place)

    def reset(self) -> None:
        """Reboot the board. Safe from any thread or signal handler."""
        self._requests.append(self._device.reset)

    def serve(self) -> None:
        """Serve until closed or interrupted."""
        try:
            wait_s = 0.0
            while not self._closing:
                data = self._line.read(wait_s)
                while self._requests:
                    self._requests.popleft()()
                opened = self._device.resets_on_opening and self._line.take_opening()
                if opened:
                    self._device.reset()
                if not self._stay and (self._is_new_host(data) or opened):
                    self._device.place()
                began = monotonic()
                if reply := self._device.exchange(data, _TICK_S):
                    self._line.write(reply)
                wait_s = max(0.0, _TICK_S - (monotonic() - began))
        finally:
            self._line.close()
            self._device.close()

    def _is_new_host(self, data: bytes) -> bool:
        greetings = {frame.link for frame in self._decoder.feed(data) if frame.body == "HELLO"}
        new = greetings.difference(self._links)
        self._links.extend(new)
        return bool(new)

    def close(self) -> None:
        """To the host, this is a pulled cable."""
        self._closing = True
        if self._thread:
            self._thread.join()

    def __enter__(self) -> Self:
        self._thread = threading.Thread(target=self.serve, name="virtual robot", daemon=True)
        self._thread.start()
        return self

    def __exit__(self, *details: object) -> None:
        self.close()
