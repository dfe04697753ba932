"""Lines of text as rows of symbols, however the symbols are set apart.

A row is stored as one character for each symbol, so that CSV, array literals and character art
all look alike from here on. A word of the author's own, such as `K1` or `key`, is a symbol too.
"""

import re
from collections import Counter
from collections.abc import Iterator, Sequence
from functools import lru_cache
from typing import NamedTuple
from unicodedata import normalize

from tremaux.sim.formats.endpoints import LABELLED_PAIR
from tremaux.sim.formats.reading import HEAD, Line, Reading, too_large
from tremaux.sim.maze import MAX_SIDE

NO_SYMBOL = "\uffff"
_NUMBERS = 0xE010  # numbers of several digits are stored as private-use characters
_WORDS = {
    **dict.fromkeys(["true", "wall"], "1"),
    **dict.fromkeys(["false", "open", "path", "floor", "empty"], "0"),
    **dict.fromkeys(["goal", "end", "exit", "finish"], "g"),
    "start": "s",
    "": " ",
}
FENCE = re.compile(r"\s*(?:```|~~~(?=[a-z]))")
# The south-west cell of a hex grid has walls 4 and 8, so its digit is c or more.
LAST_HEX_ROW = re.compile(r"\s*[c-f][0-9a-f]*\s*", re.IGNORECASE)
_PAIR = re.compile(r"[\s(]*\d+, ?\d+[\s)]*")
_MAZE_LETTERS = frozenset("xwocsgabefpt")
# What a program writes for a missing value is damage, and no word.
_WORD = re.compile(r"(?!(?:nan|na|inf|infinity|null|none)$)(?=.*[^\W\d])\w{2,12}|\d{3}")
_FIRST_STAND_IN = 0xE200  # private-use characters, above those that stand for numbers
_MAX_WORDS = 100
_MAX_ITEMS = 1_000_000
"""Only in a file of up to this many squares are words looked for, which is slow."""


class Row(NamedTuple):
    number: int
    text: str
    symbols: str
    is_prose: bool = False


@lru_cache(maxsize=4096)
def to_symbol(token: str) -> str:
    """The one character that stands for a cell of a spreadsheet or an item of an array."""
    word = token.strip().strip("\"'").strip().lower()
    if len(word) == 1:
        return word
    if re.fullmatch(r"0x[0-9a-f]{1,4}|0[a-f]", word):
        number = int(word, 16)
    elif re.fullmatch(r"0b[01]{1,8}", word):
        number = int(word, 2)
    elif whole := re.fullmatch(r"([-+]?[0-9]{1,3})(?:[.,]0*)?(?:e\+0+)?", word):
        number = int(whole[1])
    else:
        return _WORDS.get(word, NO_SYMBOL)
    if not -9 <= number <= 255:
        return NO_SYMBOL
    return str(number) if 0 <= number <= 9 else chr(_NUMBERS + number)


def name_of(symbol: str) -> str:
    """What `to_symbol` turned into `symbol`."""
    number = ord(symbol) - _NUMBERS
    return str(number) if -9 <= number <= 255 else normalize("NFKC", symbol).lower()


def split(text: str, delimiter: str) -> str:
    """The symbols of one line. With no delimiter, each character is one."""
    if not delimiter:
        return text.expandtabs().replace("\ufe0f", "")
    if delimiter == " ":
        text = text.strip()
    between = text[1::2]
    if between.count(delimiter) == len(between) == text.count(delimiter):
        return text[::2]
    parting = None if delimiter == " " else delimiter
    return "".join("".join(map(to_symbol, part.split(parting))) for part in _parts(text, delimiter))


def _parts(text: str, delimiter: str) -> Iterator[str]:
    """A long line in pieces, since all its items at once take twenty times its memory."""
    first = 0
    while (end := text.find(delimiter, first + HEAD)) >= 0:
        yield text[first:end]
        first = end + 1
    yield text[first:]


