"""Tells what kind of program a name stands for, and opens it on a model."""

import os
from collections.abc import Sequence
from pathlib import Path
from typing import Literal

from tremaux.programs.controller import Control, Controller
from tremaux.programs.explorers import THINK_LIMIT_S, load_generator
from tremaux.programs.loading import split_name
from tremaux.programs.program import Emulator, Program
from tremaux.robot.errors import InputError
from tremaux.sim.physics.model import Model

Kind = Literal["controller", "sketch", "micropython"]
Source = Control | str | os.PathLike[str]

_SKETCHES = (".ino", ".pde", ".c", ".cpp", ".elf", ".hex")
_WHAT_RUNS = (
    "Name a Python controller as file.py:function, an Arduino sketch or its folder, "
    "an AVR .elf or .hex, or a folder of MicroPython with a main.py."
)


def kind_of(source: Source) -> Kind:
    if callable(source):
        return "controller"
    name = os.fspath(source)
    path = Path(name)
    if name and os.path.isdir(path):  # noqa: PTH112 (this one never raises)
        if (path / "main.py").is_file():
            return "micropython"
        if any(file.suffix.lower() in _SKETCHES for file in path.rglob("*")):
            return "sketch"
        raise InputError(f"the folder {name} holds no sketch and no main.py. {_WHAT_RUNS}")
    exists = os.path.isfile(path)  # noqa: PTH113
    if exists and path.suffix.lower() in _SKETCHES:
        return "sketch"
    if path.suffix.lower() == ".py" or (
        not exists and name.rpartition(":")[2].isidentifier() and ":" in name
    ):
        return "controller"
    problem = f"{name} is no program that we can run" if exists else f"there is no program {name}"
    raise InputError(f"{problem}. {_WHAT_RUNS}")


def open_program(
    source: Source,
    model: Model,
    emulator: Emulator = "native",
    libraries: Sequence[Path] = (),
    think_limit_s: float = THINK_LIMIT_S,
) -> Program:
    kind = kind_of(source)
    if kind != "sketch" and (emulator != "native" or libraries):
        raise InputError("an emulator and libraries are for an Arduino sketch, and this is Python.")
    if kind == "controller":
        return Controller(_load_control(source, think_limit_s), model)
    if kind == "micropython":
        from tremaux.emulators.micropython.program import MicroPythonProgram

        return MicroPythonProgram(Path(str(source)), model)
    from tremaux.programs.sketch import open_sketch

    return open_sketch(Path(str(source)), model, emulator, libraries)


def _load_control(source: Source, think_limit_s: float) -> Control:
    from tremaux.programs.think_limit import with_think_limit

    control = (
        source if callable(source) else load_generator(*split_name(os.fspath(source)), "controller")
    )
    return with_think_limit(control, think_limit_s) if think_limit_s else control  # type: ignore
