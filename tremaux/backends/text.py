"""The backend of a robot that keeps its own firmware, and speaks its own text."""

from dataclasses import dataclass

from tremaux.backends.described import SerialBackend
from tremaux.firmware_bridge.link.defaults import TEXT_BAUD
from tremaux.firmware_bridge.link.text.dialect import Dialect
from tremaux.robot.interface import Robot


@dataclass(frozen=True)
class TextBackend(Dialect, SerialBackend):
    """A real robot runs its own firmware.

    It takes commands such as `F` and `L`.
    """

    baud: int = TEXT_BAUD

    def __post_init__(self) -> None:
        SerialBackend.__post_init__(self)
        Dialect.__post_init__(self)

    def _connect(self, *waits_s: float) -> Robot:
        from tremaux.firmware_bridge.link.text.robot import TextRobot

        return TextRobot(self, self.port, self.baud, *waits_s)
