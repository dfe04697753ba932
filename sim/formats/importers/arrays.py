"""Array literals in C, Java, Python and the like, with or without the program around them."""

import re
from math import isqrt
from typing import NamedTuple

from tremaux.robot.errors import InputError
from tremaux.sim.formats.endpoints import endpoints_in, worded
from tremaux.sim.formats.importers.grids import read_grid, read_table
from tremaux.sim.formats.importers.legend import legend_in
from tremaux.sim.formats.importers.rows import NO_SYMBOL, split, symbols_of, to_symbol
from tremaux.sim.formats.importers.table import Table
from tremaux.sim.formats.importers.wall_tables import NOT_READ
from tremaux.sim.formats.masks import look_like_masks, read_masks
from tremaux.sim.formats.posts import read_posts
from tremaux.sim.formats.reading import (
    HEAD,
    Line,
    Reading,
    check_item_count,
    line_at,
    lines_of,
    no_maze,
    too_large,
    with_line_numbers,
)
from tremaux.sim.maze import MAX_SIDE, Maze

_OPENING = re.compile(r"""[\[{(]\s*+(?:[-\d"'/#]|true|false|\w{1,5}\s*,)""", re.IGNORECASE)
# Before Python 3.11.5, `(...)*+` keeps what its last, failed try took, unless the group is atomic.
_CODE_THEN_COMMENT = re.compile(
    r"""((?>[^"'#/]++|"[^"\n]*+"|'[^'\n]*+'|["']|/(?![/*])|#define)*+)"""
    r"((?://|#)[^\n]*+|/\*.*?(?:\*/|\Z))?",
    re.DOTALL,
)
_LIST = re.compile(r"[\[{(]([^\[\]{}()]*+)(?:[\]})]|\Z)")
_ROW_MAKER = r"(?:new \w+\s*\[\]\s*|vec!|\w+Of|Arrays\.asList|\w+\.of)"
_BETWEEN = re.compile(rf"[\s,]*+(?:- |{_ROW_MAKER})?")
_OUTER_BRACKET = re.compile(rf"[\[{{(]\s*{_ROW_MAKER}?$")
# A row that is a string in a wrapper: `list("#.#")`, `["#.#"]` or `"#.#".toCharArray()`.
_ROW = r"""("[^"\n]{3,}+"|'[^'\n]{3,}+')"""
_WRAPPED_ROW = re.compile(
    rf"""\blist\({_ROW}\)|(?<![\w\])])\[{_ROW}\]|{_ROW}\.(?:toCharArray|split)\(["' ]*\)"""
)
_SHAPE = re.compile(r"\[(\d{1,4})\]\s*\[(\d{1,4})\][\w\s]*=\s*$")
_STRING = re.compile(r""""([^"\n]*)"|'([^'\n]*)'""")
_MAX_LISTS = 20 * MAX_SIDE


class Array(NamedTuple):
    """Lists that follow one another in `code`, which is the file without its comments."""

    code: str
    lists: list[re.Match[str]]
    head: str
    """The beginning of the file, comments and all."""

    @property
    def is_nested(self) -> bool:
        if len(self.lists) > 1 and _OUTER_BRACKET.search(self.before[-200:]):
            return True
        return self.before.rstrip()[-1:] in ("[", "{")

    @property
    def before(self) -> str:
        start = self.lists[0].start()
        return self.code[max(0, start - HEAD) : start]

    @property
    def shape(self) -> tuple[int, int] | None:
        """The rows and columns that a declaration such as `m[3][4] =` gives to one long list."""
        found = _SHAPE.search(self.before[-80:])
        return (int(found[1]), int(found[2])) if found else None

    @property
    def length(self) -> int:
        return self.lists[-1].end() - self.lists[0].start()

    def numbers(self) -> list[int]:
        return [number for number, _ in with_line_numbers(self.lists)]

    def strings(self) -> list[Line] | None:
        """The rows, if this is one list of strings."""
        if len(self.lists) > 1 or not re.match(r"""\s*["'][^"']{2}""", self.lists[0][1]):
            return None
        first, inside = self.numbers()[0], self.lists[0][1]
        if inside.count(",") > _MAX_LISTS:
            raise too_large(f"line {first}: the list has over {_MAX_LISTS} items")
        strings = with_line_numbers(_STRING.finditer(inside), first)
        rows = [Line(n, (found[1] or found[2] or "").removesuffix("\\n")) for n, found in strings]
        if len({row.number for row in rows}) < len(rows):  # they share lines, so count rows
            return [Line(number, row.text) for number, row in enumerate(rows, 1)]
        return rows


