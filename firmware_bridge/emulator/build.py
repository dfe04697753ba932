"""Compiles sketches and the simavr wiring, and keeps the results in the user's cache."""

import hashlib
import os
import shutil
import subprocess
import sys
import tempfile
from collections.abc import Callable, Mapping, Sequence
from contextlib import suppress
from functools import cache
from pathlib import Path

from tremaux.robot.errors import InputError

_PREFIXES = ("/usr", "/usr/local", "/opt/homebrew")
_ARDUINO = Path("/usr/share/arduino/hardware")
_PACKAGES = "gcc gcc-avr avr-libc arduino-core-avr arduino-builder libsimavr-dev libelf-dev"


def missing_packages() -> list[str]:
    """The Debian packages that the emulator needs and cannot find."""
    found = {
        "gcc": shutil.which("cc"),
        "gcc-avr": shutil.which("avr-g++"),
        "avr-libc": _find("lib/avr/include/avr/io.h") or _find("avr/include/avr/io.h"),
        "arduino-core-avr": (_ARDUINO / "arduino" / "avr").is_dir(),
        "arduino-builder": shutil.which("arduino-builder"),
        "libsimavr-dev": _find("include/simavr/sim_avr.h"),
        "libelf-dev": _find("include/libelf.h"),
    }
    return [package for package in _PACKAGES.split() if not found[package]]


def flash_image(files: Mapping[str, bytes]) -> bytes:
    """What a sketch puts in the flash of an Arduino Nano."""

    def build(folder: Path, product: Path) -> None:
        sketch = next(folder / name for name in files if name.endswith(".ino"))
        output = folder.parent / "build"
        output.mkdir()
        # Debian's core does not compile without DECIMAL_DIG, nor find ctags without its builder.
        _run(
            *("arduino-builder", "-compile", "-fqbn", "arduino:avr:nano:cpu=atmega328"),
            *(
                "-hardware",
                _ARDUINO,
                "-hardware",
                "/usr/share/arduino-builder",
                "-tools",
                "/usr/bin",
            ),
            *("-prefs", "compiler.cpp.extra_flags=-DDECIMAL_DIG=__DECIMAL_DIG__"),
            *("-build-path", output, sketch),
        )
        _run("avr-objcopy", "-O", "binary", "-R", ".eeprom", output / f"{sketch.name}.elf", product)

    return _cached(files, ".bin", build).read_bytes()


def wiring_library() -> Path:
    def build(folder: Path, product: Path) -> None:
        headers = _find("include/simavr") or Path()
        _run(
            *("cc", "-O2", "-shared", "-fPIC", folder / "nano.c", "-o", product),
            *(f"-I{headers}", f"-L{headers.parent.parent / 'lib'}", "-lsimavr"),
        )

    return _cached({"nano.c": Path(__file__).with_name("nano.c").read_bytes()}, ".so", build)


def _cached(files: Mapping[str, bytes], suffix: str, build: Callable[[Path, Path], None]) -> Path:
    """Two builds at once do no harm: each renames a finished product into place."""
    if missing := missing_packages():
        raise InputError(
            f"emulating an Arduino needs packages that are missing: {', '.join(missing)}.\n"
            f"On Debian or Ubuntu: sudo apt install {' '.join(missing)}\n"
            "`--firmware micropython` needs nothing installed."
        )
    simavr = _find("include/simavr/sim_avr.h")
    recipe = sorted(files.items()), Path(__file__).read_bytes(), simavr and simavr.read_bytes()
    product = _cache_folder() / (hashlib.sha256(repr(recipe).encode()).hexdigest()[:24] + suffix)
    if not product.exists():
        with tempfile.TemporaryDirectory() as scratch:
            folder = Path(scratch, "source")
            folder.mkdir()
            for name, data in files.items():
                (folder / name).write_bytes(data)
            partial = product.with_suffix(f".{Path(scratch).name}")
            build(folder, partial)
            partial.replace(product)
    return product


@cache
def _cache_folder() -> Path:
    with suppress(OSError, RuntimeError):
        usual = "Library/Caches" if sys.platform == "darwin" else ".cache"
        folder = Path(os.environ.get("XDG_CACHE_HOME") or Path.home() / usual, "tremaux")
        folder.mkdir(parents=True, exist_ok=True)
        if os.access(folder, os.W_OK):
            return folder
    return Path(tempfile.mkdtemp(prefix="tremaux-"))


def _find(relative: str) -> Path | None:
    return next((path for p in _PREFIXES if (path := Path(p, relative)).exists()), None)


def _run(*command: str | Path) -> None:
    done = subprocess.run(command, capture_output=True, text=True, errors="replace", check=False)
    if done.returncode:
        last: Sequence[str] = (done.stdout + done.stderr).strip().splitlines()[-12:]
        raise InputError("\n".join([f"{command[0]} failed while building the emulator:", *last]))
