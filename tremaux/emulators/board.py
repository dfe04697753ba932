"""What joins emulated firmware to the robot that it drives."""

from abc import ABC, abstractmethod
from typing import Protocol


class Hardware(Protocol):
    """The simulated robot behind the pins. Forward is positive, and its pose is hidden."""

    ambient: int
    """What each wall sensor reads in the dark."""
    button: bool

    def drive(self, left_duty: float, right_duty: float) -> None: ...
    def counts(self) -> tuple[int, int]: ...
    def light(self) -> list[int]: ...
    def battery_mv(self) -> int: ...
    def step(self, dt_s: float) -> None: ...


class EmulatedBoard(ABC):
    """Firmware and hardware that run together on a simulated clock."""

    seconds = 0.0

    @abstractmethod
    def step(self, data: bytes = b"") -> bytes:
        """Take bytes from the host, run for a few simulated ms, and return bytes for it."""

    def run_for(self, seconds: float) -> None:
        """With no serial input. Its output is dropped."""
        until_s = self.seconds + seconds
        while self.seconds < until_s:
            self.step()

    @abstractmethod
    def reset(self) -> None:
        """Reboot. Saved settings survive."""

    def close(self) -> None:  # noqa: B027  (most have nothing to free)
        """Safe to call twice."""
