"""Posts text: thin walls drawn with `o` or `+`, `---` and `|`."""

import re
from collections.abc import Sequence
from dataclasses import replace
from string import ascii_lowercase

import numpy as np
from numpy.typing import NDArray

from tremaux.robot.compass import Cell, Heading, centre
from tremaux.robot.errors import InputError
from tremaux.sim.formats.endpoints import endpoints_in, refuse_endpoints, worded
from tremaux.sim.formats.find_posts import find_drawing, is_post_line
from tremaux.sim.formats.options import flag
from tremaux.sim.formats.reading import (
    Flags,
    Line,
    Reading,
    cells_where,
    check_size,
    close_border,
    listed,
    no_maze,
    quote,
)
from tremaux.sim.maze import Maze

Glyphs = NDArray[np.uint8]

_STARTS, _GOALS = "sa@", "gbfet"
_ARROWS = {"^": Heading.NORTH, ">": Heading.EAST, "v": Heading.SOUTH, "<": Heading.WEST}
_UNKNOWN = ".:?"
_WORD = re.compile(r"([a-z])(?!\1)[a-z]{2}")


def _among(glyphs: Glyphs, wanted: str) -> Flags:
    table = np.zeros(256, bool)
    table[list(wanted.encode("latin-1", "replace"))] = True
    return table[glyphs]


