"""A processor behind a real port, where its clock must keep pace with the host's."""

from collections.abc import Callable
from time import monotonic

from tremaux.emulators.processor import Processor
from tremaux.firmware_bridge.link.codec import FROM_ROBOT, Decoder
from tremaux.firmware_bridge.link.device import Device

FAST_FORWARD_S = 0.4
"""Safely less than the 500 ms of silence after which a robot halts."""
_MAX_LAG_S = 0.05


class PacedDevice(Device):
    """It runs in real time, but faster during a move, for as long as the host keeps polling.

    Each BUSY proves that the host was just heard, and lets it run `fast_forward_s` ahead. So it
    finds the host silent only once the host has been silent by the wall clock too. After any
    other reply it keeps to real time, and the host has as long to answer as at the bench.
    With a `pace`, that many of its seconds pass in each real one.
    """

    def __init__(
        self,
        processor: Processor,
        place: Callable[[], None],
        fast_forward_s: float = FAST_FORWARD_S,
        clock: Callable[[], float] = monotonic,
        pace: float = 1.0,
    ) -> None:
        self.processor = processor
        self._place, self._fast_forward_s, self._pace = place, fast_forward_s, pace
        self._clock: Callable[[], float] = lambda: clock() * pace
        self._decoder = Decoder(FROM_ROBOT)
        self._behind_s = self._fast_until_s = 0.0
        self._restart(0.0)

    def exchange(self, data: bytes, wait_s: float) -> bytes:
        processor, began = self.processor, self._clock()
        sent = processor.step(data) if data else b""
        while not sent.endswith(b"\n"):
            now = self._clock()
            # Time lost on a busy machine is not made up in a rush that the host cannot follow.
            self._behind_s = max(self._behind_s, now - processor.seconds - _MAX_LAG_S * self._pace)
            if processor.seconds >= max(now - self._behind_s, self._fast_until_s):
                break
            sent += processor.step()
            if now - began >= wait_s * self._pace:
                break
        for frame in self._decoder.feed(sent):
            self._restart(self._fast_forward_s if frame.body == "BUSY" else 0.0)
        return sent

    def place(self) -> None:
        self._place()
        self._restart(0.0)

    def reset(self) -> None:
        self.processor.reset()
        self._restart(0.0)

    def close(self) -> None:
        self.processor.close()

    def _restart(self, fast_forward_s: float) -> None:
        self._behind_s = self._clock() - self.processor.seconds
        self._fast_until_s = self.processor.seconds + fast_forward_s
