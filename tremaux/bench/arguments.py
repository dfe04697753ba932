"""Tells the command line's mazes, explorers and programs apart."""

import ast
import glob
import os
from collections.abc import Sequence
from contextlib import suppress
from pathlib import Path

from tremaux.programs.explorers import MMS_PREFIX, built_in_name
from tremaux.programs.loading import is_file, split_name
from tremaux.robot.errors import InputError
from tremaux.robot.explorers import BUILT_IN
from tremaux.sim.formats import load_maze

_SKETCHES = ".ino", ".pde", ".elf", ".hex"
_ONLY_A_CONTROLLERS = {"read", "aim", "counts", "dt_s", "seconds", "sensors"}


def sort_arguments(
    names: Sequence[str], explorers: Sequence[str], programs: Sequence[str]
) -> tuple[list[str], list[str], list[str]]:
    """The same three, with `--explorer subs/*/mouse.py` meaning every such file.

    If a shell has expanded that pattern, all but its first file arrive among the mazes.
    """
    explorers, programs = (
        [file for name in given for file in _matches(name.strip())]
        for given in (explorers, programs)
    )
    mazes: list[str] = []
    for name in names:
        suffix = Path(name).suffix.lower()
        alike = [g for g in (explorers, programs) if suffix in (Path(n).suffix.lower() for n in g)]
        is_code = alike and suffix in (".py", *_SKETCHES) and not _is_maze(name)
        (alike[0] if is_code else mazes).append(name)
    if names and not mazes:
        raise InputError("those are all explorers. Name some mazes too, such as contest:16:100.")
    programs += (found := [name for name in explorers if _is_program(name)])
    return mazes, [name for name in explorers if name not in found], programs


def _matches(name: str) -> list[str]:
    file, function = split_name(name)
    if not is_file(file):
        file, function = name, ""
    if glob.escape(file) == file or name.startswith((MMS_PREFIX, "{")) or os.path.lexists(file):
        return [name]
    files = sorted(glob.glob(file, recursive=True))  # noqa: PTH207 - it may be absolute
    return [f"{match}:{function}" if function else match for match in files] or [name]


def _is_maze(name: str) -> bool:
    """A .py file may be a maze written as a list."""
    with suppress(InputError):
        return bool(load_maze(name))
    return False


def _is_program(name: str) -> bool:
    """Whether what was given as an explorer can only be a program that drives the motors."""
    if built_in_name(name) in BUILT_IN:
        return False
    file, wanted = split_name(name)
    if not is_file(file):
        return os.path.exists(name)  # noqa: PTH110 - this one never raises
    with suppress(OSError, SyntaxError, ValueError, RecursionError, MemoryError):
        for function in ast.parse(Path(file).read_bytes()).body:
            if isinstance(function, ast.FunctionDef) and wanted in ("", function.name):
                nodes, first = list(ast.walk(function)), [a.arg for a in function.args.args[:1]]
                used = {
                    n.attr for n in nodes if isinstance(n, ast.Attribute) and _is(n.value, first)
                }
                if used & _ONLY_A_CONTROLLERS and any(isinstance(n, ast.Yield) for n in nodes):
                    return True
    return False


def _is(node: ast.expr, names: list[str]) -> bool:
    return isinstance(node, ast.Name) and node.id in names