def find_array(text: str) -> Array | None:
    """The array that holds the maze, if there is one."""
    head = text[:HEAD]
    if not _OPENING.search(head):
        return None
    if sum(map(text.count, "[{(")) > _MAX_LISTS:
        raise too_large(f"it has over {_MAX_LISTS} brackets")
    check_item_count(text)
    code = text
    if "#" in text or "/" in text:
        code, count = _CODE_THEN_COMMENT.subn(
            lambda m: m[1] + "\n" * (m[2] or "").count("\n"), text, _MAX_LISTS
        )
        if count == _MAX_LISTS:
            raise too_large(f"it has over {_MAX_LISTS} comments")
    if _WRAPPED_ROW.search(head[: 1 << 16]):
        code = _WRAPPED_ROW.sub(r"\1\2\3", code)
    arrays: list[Array] = []
    for found in _LIST.finditer(code):
        if not found[1] or found[1].isspace():
            continue
        if arrays and _BETWEEN.fullmatch(code, arrays[-1].lists[-1].end(), found.start()):
            arrays[-1].lists.append(found)
        else:
            arrays.append(Array(code, [found], head))
    is_hidden = len(code) < len(text) / 2 and "/*" not in head  # `#` walls read as comments
    whole = len(text if is_hidden else code.strip())
    longest = sorted(arrays, key=lambda array: -array.length)[:8]
    mazes = [array for array in longest if _may_be_maze(array, whole)]
    mazes = [array for array in mazes if not _is_helper_table(array)] or mazes[:1]
    if len(mazes) > 1 and mazes[1].length > mazes[0].length / 2:
        first, second = sorted(array.numbers()[0] for array in mazes[:2])
        raise InputError(
            f"line {second}: a second array begins here, after the one on line {first}. If they "
            "are one maze, a bracket or row between them is damaged. If they are two, keep one. "
            + NOT_READ
        )
    return mazes[0] if mazes else None


def _symbols(items: str) -> str:
    items = items.strip().removesuffix(",")
    return split(items.replace(", ", ","), ",") if "," in items else split(items, " ")


def _row(items: str, reading: Reading) -> str:
    if NO_SYMBOL not in (symbols := _symbols(items)):
        return symbols
    return symbols_of(items.strip().removesuffix(",").split("," if "," in items else None), reading)


def _is_helper_table(array: Array) -> bool:
    """Whether it is a program's table of steps, or its blank grid of visited squares."""
    rows = [_symbols(found[1][:2000]) for found in array.lists[:100]]
    symbols = set("".join(rows))
    is_steps = max(map(len, rows)) == 2 and to_symbol("-1") in symbols
    return is_steps or (symbols == {"0"} and array.length < 2000)


def _may_be_maze(array: Array, whole: int) -> bool:
    first = array.lists[0]
    if (strings := array.strings()) is not None:
        drawn = [text for _, text in strings if not re.search("[a-z]{3}", text[:200].lower())]
        widths = {len(text) for _, text in strings}
        return len(strings) > 1 and min(widths) > 2 and len(drawn) > len(strings) / 2
    items = first[1][:2000].replace(";", "," if "," in first[1][:2000] else " ")
    sample = _symbols(items)
    is_quoted = len(array.lists) > 2 and items.lstrip().startswith(("'", '"'))
    if sample.count(NO_SYMBOL) > len(sample) / (2 if is_quoted else 4):
        return False
    if len(array.lists) > 1 and len(sample) > 2:
        return True
    if first[0][0] == "(" and len(sample) <= 2:  # coordinates
        return False
    if array.is_nested:
        is_plain = all(set(_symbols(row[1][:200])) <= set("01sg") for row in array.lists)
        return len(sample) > 2 or is_plain or "0x" in first[1] or array.length > whole / 4
    rows = [len(_symbols(row)) for row in items.strip().split("\n")]
    is_laid_out = len(rows) > 2 and min(rows) == max(rows) > 2 and "=" in array.before[-8:]
    return array.length > whole / 2 or len(sample) >= 64 or is_laid_out or bool(array.shape)


