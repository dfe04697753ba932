"""A Jupyter notebook as a module that defines what the notebook defines."""

import ast
import json
import linecache
import re
import traceback
from collections.abc import Sequence
from functools import cache
from pathlib import Path
from types import CodeType
from typing import Any, NamedTuple

from tremaux.robot.errors import InputError

_SHELL_OR_MAGIC = re.compile(r"(\s*)(?:[\w, ]+=\s*)?[%!?].*|(\s*)[\w.]+\?\??\s*")
_WRAPS_PYTHON = "time", "capture", "prun", "timeit"


class Notebook(NamedTuple):
    cells: list[tuple[str, str]]
    """A name for tracebacks, and the Python, of each code cell."""
    files: dict[str, str]
    """What its %%writefile cells write."""


def read_notebook(path: Path) -> Notebook:
    try:
        stored = json.loads(path.read_bytes())["cells"]
        sources = ["".join(c.get("source", "")) for c in stored if c["cell_type"] == "code"]
    except (ValueError, KeyError, TypeError, AttributeError, RecursionError):
        raise InputError(f"{path.name} is damaged, or is no Jupyter notebook.") from None
    notebook = Notebook([], {})
    for number, source in enumerate(sources, 1):
        if magic := re.match(r"\s*%%(\w+)(.*)", source):
            source, words = source[magic.end() :], magic[2].split()
            if magic[1] in ("writefile", "file") and words:
                name = words[-1].strip("\"'").rpartition("/")[2]
                before = notebook.files.get(name, "") if "-a" in words else ""
                notebook.files[name] = f"{before}{source[1:]}\n"
            if magic[1] not in _WRAPS_PYTHON:
                continue
        notebook.cells.append((f"{path.name}, code cell {number}", _without_magics(source)))
    return notebook


def _without_magics(source: str) -> str:
    """Only lines that Python refuses are blanked: one in a string or a formula may begin with %."""
    lines = source.split("\n")
    for _ in range(min(len(lines), 200)):
        try:
            ast.parse("\n".join(lines))
            break
        except SyntaxError as error:
            index = min(error.lineno or 1, len(lines)) - 1
            if not (magic := _SHELL_OR_MAGIC.fullmatch(lines[index])):
                break
            lines[index] = f"{magic[1] or magic[2] or ''}pass"
        except (ValueError, RecursionError, MemoryError):
            break
    return "\n".join(lines)


def as_module(notebook: Notebook, function: str) -> str:
    call = f"_run_cells(globals(), {notebook.cells!a}, {function!a})"
    return f"from {__name__} import run_cells as _run_cells\n{call}\n"


def run_cells(namespace: dict[str, Any], cells: Sequence[tuple[str, str]], function: str) -> None:
    """As in Jupyter, an error undoes nothing else. It counts only if `function` is left unmade."""
    last_error: BaseException | None = None
    for name, source in cells:
        try:
            statements = _statements(name, source, function)
        except SyntaxError as error:
            traceback.print_exception(error.with_traceback(None))
            last_error = error if function in source else last_error
            continue
        for statement in statements:
            try:
                exec(statement, namespace)
            except (Exception, SystemExit) as error:
                traceback.print_exception(error.with_traceback(error.__traceback__.tb_next))  # type: ignore[union-attr]
                last_error = error if function in statement.co_names else last_error
    if last_error and function not in namespace:
        raise last_error


@cache
def _statements(name: str, source: str, function: str) -> list[CodeType]:
    """A cell's statements, but for those that only try `function` out."""
    linecache.cache[name] = len(source), None, source.splitlines(keepends=True), name
    statements = []
    for statement in ast.parse(source, name).body:
        uses = {type(n.ctx) for n in ast.walk(statement) if getattr(n, "id", "") == function}  # type: ignore[attr-defined]
        if uses != {ast.Load} or isinstance(statement, ast.FunctionDef | ast.ClassDef):
            statements.append(compile(ast.Module([statement], []), name, "exec", dont_inherit=True))
    return statements
