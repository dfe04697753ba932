"""The options that settle what a maze file leaves open."""

import re
from dataclasses import dataclass, fields
from numbers import Integral
from typing import Any, Literal, TypedDict, get_args

from tremaux.robot.compass import Cell
from tremaux.robot.errors import InputError, suggest

Family = Literal["posts", "blocks", "masks", "num"]
Unknown = Literal["wall", "open"]


@dataclass(frozen=True)
class ReadOptions:
    """How to read a maze file. Each is also a keyword, a flag and a key under `maze:`."""

    format: Family | None = None
    """The family of formats. Naming it also accepts a file that looks cut off."""
    wall: str | None = None
    """The symbols that are walls, or `black` or `white` in a picture.

    Any other unknown symbol is then floor.
    """
    start: Cell | None = None
    """The start, in place of the file's."""
    goal: Cell | None = None
    """The goal, in place of the file's."""
    start_mark: str | None = None
    """The start's symbol."""
    goal_mark: str | None = None
    """Each goal's symbol."""
    collapse: bool = False
    """Read a block drawing as thin walls."""
    unknown: Unknown = "wall"
    """What a wall drawn as unknown counts as."""
    bits: str | None = None
    """The sides of a mask's bits, lowest first, such as `NESW`. `X` skips a bit."""

    def __post_init__(self) -> None:
        for name in "wall", "start_mark", "goal_mark", "bits":
            self._set(name, _symbols(name, getattr(self, name)))
        for name in "start", "goal":
            self._set(name, _cell(name, getattr(self, name)))
        for name, choices in ("format", Family), ("unknown", Unknown):
            self._set(name, _choice(name, getattr(self, name), get_args(choices)))
        if self.unknown is None:
            self._set("unknown", "wall")
        if self.collapse not in (True, False):
            raise InputError(f"the option collapse is true or false, not {self.collapse!r}.")
        if self.bits is not None:
            self._set("bits", self.bits.upper())
            if sorted(self.bits.replace("X", "")) != sorted("NESW") or len(self.bits) > 8:
                raise InputError(
                    f"the option bits cannot be {self.bits!r}. Give N, E, S and W once each, "
                    "lowest bit first, with X for a bit that is no wall: NESW or XESWN."
                )

    def _set(self, name: str, value: object) -> None:
        object.__setattr__(self, name, value)


class ReadKeywords(TypedDict, total=False):
    """`ReadOptions` as keyword arguments."""

    format: Family | None
    wall: str | None
    start: Cell | None
    goal: Cell | None
    start_mark: str | None
    goal_mark: str | None
    collapse: bool
    unknown: Unknown
    bits: str | None


def from_keywords(keywords: ReadKeywords) -> ReadOptions:
    names = [field.name for field in fields(ReadOptions)]
    for name in keywords:
        if name not in names:
            raise InputError(f"there is no maze option {name!r}. {suggest(name, names)}")
    return ReadOptions(**keywords)


def flag(name: str, value: object) -> str:
    """An option as it is typed on the command line."""
    text = ",".join(map(str, value)) if isinstance(value, tuple) else str(value)
    if not text.isprintable():
        text = ascii(text)
    elif not re.fullmatch(r"[\w,-]+", text):
        text = f"'{text}'" if text in '"\\$`!' else f'"{text}"'
    return f"--{name.replace('_', '-')} {text}"


def advise(name: str, *values: object) -> str:
    """The sentence that ends a message about an ambiguous file."""
    flags = " or ".join(flag(name, value) for value in values)
    return f"Settle it with {flags} (in a config, maze.{name}; in Python, {name}=)."


def _symbols(name: str, value: object) -> str | None:
    if isinstance(value, Integral):
        return str(int(value))
    if value is None or (isinstance(value, str) and value):
        return value
    raise InputError(f"the option {name} takes text, such as '#' or '0', not {value!r}.")


def _cell(name: str, value: Any) -> Cell | None:
    if value is None:
        return None
    if isinstance(value, str):
        if found := re.fullmatch(r"[\s(\[]*(-?\d{1,9})[\s,;]+(-?\d{1,9})[\s)\]]*", value):
            return int(found[1]), int(found[2])
    elif isinstance(value, tuple | list) and [isinstance(n, Integral) for n in value] == [True] * 2:
        return int(value[0]), int(value[1])
    raise InputError(f"the option {name} takes a cell as x,y, such as 0,0, not {value!r}.")


def _choice(name: str, value: object, choices: tuple[str, ...]) -> str | None:
    word = str(value).strip().lower().replace("_", "-")
    if value is not None and word not in choices:
        raise InputError(f"the option {name} cannot be {value!r}. {suggest(word, choices)}")
    return None if value is None else word
