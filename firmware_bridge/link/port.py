"""A pyserial port whose every wait is bounded and whose every failure is a RobotFault."""

import errno
import socket
import sys
from contextlib import suppress

import serial

from tremaux.firmware_bridge.link.defaults import DEFAULT_BAUD
from tremaux.firmware_bridge.link.discovery import find_ports
from tremaux.robot.errors import InputError, RobotFault

_READ_TIMEOUT_S = 0.005  # set once: changing it costs 0.1 s on rfc2217://
_WRITE_TIMEOUT_S = 1.0
SUSPENDED_S = 0.25
"""One read never takes this long, unless the process was suspended."""


class Cancelled(Exception):
    """The caller gave up waiting for a reply."""


class Port:
    def __init__(self, url: str, baud: int = DEFAULT_BAUD) -> None:
        self.url, self.baud = url, baud
        if not isinstance(baud, int) or baud <= 0:
            raise InputError(f"the baud rate must be a whole number above 0, not {baud!r}")
        try:
            self._serial = serial.serial_for_url(
                url,
                baudrate=baud,
                timeout=_READ_TIMEOUT_S,
                # rfc2217:// refuses to open with a write timeout.
                write_timeout=None if url.lower().startswith("rfc2217:") else _WRITE_TIMEOUT_S,
                exclusive=True,
            )
        except (ValueError, OverflowError) as error:
            raise InputError(
                f"cannot use the port {url} at {baud} baud: {error}.\n"
                "Give a device such as /dev/ttyUSB0 or COM3, or a URL such as socket://HOST:PORT."
            ) from None
        except Exception as error:  # pyserial lets termios.error through, which is no OSError
            raise RobotFault(advise_on_opening(url, error)) from error
        if isinstance(tcp := getattr(self._serial, "_socket", None), socket.socket):
            tcp.setsockopt(socket.IPPROTO_TCP, socket.TCP_NODELAY, 1)

    def read(self) -> bytes:
        """Whatever has arrived, after waiting a few milliseconds at most."""
        try:
            return self._serial.read(min(max(self._serial.in_waiting, 1), 4096))
        except Exception as error:
            raise self._lost(error) from error

    def write(self, data: bytes) -> None:
        try:
            self._serial.write(data)
        except serial.SerialTimeoutException as error:
            raise RobotFault(
                f"{self.url} has stopped taking data.\n"
                "If it is a Bluetooth port, check that the robot is on, paired and in range."
            ) from error
        except Exception as error:
            raise self._lost(error) from error

    def close(self) -> None:
        with suppress(Exception):  # a port that has vanished may fail to close, too
            self._serial.close()

    def _lost(self, error: Exception) -> RobotFault:
        return RobotFault(
            f"the link on {self.url} was lost ({error}).\n"
            "The cable was pulled, the robot lost power, or another program is reading the port.\n"
            "Reconnect it; the port may come back under another name (see `tremaux robot ports`)."
        )


def advise_on_baud(port: Port, heard: bytes) -> str | None:
    """What to do if `heard` is not text, as happens when the two ends' rates differ."""
    if sum(byte > 126 or byte < 9 for byte in heard) <= len(heard) / 10:
        return None
    return (
        f"only garbage came from {port.url}, so {port.baud} is probably the wrong baud rate.\n"
        "Set robot.baud to the firmware's rate. A new HC-05 or HC-06 runs at 9600."
    )


def advise_on_opening(url: str, error: Exception, platform: str = sys.platform) -> str:
    # pyserial gives an errno on POSIX, and on Windows only the text of the error behind it.
    code, text = getattr(error, "errno", None), str(error)
    denied = code in (errno.EACCES, errno.EPERM) or "PermissionError" in text
    if code in (errno.EBUSY, errno.EAGAIN) or (denied and platform == "win32"):
        return (
            f"the port {url} is busy: another program has it open.\n"
            "Close the Arduino IDE's serial monitor, Thonny, or any other run that uses it."
        )
    if denied:
        return (
            f"permission to open {url} was denied.\n"
            "On Linux, run `sudo usermod -aG dialout $USER` (uucp on Arch), then log in again."
        )
    if code in (errno.ENOENT, errno.ENODEV, errno.ENXIO) or "FileNotFoundError" in text:
        found = ""
        with suppress(RobotFault):
            found = ", ".join(port.device for port in find_ports() if port.likely)
        hint = f"Likely robots: {found}." if found else "Some USB cables carry only power."
        return (
            f"the port {url} does not exist.\n"
            f"Plug the robot in, and find its port with `tremaux robot ports`. {hint}"
        )
    if "://" in url:
        return f"cannot reach {url} ({text}).\nCheck the address, and that its server is running."
    return f"{url} is not a usable serial port ({text}).\nSee `tremaux robot ports`."