class _Page:
    """A drawing as a grid of characters, with a post every `tall` lines and `wide` columns."""

    def __init__(self, lines: Sequence[Line]) -> None:
        self.lines = lines
        self.tall = _line_pitch(lines)
        length = len(lines[0].text)
        for number, text in lines:
            if len(text.rstrip()) > length or (len(text) < length and text[0] in "o+O"):
                raise _ragged(number, text, length)
        self.text = b"".join(
            text[:length].ljust(length).encode("latin-1", "replace").lower() for _, text in lines
        )
        self.glyphs = np.frombuffer(self.text, np.uint8).reshape(-1, length)
        self.wide = self._column_pitch()
        self.width, self.height = length // self.wide, len(lines) // self.tall
        check_size(self.width, self.height)

    def _column_pitch(self) -> int:
        posts = _among(self.glyphs[:: self.tall], "o+")
        bars = (self.glyphs[1 :: self.tall] == ord("|")).any(axis=0)
        # The northern wall alone will do if something further down is out of line.
        for columns in posts.any(axis=0) | bars, posts[0]:
            if (pitch := int(np.gcd.reduce(np.flatnonzero(columns)))) > 1:
                return pitch
        raise InputError(f"line {self.lines[0].number}: the posts are not evenly spaced.")

    def refuse(self, wrong: Flags, line: int, column: int, problem: str) -> None:
        """Point at the first fault among the glyphs at this offset from each post."""
        if wrong.any():
            row, cell = np.unravel_index(wrong.argmax(), wrong.shape)
            number, text = self.lines[int(row) * self.tall + line]
            column += int(cell) * self.wide
            glyph = quote(text.ljust(column + 1)[column])
            raise InputError(f"line {number}: {glyph}, character {column + 1}, {problem}.")

    def at(self, line: int, column: int) -> Glyphs:
        return self.glyphs[line :: self.tall, column :: self.wide]

    def cells_with(self, mark: str) -> list[Cell]:
        """The cells that hold `mark`. On a post, it marks the cells around."""
        code = mark.lower().encode("latin-1", "replace")
        if len(code) != 1 or code not in self.text:
            return []
        rows, columns = np.nonzero(self.glyphs == code[0])
        marked = np.zeros((self.height, self.width), bool)
        for up, left in (0, 0), (0, 1), (1, 0), (1, 1):
            row = ((rows - up) // self.tall).clip(0, self.height - 1)
            marked[row, ((columns - left) // self.wide).clip(0, self.width - 1)] = True
        return cells_where(marked)


def _ragged(number: int, text: str, length: int) -> InputError:
    return InputError(
        f"line {number}: it has {len(text.rstrip())} characters, but the northern wall has "
        f"{length}. The drawing is cut off or damaged."
    )


def _line_pitch(lines: Sequence[Line]) -> int:
    posts = [index for index, line in enumerate(lines) if is_post_line(line.text)]
    # Box-drawing characters leave no trace of a line of posts that has no wall along it.
    boxed = any(lines[index].text[0] == "|" for index in posts)
    pitch = 2 if boxed or len(posts) < 2 else posts[1]
    for index in sorted(set(posts) ^ set(range(0, len(lines), pitch))):
        if index % pitch or not boxed:
            raise InputError(
                f"line {lines[index].number}: lines of posts and rows of cells no longer take "
                "turns here. A line is lost, repeated or damaged."
            )
    if posts[-1] != len(lines) - 1:
        raise InputError(
            f"line {lines[-1].number}: the drawing ends with no southern wall. The file is cut off."
        )
    return pitch


def read_posts(file: list[Line], reading: Reading) -> Maze | None:
    """The maze, if there is a drawing among the file's lines."""
    if reading.options.format not in (None, "posts") or not (lines := find_drawing(file, reading)):
        return None
    rows = [text.lower() for _, text in lines[:40] if not is_post_line(text)]
    wordy = sum(bool(_WORD.search(re.sub("start|goal|end|exit|finish", "", row))) for row in rows)
    if wordy > len(rows) / 2:
        raise no_maze("it is a table of words")
    page = _Page(lines)
    across, upright, unknown_walls = _walls(page, reading)
    starts, heading = _starts(page, reading)
    goals = _goals(page, reading)
    _check_border(page, across, upright, bool(starts), bool(goals), reading)
    maze, gaps = close_border(across, upright, reading)
    if heading != maze.heading or unknown_walls:
        maze = replace(maze, heading=heading, unknown_walls=unknown_walls)
    if not gaps:
        declared = endpoints_in(worded(reading.notes))
        unmarked = [end for end in declared if not (starts if end.role == "start" else goals)]
        refuse_endpoints(unmarked, maze, reading)
        if not (starts and goals):
            _mention_other_marks(page, reading)
    return reading.finish(maze, "posts-text", starts, goals, gaps)


def _mention_other_marks(page: _Page, reading: Reading) -> None:
    options = reading.options
    used = f"{_STARTS}{_GOALS}ovx{options.start_mark or ''}{options.goal_mark or ''}".lower()
    marks = [mark for mark in ascii_lowercase + "$" if mark not in used]
    if lone := [quote(mark.upper()) for mark in marks if page.text.count(mark.encode()) == 1]:
        reading.assume(f"nothing is marked by {listed(lone)} (or use --start-mark, --goal-mark)")


def _walls(page: _Page, reading: Reading) -> tuple[Flags, Flags, int]:
    """The walls as `close_border` takes them, and how many were drawn as unknown."""
    options, middle = reading.options, page.wide // 2
    marks = ((options.start_mark or "") + (options.goal_mark or "")).lower()
    clear, unknown = " *" + _STARTS + _GOALS + "".join(_ARROWS) + marks, _UNKNOWN
    solid = "#" + (options.wall or "").lower()
    inner = np.concatenate([page.at(0, middle)[1:-1], page.at(1, 0)[:, 1:-1]], axis=None)
    if ord(" ") not in inner and inner.size and 0.1 < _among(inner, ".:").mean() < 0.85:
        reading.assume("no opening is left blank, so the dots are the openings")
        clear, unknown = clear + ".:", "?"
    elif (page.at(page.tall // 2, middle) == ord(".")).any():
        reading.assume("the dots are a route, not unknown walls")
        clear, unknown = clear + ".", unknown.replace(".", "")

    page.refuse(~_among(page.at(0, 0), "o+-|." + clear + solid), 0, 0, "is not a post")
    across, upright = page.at(0, middle), page.at(1, 0)
    is_across, is_upright = _among(across, "-=_" + solid), _among(upright, "|" + solid)
    is_door = np.zeros_like(is_across)  # a mark set into the outer wall, as in `+-S-+`
    is_door[[0, -1]] = _among(across[[0, -1]], _STARTS + _GOALS + marks)
    for column in range(1, page.wide):
        glyphs = page.at(0, column)
        fits = _among(glyphs, clear + unknown) | (_among(glyphs, "-=_" + solid) & is_across)
        page.refuse(~fits & ~is_door, 0, column, "is neither part of a whole wall nor a gap")
    for line in range(1, page.tall):
        glyphs = page.at(line, 0)
        fits = np.where(is_upright, _among(glyphs, "|" + solid), _among(glyphs, clear + unknown))
        page.refuse(~fits, line, 0, "is neither a wall nor a gap")
        for column in range(1, page.wide):
            page.refuse(page.at(line, column) == ord("|"), line, column, "is not under a post")

    unseen = _among(across, unknown), _among(upright, unknown)
    if count := int(unseen[0].sum() + unseen[1].sum()):
        other = flag("unknown", "open" if options.unknown == "wall" else "wall")
        reading.assume(f"{count} unknown walls count as {options.unknown} (or use {other})")
        if options.unknown == "open":
            unseen[0][1:-1] = unseen[1][:, 1:-1] = False
    return is_across | unseen[0], is_upright | unseen[1], count


def _first_marked(page: _Page, marks: str, role: str, reading: Reading) -> list[Cell]:
    for mark in marks:
        if cells := page.cells_with(mark):
            if mark not in "sg":
                reading.assume(f"{quote(mark.upper())} marks the {role}")
            return cells
    return []


def _chosen(page: _Page, mark: str, role: str) -> list[Cell]:
    if cells := page.cells_with(mark):
        return cells
    raise InputError(f"no cell holds the {role} mark {quote(mark)}.")


def _starts(page: _Page, reading: Reading) -> tuple[list[Cell], Heading]:
    options = reading.options
    if options.start_mark:
        return _chosen(page, options.start_mark, "start"), Heading.NORTH
    marks = _STARTS.replace((options.goal_mark or " ").lower(), "")
    if cells := _first_marked(page, marks, "start", reading):
        return cells, Heading.NORTH
    arrows = [arrow for arrow in _ARROWS if arrow.encode() in page.text]
    if len(arrows) == 1 and len(cells := page.cells_with(arrows[0])) == 1:
        reading.assume(f"the arrow at {cells[0]} is the robot at its start")
        return cells, _ARROWS[arrows[0]]
    return [], Heading.NORTH


def _goals(page: _Page, reading: Reading) -> list[Cell]:
    options = reading.options
    if options.goal_mark:
        return _chosen(page, options.goal_mark, "goal")
    marks = _GOALS.replace((options.start_mark or " ").lower(), "")
    if cells := _first_marked(page, marks, "goal", reading):
        return cells
    # A robot's own map shows its goal as a star among arrows, or as the cost 0 among costs.
    for mark in "*x":
        if mark != (options.start_mark or "").lower() and len(page.cells_with(mark)) == 1:
            return _first_marked(page, mark, "goal", reading)
    last = page.at(1, page.wide - 1)
    if page.wide > 2 and _among(last, "0123456789").all():
        cells = cells_where((last == ord("0")) & (page.at(1, page.wide - 2) == ord(" ")))
        if not set(cells) <= set(centre((page.width, page.height))):
            reading.assume("the numbers are costs, and the goal is where the cost is 0")
            return cells
    return []


def _check_border(
    page: _Page, across: Flags, upright: Flags, has_start: bool, has_goal: bool, reading: Reading
) -> None:
    """Tell an entrance and an exit from the ragged edge of a damaged file."""
    north, south = int((~across[0]).sum()), int((~across[-1]).sum())
    gaps = north + south + int((~upright[:, [0, -1]]).sum())
    is_lone = gaps == south == 1 and not has_start  # as an inner line of posts might be
    if gaps == 2 - has_start - has_goal and south < 2 and not is_lone:
        return
    for count, line, side in ((south, page.lines[-1], "south"), (north, page.lines[0], "north")):
        if count > 1 or (count and is_lone):
            reading.damaged(
                "posts",
                f"line {line.number}: the {side}ern wall is open at {count} of its {page.width} "
                "cells, so the file looks cut off.",
            )
    length = page.glyphs.shape[1]
    for number, text in page.lines:
        if len(text) < length and gaps != 2:
            reading.damaged("posts", str(_ragged(number, text, length)))
