"""A value in a YAML document that knows where it came from, and so can explain its own errors.

Scalars stay text until their use is known. That is why `heading: N` is north and not false,
and `1e-2` is a number and not a word, whatever YAML 1.1 says of them.
"""

from __future__ import annotations

import math
import os
import re
from collections.abc import Callable, Iterable, Iterator
from contextlib import contextmanager
from dataclasses import dataclass, replace
from pathlib import Path
from typing import Any, TypeVar

from tremaux.robot.compass import Cell, Heading
from tremaux.robot.errors import InputError, suggest
from tremaux.robot.mission import to_heading

SECTIONS = ("maze", "explorer", "robot", "mission", "sim")

_T = TypeVar("_T")
_YES, _NO = ("true", "yes", "on"), ("false", "no", "off")
_NUMBER = re.compile(r"[-+]?(\d[\d_]{0,30}\.?\d{0,30}|\.\d{1,30})(e[-+]?\d{1,3})?", re.I | re.A)
_PAIR = re.compile(r"[(\[]?\s*(-?\d{1,9})\s*[x×*,; \t]\s*(-?\d{1,9})\s*[)\]]?", re.I)


class PlacedError(InputError):
    """An InputError that already names its file, line and key."""


@dataclass(frozen=True, slots=True)
class Source:
    name: str
    """A file, or a flag such as `--set`."""
    folder: Path = Path()
    """What relative paths in it start from."""
    is_log: bool = False
    """A log may come from anyone, so it must not choose a module to import."""


