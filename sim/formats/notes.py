"""What a file's notes or code declare, such as `Start: 0,0` or `0 = wall`."""

from __future__ import annotations

import re
from collections.abc import Iterator, Sequence

from tremaux.sim.formats.endpoints import Endpoint, Order
from tremaux.sim.formats.reading import Line

_START = "start|entry|entrance|source|src|begin"
_GOAL = "goal|end|exit|finish|target|destination|dest"
END_NAME = rf"({_START}|{_GOAL})s?(?:[ _]?(?:position|pos|point|cell|node|location))?s?"

_PAIR = r"""(-?\d{1,9})['"]?(?:\s*[,;]\s*|\s+)['"]?(-?\d{1,9})(?!\.\d|[^\W_])"""
_ONLY_PAIR = rf"{_PAIR}(?![,;\s]+\d)"
BARE_PAIR = re.compile(rf"[\s(\[]*{_PAIR}[\s)\],;]*")
LABELLED_PAIR = re.compile(rf"""[\s#/*"]*\b{END_NAME}[\s:=,;"'(\[{{]+{_ONLY_PAIR}""", re.I)
_PAIR_TYPE = r"(?:(?:new [\w<>\[\]]+|[\w.:]*(?:point|pair|node|cell|pos|coord|vec|array)\w*)\s*)"
_ASSIGNED = re.compile(
    rf"""\b{END_NAME}['"]?\s*[:=]\s*{_PAIR_TYPE}?"""
    rf"""[(\[{{]['"\s]*{_ONLY_PAIR}|\b{END_NAME}\s*[:=]\s*{_ONLY_PAIR}""",
    re.I,
)
_COORDINATE = re.compile(
    rf"\b{END_NAME}[_.]?(row|r|column|col|c|x|y)\s*[:=]?\s*(\d{{1,9}})\s*(?:[,;)]|$)", re.I
)
_VALUE = r"(\d+|[(\[][\d, ]+[)\]])"
_TWO_AT_ONCE = re.compile(rf"\b(\w+), ?([\w.]+) ?= ?{_VALUE}, ?{_VALUE}")

_ROLES = {"wall": "walls?|blocked|obstacles?", "start": _START, "goal": _GOAL}
_NUMBERED_TITLE = re.compile(r"\b(?:maze|level|test|run|trial|example|step|case|no\.) ?#?\w\b")
_CLAUSE_END = r"(?= *(?:[,;](?! *\d)|[\n)#/]|$|\w+ ?[=:]))"
_MEANS = r"(?:=|->|:|-|is|are|means?|represents?|marks?) ?(?:an? |the )?"


def role_of(name: str) -> str:
    return "start" if re.match(_START, name, re.I) else "goal"


def endpoints_in(notes: Sequence[Line], order: Order | None = None) -> list[Endpoint]:
    """The named starts and goals, or failing those the two bare pairs among the notes."""
    # `start, end = (0, 0), (4, 4)` is two assignments.
    notes = [Line(n, _TWO_AT_ONCE.sub(r"\1 = \3; \2 = \4", text[:200])) for n, text in notes]
    if named := [*_named_pairs(notes, order), *_named_coordinates(notes)]:
        return list({(end.role, end.pair): end for end in named}.values())
    bare = [(number, found) for number, text in notes if (found := BARE_PAIR.fullmatch(text))]
    if len(bare) != 2:
        return []
    return [
        Endpoint(role, (int(found[1]), int(found[2])), f"line {number}", order)
        for role, (number, found) in zip(("start", "goal"), bare, strict=True)
    ]


def _named_pairs(notes: Sequence[Line], order: Order | None) -> Iterator[Endpoint]:
    for number, text in notes:
        for found in (LABELLED_PAIR if LABELLED_PAIR.match(text) else _ASSIGNED).finditer(text):
            name, first, second = filter(None, found.groups())
            yield Endpoint(role_of(name), (int(first), int(second)), f"line {number}", order)


def _named_coordinates(notes: Sequence[Line]) -> Iterator[Endpoint]:
    """Pairs that come in halves, such as `startRow = 0` and `startCol = 2`."""
    halves: dict[tuple[str, str], int] = {}
    for number, text in notes:
        for name, axis, value in _COORDINATE.findall(text.rstrip()):
            role = role_of(name)
            halves[role, axis[0].lower()] = int(value)
            # Programs often index their rows with x, so x and y settle no order.
            for first, second in "rc", "xy":
                if (role, first) in halves and (role, second) in halves:
                    pair = halves.pop((role, first)), halves.pop((role, second))
                    order: Order | None = "row, column" if first == "r" else None
                    yield Endpoint(role, pair, f"line {number}", order)


def legend_in(notes: str) -> dict[str, str]:
    """The symbol that the notes give to the wall, the start and the goal, where they give one."""
    notes = re.sub(r"\bzero(?:e?s)?\b", "0", _NUMBERED_TITLE.sub("", notes.lower()))
    legend = {}
    for role, words in _ROLES.items():
        symbol = "[01]" if role == "wall" else "[2-9a-z]"
        before = (
            rf"""(?<![\w.,-])({symbol})(?:'?s| values?)?['"]? ?{_MEANS}(?:{words})(?![\w\[(])"""
        )
        after = (
            rf"""(?:\b(?:{words}) ?[=:]|define (?:{words}) ) *['"]?({symbol})['"]?{_CLAUSE_END}"""
        )
        symbols = set(re.findall(before, notes) or re.findall(after, notes))
        if len(symbols) == 1:
            legend[role] = symbols.pop()
    return legend


def side_in(notes: str, names: str) -> int | None:
    """The number after one of `names`, as in `rows: 12`."""
    found = re.search(rf"\b(?:{names})[ :=,;\t]+(\d{{1,9}})\b", notes, re.I)
    return int(found[1]) if found else None
