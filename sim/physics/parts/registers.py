"""What every part on a bus shares: registers behind a pointer."""

from abc import abstractmethod
from collections.abc import Iterator, Mapping
from math import inf
from typing import ClassVar

from tremaux.sim.physics.parts.part import Part
from tremaux.sim.physics.parts.wiring import PinHistory


class RegisterPart(Part):
    """A write sets the register pointer and then stores bytes. Each byte moves the pointer on."""

    POINTER_BYTES: ClassVar[int] = 1
    """The size of the register pointer."""
    MEASUREMENT: ClassVar[str] = ""
    """What it measures, in a word, if `fetch` sets `was_read` when the program takes that."""

    powered = True
    was_read = False

    def reset(self) -> None:
        """Return to its state at power-on."""
        self.due_s = inf
        """When `update` next has work to do."""
        self._pointer = 0
        self.reboot()

    def follow_shutdown(self, level: float | None, at_s: float) -> None:
        """For a pin that holds it in reset while low, and that its breakout board pulls up."""
        was_powered, self.powered = self.powered, level is None or level > 0.5
        if was_powered and not self.powered:
            self.reset()

    def reboot(self) -> None:
        """Reset the registers.

        They are then as at power-on.
        """

    def update(self, at_s: float) -> None:
        """Do what has fallen due, and set `due_s` again."""

    def store(self, register: int, value: int, at_s: float) -> None:
        """Take a byte that the program writes."""

    @abstractmethod
    def fetch(self, register: int, at_s: float) -> int:
        """Return a byte that the program reads."""

    def receive(self, data: bytes, at_s: float) -> None:
        if len(data) >= self.POINTER_BYTES:
            self._pointer = int.from_bytes(data[: self.POINTER_BYTES], "big")
            for value in data[self.POINTER_BYTES :]:
                self.store(self._pointer, value, at_s)
                self._move_on()

    def send(self, count: int, at_s: float) -> bytes:
        data = bytearray(count)
        for index in range(count):
            value = self.fetch(self._pointer, at_s)
            try:
                data[index] = value
            except (TypeError, ValueError):
                why = f"fetch gave {value!r} for register {self._pointer:#04x}, which is no byte"
                raise ValueError(why) from None
            self._move_on()
        return bytes(data)

    def mistakes(self, pins: Mapping[str, PinHistory]) -> Iterator[str]:
        if self.was_read and self.latest is None:
            yield f"sensors.{self.name} is read, but has made no measurement. Start it first."
        elif self.MEASUREMENT and not self.was_read and self.latest is not None:
            yield f"sensors.{self.name} is started, but its {self.MEASUREMENT} is never read."

    def _move_on(self) -> None:
        self._pointer = (self._pointer + 1) % 256**self.POINTER_BYTES
