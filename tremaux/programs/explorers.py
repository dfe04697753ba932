"""Finds an explorer by name: a built-in one, `file.py:function` or `module:function`."""

import importlib
import importlib.util
import inspect
import sys
import unicodedata
from collections.abc import Callable
from dataclasses import dataclass
from functools import partial
from pathlib import Path
from types import ModuleType
from typing import Any, NoReturn

from tremaux.robot.errors import InputError, suggest
from tremaux.robot.explorers import BUILT_IN
from tremaux.robot.explorers.order import preference
from tremaux.robot.mouse import Explorer, Mouse

MMS_PREFIX = "mms:"
THINK_LIMIT_S = 10


class ExplorerImportError(InputError):
    """The user's module failed as it loaded. Its cause has the traceback to show them."""


class OptionError(InputError):
    def __init__(self, option: str, message: str) -> None:
        super().__init__(message)
        self.option = option


@dataclass(frozen=True)
class MmsProgram:
    """Stands for an explorer, though the mms host drives it and not the run loop."""

    command: str
    timeout_s: float | None = None
    dir: str = "."

    def __call__(self, mouse: Mouse) -> NoReturn:
        raise InputError("an mms program cannot be part of another explorer, nor of a race.")


def load_explorer(name: str, /, **options: Any) -> Explorer:
    """The explorer called `name`, with `options` as its keyword arguments."""
    if name.startswith(MMS_PREFIX):
        return _mms_program(name.removeprefix(MMS_PREFIX), options)
    function = BUILT_IN.get(built_in_name(name)) or _import_explorer(name)
    _check_options(name, function, options)
    return partial(function, **options) if options else function


def is_users_code(name: str) -> bool:
    """Whether it is a user's Python, which runs in this process and may do anything."""
    return name not in BUILT_IN and not name.startswith(MMS_PREFIX)


def guarded(name: str, explorer: Explorer, limit_s: float = THINK_LIMIT_S) -> Explorer:
    """A user's explorer with a limit on each move, unless that is 0; any other as it is."""
    if not (limit_s and is_users_code(name)):
        return explorer
    from tremaux.programs.think_limit import with_think_limit

    return with_think_limit(explorer, limit_s)


def built_in_name(name: str) -> str:
    """`Trémaux` is `tremaux`, and `Left hand` is `left-hand`."""
    plain = "".join(c for c in unicodedata.normalize("NFKD", name) if not unicodedata.combining(c))
    return "-".join(plain.lower().replace("_", " ").split())


def name_of(explorer: object) -> str:
    if isinstance(explorer, MmsProgram):
        return MMS_PREFIX + explorer.command
    function = getattr(explorer, "func", explorer)
    known = (name for name, built_in in BUILT_IN.items() if built_in is function)
    return next(known, str(getattr(function, "__name__", type(function).__name__)))


def short_name(name: str) -> str:
    """The name without its file's folder."""
    return name if name.startswith(MMS_PREFIX) else Path(name).name


def split_name(name: str) -> tuple[str, str]:
    """The file or module, and the function, which a file with one explorer may leave out."""
    if name.lower().endswith(".py"):
        return name, ""
    source, _, function = name.rpartition(":")
    return source.strip(), function.strip()


def _mms_program(command: str, options: dict[str, Any]) -> MmsProgram:
    from tremaux.programs.mms import split_command

    split_command(command)
    for option, value in options.items():
        is_seconds = isinstance(value, int | float) and value >= 0
        if not {"timeout_s": is_seconds, "dir": isinstance(value, str)}.get(option):
            raise OptionError(
                option, "an mms program's options are timeout_s, in seconds, and dir, a folder."
            )
    return MmsProgram(command, **options)


def _import_explorer(name: str) -> Callable[..., Any]:
    source, wanted = split_name(name)
    if not source:
        raise InputError(
            f"unknown explorer {name!r}. {suggest(built_in_name(name), BUILT_IN)}\n"
            "Name one of your own as file.py:function or module:function."
        )
    try:
        module = _load_file(Path(source)) if source.lower().endswith(".py") else _load(source)
    except _NotFound as error:
        raise InputError(str(error)) from None
    except (Exception, SystemExit) as error:
        raise ExplorerImportError(f"{source} failed to load: {type(error).__name__}.") from error
    own: dict[str, Callable[..., Any]] = {
        k: v for k, v in vars(module).items() if inspect.isgeneratorfunction(v) and k[0] != "_"
    }
    if not wanted and len(own) == 1:
        return next(iter(own.values()))
    if not wanted and not own:
        raise InputError(f"{source} has no explorer: none of its functions has a `yield`.")
    function: Callable[..., Any] | None = getattr(module, wanted, None)
    if not callable(function):
        problem = f"has no function {wanted!r}" if wanted else "needs :function after it"
        hint = suggest(wanted, own) if own else "An explorer is a function that yields its moves."
        raise InputError(f"{source} {problem}. {hint}")
    return function


class _NotFound(Exception):
    pass


def _load_file(path: Path) -> ModuleType:
    if not path.is_file():
        raise _NotFound(f"there is no explorer file {path}.")
    _search_in(path.resolve().parent)  # so that it can import the files beside it
    # Under a name of its own, a student's random.py cannot stand in for the real one.
    spec = importlib.util.spec_from_file_location(f"_explorer_{path.stem}", path.resolve())
    if spec is None:
        raise _NotFound(f"{path} is not a Python file.")
    module = sys.modules[spec.name] = importlib.util.module_from_spec(spec)
    # Compiled afresh: cached bytecode can miss an edit made within the same second.
    exec(compile(path.read_bytes(), spec.origin or path, "exec", dont_inherit=True), vars(module))
    return module


def _load(name: str) -> ModuleType:
    _search_in(Path.cwd())
    try:
        if not all(part.isidentifier() for part in name.split(".")):
            raise ModuleNotFoundError(name=name)
        return importlib.import_module(name)
    except ModuleNotFoundError as error:
        if f"{name}.".startswith(f"{error.name}."):
            raise _NotFound(f"there is no module {name!r}. A file's name ends in .py.") from None
        raise


def _search_in(folder: Path) -> None:
    # Last on the path, so that nothing in the folder shadows a library that we import later.
    if str(folder) not in sys.path:
        sys.path.append(str(folder))


def _check_options(name: str, function: Callable[..., Any], options: dict[str, Any]) -> None:
    if not options and function in BUILT_IN.values():
        return  # reading a signature costs as much as twenty moves
    try:
        signature = inspect.signature(function)
    except ValueError:
        return
    try:
        signature.bind(None, **options)
    except TypeError as error:
        valid = list(signature.parameters)[1:]
        for option in options.keys() - valid:
            hint = suggest(option, valid) if valid else "It takes none."
            raise OptionError(
                option, f"the explorer {name} has no option {option!r}. {hint}"
            ) from None
        raise InputError(f"the explorer {name} cannot be called with a mouse: {error}.") from None
    if function in BUILT_IN.values():
        if not isinstance(options.get("seed", 0), int):
            raise OptionError(
                "seed", f"an explorer's seed must be a whole number, not {options['seed']!r}."
            )
        try:
            preference(options.get("order"), 0)
        except InputError as error:
            raise OptionError("order", str(error)) from None
