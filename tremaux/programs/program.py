"""A program that drives the motors itself, in simulated time."""

from typing import Literal, Protocol

Emulator = Literal["native", "avr"]


class Program(Protocol):
    """One that does not compile, crashes or hangs raises ProgramError."""

    @property
    def ended(self) -> bool:
        """It has returned or exited."""

    def step(self, data: bytes = b"") -> bytes:
        """Take serial input, run itself and the model for 1 to 10 ms, and return serial output."""

    def reset(self) -> None:
        """Reboot. What it saved survives."""

    def warnings(self) -> list[str]:
        """What looked like a mistake in its use of the hardware."""

    def close(self) -> None:
        """Safe to call twice."""
