"""Which of this computer's serial ports are likely to be robots."""

from dataclasses import dataclass
from pathlib import Path

from tremaux.robot.errors import RobotFault

# USB vendor ids of boards, and of the serial chips that boards carry.
_VENDORS = {
    0x0403: "FTDI chip, as on an Arduino Nano",
    0x0483: "STM32 board",
    0x067B: "Prolific serial adapter",
    0x10C4: "CP210x chip, as on ESP32 boards",
    0x16C0: "Teensy",
    0x1A86: "CH340 chip, as on Nano clones",
    0x1FFB: "Pololu board",
    0x2341: "Arduino",
    0x239A: "Adafruit board",
    0x2A03: "Arduino",
    0x2E8A: "Raspberry Pi Pico",
    0x303A: "ESP32 board",
    0xF055: "MicroPython board",
}
_BLUETOOTH = ("rfcomm", "hc-05", "hc-06", "bthenum")
_BY_ID = Path("/dev/serial/by-id")


@dataclass(frozen=True)
class FoundPort:
    device: str
    description: str
    likely: bool
    stable_name: str | None = None
    """A name that survives replugging, where the system has one."""


def find_ports() -> list[FoundPort]:
    """Every serial port, the likely robots first."""
    try:
        from serial.tools.list_ports import comports

        ports = comports()
    except Exception as error:  # such as a system call that Wine or Android lacks
        raise RobotFault(f"this system cannot list its serial ports ({error}).") from error
    stable = {str(link.resolve()): str(link) for link in _BY_ID.glob("*")}
    found = []
    for port in ports:
        kind = _VENDORS.get(port.vid or 0)
        if any(word in f"{port.device} {port.hwid}".lower() for word in _BLUETOOTH):
            kind = "Bluetooth serial link"
        description = kind or ("" if port.description == "n/a" else port.description)
        found.append(FoundPort(port.device, description, bool(kind), stable.get(port.device)))
    return sorted(found, key=lambda port: (not port.likely, port.device))
