"""Tells from what Python files import which board they are for, without running them."""

import os
import re
from collections.abc import Iterator
from contextlib import suppress
from pathlib import Path

from tremaux.files import decode, read_bytes
from tremaux.robot.errors import InputError

_MAX_BYTES, _MAX_FILES = 2 << 20, 200
_MICROPYTHON = re.compile(r"machine|micropython|network|rp2|esp32|pyb|u(time|asyncio|machine)")
_PLATFORMS = {
    "a Raspberry Pi": r"RPi|RPIO|gpiozero|wiringpi2?|pigpio|lgpio|gpiod|smbus2?|picamera2?",
    "CircuitPython": r"board|digitalio|analogio|busio|pwmio|rotaryio|pulseio|adafruit_\w+",
    "a LEGO hub": r"ev3dev2?|pybricks|spike",
    "a micro:bit": r"microbit",
}
"""Those that are not simulated, by the modules that give them away."""
# Not `ast`, since a program for a Raspberry Pi may be in Python 2.
_IMPORT = re.compile(r"^([ \t]*)(?:from +(\w+)[\w.]* +import|import +([\w., ]+))", re.M)
_YIELD = re.compile(r"^[^#\n]*\byield\b", re.M)


def is_micropython(file: Path) -> bool:
    """Whether this file is a board's program, and not a controller, which must yield."""
    if file.suffix.lower() != ".py" or not (text := _text(file)):
        return False
    if _YIELD.search(text):
        return any(map(_MICROPYTHON.fullmatch, _outside_modules(file, nested=False)))
    imported = _outside_modules(file, nested=True)
    return file.name == "main.py" or any(map(_MICROPYTHON.fullmatch, imported))


def check_platform(path: Path) -> None:
    """Raises InputError if this file, or this folder's program, is for one that we lack."""
    files = [path]
    if os.path.isdir(path):  # noqa: PTH112 (this one never raises)
        files = [*path.glob("main.py")] or sorted(path.glob("*.py"))[:_MAX_FILES]
    for file in files:
        # A controller or MicroPython may try such an import, and do without.
        may_try = _YIELD.search(_text(file)) or "machine" in _outside_modules(file, nested=True)
        for module in _outside_modules(file, nested=not may_try):
            for platform, names in _PLATFORMS.items():
                if re.fullmatch(names, module) and not any(file.parent.glob(f"*/{module}.py")):
                    raise InputError(
                        f"{file} needs {module}, so it is for {platform}, which is not simulated. "
                        "Write its motor and sensor calls again with MicroPython's `machine`, or "
                        "make it a Python controller: see docs/reference/sim.md."
                    )


def names_used(file: Path) -> set[str]:
    """Every word in it and in the modules that it imports, which has the files that they open."""
    texts = (_text(each) for each in _reached(file, nested=True))
    return {word for text in texts for word in re.findall(r"[\w-]+", text)}


def _outside_modules(file: Path, nested: bool) -> list[str]:
    imported = (name for each in _reached(file, nested) for name in _imports(each, nested))
    return [name for name in imported if not _sources(name, file.parent)]


def _reached(file: Path, nested: bool) -> list[Path]:
    files = [file]
    for each in files:
        found = (path for name in _imports(each, nested) for path in _sources(name, file.parent))
        files += [path for path in dict.fromkeys(found) if path not in files]
        del files[_MAX_FILES:]
    return files


def _sources(module: str, folder: Path) -> list[Path]:
    patterns = (f"{lib}{module}{end}" for lib in ("", "lib/") for end in (".py", "/*.py"))
    return sorted(path for pattern in patterns for path in folder.glob(pattern))


def _imports(file: Path, nested: bool) -> Iterator[str]:
    """`nested` includes those under a `try`, an `if` or a function."""
    for indent, source, names in _IMPORT.findall(_text(file)):
        if nested or not indent:
            yield from re.findall(r"(?:^|,) *(\w{1,99})", source or names)


def _text(file: Path) -> str:
    with suppress(InputError):  # whatever runs the file reports that
        if os.path.isfile(file):  # noqa: PTH113 (reading would empty a pipe)
            return decode(read_bytes(file, _MAX_BYTES))
    return ""
