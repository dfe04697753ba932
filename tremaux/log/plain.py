"""Frozen dataclasses to JSON's types and back, guided by their annotations."""

import dataclasses
import math
import reprlib
from collections.abc import Callable, Mapping
from functools import cache
from pathlib import PurePath
from types import NoneType, UnionType
from typing import Any, Literal, TypeVar, Union, get_args, get_origin, get_type_hints

from tremaux.robot.compass import Heading, Side, Walls

_T = TypeVar("_T")
_PLAIN = frozenset((int, str, bool, float, NoneType))
_Reader = Callable[[Any], Any]


def to_plain(value: Any) -> Any:
    """A field that is None, False or empty by default is left out while it is so."""
    return value if type(value) in _PLAIN else _writer(type(value))(value)  # type: ignore[arg-type]


@cache
def _writer(kind: type) -> Callable[[Any], Any]:
    if issubclass(kind, Heading | Side | Walls):
        return cache(str)
    if issubclass(kind, tuple | list):
        return lambda items: [item if type(item) in _PLAIN else to_plain(item) for item in items]
    if issubclass(kind, Mapping):
        return lambda items: {str(key): to_plain(item) for key, item in items.items()}
    if dataclasses.is_dataclass(kind):
        fields = _fields(kind)
        return lambda value: {
            name: to_plain(item)
            for name, blank in fields
            if (item := getattr(value, name)) is not blank
        }
    if hasattr(kind, "item"):  # NumPy's numbers
        return lambda number: number.tolist()
    return str if issubclass(kind, PurePath) else repr


def from_plain(kind: type[_T], value: Any) -> _T:
    """Raises ValueError if `value` has another shape. Unknown fields are ignored."""
    try:
        result: _T = _reader(kind)(value)  # type: ignore[arg-type]
    except (TypeError, KeyError, AttributeError) as error:
        raise ValueError(f"{type(error).__name__}: {error!s:.100}") from None
    return result


@cache
def _fields(kind: type) -> list[tuple[str, object]]:
    blanks: tuple[object, ...] = (None, False, ())
    return [
        (
            field.name,
            field.default if any(field.default is b for b in blanks) else dataclasses.MISSING,
        )
        for field in dataclasses.fields(kind)
    ]


@cache
def _reader(kind: Any) -> _Reader:
    origin, arguments = get_origin(kind), get_args(kind)
    if kind is Walls:
        return Walls.parse
    if kind in (Heading, Side):
        return {str(member): member for member in kind}.__getitem__
    if origin is Literal:
        return {choice: choice for choice in arguments}.__getitem__
    if origin in (Union, UnionType):
        return _any_of([_reader(argument) for argument in arguments])
    if origin is tuple and arguments[-1] is ...:
        item = _reader(arguments[0])
        return lambda value: tuple(map(item, _checked(value, list)))
    if origin is tuple:
        items = [_reader(argument) for argument in arguments]
        return lambda value: tuple(r(v) for r, v in zip(items, _checked(value, list), strict=True))
    if isinstance(kind, type) and dataclasses.is_dataclass(kind):
        fields = {name: _reader(hint) for name, hint in get_type_hints(kind).items()}
        return lambda value: kind(**{k: fields[k](v) for k, v in value.items() if k in fields})
    return lambda value: _checked(value, kind)


def _checked(value: Any, kind: type) -> Any:
    if kind is float and type(value) in (int, float) and math.isfinite(value):
        return value
    if type(value) is not kind or kind is float:
        raise ValueError(f"{reprlib.repr(value)[:40]} is no {kind.__name__}")
    return value


def _any_of(readers: list[_Reader]) -> _Reader:
    def read(value: Any) -> Any:
        for reader in readers[:-1]:
            try:
                return reader(value)
            except (ValueError, TypeError, KeyError, AttributeError):
                continue
        return readers[-1](value)

    return read
