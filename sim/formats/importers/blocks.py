"""Block mazes, in which a wall fills a square. The first row is the northern one."""

from dataclasses import replace

import numpy as np

from tremaux.robot.compass import Cell, inside
from tremaux.robot.errors import InputError
from tremaux.sim.formats.endpoints import Square, locate
from tremaux.sim.formats.importers.collapse import collapse, find_lattice
from tremaux.sim.formats.importers.legend import Legend, find_legend, shown
from tremaux.sim.formats.importers.table import Table
from tremaux.sim.formats.importers.wall_tables import refuse_stacked_tables
from tremaux.sim.formats.options import advise, flag
from tremaux.sim.formats.reading import (
    Flags,
    Gap,
    Reading,
    cells_where,
    check_size,
    listed,
    no_maze,
)
from tremaux.sim.maze import Maze

_WALLED = 0.75
"""The share of a border that is solid if the maze has an outer wall."""


def read_blocks(table: Table, format: str, reading: Reading) -> Maze:
    if not reading.options.collapse:
        check_size(*table.codes.shape[::-1])
    _check_strokes(table, reading)
    legend = find_legend(table, reading)
    solid = table.where(legend.walls)
    if solid.all():
        raise no_maze("it is all wall, or is cut off before its first floor")
    marks = table.where([legend.start or ""]), table.where([legend.goal or ""])
    if not is_walled(solid):
        refuse_stacked_tables(table, solid, lambda: _joins_corners(solid), reading)
    if legend.alt_wall is not None:
        _check_polarity(table, legend, solid, marks, reading)
    _check_whole(table, solid, marks, reading)
    if reading.options.collapse:
        return _collapsed(table, solid, marks, format, reading)

    if min(solid.shape) >= 5 and is_walled(solid) and (lattice := find_lattice(solid)):
        cells = "--collapse makes it {} x {} cells".format(*lattice.size)
        if lattice.is_thin and reading.options.format != "blocks":
            reading.warn(f"they draw thin walls ({cells}; --format blocks keeps the squares)")
        elif min(solid.shape) >= 9:
            reading.assume(f"each square is a cell ({cells})")
    maze = _corner_to_corner(solid)
    starts, goals = cells_where(marks[0]), cells_where(marks[1])
    if legend.start == "green" and starts:  # a spot of paint, not several starts
        starts = [starts[len(starts) // 2]]

    def cell_of(square: Square) -> Cell | None:
        cell = square[1], maze.height - 1 - square[0]
        return cell if inside(cell, maze.size) else None

    declared = [end for end in table.declared if not (starts if end.role == "start" else goals)]
    more_starts, more_goals = locate(declared, maze, cell_of, reading)
    starts, goals = starts + more_starts, goals + more_goals
    corners_are_open = not solid[0, 0] and not solid[-1, -1]
    gaps = _gaps(solid) if is_walled(solid) and (starts or goals or not corners_are_open) else []
    usual = f"{maze.goals[0]}, at the bottom right"
    maze = reading.finish(maze, format, starts, goals, gaps, usual)
    _check_ends_differ(maze, legend, bool(starts), bool(goals), reading)
    return maze


def _check_strokes(table: Table, reading: Reading) -> None:
    """Refuse or warn of thin walls, told by strokes like | down the side but not along the top."""
    upright, options = table.where(set("|!:i│┃║")), reading.options
    if options.format == "blocks" or upright[:, 0].mean() < 0.3 or upright[0].mean() > 0.5:
        return
    symbols = set(table.symbols)
    is_plain = symbols.isdisjoint("_=~─━═!:i│┃║") and ("-" in symbols or " " not in symbols)
    if not is_plain and not options.wall:
        raise no_maze("it looks like a drawing of thin walls, but its lines follow no known style")
    if not options.collapse:
        reading.warn("its lines look like thin walls")


def _collapsed(
    table: Table, solid: Flags, marks: tuple[Flags, Flags], format: str, reading: Reading
) -> Maze:
    if table.declared:
        reading.assume("a start or goal given in numbers does not survive collapsing")
    if is_walled(solid):
        return collapse(solid, marks, format, reading)
    padded = np.pad(marks[0], 1), np.pad(marks[1], 1)
    return collapse(np.pad(solid, 1, constant_values=True), padded, format, reading)


def _ring(grid: Flags) -> Flags:
    """The border, clockwise from the top left."""
    if min(grid.shape) < 2:
        return grid.ravel()
    return np.concatenate([grid[0, :-1], grid[:-1, -1], grid[-1, :0:-1], grid[:0:-1, 0]])


def is_walled(solid: Flags) -> bool:
    return min(solid.shape) >= 3 and bool(_ring(solid).mean() >= _WALLED)


def _count_gaps(line: Flags) -> int:
    return int((~line[1:] & line[:-1]).sum() + ~line[0])


def _gaps(solid: Flags) -> list[Gap]:
    """The openings in the outer wall, those to the north and west first."""
    right, top = solid.shape[1] - 1, solid.shape[0] - 1
    ring = [(x, top) for x in range(right)] + [(right, y) for y in range(top, 0, -1)]
    ring += [(x, 0) for x in range(right, 0, -1)] + [(0, y) for y in range(top)]
    walls = _ring(solid).tolist()
    gaps: list[Gap] = []
    for index in range(walls.index(True) - len(ring), walls.index(True)):
        if not walls[index]:
            if walls[index - 1]:
                gaps.append([])
            gaps[-1].append(ring[index])

    def rank(gap: Gap) -> tuple[int, ...]:
        return min(((y != top), (x != 0), (y == 0), x, -y) for x, y in gap)

    return sorted(gaps, key=rank)


def _corner_to_corner(solid: Flags) -> Maze:
    """The maze from its first square of floor to its last, as a page is read."""
    height, width = solid.shape
    first, last = int(solid.argmin()), solid.size - 1 - int(solid.ravel()[::-1].argmin())
    start, goal = ((index % width, height - 1 - index // width) for index in (first, last))
    maze = Maze.from_blocks(solid)
    is_right = (start, goal) == (maze.start, *maze.goals)
    return maze if is_right else replace(maze, start=start, goals=(goal,))


def _is_solvable(solid: Flags, marks: tuple[Flags, Flags]) -> bool:
    maze = _corner_to_corner(solid)
    start = (cells_where(marks[0]) or [maze.start])[0]
    goals = tuple(cells_where(marks[1])) or maze.goals
    return replace(maze, start=start, goals=goals).shortest_moves is not None


def _check_polarity(
    table: Table, legend: Legend, solid: Flags, marks: tuple[Flags, Flags], reading: Reading
) -> None:
    """Most authors write 1 for a wall. Refuse to assume so where the grid says otherwise."""
    assert legend.alt_wall is not None
    inverse, wall = table.where([legend.alt_wall]), min(legend.walls)
    is_marked = marks[0].any() or marks[1].any() or bool(table.declared)
    is_large, ring = min(solid.shape) >= 5, _ring(solid)
    if not is_marked and solid[0, 0] and solid[-1, -1] and min(solid.shape) > 1:
        has_doors = is_walled(solid) and _count_gaps(ring) <= 2
        if not has_doors and ring.mean() < 0.85:
            why = f"the corners where it would start and end are {wall}, and it has no outer wall"
        elif is_large and solid[1:-1, 1:-1].mean() > 0.65 and not _has_passage(solid):
            why = f"each {legend.alt_wall} stands apart, like an obstacle in a field"
        else:
            return
    elif is_large and _is_outer_wall(inverse) and _is_solvable(inverse, marks):
        why = f"{legend.alt_wall} runs all round it like an outer wall"
    elif (
        is_marked
        and not table.declared
        and not is_walled(solid)
        and _is_solvable(inverse, marks)
        and not _is_solvable(solid, marks)
    ):
        why = f"the goal can be reached only if {legend.alt_wall} is the wall"
        if not is_large:  # in so small a grid this may be a coincidence
            reading.assume(
                f"there is meant to be no route: {why} ({flag('wall', legend.alt_wall)})"
            )
            return
    else:
        return
    raise InputError(
        f"{wall} usually means wall, but here it may mean floor: {why}. "
        + advise("wall", legend.alt_wall, wall)
    )


def _has_passage(solid: Flags) -> bool:
    return bool(_corner_to_corner(solid).shortest_moves)


def _joins_corners(solid: Flags) -> bool:
    return any(not (way[0, 0] or way[-1, -1]) and _has_passage(way) for way in (solid, ~solid))


def _is_outer_wall(solid: Flags) -> bool:
    """Whether `solid` makes an outer wall, with passages that run up to it on every side."""
    if not is_walled(solid) or _count_gaps(_ring(solid)) > 4:
        return False
    inner = solid[1:-1, 1:-1]
    sides = inner[0], inner[-1], inner[:, 0], inner[:, -1]
    return 0 < inner.mean() < 0.7 and not any(side.all() for side in sides)


def _check_whole(table: Table, solid: Flags, marks: tuple[Flags, Flags], reading: Reading) -> None:
    """Refuse a file that looks cut off, such as a maze with an outer wall on three sides only."""
    if not table.numbers:
        return
    is_top_wall = len(solid) <= 2 and solid.shape[1] > 4 and solid[0].mean() >= _WALLED
    if is_top_wall and not table.is_whole:
        reading.damaged("blocks", f"{table.place(-1)}: the file looks cut off after its top wall.")
    if min(solid.shape) < 3:
        return
    marked = marks[0] | marks[1]
    closed, has_both = solid | marked, marks[0].any() and marks[1].any()
    _refuse_second(table, closed, reading)
    for near, far, side in () if table.is_whole else ((-1, 0, "bottom"), (0, -1, "top")):
        others = np.concatenate([closed[:, 0], closed[far], closed[:, -1]])
        edge = closed[near]
        is_open = _count_gaps(edge) > 2 or ((~edge).sum() > 2 and (~edge).mean() > 0.4)
        # A row from the middle of a maze would begin with the side wall, or with its one door.
        is_inner = not marked[near, [0, -1]].any() and (solid[near, 0] or not has_both)
        if is_open and is_inner and others.mean() >= 0.85 and _count_gaps(others) <= 2:
            reading.damaged(
                "blocks",
                f"{table.place(near)}: the maze has an outer wall on three sides but none along "
                f"the {side}, so the file looks cut off.",
            )
    if len(table.padded) == 1 and has_both:
        row = table.padded[0]
        if _count_gaps(_ring(closed)) == 1 and not marked[row, -2:].any():
            reading.damaged("blocks", f"{table.place(row)}: this row is shorter than the others.")


def _refuse_second(table: Table, closed: Flags, reading: Reading) -> None:
    steps = np.diff(table.numbers)
    for row in np.flatnonzero(steps > steps.min()).tolist():
        above, below = closed[: row + 1], closed[row + 1 :]
        if (~closed[row : row + 2]).sum() <= 2 and is_walled(above) and is_walled(below):
            reading.damaged("blocks", f"{table.place(row + 1)}: a second maze begins here.")


def _check_ends_differ(
    maze: Maze, legend: Legend, has_start: bool, has_goal: bool, reading: Reading
) -> None:
    options = reading.options
    if has_start != has_goal and maze.goals == (maze.start,) and not options.start:
        marked, other = ("start", "goal") if has_start else ("goal", "start")
        symbol = legend.start if has_start else legend.goal
        if options.goal is None:
            swap = f" If that mark is the {other}: {advise(f'{other}_mark', symbol)}"
            if legend.unknown:
                names = [each.upper() for each in legend.unknown[:4]]
                which = listed([shown(each) for each in legend.unknown], 8)
                swap = f" If it is among {which}: {advise(f'{other}_mark', *names)}"
            raise InputError(
                f"no {other} is marked, and the {marked} is on {maze.start}, where the {other} "
                f"would be. {advise(other, 'X,Y')}{swap if symbol else ''}"
            )
