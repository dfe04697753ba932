"""Events and settings to JSON's types, and events back from them."""

import dataclasses
from collections.abc import Callable, Mapping
from functools import cache
from pathlib import PurePath
from types import NoneType, UnionType
from typing import Any, Literal, TypeVar, Union, get_args, get_origin, get_type_hints

from tremaux.robot.compass import Heading, Side, Walls

_T = TypeVar("_T")
_PLAIN = frozenset((int, str, bool, float, NoneType))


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


def _fields(kind: type) -> list[tuple[str, object]]:
    """Each field's name, and the value at which it is left out."""
    blanks: tuple[object, ...] = (None, False, ())
    return [
        (
            field.name,
            field.default if any(field.default is b for b in blanks) else dataclasses.MISSING,
        )
        for field in dataclasses.fields(kind)
    ]


def from_plain(kind: type[_T], value: Any) -> _T:
    """Raises ValueError if `value` has another shape. Unknown fields are ignored."""
    try:
        result: _T = _validator(kind)(value)  # type: ignore[arg-type]
    except ValueError as failure:
        first = failure.errors()[0]  # type: ignore[attr-defined]
        place = ".".join(str(key) for key in first["loc"] if "[" not in str(key))
        raise ValueError(f"{place or kind.__name__}: {first['msg']:.100}") from None
    return result


@cache
def _validator(kind: type) -> Callable[[Any], Any]:
    # Only pydantic's core: the rest of it takes longer to import than most logs take to read.
    from pydantic_core import SchemaValidator

    return SchemaValidator(_schema(kind)).validate_python


def _schema(hint: Any) -> Any:
    """The events cannot describe themselves to pydantic, because they also run on MicroPython."""
    from pydantic_core import core_schema as core

    origin, parts = get_origin(hint), get_args(hint)
    if hint is Walls:
        return core.no_info_after_validator_function(cache(Walls.parse), _schema(str))
    if hint in (Heading, Side):
        members = {str(member): member for member in hint}
        return core.no_info_after_validator_function(members.get, core.literal_schema([*members]))
    if origin is Literal:
        return core.literal_schema([*parts])
    if origin in (Union, UnionType):
        either = core.union_schema([_schema(part) for part in parts if part is not NoneType])
        return core.nullable_schema(either) if NoneType in parts else either
    if origin is tuple:
        items = [_schema(part) for part in parts if part is not ...]
        repeated = 0 if ... in parts else None
        return core.tuple_schema(items, variadic_item_index=repeated, fail_fast=True)
    if isinstance(hint, type) and dataclasses.is_dataclass(hint):
        hints = get_type_hints(hint)
        fields = {
            field.name: core.typed_dict_field(
                _schema(hints[field.name]), required=field.default is dataclasses.MISSING
            )
            for field in dataclasses.fields(hint)
        }
        return core.no_info_after_validator_function(
            lambda values: hint(**values), core.typed_dict_schema(fields)
        )
    if hint is float:
        return core.float_schema(strict=True, allow_inf_nan=False)
    return {"type": hint.__name__, "strict": True}  # int, str or bool
