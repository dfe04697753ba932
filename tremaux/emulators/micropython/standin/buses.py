"""`machine.I2C`, `machine.UART`, and the USB serial port behind `sys.stdin` and `sys.stdout`."""

from typing import Any

from .cpu import CALL_US, I2C_POST, I2C_READ, I2C_WRITE, NEVER, as_bytes, cpu

_EIO, _ENODEV, _ETIMEDOUT = 5, 19, 110
_HUNG, _NACK = -1, 0
_TRANSFER_US = 30  # besides the bits
_UART_BUFFER = 256


class I2C:
    def __init__(
        self,
        id: int = 0,
        scl: Any = None,
        sda: Any = None,
        freq: int = 400_000,
        timeout: int = 50_000,
    ) -> None:
        self._bit_us, self._timeout_us = 10**6 / freq, timeout
        self._wired = True
        if scl is not None and sda is not None and cpu.board["i2c"]:
            given = [getattr(pin, "number", pin) for pin in (sda, scl)]
            self._wired = given == cpu.board["i2c"]
            if not self._wired:
                cpu.warn(
                    "the program has I2C on SDA {} and SCL {}, but the parts are on {} and {}. "
                    "Set `i2c` in the description.".format(*(given + cpu.board["i2c"]))
                )

    def scan(self) -> list[int]:
        return [at for at in range(8, 120) if self._transfer(I2C_WRITE, at, 0) is not None]

    def writeto(self, address: int, data: Any, stop: bool = True) -> int:
        data = as_bytes(data)
        self._checked(self._transfer(I2C_WRITE, address, len(data), data=data))
        return len(data)

    def writevto(self, address: int, pieces: Any, stop: bool = True) -> int:
        return self.writeto(address, b"".join(as_bytes(piece) for piece in pieces))

    def readfrom(self, address: int, count: int, stop: bool = True) -> bytes:
        return self._checked(self._transfer(I2C_READ, address, count, count))

    def readfrom_into(self, address: int, buffer: Any, stop: bool = True) -> None:
        buffer[:] = self.readfrom(address, len(buffer))

    def writeto_mem(self, address: int, register: int, data: Any, addrsize: int = 8) -> None:
        self.writeto(address, register.to_bytes(addrsize // 8, "big") + as_bytes(data))

    def readfrom_mem(self, address: int, register: int, count: int, addrsize: int = 8) -> bytes:
        pointer = register.to_bytes(addrsize // 8, "big")
        if self._wired:
            cpu.post(I2C_POST, address & 0xFF, data=pointer)
        return self._checked(self._transfer(I2C_READ, address, len(pointer) + 1 + count, count))

    def readfrom_mem_into(
        self, address: int, register: int, buffer: Any, addrsize: int = 8
    ) -> None:
        buffer[:] = self.readfrom_mem(address, register, len(buffer), addrsize)

    def _transfer(
        self, kind: int, address: int, bytes_on_wire: int, count: int = 0, data: bytes = b""
    ) -> bytes | None:
        """The bytes read, or None if no part answered."""
        status, reply = cpu.ask(kind, address & 0xFF, count, data) if self._wired else (_NACK, b"")
        if status == _HUNG:
            cpu.sleep(self._timeout_us)
            raise OSError(_ETIMEDOUT, "ETIMEDOUT")
        cpu.idle_until(cpu.now_us + _TRANSFER_US + int(9 * (bytes_on_wire + 1) * self._bit_us))
        return None if status == _NACK else reply

    def _checked(self, reply: bytes | None) -> bytes:
        if reply is not None:
            return reply
        if cpu.board["name"] == "pico":
            raise OSError(_EIO, "EIO")
        raise OSError(_ENODEV, "ENODEV")


class Serial:
    """Every serial port is the robot's one line to its owner."""

    _timeout_us: float = NEVER

    def any(self) -> int:
        cpu.spend(CALL_US)
        return len(cpu.unread)

    def read(self, count: int = -1) -> Any:
        cpu.spend(CALL_US)
        cpu.wait(self._timeout_us, lambda: len(cpu.unread) >= max(count, 1))
        return self._take(len(cpu.unread) if count < 0 else count)

    def readline(self) -> Any:
        cpu.spend(CALL_US)
        cpu.wait(self._timeout_us, lambda: b"\n" in cpu.unread)
        return self._take(cpu.unread.find(b"\n") + 1 or len(cpu.unread))

    def readinto(self, buffer: Any, count: int | None = None) -> int | None:
        data = Serial.read(self, len(buffer) if count is None else count) or b""
        buffer[: len(data)] = data
        return len(data) or None

    def write(self, data: Any) -> int:
        data = as_bytes(data)
        cpu.print(data)
        return len(data)

    def flush(self) -> None:
        """What is written has already gone."""

    def _take(self, count: int) -> Any:
        data, cpu.unread = cpu.unread[:count], cpu.unread[count:]
        return data or None


class Console(Serial):
    """Text, over `buffer`."""

    buffer = Serial()

    def _take(self, count: int) -> Any:
        return "".join(chr(byte) for byte in super()._take(count) or b"")


class UART(Serial):
    def __init__(self, id: int, baudrate: int = 115200, *args: Any, **settings: Any) -> None:
        self._free_us = 0.0
        self.init(baudrate, **settings)

    def init(self, baudrate: int = 115200, *args: Any, timeout: int = 0, **settings: Any) -> None:
        self._byte_us, self._timeout_us = 10**7 / baudrate, 1000 * timeout

    def write(self, data: Any) -> int:
        """It waits while its buffer is full."""
        count = super().write(data)
        self._free_us = max(self._free_us, cpu.now_us) + count * self._byte_us
        cpu.sleep(self._free_us - _UART_BUFFER * self._byte_us - cpu.now_us)
        return count

    def txdone(self) -> bool:
        cpu.spend(CALL_US)
        return cpu.now_us >= self._free_us

    def deinit(self) -> None:
        """It holds nothing to free."""
