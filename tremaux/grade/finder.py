"""Picks the explorer, or the mms program, out of a submission's files, without running any."""

import ast
import re
import sys
import warnings
from collections.abc import Iterator
from contextlib import suppress
from pathlib import Path
from typing import NamedTuple

from tremaux.grade.notebook import Notebook, as_module, read_notebook
from tremaux.grade.scheme import Scheme
from tremaux.robot.errors import InputError

_USUAL_FILE, _USUAL_FUNCTION = "my_mouse", "explore"
_LARGEST_SOURCE = 2**21
_DEFINITION = re.compile(r"^def\s+(\w+)\s*\(?\s*(\w*)", re.M)


class Found(NamedTuple):
    label: str
    """As the student knows it."""
    folder: Path
    """Where it runs."""
    explorer: str = ""
    """Its name for `load_explorer`; or else it is an mms program, with a command."""
    command: str = ""
    others: tuple[str, ...] = ()
    """Explorers that were passed over."""


class _Candidate(NamedTuple):
    file: Path
    function: str
    takes_mouse: bool
    is_helper: bool = False


def find_work(root: Path, scheme: Scheme) -> Found:
    """Raises InputError, which says what there is instead."""
    with warnings.catch_warnings(action="ignore"):  # such as those about a bad escape in a string
        notebooks, problems = _read_notebooks(root)
        files = _files(root)
        candidates = [each for file in files for each in _candidates(file, notebooks.get(file))]
    if not any(c.takes_mouse for c in candidates):
        if ".py" not in (scheme.run or "") and (program := _python_mms(root, files)):
            return program
        if scheme.run and files and all(c.function != _USUAL_FUNCTION for c in candidates):
            return Found(scheme.run, _program_folder(root, files), command=scheme.run)
    if candidates:
        return _best(root, candidates, notebooks, scheme.explorer or "")
    raise InputError(problems[0] if problems else _why_none(root, files))


def _files(root: Path) -> list[Path]:
    return sorted((p for p in root.rglob("*") if p.is_file()), key=lambda p: (len(p.parts), p))


def _read_notebooks(root: Path) -> tuple[dict[Path, Notebook], list[str]]:
    notebooks, problems = {}, []
    for path in (file for file in _files(root) if file.suffix.lower() == ".ipynb"):
        try:
            notebook = notebooks[path] = read_notebook(path)
        except InputError as error:
            problems.append(str(error))
            continue
        for name, text in notebook.files.items():
            if re.fullmatch(r"\w[\w.-]{0,80}", name):
                with suppress(OSError), path.with_name(name).open("xb") as file:
                    file.write(text.encode(errors="replace"))
    return notebooks, problems


def _source(file: Path) -> bytes:
    is_python = file.suffix.lower() == ".py" and file.stat().st_size <= _LARGEST_SOURCE
    return file.read_bytes() if is_python else b""


def _candidates(file: Path, notebook: Notebook | None) -> Iterator[_Candidate]:
    sources = [cell[1] for cell in notebook.cells] if notebook else [_source(file)]
    statements: list[ast.stmt] = []
    for source in sources:
        try:
            statements += ast.parse(source).body if len(source) <= _LARGEST_SOURCE else []
        except (SyntaxError, ValueError, RecursionError, MemoryError):
            # It is loaded all the same, so that the student is shown Python's own message.
            text = source if isinstance(source, str) else source.decode("latin1").replace("\0", "")
            for name, first in _DEFINITION.findall(text.lstrip("\xff\xfe")):
                if name == _USUAL_FUNCTION or "yield" in text:
                    yield _Candidate(file, name, first == "mouse")
    functions = [s for s in statements if isinstance(s, ast.FunctionDef)]
    called = {
        node.func.id
        for function in functions
        for node in ast.walk(function)
        if isinstance(node, ast.Call) and getattr(node.func, "id", function.name) != function.name
        if isinstance(node.func, ast.Name)
    }
    for function in functions:
        name, names = function.name, [a.arg for a in function.args.posonlyargs + function.args.args]
        needed = len(names) - len(function.args.defaults)
        yields = any(isinstance(node, ast.Yield | ast.YieldFrom) for node in ast.walk(function))
        if name == _USUAL_FUNCTION or (yields and names and needed <= 1):
            yield _Candidate(file, name, names[:1] == ["mouse"], name in called)
    for statement in statements:
        if isinstance(statement, ast.Assign):
            bound = [getattr(target, "id", "") for target in statement.targets]
        elif isinstance(statement, ast.ImportFrom) and "tremaux" in (statement.module or ""):
            bound = [alias.asname or "" for alias in statement.names]
        else:
            continue
        if _USUAL_FUNCTION in bound:
            yield _Candidate(file, _USUAL_FUNCTION, True)


