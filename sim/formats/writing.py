"""The formats that mazes are written in, and what each one loses."""

from collections.abc import Callable, Iterator
from functools import partial
from pathlib import Path
from typing import NamedTuple

from tremaux.files import StrPath, write_atomically
from tremaux.robot.compass import Heading, centre
from tremaux.robot.errors import InputError, suggest
from tremaux.robot.tape import Tape
from tremaux.sim.drawing import posts_text, svg
from tremaux.sim.formats.options import ReadOptions
from tremaux.sim.formats.reading import MAX_MARKS, MAX_MAZE_BYTES
from tremaux.sim.formats.write_pictures import MAX_PIXELS, png
from tremaux.sim.formats.write_text import block_csv, c_array, num_text
from tremaux.sim.formats.write_worlds import WORLDS, world
from tremaux.sim.maze import MAX_SIDE, Maze

FLOORS = "sheet", "plan"
"""The formats for a maze of tape."""
_USUAL_TAPE, _USUAL_PITCH_MM = Tape(19, "black", "disc", 100), 150.0


class Writer(NamedTuple):
    title: str
    suffixes: tuple[str, ...]
    media_type: str
    write: Callable[[Maze], str | bytes]
    has_marks: bool
    """Whether it holds the start and goals."""
    opens_again: bool = True
    has_blocks: bool = False
    """Whether it is made of squares, each of which is floor, wall, the start or a goal."""


def _maz(maze: Maze) -> bytes:
    if maze.size != (16, 16):
        raise InputError(
            f"a .maz file holds exactly 16 x 16 cells, but this maze is {maze.width} x "
            f"{maze.height}. Write it as text, num or c."
        )
    return maze.walls.tobytes()


def _csv(maze: Maze) -> str:
    """The bare grid that other programs expect, with a note above only if it needs one.

    Some block mazes look cut off, or as if 0 were the wall, and the reader would ask.
    """
    from tremaux.sim.formats.detect import read

    grid = block_csv(maze)
    try:
        if maze.solid is not None:
            read(grid, ReadOptions())
    except InputError:
        return f"# rows={maze.height} columns={maze.width} wall=1\n{grid}"
    return grid


def _floor(
    name: str,
    maze: Maze,
    cell_mm: float | None = None,
    tape: Tape | None = None,
    paper: str | None = None,
) -> bytes:
    from tremaux.sim.formats.write_floors import PAPERS_MM, Floor, plan, sheet  # slow to import

    if (paper := paper and paper.lower()) and paper not in PAPERS_MM:
        raise InputError(f"there is no paper called {paper!r}. {suggest(paper, PAPERS_MM)}")
    floor = Floor(maze, tape or _USUAL_TAPE, cell_mm or _USUAL_PITCH_MM)
    floor.tape.check_pitch(floor.cell_mm)
    return sheet(floor, paper or "a4") if name == "sheet" else plan(floor, paper)


WRITERS = {
    "text": Writer("contest text", (".txt", ".map", ".maze"), "text/plain", posts_text, True),
    "maz": Writer("binary .maz", (".maz",), "application/octet-stream", _maz, False),
    "num": Writer("mms num", (".num",), "text/plain", num_text, False),
    "c": Writer("C array", (".c", ".h", ".cpp", ".hpp"), "text/plain", c_array, False),
    "csv": Writer("CSV of blocks", (".csv",), "text/csv", _csv, True, has_blocks=True),
    "svg": Writer("SVG", (".svg",), "image/svg+xml", svg, True, False),
    "png": Writer("PNG", (".png",), "image/png", png, True, has_blocks=True),
    "mjcf": Writer(
        "MuJoCo MJCF", (".xml", ".mjcf"), "text/xml", partial(world, "mjcf"), True, False
    ),
    "sdf": Writer("Gazebo SDF", (".sdf", ".world"), "text/xml", partial(world, "sdf"), True, False),
    "sheet": Writer(
        "line maze to print", (".pdf",), "application/pdf", partial(_floor, "sheet"), True, False
    ),
    "plan": Writer(
        "plan for tape", (".svg",), "image/svg+xml", partial(_floor, "plan"), True, False
    ),
}


def choose_format(path: StrPath, format: str | None) -> str:
    """The name in `WRITERS` for `format`, or failing that for the suffix of `path`."""
    word = (format or Path(path).suffix).lower()
    for name, writer in WRITERS.items():
        if word == name or "." + word.lstrip(".") in writer.suffixes:
            return name
    if format:
        raise InputError(f"mazes cannot be written as {format!r}. {suggest(word, WRITERS)}")
    suffixes = ", ".join(dict.fromkeys(writer.suffixes[0] for writer in WRITERS.values()))
    raise InputError(
        f"{path}: the name does not tell which format to write. End it with one of {suffixes}, "
        "or name the format with --to (in Python, format=)."
    )


