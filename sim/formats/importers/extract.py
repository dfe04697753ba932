"""Find the grid among a file's titles and notes.

A line is dropped only if it plainly is no row. One that might be a damaged row is an error,
since dropping it would give another maze without a word.
"""

import re
from collections import Counter
from collections.abc import Sequence
from itertools import groupby
from string import ascii_lowercase, hexdigits

from tremaux.robot.errors import InputError
from tremaux.sim.formats.endpoints import BARE_PAIR, endpoints_in
from tremaux.sim.formats.importers.legend import MARKS, legend_in
from tremaux.sim.formats.importers.padding import pad_rows
from tremaux.sim.formats.importers.rows import FENCE, LAST_HEX_ROW, Row, name_of
from tremaux.sim.formats.importers.table import Table
from tremaux.sim.formats.importers.wall_tables import NOT_READ, refuse_uneven_tables
from tremaux.sim.formats.reading import OWN_NOTATION, Line, Reading, no_maze, quote

_SIZE = re.compile(r"\s*([1-9]\d{0,8})(?:(?:\s*[x×,;]\s*|\s+)([1-9]\d{0,8}))?[\s,;]*", re.I)
_SIZE_AND_LEGEND = re.compile(r"\s*([1-9]\d{0,8})x([1-9]\d{0,8})([^\dx].{3}\S)\s*", re.I)
_BANNER = re.compile(r"\s*+(\S)\1{2,}\s*+")
_RULE = re.compile(r"""\s*([-=~_`"'])\1{2,}\s*""")


def _is_blank(row: Row) -> bool:
    return not row.symbols or row.symbols.isspace()


def _length(row: Row) -> int:
    return len(row.symbols.rstrip())


def find_table(rows: Sequence[Row], delimiter: str, reading: Reading) -> Table:
    runs = [list(run) for is_prose, run in groupby(rows, lambda row: row.is_prose) if not is_prose]
    run = max(runs, key=_weight, default=[])
    if not _weight(run):
        raise no_maze("no line looks like a row of walls and floor")
    grid = _GridLines([row for row in run if not _is_blank(row)], delimiter)
    first, last = grid.rows[0].number, grid.rows[-1].number
    above = [row for row in rows if row.number < first and not _is_blank(row)]
    below = [row for row in rows if row.number > last and not _is_blank(row)]
    above = _with_one_size_line(above)
    refuse_uneven_tables([row for row in rows if grid.has_symbols_of(row)])
    grid.refuse_second(above + below)
    grid.refuse_if_no_maze([row for row in above + below if not FENCE.match(row.text)])
    size = grid.size_line(above)
    notes = [row for row in above + below if row is not size]
    lines = [Line(row.number, row.text) for row in notes]
    declared = endpoints_in(lines, "x, y" if grid.is_hex else None)
    used = {end.where for end in declared}
    notes = [row for row in notes if f"line {row.number}" not in used]
    for row in notes:
        grid.refuse_if_row(row, is_next=row in above[-1:] + below[:1])
        if (
            grid.is_hex
            and not declared
            and row in below
            and re.fullmatch(r"\s*\d+,\d*\s*", row.text)
        ):
            raise InputError(f"line {row.number}: the entry has no exit. The file is cut off.")
    reading.skip(Line(row.number, row.text) for row in notes)

    kept = _without_labels(grid.rows, reading) if delimiter else grid.rows
    blanks = [row for row in run if _is_blank(row)]
    table = pad_rows(kept, blanks, delimiter, reading)
    table.declared = declared
    words = "\n".join(row.text[:200] for row in notes)
    table.legend = legend_in(words)
    width, height = (_number_after(names, words) for names in ("width|cols|columns", "height|rows"))
    if width == table.codes.shape[1]:
        _check_height(table, height, "a note", reading)
    elif height == len(table.codes) and width > table.codes.shape[1]:
        lost = f"a note promises {width} columns, but there are {table.codes.shape[1]}."
        reading.damaged("blocks", lost)
    if size is not None:
        _apply_header(size, table, reading)
    return table


def _number_after(names: str, notes: str) -> int:
    """As in `rows: 12`, or 0 if the notes have none of `names`."""
    found = re.search(rf"\b(?:{names})[ :=,;\t]+(\d{{1,9}})\b", notes, re.I)
    return int(found[1]) if found else 0


def _with_one_size_line(above: list[Row]) -> list[Row]:
    """Join a width and a height that have a line each. A 1 before a size counts the mazes."""
    numbers = [re.fullmatch(r"\s*(\d{1,4})[\s,;]*", row.text) for row in above[-2:]]
    if len(numbers) == 2 and numbers[0] and numbers[1] and numbers[0][1] != "1":
        return [*above[:-2], above[-2]._replace(text=f"{numbers[0][1]} {numbers[1][1]}")]
    return above


