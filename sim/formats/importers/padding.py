"""Pad rows to one length. A space may be floor, so it cannot simply be stripped."""

import re
from collections import Counter
from collections.abc import Sequence
from itertools import pairwise

from tremaux.robot.errors import InputError
from tremaux.sim.formats.importers.legend import MARKS
from tremaux.sim.formats.importers.rows import Row
from tremaux.sim.formats.importers.table import Table
from tremaux.sim.formats.reading import Reading, listed


def pad_rows(rows: Sequence[Row], blanks: Sequence[Row], delimiter: str, reading: Reading) -> Table:
    """The table of `rows`, and of those of the blank lines around them that are rows of floor."""
    stripped = [row.symbols.strip() for row in rows]
    step = 1 if delimiter else _spacing(rows, reading)
    stripped = [text[::step] for text in stripped]
    numbers = [row.number for row in rows]
    symbols = {symbol.lower() for symbol in set("".join(stripped))}
    gapped = sum(" " in text for text in stripped)
    has_other_floor = not symbols.isdisjoint("0.") and len(symbols - MARKS - {" "}) > 1
    is_digits = symbols - MARKS == set("01 ")
    if gapped and has_other_floor and "0" in symbols and (delimiter or gapped == 1 or is_digits):
        index = next(index for index, text in enumerate(stripped) if " " in text)
        item = stripped[index].index(" ") + 1
        raise InputError(f"line {numbers[index]}: item {item} is empty. Fill it in.")
    if not gapped and (len(symbols - MARKS) > 1 or not symbols.isdisjoint("0.")):
        return Table.from_rows(stripped, numbers)

    indent = min(len(row.symbols) - len(row.symbols.lstrip()) for row in rows)
    texts = {row.number: row.symbols[indent::step] for row in rows}
    width = max(len(text.rstrip()) for text in texts.values())
    _check_ends(texts, width, reading)
    floor = _floor_rows(texts, blanks, indent + width * step - step + 1, delimiter)
    if indent and not _has_sides(texts, width):
        reading.assume("the blank columns on the left are a margin, not floor")
    if floor:
        reading.assume(f"blank line {listed(floor)} is a row of floor")
    skipped = [row.number for row in blanks if numbers[0] < row.number < numbers[-1]]
    if skipped := [number for number in skipped if number not in floor]:
        reading.assume(f"blank line {listed(skipped)} is no row of the maze")
    texts |= dict.fromkeys(floor, " " * width)
    numbers = sorted(texts)
    table = Table.from_rows([texts[n].ljust(width)[:width] for n in numbers], numbers)
    table.padded = [index for index, n in enumerate(numbers) if len(texts[n]) < width]
    return table


def _spacing(rows: Sequence[Row], reading: Reading) -> int:
    """How many characters a square takes: more than 1 if the art has spaces between them."""
    texts = [row.symbols.strip() for row in rows]
    runs = [run for text in texts if (run := re.match(r"\S( {1,3})\S(?:\1\S|$)", text))]
    if not any(len(run[0]) > len(run[1]) + 2 for run in runs) and len(runs) < max(2, len(rows)):
        return 1
    step = min(len(run[1]) for run in runs) + 1
    uneven = [
        row.number
        for row, text in zip(rows, texts, strict=True)
        if any(text[offset::step].strip() for offset in range(1, step))
    ]
    if len(uneven) == 1 and len(rows) >= 5:
        reading.damaged("blocks", f"line {uneven[0]}: this row alone is not evenly spaced.")
    # Wider gaps may be floor, unless there is other floor.
    if uneven or (step > 2 and len({s for text in texts for s in text.lower()} - MARKS) < 3):
        return 1
    reading.assume("the spaces between the symbols only set them apart")
    return step


def _check_ends(texts: dict[int, str], width: int, reading: Reading) -> None:
    """Refuse row lengths that an editor's trimming of trailing spaces cannot explain."""
    lengths = {number: len(text.rstrip()) for number, text in texts.items()}
    usual, count = Counter(lengths.values()).most_common(1)[0]
    if len(texts) < 3 or all(len(text) == width for text in texts.values()):
        return
    *_, before_last, last = texts
    if count < max(2, len(texts) - 2):
        if [number for number in texts if len(texts[number]) < width] != [last]:
            return
        usual = width
    odd = [number for number in texts if lengths[number] > usual]
    if len(texts[last]) < min(width, len(texts[before_last])):
        odd = [last]
    if odd and (odd[0] == last or all(len(texts[n]) < width for n in texts if n not in odd)):
        reading.damaged(
            "blocks",
            f"line {odd[0]}: this row is {lengths[odd[0]]} long, but the others are {usual}, "
            "so the file looks cut off or damaged.",
        )


def _has_sides(texts: dict[int, str], width: int) -> bool:
    walled = sum(text[:1] != " " and len(text.rstrip()) == width for text in texts.values())
    return walled >= 0.7 * len(texts)


def _floor_rows(
    texts: dict[int, str], blanks: Sequence[Row], length: int, delimiter: str
) -> list[int]:
    numbers = list(texts)
    first, last = numbers[0], numbers[-1]
    width = max(len(text.rstrip()) for text in texts.values())
    spelt_out = {row.number for row in blanks if len(row.symbols) >= length}
    inner = [row.number for row in blanks if first < row.number < last]
    if len(numbers) > 2 and all(b > a + 1 for a, b in pairwise(numbers)):  # double-spaced
        return [number for number in inner if number in spelt_out and not delimiter]
    if len(set("".join(text.rstrip() for text in texts.values()))) == 1 and len(inner) == 1:
        return inner  # there is no other floor
    if _has_sides(texts, width):
        return [] if delimiter else [number for number in inner if number in spelt_out]
    edges = [] if delimiter else [first - 1, last + 1]
    return [number for number in sorted(inner + edges) if number in spelt_out]
