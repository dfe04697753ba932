"""A Jupyter notebook as a module that defines what the notebook defines."""

import ast
import io
import linecache
import re
import traceback
from collections.abc import Iterable, Iterator, Sequence
from functools import cache
from pathlib import Path
from types import CodeType, SimpleNamespace
from typing import Any, NamedTuple

from tremaux.files import open_json
from tremaux.grade.errors import NothingToGrade

_SHELL_OR_MAGIC = re.compile(r"(\s*)(?:[\w, ]+=\s*)?[%!?].*|(\s*)[\w.]+\?\??\s*")
_WRAPS_PYTHON = "time", "capture", "prun", "timeit"
_MAX_CODE = 4 * 10**6
_MAX_CELLS = 10_000
_MAX_VALUES = 20_000_000
_READ_BYTES = 2**20
_MAX_REPAIRS = 200
MAX_PARSED = 500_000
"""Of one file's source. Parsing takes up to 500 times its size in memory."""


class Notebook(NamedTuple):
    cells: list[tuple[str, str]]
    """A name for tracebacks, and the Python, of each code cell."""
    files: dict[str, str]
    """What its %%writefile cells write."""


def read_notebook(path: Path) -> Notebook:
    sources = _code_cells(path)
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


def _code_cells(path: Path) -> list[str]:
    """The file is read as a stream, because outputs can take many times their size in memory."""
    import ijson  # type: ignore[import-untyped]

    with open_json(path) as text:
        file = SimpleNamespace(read=lambda size: text.read(size).encode())  # ijson takes UTF-8
        try:
            return list(_sources(ijson.basic_parse(file, buf_size=_READ_BYTES), path.name))
        except (ijson.JSONError, ValueError, ArithmeticError):
            raise NothingToGrade(f"{path.name} is damaged, or is no Jupyter notebook.") from None


def _sources(events: Iterable[tuple[str, Any]], name: str) -> Iterator[str]:
    """Picks `cells[].source` out of the parser's events, where `cell_type` is `code`."""
    depth = cells = size = 0
    section = key = kind = ""
    source, over = io.StringIO(), f"{name} is too large to read: it has over"
    for number, (event, value) in enumerate(events):
        if number > _MAX_VALUES:
            raise NothingToGrade(f"{over} {_MAX_VALUES:,} lines and values. Clear its outputs.")
        if event in ("start_map", "start_array"):
            depth += 1
        elif event in ("end_map", "end_array"):
            depth -= 1
            if depth == 2 and section == "cells":
                cells += 1
                if kind == "code":
                    size += source.tell()
                    if size > _MAX_CODE or cells > _MAX_CELLS:
                        raise NothingToGrade(
                            f"{over} {_MAX_CODE // 10**6} MB of code or {_MAX_CELLS:,} cells."
                        )
                    yield source.getvalue()
                source, key, kind = io.StringIO(), "", ""
        elif event == "map_key":
            section, key = (value, "") if depth == 1 else (section, value if depth == 3 else key)
        elif event == "string" and key == "cell_type":
            kind = value
        elif event == "string" and key == "source" and source.tell() <= _MAX_CODE:
            source.write(value[: _MAX_CODE + 1])
    if not cells:
        raise ValueError


def _without_magics(source: str) -> str:
    """Only lines that Python refuses are blanked: one in a string or a formula may begin with %."""
    if len(source) > MAX_PARSED or not re.search(r"[%!?]", source):
        return source
    lines = source.split("\n")
    for _ in range(min(_MAX_REPAIRS, 20 * MAX_PARSED // len(source))):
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
