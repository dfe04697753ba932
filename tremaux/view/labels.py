"""Notes as the text that fits a cell. web/labels.js does the same for the page.

Every digit that is drawn is true: a number is rounded to fit, and is never split between lines.
"""

import re
from collections.abc import Iterator, Sequence
from decimal import ROUND_HALF_UP, Decimal, localcontext
from math import ceil, sqrt

from tremaux.robot.events import Note
from tremaux.view.style import STYLE

_MAX_NOTE_LENGTH = 200
_MAX_EXACT_DECIMALS = 6
_NUMBER_OR_CHARACTER = re.compile(r"-?[0-9]+(?:\.[0-9]+)?(?:e-?[0-9]+|[kMG]$)?|.", re.DOTALL)


def number_text(value: float, room: int) -> str:
    """The most exact way to write `value` in at most `room` characters."""
    return next((text for text in _forms(value) if len(text) <= room), "…") if value else "0"


def _forms(value: float) -> Iterator[str]:
    power = Decimal(repr(value)).adjusted()
    if -5 < power < 16:
        exact = (_rounded(value, f".{n}f") for n in range(_MAX_EXACT_DECIMALS + 1))
        if text := next((t for t in exact if abs(float(t) - value) <= 1e-15 * abs(value)), ""):
            yield text
        for decimals in range(max(1, 2 - power), max(0, -power) - 1, -1):
            yield _rounded(value, f".{decimals}f")
    if 3 <= power < 12:
        for decimals in range(2 - power % 3, -1, -1):
            yield _rounded(value / 1000 ** (power // 3), f".{decimals}f") + "kMG"[power // 3 - 1]
    for decimals in 2, 1, 0:
        yield _rounded(value, f".{decimals}e").replace("+", "")


def _rounded(value: float, form: str) -> str:
    with localcontext(rounding=ROUND_HALF_UP):  # as JavaScript rounds
        return format(Decimal(value), form)


def fit_label(notes: Sequence[Note], cell_px: float, on_cell: bool) -> tuple[list[str], float]:
    """Notes wrapped and cut to fit a cell, and the size to write them in."""
    rule = STYLE["label"]
    min_size = rule["min_px"] / cell_px
    max_size = min(rule["size"], rule["max_px"] / cell_px) * (1 if on_cell else 0.75)
    across, down = max(3, ceil(rule["width"] / min_size)), max(1, int(rule["height"] / min_size))
    texts = [
        _cut(note, _MAX_NOTE_LENGTH) if isinstance(note, str) else number_text(note, across)
        for note in notes
    ]
    per_line = min(across, max(5, ceil(sqrt(2 * len("".join(texts))))))
    wrapped = [line for text in texts for line in _wrapped(text, per_line)]
    if not (lines := wrapped[:down]):
        return [], max_size
    if len(wrapped) > down:
        lines[-1] = _wrapped(lines[-1], per_line - 1)[0] + "…"
    lines = [_cut(line, across) for line in lines]
    fit = min(max_size, rule["width"] / max(map(len, lines)), rule["height"] / len(lines))
    return lines, max(min_size, fit)


def _wrapped(text: str, per_line: int) -> list[str]:
    lines: list[str] = []
    for piece in _NUMBER_OR_CHARACTER.findall(text):
        if lines and len(lines[-1] + piece) <= per_line:
            lines[-1] += piece
        else:
            lines.append(piece)
    return lines


def _cut(text: str, room: int) -> str:
    return text if len(text) <= room else text[: room - 1] + "…"
