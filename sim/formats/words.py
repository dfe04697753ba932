"""Squares that hold a word of the author's own, such as `K1` or `key`, among the usual symbols."""

from __future__ import annotations

import re
from collections import Counter
from collections.abc import Sequence

from tremaux.sim.formats.reading import Reading
from tremaux.sim.formats.rows import NO_SYMBOL, Row, to_symbol

# What a program writes for a missing value is damage, and no word.
_WORD = re.compile(r"(?!(?:nan|na|inf|infinity|null|none)$)(?=.*[^\W\d])\w{2,12}|\d{3}")
_FIRST_STAND_IN = 0xE200  # private-use characters, above those that stand for numbers
_MAX_WORDS = 100
_MAX_ITEMS = 1_000_000
"""Only in a file of up to this many squares are words looked for, which is slow."""


def symbols_of(items: Sequence[str], reading: Reading) -> str:
    """A character for each item. Each word gets one of its own, which `reading.words` keeps."""
    return "".join([_symbol(item, reading.words) for item in items])


def _symbol(item: str, words: dict[str, str]) -> str:
    if (symbol := to_symbol(item)) != NO_SYMBOL:
        return symbol
    word = item.strip().strip("\"'").strip().lower()
    if word not in words and len(words) < _MAX_WORDS and _WORD.fullmatch(word):
        words[word] = chr(_FIRST_STAND_IN + len(words))
    return words.get(word, NO_SYMBOL)


def with_words(rows: list[Row], delimiter: str, reading: Reading) -> list[Row]:
    """The rows again. One that holds words among its squares no longer counts as prose."""
    if not any(NO_SYMBOL in row.symbols for row in rows):
        return rows
    filled = [row._replace(symbols=row.symbols.lower()) for row in rows if row.symbols.strip()]
    lengths = Counter(len(row.symbols.rstrip()) for row in filled)
    width = max(lengths, key=lambda length: length * lengths[length])
    full = [row for row in filled if len(row.symbols) >= width >= len(row.symbols.rstrip())]
    if width < 3 or width * len(full) > _MAX_ITEMS:
        return rows
    seen = Counter(symbol for row in full for symbol in set(row.symbols.strip()))
    usual = {symbol for symbol, count in seen.items() if count > 1} - {NO_SYMBOL}
    grid = [row for row in full if _is_like_a_row(row.symbols[:width], usual)]
    # A word at the head of every row is a label.
    if len(grid) < 2 or all(row.symbols.lstrip()[0] == NO_SYMBOL for row in grid):
        return rows
    mended = {}
    for row in full:
        is_last = row.number == grid[-1].number + 1 and " " not in row.symbols[:width]
        is_inside = grid[0].number <= row.number <= grid[-1].number
        if NO_SYMBOL in row.symbols and (is_inside or (is_last and delimiter != " ")):
            symbols = symbols_of(row.text.split(delimiter.strip(" ") or None), reading)
            mended[row.number] = row._replace(symbols=symbols, is_prose=NO_SYMBOL in symbols)
    return [mended.get(row.number, row) for row in rows]


def _is_like_a_row(symbols: str, usual: set[str]) -> bool:
    """A title leaves most of its items empty, and a header shares no symbol with the grid."""
    known = [symbol for symbol in symbols if symbol in usual]
    return bool(set(known) - {" "}) and (" " not in symbols or len(known) >= len(symbols) / 2)