def _weight(run: Sequence[Row]) -> int:
    filled = [row for row in run if not _is_blank(row) and not _RULE.fullmatch(row.text)]
    return sum(map(_length, filled)) * min(len(filled), 3)


class _GridLines:
    """A run of lines without words, less the rules, fences and numbers at either end."""

    def __init__(self, rows: list[Row], delimiter: str) -> None:
        self.delimiter = delimiter
        for index, row in enumerate(rows[:-1][:4]):
            if _SIZE_AND_LEGEND.fullmatch(row.text):
                rows = rows[index + 1 :]
                break
        plain = [row for row in rows if not _RULE.fullmatch(row.text)] or rows
        lengths = Counter(map(_length, plain))
        self.width = max(lengths, key=lambda length: (lengths[length] * length, length))
        self.common = set("".join(row.symbols for row in plain if _length(row) == self.width))
        if "0" in self.common:
            self.common.add("1")
        pairs = [
            row for row in rows if _length(row) != self.width and BARE_PAIR.fullmatch(row.text)
        ]
        self.pairs = pairs if len(pairs) in (2, 3) else []
        first, end = 0, len(rows)
        while end - first > 1 and self._is_note(rows[first], rows[first + 1]):
            first += 1
        while end - first > 1 and self._is_note(rows[end - 1], rows[end - 2]):
            end -= 1
        self.rows = rows[first:end]
        self.is_hex = (
            not delimiter
            and self.common <= set(hexdigits + " \t")
            and bool(LAST_HEX_ROW.fullmatch(self.rows[-1].text))
        )

    def refuse_if_no_maze(self, others: Sequence[Row]) -> None:
        is_one_row = len(self.rows) == 1 and not self.is_hex
        is_marked = (MARKS & set(self.rows[0].symbols.lower())) in ({"s", "g"}, {"s", "f"})
        if len(others) > (2 if is_one_row and not is_marked else 20 + 5 * len(self.rows)):
            raise no_maze("it is mostly other text")
        if sum(not row.is_prose and bool(re.search(r"\d\W+\d", row.text)) for row in others) > 8:
            raise no_maze("it holds lists of numbers that make no grid")
        if is_one_row and not self.delimiter and MARKS.isdisjoint(self.rows[0].symbols.lower()):
            raise no_maze("only one line looks like a row of walls and floor")

    def _is_note(self, row: Row, inner: Row) -> bool:
        is_above, fits = row.number < inner.number, _length(row) == self.width
        if rule := _RULE.fullmatch(row.text):
            return not fits or not (rule[1] in self.common or "|" in self.common)
        if is_above and _SIZE.fullmatch(row.text):
            is_spaced = " " in row.symbols.strip() and " " not in inner.symbols.strip()
            return not fits or is_spaced or self.common.isdisjoint(row.symbols.replace(" ", ""))
        if fits:
            return False
        if self.width > 3 and row.text.strip() == "#":  # an empty comment
            return True
        marks = MARKS if "0" in self.common else MARKS - set("0123456789")
        is_banner = is_above and inner.number > row.number + 1 and bool(_BANNER.fullmatch(row.text))
        strange = {name_of(symbol) for symbol in set(row.symbols) - self.common} - marks - {" "}
        return bool(strange) or is_banner or row in self.pairs

    def size_line(self, above: Sequence[Row]) -> Row | None:
        """The line above the grid that gives its size."""
        sides = {len(self.rows), *(len(row.symbols.strip()) for row in self.rows)}
        for row in above[-3:]:
            found = _SIZE_AND_LEGEND.fullmatch(row.text) or _SIZE.fullmatch(row.text)
            if found and sides & {int(number) for number in found.groups()[:2] if number}:
                return row
        return None

    def has_symbols_of(self, row: Row) -> bool:
        is_near = abs(len(row.symbols.strip()) - len(self.rows[0].symbols.strip())) <= 1
        is_alike = is_near and not row.is_prose and self.common >= set(row.symbols.strip())
        is_size = row.number < self.rows[0].number and bool(_SIZE.fullmatch(row.text))
        is_size = is_size and len(row.symbols.replace(" ", "")) < 3
        return is_alike and row not in self.pairs and not _is_blank(row) and not is_size

    def refuse_second(self, others: Sequence[Row]) -> None:
        alike = [row for row in others if self.has_symbols_of(row)]
        if len(self.common) <= 3 and len(alike) >= max(2, len(self.rows) - 1):
            raise self._parted(alike[0])

    def _parted(self, row: Row) -> InputError:
        return InputError(
            f"line {row.number}: this looks like a row, but other text parts it from the maze "
            f"on lines {self.rows[0].number} to {self.rows[-1].number}. Mend or remove what "
            f"lies between, or give each maze its own file. {NOT_READ}"
        )

    def refuse_if_row(self, row: Row, is_next: bool) -> None:
        symbols = row.symbols.replace(" ", "")
        known = sum(symbol in self.common for symbol in symbols[:400]) / len(symbols[:400])
        overhang = _length(row) - self.width
        is_above = row.number < self.rows[0].number
        is_line = len(set(symbols)) == 1 and not self.delimiter
        is_heading = not self.delimiter and re.search(r"\s[^\W\d_]{3,}\s", row.text[:400])
        if FENCE.match(row.text) or re.match(r"\s*(#|//).*\w ?= ?\w", row.text[:400]):
            return
        if _RULE.fullmatch(row.text) or (is_line and is_above) or (is_heading and row.is_prose):
            return
        if known == 1 and overhang == 0 and not row.is_prose:
            raise self._parted(row)
        is_long = overhang >= -1 if self.delimiter else abs(overhang) <= 1
        # A start or goal occurs in one row only, so it is not among the common symbols.
        marks = (
            len(set(symbols.lower()) & set("sg") - self.common) if self.delimiter and known else 0
        )
        if is_next and (known == 1 or (known + marks / len(symbols) >= 0.6 and is_long)):
            raise InputError(
                f"line {row.number}: {quote(row.text.strip())} looks like a row of the maze that "
                "is cut off or damaged. Mend it or remove it. " + OWN_NOTATION
            )