def dump_maze(
    maze: Maze,
    format: str,
    cell_mm: float | None = None,
    tape: Tape | None = None,
    paper: str | None = None,
) -> bytes:
    """The content of a file in one of the formats of `WRITERS`. A plan on `paper` is a PDF."""
    name = choose_format("", format)
    if tape and name == "svg":
        name = "plan"
    if (tape or paper) and name not in FLOORS:
        raise InputError(f"tape and paper are for sheet and plan, and mean nothing to {name}.")
    if cell_mm is not None and name not in (*WORLDS, *FLOORS):
        raise InputError(
            f"a cell size is for mjcf, sdf, sheet and plan, and means nothing to {name}."
        )
    if cell_mm is not None and not 20 <= cell_mm <= 10_000:
        raise InputError(f"the cell size must be from 20 to 10,000 mm, not {cell_mm:g}.")
    if name in FLOORS:
        return _floor(name, maze, cell_mm, tape, paper)
    content = WRITERS[name].write(maze) if cell_mm is None else world(name, maze, cell_mm)
    return content.encode() if isinstance(content, str) else content


def losses(maze: Maze, format: str, content: bytes | None = None) -> list[str]:
    """A warning for each way in which the maze would come back different from that format.

    `content` is the maze's file, if the caller has made it already.
    """
    name = choose_format("", format)
    writer = WRITERS[name]
    if not writer.opens_again:
        return []
    warnings = [f"{writer.title} cannot hold {what}." for what in _lost_details(maze, writer)]
    if maze.solid is not None and not writer.has_blocks:
        warnings.append(
            f"{writer.title} cannot hold blocks, so each filled square becomes a cell with four "
            "thin walls. CSV and PNG keep the blocks."
        )
    if name == "csv" and maze.solid is None:
        warnings.append(
            f"CSV gives each wall a square of its own, so the {maze.width} x {maze.height} cells "
            f"become {2 * maze.width + 1} x {2 * maze.height + 1} squares. Read it with "
            "--collapse to get the cells back."
        )
    if _is_too_large(maze, name, content):
        warnings.append("the file is larger than Tremaux will read back.")
    return warnings


def _lost_details(maze: Maze, writer: Writer) -> Iterator[str]:
    if not writer.has_marks and maze.start != (0, 0):
        yield f"the start {maze.start}; readers will take (0, 0)"
    if not maze.goals:
        yield "a maze without a goal; readers will choose one or ask for one"
    elif not writer.has_marks and maze.goals != centre(maze.size):
        more = f" and {len(maze.goals) - 1} more" * (len(maze.goals) > 1)
        yield f"the goal {maze.goals[0]}{more}; readers will take the centre"
    elif writer.has_blocks and maze.start in maze.goals:
        yield f"a goal on the start {maze.start}"
    covered = [c for c in (maze.start, *maze.goals) if maze.solid is not None and maze.solid[c]]
    if writer.has_blocks and covered:
        yield f"a block under the start or a goal, as at {covered[0]}; it becomes floor"
    if maze.heading != Heading.NORTH:
        yield f"the heading {maze.heading}; readers will take north"
    if count := maze.unknown_walls:
        yield (
            f"the {count} unknown wall{'s' * (count > 1)}; an unknown wall becomes a wall, or an "
            "opening with --unknown open"
        )


def _is_too_large(maze: Maze, name: str, content: bytes | None) -> bool:
    width, height = maze.size
    if WRITERS[name].has_marks and len(maze.goals) > MAX_MARKS:
        return True
    if WRITERS[name].has_blocks and maze.solid is None:
        width, height = 2 * width + 1, 2 * height + 1
    if name == "png":
        return width * height > MAX_PIXELS or max(maze.size) > MAX_SIDE
    if max(width, height) > MAX_SIDE:
        return True
    return len(content or dump_maze(maze, name)) > MAX_MAZE_BYTES


def save_maze(
    maze: Maze,
    path: StrPath,
    format: str | None = None,
    *,
    cell_mm: float | None = None,
    tape: Tape | None = None,
    paper: str | None = None,
) -> list[str]:
    """Write a maze, and return warnings of what the format loses.

    The whole file is written, or none of it.

    `format` is text, maz, num, c, csv, svg, png, mjcf, sdf, sheet or plan. By default the suffix of
    `path` decides. The last four have cells of `cell_mm`. The last two draw a line maze with that
    `tape`, and a PDF of one is on `paper`: a4 or letter.
    """
    name, is_pdf = choose_format(path, format), Path(path).suffix.lower() == ".pdf"
    if paper and Path(path).suffix.lower() == ".svg":
        raise InputError(f"{path}: paper is for a PDF. End the name with .pdf.")
    paper = paper or ("a4" if is_pdf and name in FLOORS else None)
    content = dump_maze(maze, name, cell_mm, tape, paper)
    warnings = losses(maze, name, content)
    write_atomically(path, content)
    return warnings
