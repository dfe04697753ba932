"""The `sim` section: a program that drives the motors itself, and what is done to it."""

from dataclasses import dataclass, field
from math import inf
from pathlib import Path
from typing import Annotated

from tremaux.config.node import Node
from tremaux.emulators.constants import Value
from tremaux.emulators.table import Emulator
from tremaux.programs.actions import Action
from tremaux.programs.loading import is_file, search_in, split_name
from tremaux.robot.contest.rules import Rules
from tremaux.robot.errors import InputError


def _program(node: Node) -> str:
    """A path is from the config's folder."""
    source, function = split_name(node.text())
    if is_file(source):
        return f"{node.path(source)}:{function}".removesuffix(":")
    if source and function.isidentifier() and all(map(str.isidentifier, source.split("."))):
        search_in(node.source.folder.absolute())
        return node.text()
    return str(node.path())


def _folders(node: Node) -> tuple[Path, ...]:
    return tuple(item.path() for item in (node.items() if isinstance(node.value, list) else [node]))


def _names(node: Node) -> tuple[str, ...]:
    items = node.items() if isinstance(node.value, list) else [node]
    return tuple(dict.fromkeys(name.strip() for item in items for name in item.text().split(",")))


def _constants(node: Node) -> dict[str, Value]:
    """`config: {KP: 2}`, which `--set sim.constants.config.KP=2` gives, is `config.KP`."""
    found: dict[str, Value] = {}
    for name, entry in node.mapping().items():
        if isinstance(entry.value, dict):
            found |= {f"{name}.{inner}": value for inner, value in _constants(entry).items()}
        elif not isinstance(entry.value, str) or not (entry.value or entry.quoted):
            raise entry.expected("a number, true, false or text")
        else:  # `ON` and `NO` are more likely the program's own names
            is_name = entry.word() in ("on", "off", "yes", "no")
            found[name] = entry.value if is_name else entry.plain()
    return found


@dataclass(frozen=True, kw_only=True)
class SimKeys:
    program: Annotated[str | None, _program] = None
    """`file.py:function`, a sketch, an AVR `.elf` or `.hex`, or a MicroPython folder."""
    seconds: float | None = None
    """The simulated time allowed. By default a run ends after 600 s, or after 30 s of going
    nowhere."""
    patience_s: float | None = None
    """Give up when the robot has driven no passage in a new direction for this long."""
    rules: Rules | None = None
    """The rules of a whole contest. Without them, the run ends at the goal."""
    emulator: Emulator = "native"
    """How a sketch runs."""
    libraries: Annotated[tuple[Path, ...] | Path, _folders] = ()
    """Folders that hold a sketch's libraries."""
    constants: Annotated[dict[str, Value], _constants] = field(default_factory=dict)
    """New values for the program's constants, by name.

    Its files are not changed.
    """
    trace: Annotated[tuple[str, ...] | str, _names] = ()
    """The program's globals to plot, such as `pid.error` or `speed[0]`."""
    actions: tuple[Action, ...] = ()
    """A list of what an operator does."""

    def __post_init__(self) -> None:
        for key, limit_s in ("seconds", self.seconds), ("patience_s", self.patience_s):
            if limit_s is not None and not 0 < limit_s < inf:
                raise InputError(f"{key} must be above 0, not {limit_s:g}.")
        for folder in self.folders:
            if not folder.is_dir():
                raise InputError(f"libraries names {folder}, which is no folder.")

    @property
    def folders(self) -> tuple[Path, ...]:
        return (self.libraries,) if isinstance(self.libraries, Path) else self.libraries
