"""A compiled sketch in simavr, its pins wired as on a UKMARSBOT."""

import ctypes
from collections.abc import Mapping
from ctypes import c_char_p, c_double, c_int32, c_uint8, c_uint32, c_void_p
from functools import cache

from tremaux.firmware_bridge.emulator.board import EmulatedBoard, Hardware
from tremaux.firmware_bridge.emulator.build import flash_image, wiring_library
from tremaux.firmware_bridge.emulator.host import LockstepHost
from tremaux.firmware_bridge.firmware.export import sources
from tremaux.robot.errors import RobotFault

STEP_US = 2500
_BOOT_S = 0.05
_BUTTON_PIN, _BUTTON_DOWN, _SWITCHES_OFF = 6, 1023, 660
_BATTERY_PIN, _BATTERY_FULL_SCALE_MV = 7, 10000
_RAIL_MV, _DROPOUT_MV, _BROWN_OUT_MV = 5000, 1200, 2700  # the regulator needs 6.2 V to give 5
_D11, _D12 = 0, 1

Wiring = tuple[tuple[int, int], ...]
"""The analogue pin and emitter of the left side, left front, right front and right side sensors."""
ADVANCED: Wiring = ((2, _D12), (3, _D11), (0, _D11), (1, _D12))
BASIC: Wiring = ((2, _D12), (1, _D12), (1, _D12), (0, _D12))


class _Pins(ctypes.Structure):
    _fields_ = (
        ("counts", c_int32 * 2),
        ("dark", c_int32 * 8),
        ("light", c_int32 * 8 * 2),
        ("rail_mv", c_int32),
        ("duties", c_double * 2),
        ("sent_length", c_int32),
        ("sent", c_uint8 * 256),
    )


class AvrBoard(EmulatedBoard):
    """`settings` are saved in its EEPROM over the wire, as calibration would save them."""

    def __init__(
        self,
        hardware: Hardware,
        settings: Mapping[str, int],
        sketch: Mapping[str, bytes] | None = None,
        wiring: Wiring = ADVANCED,
    ) -> None:
        self._hardware, self._wiring = hardware, wiring
        image = flash_image(sketch or sources("ukmarsbot"))
        self._simavr, self._pins = _library(), _Pins()
        self._nano = self._simavr.nano_open(image, len(image), ctypes.byref(self._pins))
        if not self._nano:
            raise RobotFault("this simavr cannot emulate an ATmega328P.")
        host = LockstepHost(self)
        host.wait(_BOOT_S)
        if settings:
            host.greet()
            changes = [f"SET {name} {value}" for name, value in settings.items()]
            for command in *changes, "SAVE":
                if (reply := host.ask(command)) != "OK":
                    raise RobotFault(f"the emulated sketch answered {command} with {reply}.")
            self.reset()
            host.wait(_BOOT_S)

    def step(self, data: bytes = b"") -> bytes:
        pins, hardware = self._pins, self._hardware
        if not self._nano:
            raise RobotFault("this emulated robot has been closed.")
        if data:
            self._simavr.nano_receive(self._nano, data, len(data))
        left, right = hardware.counts()
        pins.counts[:] = -left, right
        for (pin, emitter), light in zip(self._wiring, hardware.light(), strict=True):
            pins.dark[pin], pins.light[emitter][pin] = hardware.ambient, light
        pins.dark[_BUTTON_PIN] = _BUTTON_DOWN if hardware.button else _SWITCHES_OFF
        battery_mv = hardware.battery_mv()
        pins.rail_mv = min(max(battery_mv - _DROPOUT_MV, _BROWN_OUT_MV), _RAIL_MV)
        share = battery_mv / _BATTERY_FULL_SCALE_MV * _RAIL_MV / pins.rail_mv
        pins.dark[_BATTERY_PIN] = int(1023 * share)
        if not self._simavr.nano_run(self._nano, STEP_US):
            raise RobotFault("the emulated processor crashed.")
        hardware.drive(pins.duties[0], -pins.duties[1])
        hardware.step(STEP_US / 1e6)
        self.seconds += STEP_US / 1e6
        return bytes(pins.sent[: pins.sent_length])

    def reset(self) -> None:
        self._simavr.nano_reset(self._nano)

    def hang(self) -> None:
        """Trap the sketch in an endless loop, to try its watchdog."""
        while not self._simavr.nano_hang(self._nano):
            self.step()

    def ram_used(self) -> int:
        """The most bytes of RAM that variables and the stack have taken so far."""
        return int(self._simavr.nano_ram_used(self._nano))

    def close(self) -> None:
        nano, self._nano = self._nano, None
        if nano:
            self._simavr.nano_close(nano)


@cache
def _library() -> ctypes.CDLL:
    library = ctypes.CDLL(str(wiring_library()))
    library.nano_open.argtypes = c_char_p, c_uint32, c_void_p
    library.nano_open.restype = c_void_p
    library.nano_receive.argtypes = c_void_p, c_char_p, c_uint32
    library.nano_run.argtypes = c_void_p, c_uint32
    for name in "nano_reset", "nano_hang", "nano_ram_used", "nano_close":
        getattr(library, name).argtypes = (c_void_p,)
    return library