def _check_closed(array: Array) -> None:
    code, first, last = array.code, array.lists[0], array.lists[-1]
    after = code[last.end() :].lstrip(" \t\n,")[:1]
    if last.end(1) == len(code) or (array.is_nested and after not in ("]", "}", ")")):
        line = line_at(code, len(code[: last.end()].rstrip()))
        raise InputError(f"line {line}: the array is not closed. The file is cut off or damaged.")
    before = code[: first.start()].rstrip(" \t\n,")[-1:]
    if not array.is_nested and len(array.lists) > 1 and (after in ("]", "}") or before.isdigit()):
        raise InputError(f"line {array.numbers()[0]}: a bracket is missing near here.")


def read_array(array: Array, reading: Reading) -> Maze:
    first = array.lists[0]
    _check_closed(array)
    if strings := array.strings():
        return read_posts(strings, reading) or read_grid(strings, reading)
    if len(array.lists) == 1 and not array.is_nested:
        return _read_flat(array, reading)
    if len(array.lists) > MAX_SIDE or first[1].count(",") > MAX_SIDE:
        raise too_large(f"the array has {len(array.lists)} rows of {first[1].count(',') + 1}")
    table = Table.from_rows([_row(found[1], reading) for found in array.lists], array.numbers())
    return _read_with_notes(table, array, reading)


def _read_with_notes(table: Table, array: Array, reading: Reading) -> Maze:
    code, first, last = array.code, array.lists[0], array.lists[-1]
    above = lines_of(code[: min(first.start(), HEAD)])
    below = lines_of(code[last.end() : last.end() + HEAD], line_at(code, last.end()))
    table.declared = endpoints_in(worded(above + below))
    table.legend = legend_in(array.head[: 1 << 16])
    mask_format = "c-array" if "0x" in first[1][:200].lower() else "mask-table"
    return read_table(table, "block-array", mask_format, reading)


def _read_flat(array: Array, reading: Reading) -> Maze:
    """One list of all the cells: a square of masks, or blocks with a line for each row."""
    inside, first = array.lists[0][1], array.numbers()[0]
    if inside.count("\n") + inside.count(";") > _MAX_LISTS:
        raise too_large(f"line {first}: the array has over {_MAX_LISTS} lines")
    lines = [
        Line(number, _symbols(row))
        for number, text in lines_of(inside, first)
        for row in text.split(";")  # as MATLAB ends a row
    ]
    lines = [line for line in lines if line.text]
    symbols = "".join(line.text for line in lines)
    side = isqrt(len(symbols))
    is_blocks = len(set(symbols)) <= 5 and "0x" not in inside[:200].lower()
    height, width = array.shape or (side, side)
    if (is_blocks and len(lines) == 1) or (array.shape and height * width == len(symbols)):
        if height * width != len(symbols) or (side < 3 and not array.shape):
            raise no_maze("it is one list, with nothing to show where its rows end")
        reading.assume(f"the one long list is {height} rows of {width}")
        if is_blocks or height != width:
            rows = [symbols[n : n + width] for n in range(0, len(symbols), width)]
            return _read_with_notes(Table.from_rows(rows), array, reading)
    if is_blocks:
        table = Table.from_rows([line.text for line in lines], [line.number for line in lines])
        return _read_with_notes(table, array, reading)

    def place(index: int) -> str:
        for number, text in lines:
            if index < len(text):
                return f"line {number}, item {index + 1}"
            index -= len(text)
        return f"line {lines[-1].number}"

    if NO_SYMBOL in symbols:
        raise InputError(f"{place(symbols.index(NO_SYMBOL))}: this is no number from 0 to 255.")
    if side**2 != len(symbols):
        raise InputError(
            f"{place(len(symbols))}: the array has {len(symbols)} values, which make no square "
            "maze. A 16 x 16 maze has 256."
        )
    masks = Table.from_rows([symbols[n : n + side] for n in range(0, side**2, side)]).as_masks()
    if masks is None or not (reading.options.bits or look_like_masks(masks)):
        raise no_maze("its array holds neither blocks nor wall masks")
    return read_masks(masks, "c-array", reading, lambda at: place(at[0] * side + at[1]))