def _has_words(text: str) -> bool:
    if re.fullmatch(r"\s*[0-9a-fA-F]+\s*", text):
        return False
    for run in re.findall(r"[^\W\d_]{3,}", text[:400].lower()):
        letters = set(run)
        is_drawn = letters <= _MAZE_LETTERS and not letters.isdisjoint("xw")
        if len(letters) >= 3 and len(run) <= 2 * len(letters) and not is_drawn:
            return True
    return False


def _row(line: Line, delimiter: str) -> Row:
    symbols = split(line.text, delimiter)
    if delimiter:
        is_prose = NO_SYMBOL in symbols or (delimiter not in line.text and symbols.strip() != "")
    else:
        is_prose = _has_words(line.text) or bool(_PAIR.fullmatch(line.text))
        if not line.text.strip(" \t,;"):
            symbols = symbols.replace(",", "").replace(";", "")
    is_note = LABELLED_PAIR.match(line.text[:80]) or FENCE.match(line.text)
    return Row(*line, symbols, is_prose or bool(is_note))


def find_delimiter(lines: Sequence[Line]) -> str:
    """What sets the symbols apart: a comma, a semicolon, a tab, spaces, or nothing."""
    filled = [line for line in lines if line.text[:400].strip(' \t,;"')]
    sample = [Line(n, _clipped(text)) for n, text in filled[:: len(filled) // 200 + 1]]
    pairs = [index for index, line in enumerate(sample) if _PAIR.fullmatch(line.text)]
    if len(pairs) == 2 and pairs[0] and LAST_HEX_ROW.fullmatch(sample[pairs[0] - 1].text):
        return ""  # a hex grid's entry and exit, which may outweigh a small grid
    drawn = [line for line in sample if not _has_words(line.text)]
    total = sum(len(line.text.strip(" \t=-~`")) for line in drawn)
    for delimiter in ";", "\t", ",", " ":
        tried = [_row(line, delimiter) for line in sample]
        worded = _worded(tried, 1 / 3 if delimiter == " " else 0.9)
        rows = [row for row in tried if not row.is_prose] + worded
        # Spaced art is read by column, because its floor may be blank.
        if delimiter == " " and not worded:
            rows = [row for row in rows if re.search("[0-9]", row.text)]
        found = sum(len(row.text.strip()) for row in rows if delimiter in row.text.strip())
        if found > total * (0.7 if delimiter == " " else 0.5):
            return delimiter
    return ""


def _worded(rows: Sequence[Row], share: float) -> list[Row]:
    """The rows as long as most, in which words such as `K1` are up to a `share` of the squares."""
    lengths = Counter(len(row.symbols) for row in rows)
    usual = [row for row in rows if lengths[len(row.symbols)] > max(2, len(rows) / 2)]
    return [
        row
        for row in usual
        if 0 < row.symbols.count(NO_SYMBOL) <= share * len(row.symbols.replace(" ", ""))
    ]


def _clipped(text: str) -> str:
    return text if len(text) <= 400 else re.sub(r"(?<=[,;\t ])[^,;\t ]{0,30}$", "", text[:400])


def split_rows(lines: Sequence[Line], delimiter: str) -> list[Row]:
    _refuse_if_vast(lines, delimiter)
    return [_row(line, delimiter) for line in lines]


def _refuse_if_vast(lines: Sequence[Line], delimiter: str) -> None:
    """Count before splitting, which is slow. `Table` applies the exact limit."""
    widths = Counter(_rough_width(text.strip(), delimiter) for _, text in lines)
    width = max(widths, key=lambda width: width * widths[width])
    if width > MAX_SIDE + 2 or (width > 1 and widths[width] > MAX_SIDE + 2):
        raise too_large(f"its lines make a grid of {width} x {widths[width]}")


def _rough_width(text: str, delimiter: str) -> int:
    if delimiter == " ":
        return text.count(" ") - text.count("  ") * 2 + 1
    if delimiter:
        return text.count(delimiter) + 1
    is_spaced = text[1:400:2].isspace()
    return (len(text) + 1) // 2 if is_spaced else len(text)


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
