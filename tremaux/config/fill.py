"""Fills a frozen dataclass from a Node, so that a class's fields are its YAML keys.

A field may be a bool, int, float, str, Path, Heading, Literal, tuple, dict, another such
dataclass, or any of them or None. The class checks ranges in `__post_init__`, with InputError.
"""

import dataclasses
import re
from collections.abc import Callable
from pathlib import Path
from types import NoneType, UnionType
from typing import Any, Literal, TypeVar, Union, get_args, get_origin, get_type_hints

from tremaux.config.document import read_document
from tremaux.config.node import Node, Source
from tremaux.robot.compass import Cell, Heading
from tremaux.robot.errors import InputError, suggest
from tremaux.robot.mission import to_heading

SHIPPED = Path(__file__).parents[1] / "configs"

_T = TypeVar("_T")


def fill(kind: type[_T], node: Node) -> _T:
    """An instance of the dataclass `kind`. Text in place of keys names a file that has them.

    A class with a `SHIPPED_IN` folder under configs/ can also be named by a file shipped there,
    and can start from one with the key `base`.
    """
    fields = {field.name: field for field in dataclasses.fields(kind) if field.init}  # type: ignore[arg-type]
    folder = getattr(kind, "SHIPPED_IN", None)
    keys = [*fields, "base"] if folder else list(fields)
    if isinstance(node.value, str) and folder:
        with node.blamed():
            node = read_document(locate(node, folder), keys)
    entries = node.mapping(keys)
    if folder and (base := entries.pop("base", None)):
        with base.blamed():
            inherited = read_document(locate(base, folder), fields).mapping(fields)
        entries = _overlay(inherited, entries)
    hints = get_type_hints(kind)
    values = {name: _convert(hints[name], entry) for name, entry in entries.items()}
    for name, field in fields.items():
        if name not in values and field.default is field.default_factory is dataclasses.MISSING:
            raise node.error(f"the key '{name}' is missing.")
    try:
        return kind(**values)
    except InputError as error:
        named = (entry for name, entry in entries.items() if re.search(rf"\b{name}\b", str(error)))
        raise next(named, node).error(str(error)) from None


def load(kind: type[_T], name: str | Path, origin: str) -> _T:
    """`fill` from a file, or from the name of one that ships. `origin` is the flag that gave it."""
    return fill(kind, Node(str(name), Source(origin)))


def locate(node: Node, folder: str) -> Path:
    """The user's file of that name or, failing that, the one that ships in configs/`folder`."""
    path = node.path()
    if not re.fullmatch(r"[\w-]{1,60}", node.text()) or path.is_file():
        return path
    shipped = {file.stem: file for file in sorted((SHIPPED / folder).glob("*.yaml"))}
    if (name := node.text().lower().replace("_", "-")) not in shipped:
        raise InputError(f"{node.text()!r} is no file, nor one of ours. {suggest(name, shipped)}")
    return shipped[name]


def _overlay(under: dict[str, Node], over: dict[str, Node]) -> dict[str, Node]:
    merged = under | over
    for key in under.keys() & over.keys():
        below, above = under[key].value, over[key].value
        if isinstance(below, dict) and isinstance(above, dict):
            merged[key] = dataclasses.replace(over[key], value=_overlay(below, above))
    return merged


def heading(node: Node) -> Heading:
    with node.blamed():
        return to_heading(node.text())


_SIMPLE: dict[Any, Callable[[Node], Any]] = {
    bool: Node.flag,
    int: Node.integer,
    float: Node.number,
    str: Node.text,
    Path: Node.path,
    Cell: Node.pair,
    Heading: heading,
}


def _convert(kind: Any, node: Node) -> Any:
    origin, arguments = get_origin(kind), get_args(kind)
    if origin in (Union, UnionType):
        if NoneType in arguments and (node.value is None or node.word() == "none"):
            return None
        return _convert(next(option for option in arguments if option is not NoneType), node)
    if kind in _SIMPLE:
        return _SIMPLE[kind](node)
    if origin is Literal:
        choices = {str(choice): choice for choice in arguments}
        return choices[node.choice(choices)]
    if origin is dict:
        entries = node.mapping(get_args(arguments[0]) or None)
        return {key: _convert(arguments[1], entry) for key, entry in entries.items()}
    if origin is tuple and arguments[-1] is ...:
        return tuple(_convert(arguments[0], item) for item in node.items())
    if origin is tuple:
        if len(node.items()) != len(arguments):
            raise node.error(f"expected {len(arguments)} values, not {len(node.items())}.")
        return tuple(map(_convert, arguments, node.items()))
    return fill(kind, node)
