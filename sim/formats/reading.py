"""What all the readers share: their errors, their assumptions, and the choice of start and goal."""

import re
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass, field, replace
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from tremaux.robot.compass import Cell, inside
from tremaux.robot.errors import InputError
from tremaux.sim.formats.options import Family, ReadOptions, advise
from tremaux.sim.maze import MAX_SIDE, Maze

Flags = NDArray[np.bool_]
Gap = list[Cell]
"""The cells just inside one opening in the outer wall."""

HEAD = 1 << 20
"""Only this many characters are searched to detect a format."""
MAX_MAZE_BYTES = 64 * 2**20
MAX_MARKS = 1_000_000
"""The most cells that a file may mark as goals."""
OWN_NOTATION = "For a notation of your own, use tremaux.Maze.from_walls in Python."
_AS_BLOCKS = "each square is read as a cell of a block maze"
_MAX_LINES = 8 * MAX_SIDE
_MAX_LINE_LENGTH = 64 * MAX_SIDE
# What a serial monitor or the opening of a program's string puts before a row.
_PREFIX = re.compile(
    r"""\[?\d\d:\d\d:\d\d[.:]\d{3}\]?(?: ?->| >)? |[\w .:]+= ?r?(?:"{3}|'{3})(?=[^\\\s])"""
)
_COLOUR = re.compile(r"\x1b\[[\d;]*[mK]")


class Line(NamedTuple):
    number: int
    text: str


def lines_of(text: str, first: int = 1) -> list[Line]:
    return [Line(*line) for line in enumerate(text.split("\n"), first)]


def clean_lines(text: str) -> list[Line]:
    """The lines, without colour codes, timestamps or the quotes of a program's string."""
    if (count := text.count("\n")) > _MAX_LINES:
        count = (text := text.rstrip()).count("\n")
    if count > _MAX_LINES:
        raise too_large(f"it has {count + 1:,} lines")
    lines = text.split("\n")
    if (longest := max(map(len, lines))) > _MAX_LINE_LENGTH:
        raise too_large(f"one of its lines has {longest:,} characters")
    return [Line(number, _unwrapped(line)) for number, line in enumerate(lines, 1)]


def _unwrapped(line: str) -> str:
    if "\x1b" in line:
        line = _COLOUR.sub("", line)
    if prefix := _PREFIX.match(line[:80]):
        line = line[prefix.end() :]
    for quotes in '"""', "'''":
        row, found, _ = line.partition(quotes)
        if found and row.strip() and "=" not in row:
            return row
    return line


def with_line_numbers(
    matches: Iterable[re.Match[str]], number: int = 1
) -> Iterator[tuple[int, re.Match[str]]]:
    """Each of one text's matches, after the number of the line on which it begins."""
    offset = 0
    for found in matches:
        number, offset = number + found.string.count("\n", offset, found.start()), found.start()
        yield number, found


def line_at(text: str, offset: int) -> int:
    return text.count("\n", 0, offset) + 1


def quote(text: str) -> str:
    """A piece of the user's file, short and safe to print."""
    return repr(text if len(text) <= 40 else text[:37] + "...")


def no_maze(why: str) -> InputError:
    return InputError(
        f"this is not a maze in any known format: {why}. "
        f"`tremaux maze info --help` lists the formats. {OWN_NOTATION}"
    )


def warnings_about(maze: Maze) -> list[str]:
    """The assumptions that every command warns of, and not only `maze info`."""
    return [f"{each}." for each in maze.assumptions if each.startswith(_AS_BLOCKS)]


def too_large(what: str) -> InputError:
    return InputError(f"{what}, and the limit is {MAX_SIDE} x {MAX_SIDE} cells.")


def check_size(width: int, height: int) -> None:
    if max(width, height) > MAX_SIDE:
        raise too_large(f"the maze is {width} x {height}")


def check_item_count(text: str) -> None:
    if (count := text.count(",")) > (MAX_SIDE + 1) * (MAX_SIDE + 2):
        raise too_large(f"it has {count} items")


def cells_where(flags: Flags) -> list[Cell]:
    """The cells that are set in a picture of the maze, whose first row is the northern one."""
    if (count := np.count_nonzero(flags)) > MAX_MARKS:
        raise InputError(f"it marks {count:,} cells, and the limit is {MAX_MARKS:,}.")
    rows, columns = np.nonzero(flags)
    return list(zip(columns.tolist(), (len(flags) - 1 - rows).tolist(), strict=True))


def listed(items: Sequence[object], limit: int = 4) -> str:
    words = [str(item) for item in items[:limit]]
    if len(items) > limit:
        words.append(f"{len(items) - limit} more")
    return " and ".join(filter(None, [", ".join(words[:-1]), words[-1]]))


