"""The table of processors that run a program from its files."""

from pathlib import Path
from pkgutil import resolve_name
from typing import TYPE_CHECKING, Literal

if TYPE_CHECKING:
    from tremaux.emulators.child import ChildProcessor

# Each is imported on demand. By default a program gets the first that can run it.
PROCESSORS = {
    "micropython": "tremaux.emulators.micropython.processor:MicroPythonProcessor",
    "native": "tremaux.emulators.native.processor:NativeProcessor",
    "avr": "tremaux.emulators.simavr.processor:SimavrProcessor",
}

Emulator = Literal["native", "avr"]
"""Those that a user can ask for."""
DEFAULT_EMULATOR: Emulator = "native"


def processor_class(name: str) -> "type[ChildProcessor]":
    processor: type[ChildProcessor] = resolve_name(PROCESSORS[name])
    return processor


def choose_processor(path: Path, emulator: str = DEFAULT_EMULATOR) -> str | None:
    """The one asked for, if that can run the program at `path`, or else the first that can."""
    names = PROCESSORS if emulator == DEFAULT_EMULATOR else [emulator, *PROCESSORS]
    return next((name for name in names if processor_class(name).can_run(path)), None)
