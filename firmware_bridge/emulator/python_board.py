"""The MicroPython firmware's own control code, run by this interpreter."""

from collections.abc import Mapping

from tremaux.firmware_bridge.emulator.board import EmulatedBoard, Hardware
from tremaux.firmware_bridge.firmware.micropython.mouse.firmware import TICK_MS, Firmware

_COMPUTE_S = 0.003
"""A real board takes a while to act on what it has read."""


class PythonBoard(EmulatedBoard):
    def __init__(self, hardware: Hardware, name: str, settings: Mapping[str, int]) -> None:
        self._hardware, self._name, self._settings = hardware, name, dict(settings)
        self._pins = _Pins(hardware)
        self.reset()

    def step(self, data: bytes = b"") -> bytes:
        pins, hardware = self._pins, self._hardware
        pins.received = data
        self._firmware.tick(TICK_MS)
        hardware.step(_COMPUTE_S)
        hardware.drive(*pins.duties)
        hardware.step(TICK_MS / 1000 - _COMPUTE_S)
        self.seconds += TICK_MS / 1000
        sent, pins.sent = pins.sent, b""
        return sent

    def reset(self) -> None:
        self._hardware.drive(0.0, 0.0)
        self._firmware = Firmware(self._pins, self._name, self._settings)


class _Pins:
    """Stands in for the firmware's board.py."""

    def __init__(self, hardware: Hardware) -> None:
        self._hardware = hardware
        self.received = self.sent = b""
        self.duties = (0.0, 0.0)
        self._saved = ""

    def read(self) -> bytes:
        return self.received

    def write(self, data: bytes) -> None:
        self.sent += data

    def counts(self) -> tuple[int, int]:
        return self._hardware.counts()

    def light(self) -> list[int]:
        return self._hardware.light()

    def dark(self) -> list[int]:
        return [self._hardware.ambient] * 4

    def battery_mv(self) -> int:
        return self._hardware.battery_mv()

    def button(self) -> bool:
        return self._hardware.button

    def drive(self, left_duty: float, right_duty: float) -> None:
        self.duties = left_duty, right_duty

    def load(self) -> str:
        return self._saved

    def save(self, text: str) -> None:
        self._saved = text
