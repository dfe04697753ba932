"""The names of our firmwares, apart so that reading a config imports no emulator."""

from typing import Literal, get_args

from tremaux.robot.errors import InputError, suggest

Firmware = Literal["arduino", "avr", "micropython"]
"""`arduino` is built for this computer, and `avr` is the same sketch in simavr."""


def check_firmware_name(name: str) -> str:
    if name == "ukmarsbot":
        raise InputError("the firmware 'ukmarsbot' is now called 'avr'. Use that name.")
    if name not in get_args(Firmware):
        raise InputError(f"unknown firmware {name!r}. {suggest(name, get_args(Firmware))}")
    return name
