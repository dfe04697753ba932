"""The parts on the I2C bus: VL53L0X and VL6180X range finders, and an MPU6050 gyro.

Each raises OSError if its part does not answer. Reading allocates nothing.
"""

TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import Any

    machine: Any
    time: Any
else:
    import time

    import machine

NOT_READY, NO_TARGET_MM = -1, 8190
_BOOT_ADDRESS, _BOOT_MS = 0x29, 2
_ENODEV, _ETIMEDOUT = 19, 110


class Part:
    ADDRESS_BITS = 8

    def __init__(self, bus: "Any", address: int) -> None:
        self._bus, self._address = bus, address
        self._byte, self._word = bytearray(1), bytearray(2)

    def _get(self, register: int) -> int:
        self._bus.readfrom_mem_into(self._address, register, self._byte, addrsize=self.ADDRESS_BITS)
        return self._byte[0]

    def _get_word(self, register: int) -> int:
        self._bus.readfrom_mem_into(self._address, register, self._word, addrsize=self.ADDRESS_BITS)
        return self._word[0] << 8 | self._word[1]

    def _put(self, register: int, value: int) -> None:
        self._byte[0] = value
        self._bus.writeto_mem(self._address, register, self._byte, addrsize=self.ADDRESS_BITS)


class Ranger(Part):
    """They all boot at one address, so each is woken in turn by its XSHUT pin and given its own."""

    _SET_ADDRESS = 0x8A

    def __init__(self, bus: "Any", address: int, xshut: "int | None") -> None:
        super().__init__(bus, address)
        self.xshut = None if xshut is None else machine.Pin(xshut)

    def shut_down(self) -> None:
        if self.xshut:
            self.xshut.init(machine.Pin.OUT, value=0)

    def wake(self) -> None:
        if self.xshut:
            self.xshut.init(machine.Pin.IN)  # release XSHUT, to its 2.8 V pull-up
        time.sleep_ms(_BOOT_MS)
        own, self._address = self._address, _BOOT_ADDRESS
        try:
            self._put(self._SET_ADDRESS, own)
        except OSError:
            if self.xshut:  # without one, it has kept its address through our reboot
                raise
        finally:
            self._address = own
        self._start()

    def _start(self) -> None:
        raise NotImplementedError

    def read(self) -> int:
        """Millimetres, or NOT_READY."""
        raise NotImplementedError


class Vl53l0x(Ranger):
    def _start(self) -> None:
        if self._get(0xC0) != 0xEE:
            raise OSError(_ENODEV)
        self._put(0x89, self._get(0x89) | 1)  # 2.8 V on its pins
        self._put(0x88, 0)
        self._put(0x0A, 4)  # flag each new reading
        self._put(0x0B, 1)
        for step, start in (1, 0x41), (2, 0x01):  # calibrate its detectors' voltage, then phase
            self._put(0x01, step)
            self._put(0x00, start)
            began_ms = time.ticks_ms()
            while not self._get(0x13) & 7:
                if time.ticks_diff(time.ticks_ms(), began_ms) > 100:
                    raise OSError(_ETIMEDOUT)
                time.sleep_ms(1)
            self._put(0x0B, 1)
            self._put(0x00, 0)
        self._put(0x01, 0xE8)
        self._put(0x00, 2)  # range back to back

    def read(self) -> int:
        if not self._get(0x13) & 7:
            return NOT_READY
        # With any status but 11, it may give a few mm for no wall.
        distance_mm = self._get_word(0x1E) if self._get(0x14) >> 3 & 15 == 11 else NO_TARGET_MM
        self._put(0x0B, 1)
        return min(distance_mm, NO_TARGET_MM)


class Vl6180x(Ranger):
    ADDRESS_BITS = 16
    _SET_ADDRESS = 0x212

    def _start(self) -> None:
        if self._get(0x000) != 0xB4:
            raise OSError(_ENODEV)
        self._put(0x014, 4)  # flag each new reading
        self._put(0x01B, 1)  # every 20 ms,
        self._put(0x01C, 12)  # giving up on a target after 12
        self._put(0x016, 0)
        if not self._get(0x018) & 2:
            self._put(0x018, 3)

    def read(self) -> int:
        if not self._get(0x04F) & 7:
            return NOT_READY
        distance_mm = self._get(0x062)
        self._put(0x015, 1)
        return NO_TARGET_MM if distance_mm == 255 else distance_mm


class Mpu6050(Part):
    def wake(self) -> None:
        self._put(0x6B, 1)
        self._put(0x1A, 2)  # filter at 98 Hz
        self._put(0x1B, 0x18)  # 2,000 degrees a second

    def read(self) -> int:
        """Anticlockwise, 16.4 to a degree a second."""
        return (self._get_word(0x47) ^ 0x8000) - 0x8000
