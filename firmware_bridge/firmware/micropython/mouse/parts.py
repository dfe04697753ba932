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
_BUS_TIMEOUT_US = 5000  # a hung bus must not hold up the braking
_HALF_CLOCK_US = 5
_RANGE_VALID = 11
# ST's tuning for a VL53L0X, which sets its 33 ms for a reading: registers and their values.
_TUNING = (
    "FF01 0000 FF00 0900 1000 1100 2401 25FF 7500 FF01 4E2C 4800 3020 FF00 3009 5400 3104 3203 "
    "4083 4625 6000 2700 5006 5100 5296 5608 5730 6100 6200 6400 6500 66A0 FF01 2232 4714 49FF "
    "4A00 FF00 7A0A 7B00 7821 FF01 2334 4200 44FF 4526 4605 4040 0E06 201A 4340 FF00 3403 3544 "
    "FF01 3104 4B09 4C05 4D04 FF00 4400 4520 4708 4828 6700 7004 7101 72FE 7600 7700 FF01 0D01 "
    "FF00 8001 01F8 FF01 8E01 0001 FF00 8000"
)


def open_bus(number: int, sda_pin: int, scl_pin: int) -> "Any":
    """A part that was cut off in the middle of a byte holds SDA low, until it is clocked on."""
    pin = machine.Pin
    sda, scl = pin(sda_pin, pin.IN, pin.PULL_UP), pin(scl_pin, pin.IN, pin.PULL_UP)
    for _ in range(9):
        time.sleep_us(_HALF_CLOCK_US)
        if sda.value():
            break
        scl.init(pin.OUT, value=0)
        time.sleep_us(_HALF_CLOCK_US)
        scl.init(pin.IN, pin.PULL_UP)
    return machine.I2C(number, sda=sda, scl=scl, timeout=_BUS_TIMEOUT_US)


class Part:
    ADDRESS_BITS = 8

    _bus: "Any"
    """Given to `wake`."""

    def __init__(self, address: int) -> None:
        self._address = address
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

    def __init__(self, address: int, xshut: "int | None") -> None:
        super().__init__(address)
        self.xshut = None if xshut is None else machine.Pin(xshut)

    def shut_down(self) -> None:
        if self.xshut:
            self.xshut.init(machine.Pin.OUT, value=0)

    def wake(self, bus: "Any") -> None:
        self._bus = bus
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
        for at in range(0, len(_TUNING), 5):
            self._put(*divmod(int(_TUNING[at : at + 4], 16), 256))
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
        # With no wall in range it can give a few mm, and only its status says so.
        is_valid = self._get(0x14) >> 3 & 15 == _RANGE_VALID
        distance_mm = self._get_word(0x1E) if is_valid else NO_TARGET_MM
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
    def wake(self, bus: "Any") -> None:
        self._bus = bus
        self._put(0x6B, 1)
        self._put(0x1A, 2)  # filter at 98 Hz
        self._put(0x1B, 0x18)  # 2,000 degrees a second

    def read(self) -> int:
        """Anticlockwise, 16.4 to a degree a second."""
        return (self._get_word(0x47) ^ 0x8000) - 0x8000
