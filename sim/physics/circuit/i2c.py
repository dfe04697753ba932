"""An I2C bus, and what every part on it shares: an address, and registers behind a pointer."""

from abc import ABC, abstractmethod
from math import inf


class BusHung(Exception):
    """A part holds the bus low, so the transaction never ends."""


class Part(ABC):
    """A write sets the register pointer and then stores bytes. Each byte moves the pointer on."""

    POINTER_BYTES = 1

    def __init__(self, name: str, address: int) -> None:
        self.name, self._boot_address = name, address
        self.powered = True
        self.was_read = False
        """Whether the program has ever fetched a measurement."""
        self.reboot()

    def reboot(self) -> None:
        self.address = self._boot_address
        self.due_s = inf
        """When `update` next has work to do."""
        self._pointer = 0

    def power(self, on: bool) -> None:
        """Follow the shutdown pin. A part that has been shut down forgets its address."""
        if self.powered and not on:
            self.reboot()
        self.powered = on

    def write(self, data: bytes, at_s: float) -> None:
        if len(data) >= self.POINTER_BYTES:
            self._pointer = int.from_bytes(data[: self.POINTER_BYTES], "big")
            for value in data[self.POINTER_BYTES :]:
                self._store(self._pointer, value, at_s)
                self._move_on()

    def read(self, count: int, at_s: float) -> bytes:
        data = bytearray(count)
        for index in range(count):
            data[index] = self._fetch(self._pointer, at_s)
            self._move_on()
        return bytes(data)

    def _move_on(self) -> None:
        self._pointer = (self._pointer + 1) % 256**self.POINTER_BYTES

    @abstractmethod
    def update(self, at_s: float) -> None:
        """Do what has fallen due."""

    @abstractmethod
    def _store(self, register: int, value: int, at_s: float) -> None: ...

    @abstractmethod
    def _fetch(self, register: int, at_s: float) -> int: ...


class Bus:
    """Parts that share an address all take a write, and their replies are ANDed, as on wires."""

    def __init__(self, parts: list[Part]) -> None:
        self.parts = parts
        self.hung = False
        """Set it, and every transaction raises BusHung."""
        self.unanswered: set[int] = set()
        """The addresses at which data was sent or asked for, and no part answered."""
        self.clashes: set[tuple[str, ...]] = set()
        """The names of parts that have answered one read together."""

    def present(self, address: int, at_s: float) -> bool:
        return bool(self._listeners(address, at_s))

    def write(self, address: int, data: bytes, at_s: float) -> bool:
        """Whether it was acknowledged."""
        parts = self._listeners(address, at_s)
        for part in parts:
            part.write(data, at_s)
        if data and not parts:
            self.unanswered.add(address)
        return bool(parts)

    def read(self, address: int, count: int, at_s: float) -> bytes | None:
        """None if no part answers."""
        parts = self._listeners(address, at_s)
        if not parts:
            self.unanswered.add(address)
            return None
        data = parts[0].read(count, at_s)
        for other in parts[1:]:
            data = bytes(a & b for a, b in zip(data, other.read(count, at_s), strict=True))
            self.clashes.add(tuple(part.name for part in parts))
        return data

    def _listeners(self, address: int, at_s: float) -> list[Part]:
        if self.hung:
            raise BusHung
        parts = [part for part in self.parts if part.address == address and part.powered]
        for part in parts:
            if at_s >= part.due_s:
                part.update(at_s)
        return parts
