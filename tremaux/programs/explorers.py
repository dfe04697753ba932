"""Finds an explorer by name: a built-in one, `file.py:function` or `module:function`."""

import inspect
import unicodedata
from collections.abc import Callable
from functools import partial
from pathlib import Path
from typing import Any

from tremaux.programs.loading import OptionError as OptionError
from tremaux.programs.loading import check_options, load_module
from tremaux.programs.loading import split_name as split_name
from tremaux.robot.errors import InputError, suggest
from tremaux.robot.events import MMS_PREFIX as MMS_PREFIX
from tremaux.robot.explorers import BUILT_IN
from tremaux.robot.explorers.order import preference
from tremaux.robot.mouse import Explorer

THINK_LIMIT_S = 10


def load_explorer(name: str, /, **options: Any) -> Explorer:
    """An explorer, named as in a config.

    `options` are its keyword arguments.
    """
    if name.startswith(MMS_PREFIX):
        return _mms_program(name.removeprefix(MMS_PREFIX), options)
    function = BUILT_IN.get(name) or BUILT_IN.get(built_in_name(name)) or _import_explorer(name)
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
    function = getattr(explorer, "func", explorer)
    known = (name for name, built_in in BUILT_IN.items() if built_in is function)
    return next(known, str(getattr(function, "__name__", type(function).__name__)))


def short_name(name: str) -> str:
    """The name without its file's folder."""
    return name if name.startswith(MMS_PREFIX) else Path(name).name


def _mms_program(command: str, options: dict[str, Any]) -> Explorer:
    from tremaux.programs.mms.driver import MmsProgram
    from tremaux.programs.mms.host import Limits
    from tremaux.programs.mms.program import Program, split_command

    arguments = split_command(command)
    for option, value in options.items():
        is_seconds = isinstance(value, int | float) and value >= 0
        if not {"timeout_s": is_seconds, "dir": isinstance(value, str)}.get(option):
            raise OptionError(
                option, "an mms program's options are timeout_s, in seconds, and dir, a folder."
            )
    start = partial(Program, arguments, Path(options.get("dir", ".")))
    limits = Limits(time_limit_s=options.get("timeout_s", Limits.time_limit_s))
    return MmsProgram(MMS_PREFIX + command, start, limits)


def _import_explorer(name: str) -> Callable[..., Any]:
    source, wanted = split_name(name)
    if not source:
        raise InputError(
            f"unknown explorer {name!r}. {suggest(built_in_name(name), BUILT_IN)}\n"
            "Name one of your own as file.py:function or module:function."
        )
    return load_generator(source, wanted, "explorer")


def load_generator(source: str, wanted: str, role: str) -> Callable[..., Any]:
    """The function `wanted` of a file or module or, if that is empty, its only generator."""
    module = load_module(source, role)
    own: dict[str, Callable[..., Any]] = {
        k: v for k, v in vars(module).items() if inspect.isgeneratorfunction(v) and k[0] != "_"
    }
    if not wanted and len(own) == 1:
        return next(iter(own.values()))
    if not wanted and not own:
        raise InputError(f"{source} has no {role}: none of its functions has a `yield`.")
    function: Callable[..., Any] | None = getattr(module, wanted, None)
    if not callable(function):
        problem = f"has no function {wanted!r}" if wanted else "needs :function after it"
        hint = suggest(wanted, own) if own else "None of its functions has a `yield`."
        raise InputError(f"{source} {problem}. {hint}")
    return function


def _check_options(name: str, function: Callable[..., Any], options: dict[str, Any]) -> None:
    if not options and function in BUILT_IN.values():
        return  # reading a signature costs as much as twenty moves
    check_options(f"the explorer {name}", function, options, None)
    if function in BUILT_IN.values():
        if not isinstance(options.get("seed", 0), int):
            raise OptionError(
                "seed", f"an explorer's seed must be a whole number, not {options['seed']!r}."
            )
        try:
            preference(options.get("order"), 0)
        except InputError as error:
            raise OptionError("order", str(error)) from None