def _best(
    root: Path, candidates: list[_Candidate], notebooks: dict[Path, Notebook], asked: str
) -> Found:
    names_only_a_file = "." in asked and ":" not in asked
    file, _, function = (asked + ":" * names_only_a_file).rpartition(":")

    def merit(candidate: _Candidate) -> tuple[object, ...]:
        stem = candidate.file.stem.lower()
        return (
            candidate.function == function,
            stem == Path(file).stem.lower(),
            not re.match(r"test_|conftest|.*_test$", stem),
            candidate.takes_mouse or candidate.function == _USUAL_FUNCTION,
            stem == _USUAL_FILE,
            candidate.function == _USUAL_FUNCTION,
            not candidate.is_helper and not candidate.function.startswith("_"),
            -len(candidate.file.parts),
            candidate.file not in notebooks,
        )

    def label(candidate: _Candidate) -> str:
        return f"{candidate.file.relative_to(root).as_posix()}:{candidate.function}"

    best = max(reversed(candidates), key=merit)  # of equals, the last to be defined
    rivals = (c for c in candidates if c.takes_mouse and not c.is_helper)
    others = tuple(name for name in dict.fromkeys(map(label, rivals)) if name != label(best))
    path = best.file
    if path in notebooks:
        path = path.with_name("_notebook.py")
        path.write_text(as_module(notebooks[best.file], best.function), "ascii")
    return Found(label(best), path.parent, explorer=f"{path}:{best.function}", others=others)


def _python_mms(root: Path, files: list[Path]) -> Found | None:
    """A program made from mms's Python template: Main.py beside API.py, or the two in one."""
    speakers = [f for f in files if re.search(rb"""["']moveForward""", _source(f))]
    if not speakers:
        return None
    beside = [f for f in files if f.parent == speakers[0].parent and _source(f)]
    main = max(beside, key=lambda f: (f.stem.lower() == "main", f.stem.lower() != "api"))
    command = f'"{sys.executable}" "./{main.name}"'
    return Found(main.relative_to(root).as_posix(), main.parent, command=command)


def _program_folder(root: Path, files: list[Path]) -> Path:
    """The topmost folder with more in it than documents and zips."""
    documents = ".zip", ".pdf", ".txt", ".md", ".html", ".doc", ".docx"
    code = (f for f in files if f.suffix.lower() not in documents or f.name == "CMakeLists.txt")
    return next((file.parent for file in code), root)


def _why_none(root: Path, files: list[Path]) -> str:
    if not files:
        return "No explorer was found: there is no file."
    names = ", ".join(f.relative_to(root).as_posix()[:60] for f in files[:3])
    names += f" and {len(files) - 3:,} more" * (len(files) > 3)
    suffixes = {file.suffix.lower() for file in files}
    for file in files:
        try:
            with warnings.catch_warnings(action="ignore"):
                ast.parse(_source(file))
        except (SyntaxError, ValueError, RecursionError, MemoryError) as error:
            return f"No explorer was found. {file.name} has a {type(error).__name__}: {error}."
    if suffixes & {".py", ".ipynb"}:
        why = "An explorer is a function that takes the mouse, and has a `yield`."
    elif suffixes & {".c", ".cpp", ".java"}:
        why = "An mms program is graded only with a --run command."
    elif suffixes & {".rar", ".7z", ".tar", ".gz", ".tgz"}:
        why = "The only archives that are opened are zips."
    else:
        why = "It must be in a .py or .ipynb file."
    return f"No explorer was found in {names}. {why}"