@dataclass
class Reading:
    """One attempt to read one file."""

    options: ReadOptions
    assumptions: list[str] = field(default_factory=list)
    notes: list[Line] = field(default_factory=list)
    words: dict[str, str] = field(default_factory=dict)
    """The character that stands for each word in a grid, such as `k1`."""

    def assume(self, assumption: str) -> None:
        self.assumptions.append(assumption)

    def warn(self, why: str) -> None:
        """Note that what is read as blocks may be thin walls. `load_maze` also warns of it."""
        self.assume(f"{_AS_BLOCKS}, though {why}")

    def skip(self, lines: Iterable[Line]) -> None:
        """Record the lines that were skipped as titles and notes."""
        notes = [line for line in lines if line.text.strip(' \t,;"')]
        self.notes += notes
        if len(notes) == 1:
            self.assume(f"line {notes[0].number} is a note: {quote(notes[0].text.strip())}")
        elif notes:
            self.assume(f"lines {listed([note.number for note in notes], 8)} are notes")

    def damaged(self, family: Family, damage: str, ask: str = "Is it meant to be so?") -> None:
        """Refuse a file that looks damaged, unless the option `format` names its family."""
        if self.options.format != family:
            raise InputError(f"{damage} {ask} {advise('format', family)}")

    def finish(
        self,
        maze: Maze,
        format: str,
        starts: Sequence[Cell] = (),
        goals: Sequence[Cell] = (),
        gaps: Sequence[Gap] = (),
        usual: str = "the centre",
    ) -> Maze:
        """Give `maze` its start and goals.

        The options come first, then the file's marks, then the gaps in the outer wall, and last
        what `maze` came with, whose goal `usual` describes.
        """
        marked = {"start": list(starts), "goal": list(goals)}
        given = {"start": self.options.start, "goal": self.options.goal}
        ends = self._from_gaps(marked, given, gaps)
        for role, cell in given.items():
            if cell is not None:
                _check_given(maze, role, cell)
                ends[role] = [cell]
        if len(ends["start"]) > 1:
            raise InputError(
                f"there are {len(starts)} starts: {listed(starts)}. {advise('start', *starts[:2])}"
            )
        if not ends["start"]:
            self.assume(f"no start is marked, so it is {maze.start}")
        if not ends["goal"]:
            self.assume(f"no goal is marked, so it is {usual}")
        return replace(
            maze,
            start=ends["start"][0] if ends["start"] else maze.start,
            goals=tuple(ends["goal"]) or maze.goals,
            format=format,
            assumptions=tuple(self.assumptions),
        )

    def _from_gaps(
        self, marked: dict[str, list[Cell]], given: dict[str, Cell | None], gaps: Sequence[Gap]
    ) -> dict[str, list[Cell]]:
        unmarked = [role for role in marked if not marked[role]]
        needed = [role for role in unmarked if given[role] is None]
        if not needed:
            return dict(marked)
        free = _away_from(gaps, marked["start"] + marked["goal"])
        untaken = _away_from(free, [cell for cell in given.values() if cell])
        if len(untaken) == len(needed):
            chosen = dict(zip(needed, untaken, strict=True))
        elif len(free) == len(unmarked):
            chosen = dict(zip(unmarked, free, strict=True))
        elif len(untaken) > len(needed):
            cells = [gap[len(gap) // 2] for gap in untaken]
            raise InputError(
                f"no {' or '.join(needed)} is marked, and the outer wall has {len(cells)} gaps, "
                f"at {listed(cells)}. {advise(needed[0], *cells[:3])}"
            )
        else:
            return dict(marked)
        ends = dict(marked)
        for role in needed:
            middle = chosen[role][len(chosen[role]) // 2]
            ends[role] = [middle] if role == "start" else chosen[role]
            self.assume(f"the {role} is the gap in the outer wall at {middle}")
        return ends


def _away_from(gaps: Sequence[Gap], cells: Sequence[Cell]) -> list[Gap]:
    """The gaps that none of `cells` stands in or next to."""
    taken = set(cells)
    apart = [gap for gap in gaps if taken.isdisjoint(gap)]
    if len(apart) < len(gaps):
        return apart
    around = ((0, 1), (1, 0), (0, -1), (-1, 0))
    return [g for g in gaps if taken.isdisjoint((x + i, y + j) for x, y in g for i, j in around)]


def _check_given(maze: Maze, role: str, cell: Cell) -> None:
    if not inside(cell, maze.size):
        problem = f"outside the {maze.width} x {maze.height} maze"
    elif maze.solid is not None and maze.solid[cell]:
        problem = "inside a wall"
    else:
        return
    raise InputError(
        f"the {role} {cell} is {problem}. Cells count from (0, 0) in the south-west corner."
    )


def close_border(across: Flags, upright: Flags, reading: Reading) -> tuple[Maze, list[Gap]]:
    """The maze with these walls, and the gaps that its outer wall had, north and west first.

    Both are pictures, north at the top: `across` has a row more than the maze, and `upright` a
    column more.
    """
    height, width = len(upright), across.shape[1]
    top = height - 1
    gaps = [[(x, top)] for x in np.flatnonzero(~across[0]).tolist()]
    gaps += [[(0, top - row)] for row in np.flatnonzero(~upright[:, 0]).tolist()]
    gaps += [[(width - 1, top - row)] for row in np.flatnonzero(~upright[:, -1]).tolist()]
    gaps += [[(x, 0)] for x in np.flatnonzero(~across[-1]).tolist()]
    if gaps:
        reading.assume(f"the outer wall is closed at {listed([gap[0] for gap in gaps])}")
    return Maze.from_edges(east=upright[::-1, 1:].T, north=across[-2::-1].T), gaps