def _without_labels(rows: list[Row], reading: Reading) -> list[Row]:
    """Drop the numbers or letters with which a spreadsheet labels its columns and rows."""

    def counts(symbols: str, min_length: int) -> bool:
        names = [name_of(symbol) for symbol in symbols]
        numbers = [str(number) for number in range(len(names) + 1)]
        series = numbers[:-1], numbers[1:], list(ascii_lowercase[: len(names)])
        return len(names) >= min_length and names in series

    head = rows[0].symbols.rstrip()
    has_corner = head.startswith(" ") and counts("".join(r.symbols[:1] for r in rows[1:]), 2)
    if len(rows) > 1 and counts(head.lstrip(), 2 if has_corner else 5):
        reading.assume(f"line {rows[0].number} labels the columns")
        rows = rows[1:]
    if counts("".join(row.symbols[:1] for row in rows), 2 if has_corner else 5):
        reading.assume("the first column numbers the rows")
        rows = [row._replace(symbols=row.symbols[1:]) for row in rows]
    return rows


def _apply_header(header: Row, table: Table, reading: Reading) -> None:
    found = _SIZE_AND_LEGEND.fullmatch(header.text) or _SIZE.fullmatch(header.text)
    assert found is not None
    height, width = table.codes.shape
    sides = [int(found[1]), int(found[2] or found[1])]
    table.is_whole |= sorted(sides) == sorted([height, width])
    # One number alone may be only the width.
    is_stack = height in (2 * width, 4 * width) and table.counts.keys() == {"0", "1"}
    is_only_width = not found[2] and width < height and not is_stack
    if width in sides and not table.is_whole and not is_only_width:
        sides.remove(width)
        _check_height(table, sides[0], f"line {header.number}", reading)
    if found[2] and sorted(sides) == sorted([height, width / 2]) and len(table.counts) == 2:
        reading.damaged(
            "blocks",
            f"line {header.number} promises {width // 2} columns, but {width} follow. {NOT_READ}",
            "Is it one grid after all?",
        )
    table.has_size_line = True
    reading.assume(f"line {header.number} gives the size" + " and legend" * (found.re != _SIZE))
    if found.re is _SIZE_AND_LEGEND:
        roles = "wall", "floor", "route", "start", "goal"
        table.legend = dict(zip(roles, found[3].lower(), strict=False))


def _check_height(table: Table, promised: int, source: str, reading: Reading) -> None:
    table.is_whole = promised == len(table.codes)
    if promised > len(table.codes) and reading.options.format is None:
        raise InputError(
            f"{table.place(-1)}: the maze ends after {len(table.codes)} rows, but {source} "
            f"promises {promised}. The file is cut off."
        )
    if 0 < promised < len(table.codes) and reading.options.format is None:
        reading.damaged(
            "blocks",
            f"{table.place(promised)}: {source} promises {promised} rows, but {len(table.codes)} "
            f"follow, so a second table or maze seems to begin here. {NOT_READ}",
            "Is it one grid after all?",
        )
