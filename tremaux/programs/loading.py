"""Imports a user's code, named as `file.py:name` or `module:name`."""

import importlib
import importlib.util
import inspect
import sys
from collections.abc import Callable, Iterable
from functools import cache
from importlib.machinery import SourceFileLoader
from pathlib import Path
from types import ModuleType
from typing import Any

from tremaux.programs.local_modules import LocalModules
from tremaux.robot.errors import InputError, suggest

_modules_in = cache(LocalModules)


class LoadFailed(InputError):
    """The user's module failed as it loaded. Its cause has the traceback to show them."""


class OptionError(InputError):
    def __init__(self, option: str, message: str) -> None:
        super().__init__(message)
        self.option = option


class _NotFound(Exception):
    pass


def split_name(name: str) -> tuple[str, str]:
    """The file or module, and the name in it, which a file may leave out."""
    if is_file(name):
        return name, ""
    source, _, member = name.rpartition(":")
    return source.strip(), member.strip()


def is_file(source: str) -> bool:
    return source.lower().endswith(".py")


def load_module(source: str, role: str) -> ModuleType:
    """`role` says what it should hold, such as `explorer`."""
    try:
        with _modules_in(
            Path(source).resolve().parent if is_file(source) else Path.cwd()
        ).loading():
            return _load_file(Path(source), role) if is_file(source) else _import(source)
    except _NotFound as error:
        raise InputError(str(error)) from None
    except (Exception, SystemExit) as error:
        raise LoadFailed(f"{source} failed to load: {type(error).__name__}.") from error


def locate_code(
    name: str, path: Callable[[str], Path], folder: Path, group: str, ours: Iterable[str]
) -> tuple[str, str]:
    """A user's `kind` as a log records it, and as `load_subclass` takes it.

    It is `file.py:Class`, `module:Class` or the name of an entry point in `group`.
    """
    source, member = split_name(name)
    if is_file(source):
        name = f"{path(source).absolute()}:{member}".removesuffix(":")
    elif source:
        search_in(folder.absolute())
    else:
        from importlib.metadata import entry_points

        installed = {p.name: f"{p.module}:{p.attr}" for p in entry_points(group=group)}
        if name not in installed:
            raise InputError(
                f"unknown name {name!r}. {suggest(name, [*ours, *installed])}\n"
                "Name one of your own as file.py:Class or module:Class."
            )
        return name, installed[name]
    return name, name


def load_subclass(name: str, base: type, role: str, public_name: str) -> Any:
    """The subclass of `base` in a file or module. Its only one need not be named."""
    source, wanted = split_name(name)
    module = load_module(source, role)
    classes = {k: v for k, v in vars(module).items() if inspect.isclass(v) and base in v.__mro__}
    own = [name for name, kind in classes.items() if kind.__module__ == module.__name__]
    found: Any = classes.get(wanted or (own[0] if len(own) == 1 else ""))
    if found is None:
        problem = (
            f"has no {base.__name__} subclass {wanted!r}" if wanted else "needs :Class after it"
        )
        hint = suggest(wanted, own) if own else f"A {role} is a subclass of {public_name}."
        raise InputError(f"{source} {problem}. {hint}")
    if missing := sorted(found.__abstractmethods__):
        raise InputError(f"the {role} {found.__name__} must define {' and '.join(missing)}.")
    return found


def check_options(
    what: str, function: Callable[..., Any], options: dict[str, Any], /, *ours: None, **named: None
) -> None:
    """Raise InputError unless `function` takes `options` beside the arguments that we pass."""
    try:
        signature = inspect.signature(function)
    except ValueError:
        return
    try:
        signature.bind(*ours, **named, **options)
    except TypeError as error:
        valid = [name for name in list(signature.parameters)[len(ours) :] if name not in named]
        for option in options.keys() - valid:
            hint = suggest(option, valid) if valid else "It takes none."
            raise OptionError(option, f"{what} has no option {option!r}. {hint}") from None
        how = "called with a mouse" if ours else "opened"
        raise InputError(f"{what} cannot be {how}: {error}.") from None


def search_in(folder: Path) -> None:
    # Last on the path, so that nothing in the folder shadows a library that we import later.
    if str(folder) not in sys.path:
        sys.path.append(str(folder))


def _load_file(path: Path, role: str) -> ModuleType:
    if not path.is_file():
        raise _NotFound(f"there is no {role} file {path}.")
    search_in(path.resolve().parent)  # so that it can import the files beside it
    # Under a name of its own, a student's random.py cannot stand in for the real one.
    name, origin = f"_{role}_{path.stem}", str(path.resolve())
    loader = SourceFileLoader(name, origin)  # named, since none is found for the ending .PY
    spec = importlib.util.spec_from_file_location(name, origin, loader=loader)
    assert spec
    module = sys.modules[spec.name] = importlib.util.module_from_spec(spec)
    # Compiled afresh: cached bytecode can miss an edit made within the same second.
    exec(compile(path.read_bytes(), origin, "exec", dont_inherit=True), vars(module))
    return module


def _import(name: str) -> ModuleType:
    search_in(Path.cwd())
    try:
        if not all(part.isidentifier() for part in name.split(".")):
            raise ModuleNotFoundError(name=name)
        return importlib.import_module(name)
    except ModuleNotFoundError as error:
        if f"{name}.".startswith(f"{error.name}."):
            raise _NotFound(f"there is no module {name!r}. A file's name ends in .py.") from None
        raise