@dataclass(frozen=True, slots=True)
class Node:
    value: str | list[Node] | dict[str, Node] | None
    source: Source
    line: int = 0
    key: str = ""
    quoted: bool = False
    partial: bool = False
    """It holds only the keys that a dotted `--set` changes, so it replaces no others."""

    @staticmethod
    def of(value: Any, source: Source, key: str = "") -> Node:
        """The node for a value from JSON or from Python."""
        if isinstance(value, dict):
            items = {k: Node.of(v, source, f"{key}.{k}".lstrip(".")) for k, v in value.items()}
            return Node(items, source, key=key)
        if isinstance(value, list | tuple):
            return Node([Node.of(item, source, key) for item in value], source, key=key)
        return Node(None if value is None else str(value), source, 0, key, isinstance(value, str))

    def error(self, message: str) -> PlacedError:
        line = f", line {self.line}" if self.line else ""
        return PlacedError(f"{self.source.name}{line}: {self.key and f'{self.key}: '}{message}")

    @contextmanager
    def blamed(self) -> Iterator[None]:
        """Put this node's place in front of any InputError raised inside."""
        try:
            yield
        except InputError as error:
            if type(error) is not InputError or self.source.name in ("--maze", "--explorer"):
                raise
            raise self.error(str(error)) from None

    def expected(self, what: str) -> PlacedError:
        shapes = {list: "a list", dict: "keys and values", type(None): "nothing"}
        return self.error(
            f"expected {what}, not {shapes.get(type(self.value)) or repr(str(self.value)[:60])}."
        )

    def mapping(self, valid: Iterable[str] | None = None) -> dict[str, Node]:
        """Its entries. With `valid`, any other key is an error, and letter case is forgiven."""
        if self.value is None:
            return {}
        if not isinstance(self.value, dict):
            raise self.expected("keys and values")
        if valid is None:
            return dict(self.value)
        names = {plain_key(name): name for name in valid}
        for key, node in self.value.items():
            if plain_key(key) not in names:
                nested = plain_key(key) in SECTIONS and plain_key(self.key) in SECTIONS
                hint = "It is a section: remove the spaces before it." if nested else ""
                raise node.error(f"unknown key. {hint or suggest(key, names.values())}")
        return {names[plain_key(key)]: node for key, node in self.value.items()}

    def items(self) -> list[Node]:
        if not isinstance(self.value, list):
            raise self.expected("a list such as [a, b]")
        return self.value

    def text(self) -> str:
        if not isinstance(self.value, str) or not self.value:
            raise self.expected("text")
        return self.value

    def word(self) -> str | None:
        """Its text in lower case, if it is text."""
        return self.value.strip().lower() if isinstance(self.value, str) else None

    def optional(self) -> Node | None:
        return None if self.value is None or self.word() == "none" else self

    def choice(self, names: Iterable[_T]) -> _T:
        valid, text = {plain_key(str(name)): name for name in names}, self.text()
        if plain_key(text) not in valid:
            raise self.error(f"unknown name {text!r}. {suggest(text, map(str, valid.values()))}")
        return valid[plain_key(text)]

    def heading(self) -> Heading:
        with self.blamed():
            return to_heading(self.text())

    def flag(self) -> bool:
        if self.word() not in (*_YES, *_NO):
            raise self.expected("true or false")
        return self.word() in _YES

    def number(self) -> float:
        word = self.word() or ""
        digits = word.removesuffix("%").rstrip()
        if not _NUMBER.fullmatch(digits) or math.isinf(value := float(digits.replace("_", ""))):
            raise self.expected("a number such as 0.5")
        return value / 100 if word.endswith("%") else value

    def integer(self, least: int | None = None) -> int:
        word = (self.word() or "").replace("_", "")
        if re.fullmatch(r"0x[0-9a-f]{1,16}", word):  # as I2C addresses are written
            word = str(int(word, 16))
        if not _NUMBER.fullmatch(word) or not float(word).is_integer():
            raise self.expected("a whole number")
        value = int(word) if word.isdigit() else int(float(word))
        if least is not None and value < least:
            raise self.expected(f"a whole number from {least} up")
        return value

    def pair(self, what: str = "a cell such as [0, 0]") -> tuple[int, int]:
        if match := _PAIR.fullmatch(self.word() or ""):
            return int(match[1]), int(match[2])
        if isinstance(self.value, list) and len(self.value) == 2:
            return self.value[0].integer(), self.value[1].integer()
        if isinstance(self.value, list) and len(self.value) == 1:
            return self.value[0].pair(what)  # [0 0] and [0; 0] are lists of one to YAML
        if isinstance(self.value, dict) and len(xy := self.mapping("xy")) == 2:
            return xy["x"].integer(), xy["y"].integer()
        raise self.expected(what)

    def size(self) -> tuple[int, int]:
        if _NUMBER.fullmatch(self.word() or ""):
            return self.integer(1), self.integer(1)
        return self.pair("a size such as 16, 16x16 or [16, 16]")

    def path(self, text: str | None = None) -> Path:
        """A path from the document's folder. One written on Windows works anywhere."""
        text = text or self.text()
        if "\0" in text:
            raise self.expected("a file name")
        if "\\" in text and not os.path.lexists(self.source.folder / text):
            text = text.replace("\\", "/")
        return self.source.folder / os.path.expanduser(text)  # noqa: PTH111 (this one never raises)

    def plain(self) -> Any:
        """The Python value, where nothing says what type is wanted."""
        if isinstance(self.value, dict):
            return {key: node.plain() for key, node in self.value.items()}
        if isinstance(self.value, list):
            return [node.plain() for node in self.value]
        word = self.word()
        if self.quoted or word is None:
            return self.value
        if _NUMBER.fullmatch(word):
            return self.number() if re.search("[.e]", word) else self.integer()
        return word in _YES if word in (*_YES, *_NO) else self.value


READERS: dict[Any, Callable[[Node], Any]] = {
    bool: Node.flag,
    int: Node.integer,
    float: Node.number,
    str: Node.text,
    Path: Node.path,
    Cell: Node.pair,
    Heading: Node.heading,
}


def plain_key(key: str) -> str:
    """`Max-Moves` is `max_moves`."""
    return re.sub(r"[-\s]+", "_", key.strip().lower()).replace("center", "centre")


def overlay(under: Node, over: Node, whole: tuple[str, ...] = ()) -> Node:
    """The keys of both. Their sections merge too, but for those in `whole`."""
    if not (isinstance(under.value, dict) and isinstance(over.value, dict)):
        return over
    merged, spelling = dict(under.value), {plain_key(key): key for key in under.value}
    for key, node in over.value.items():
        key = spelling.get(plain_key(key), key)
        merges = key in merged and (node.partial or key not in whole)
        merged[key] = overlay(merged[key], node) if merges else node
    return replace(over, value=merged)
