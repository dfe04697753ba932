"""The table of parts. A file here that has a `Part` with a `kind` adds that kind."""

from collections.abc import Iterable
from functools import cache
from importlib import import_module
from inspect import getmembers, isclass
from pathlib import Path
from pkgutil import iter_modules

from tremaux.sim.physics.parts.part import Part

COMMONEST = ("mpu6050", "ssd1306", "vl53l0x")
"""Of the kinds that share an I2C address, the ones to suggest first."""


@cache
def shipped_parts() -> dict[str, type[Part]]:
    """Our parts' classes by kind, to subclass."""
    return _parts_in(found.name for found in iter_modules(__path__))


@cache
def shipped_part(kind: str) -> type[Part] | None:
    """It imports only the files that name that kind, so unused parts do not slow the start."""
    files = (file for folder in __path__ for file in Path(folder).glob("[!_]*.py"))
    naming = (file.stem for file in files if f'"{kind}"' in file.read_text("utf-8"))
    return _parts_in(naming).get(kind) or shipped_parts().get(kind)


def _parts_in(names: Iterable[str]) -> dict[str, type[Part]]:
    modules = (import_module(f"{__name__}.{name}") for name in names)
    classes = (member for module in modules for _, member in getmembers(module, isclass))
    return {part.kind: part for part in classes if issubclass(part, Part) and part.kind}
