"""Pictures of mazes, in blocks or thin walls, with perhaps a green start and a red goal."""

import io
import warnings
from collections.abc import Callable
from contextlib import nullcontext, suppress
from dataclasses import replace

import numpy as np
from numpy.typing import NDArray
from PIL import Image

from tremaux.robot.compass import Cell
from tremaux.robot.errors import InputError
from tremaux.sim.formats.importers.blocks import is_walled, read_blocks
from tremaux.sim.formats.importers.collapse import changes
from tremaux.sim.formats.importers.legend import COLOURS
from tremaux.sim.formats.importers.pictures.lattice import (
    NoLattice,
    Pixels,
    UnclearWall,
    Walls,
    find_walls,
)
from tremaux.sim.formats.importers.pictures.tiles import find_tiles
from tremaux.sim.formats.importers.table import Table
from tremaux.sim.formats.reading import Flags, Reading, cells_where, close_border, listed, no_maze
from tremaux.sim.formats.write_pictures import MAX_PIXELS, MAX_SIDE_PIXELS, NOTE_KEY
from tremaux.sim.maze import Maze

Codes = NDArray[np.uint8]

_WHITE, _BLACK, _GREEN, _RED, _OTHER = range(5)


def read_picture(data: bytes, reading: Reading) -> Maze:
    image, options = _open(data), reading.options
    kind, note = (image.format or "png").lower(), image.info.get(NOTE_KEY)
    pixels = _rgb(image)
    codes, is_drawing = _classify(pixels)
    if note in ("1 cells", "1 blocks"):
        collapse = options.collapse or note == "1 cells"
        reading.options = replace(options, wall=options.wall or "black", collapse=collapse)
        codes = codes if collapse else _shrunk(codes, reading)
        return read_blocks(Table(codes, COLOURS), f"{kind}-blocks", reading)

    if (tiles := find_tiles(pixels)) is not None:
        reading.assume("the grid lines only part the squares")
        squares = _without_margin(_two_tone(_classify(tiles)[0], reading), reading)
        return read_blocks(Table(squares, COLOURS), f"{kind}-blocks", reading)

    as_blocks = Reading(options)
    blocks = _shrunk(_without_margin(_two_tone(codes, as_blocks), as_blocks), as_blocks)
    solid, problem = blocks == _BLACK, "it is no drawing of walls and floor"
    is_wide = not is_drawing or _width(solid, max) >= 1.8
    if options.format != "blocks" and is_wide:
        try:
            return _thin_maze(find_walls(pixels), codes, f"{kind}-walls", reading)
        except NoLattice as error:
            problem = str(error)
            is_drawing &= options.collapse or not isinstance(error, UnclearWall)
    if not is_drawing or blocks.min() == blocks.max():
        raise no_maze(f"it is a picture, and {problem}")
    table = Table(blocks, COLOURS)
    if options.format == "blocks":
        return read_blocks(table, f"{kind}-blocks", as_blocks)
    has_lines = is_wide and (_width(solid, max) > 32 or _has_lines(solid))
    is_closed = is_walled(solid) or (solid.mean() >= 0.2 and is_walled(~solid))
    if (
        options.collapse
        or max(blocks.shape) <= 64
        or (not has_lines and (is_closed or options.wall))
    ):
        if has_lines and not options.collapse:
            as_blocks.warn(f"the picture may show thin walls: {problem}")
        elif not options.collapse and max(blocks.shape) > 64 and _width(solid, min) >= 4:
            as_blocks.warn("the picture seems to show larger blocks, whose size is unclear")
        # The block reader's errors suggest options, which would misread a maze of thin walls.
        with suppress(InputError) if has_lines else nullcontext():
            return read_blocks(table, f"{kind}-blocks", as_blocks)
    raise no_maze(f"the picture is no walled maze of blocks, and as for thin walls, {problem}")


def _width(solid: Flags, pick: Callable[[float, float], float]) -> float:
    """The mean width, as twice area over outline, of the wider or the narrower of two colours."""
    outline = np.count_nonzero(solid[1:] != solid[:-1])
    outline += np.count_nonzero(solid[:, 1:] != solid[:, :-1])
    return 2 * pick(int(solid.sum()), int((~solid).sum())) / max(1, int(outline))


def _has_lines(solid: Flags) -> bool:
    """Whether the rarer colour is drawn in long lines, unlike obstacles in a field."""
    step = max(1, round(_width(solid, min)))
    ink = (solid if solid.mean() < 0.5 else ~solid)[2 * step : -2 * step, 2 * step : -2 * step]
    on_lines = 0
    for way in ink[::step], ink.T[::step]:
        on_lines += step * int((way[:-4] & way[1:-3] & way[2:-2] & way[3:-1] & way[4:]).sum())
    return on_lines > int(ink.sum()) / 8


def _thin_maze(walls: Walls, codes: Codes, format: str, reading: Reading) -> Maze:
    def cells(code: int) -> list[Cell]:
        if not _is_spot(codes == code):
            return []
        counts = np.histogramdd(np.argwhere(codes == code), (walls.rows, walls.columns))[0]
        return cells_where(counts > max(counts.max() / 2, np.diff(walls.rows)[0] ** 2 / 50))

    if walls.cropped:
        reading.assume(f"the picture is cropped at the outer wall to the {listed(walls.cropped)}")
    maze, gaps = close_border(walls.across, walls.upright, reading)
    starts, goals = cells(_GREEN), cells(_RED)
    # One spot alone is as likely to be a robot, and several green cells to be the goal.
    is_lone = not (starts and goals) and (not reading.options.collapse or goals == [maze.start])
    if is_lone or len(starts) > 1:
        starts, goals = [], []
    marks = "green is the start and red the goal; other" if starts or goals else "colours,"
    reading.assume(f"{marks} letters and icons in the cells mark nothing")
    return reading.finish(maze, format, starts, goals, gaps)


def _open(data: bytes) -> Image.Image:
    too_large = InputError(
        f"the picture has more than the limit of {MAX_PIXELS:,} pixels, "
        f"or of {MAX_SIDE_PIXELS:,} a side."
    )
    try:
        with warnings.catch_warnings():
            warnings.simplefilter("ignore")
            image = Image.open(io.BytesIO(data), formats=("PNG", "GIF", "BMP", "JPEG"))
            if image.width * image.height <= MAX_PIXELS and max(image.size) <= MAX_SIDE_PIXELS:
                image.load()
                return image
    except Image.DecompressionBombError:
        raise too_large from None
    except Exception:  # Pillow's decoders raise many kinds
        raise InputError("the picture cannot be decoded. The file is cut off or damaged.") from None
    raise too_large


def _rgb(image: Image.Image) -> Pixels:
    """Colours are looked up, never taken from a palette's index. What is clear is white."""
    if image.mode.startswith("I"):
        image = Image.fromarray((np.asarray(image) >> 8).astype(np.uint8))
    if image.has_transparency_data:
        image = Image.alpha_composite(Image.new("RGBA", image.size, "white"), image.convert("RGBA"))
    return np.asarray(image.convert("RGB"))


def _classify(pixels: Pixels) -> tuple[Codes, bool]:
    """Each pixel's colour, and whether there are as few shades as in a drawing."""
    red, green, blue = np.moveaxis(pixels, -1, 0)
    high = np.maximum(np.maximum(red, green), blue)
    darkest, lightest = int(high.min()), int(high.max())
    is_coloured = high - np.minimum(np.minimum(red, green), blue) > 80
    is_faint = not darkest < 150 <= lightest and lightest - darkest > 40 and not is_coloured.any()
    codes = (high < ((darkest + lightest) // 2 if is_faint else 150)).astype(np.uint8)
    codes[is_coloured] = _OTHER
    codes[is_coloured & (green == high) & (high - red > 50) & (high - blue > 30)] = _GREEN
    codes[(red == high) & (high - green > 80) & (high - blue > 80)] = _RED
    shades = np.bincount((pixels.reshape(-1, 3)[::7] >> 5) @ np.array([64, 8, 1], np.int16))
    return codes, bool(np.sort(shades)[-4:].sum() >= 0.7 * shades.sum())


def _is_spot(flags: Flags) -> bool:
    """Whether the pixels make one patch, as a mark does and a route does not."""
    if not flags.any():
        return False
    short, long = sorted(np.ptp(np.flatnonzero(flags.any(axis=axis))) + 1 for axis in (0, 1))
    is_small = short * long <= max(1, flags.size / 4) and long <= 3 * short
    return bool(is_small and flags.sum() >= 0.6 * short * long)


def _two_tone(codes: Codes, reading: Reading) -> Codes:
    """The picture in black and white, with green and red only where they are marks."""
    codes, counts = codes.copy(), [int(np.count_nonzero(codes == code)) for code in range(5)]
    main = max((_GREEN, _RED, _OTHER), key=counts.__getitem__)
    if counts[main] > 4 * counts[_BLACK] and counts[_WHITE] and not _is_spot(codes == main):
        reading.assume("the picture's main colour counts as black")
        codes[codes == main] = _BLACK
        counts[main] = 0
    for code in _GREEN, _RED, _OTHER:
        if counts[code] and (code == _OTHER or not _is_spot(codes == code)):
            colour = "other colours" if code == _OTHER else f"{COLOURS[code]} lines"
            reading.assume(f"{colour} count as white")
            codes[codes == code] = _WHITE
    return codes


def _without_margin(codes: Codes, reading: Reading) -> Codes:
    solid = codes == (_WHITE if (reading.options.wall or "").lower() == "white" else _BLACK)
    rows, columns = np.flatnonzero(solid.any(axis=1)), np.flatnonzero(solid.any(axis=0))
    if not rows.size:
        return codes
    box = np.s_[rows[0] : rows[-1] + 1, columns[0] : columns[-1] + 1]
    inner = solid[box]
    if inner.shape == solid.shape or inner.all() or not is_walled(inner):
        return codes
    edges = inner[0], inner[-1], inner[:, 0], inner[:, -1]
    if sum(int((edge[:-1] & ~edge[1:]).sum()) for edge in edges) > 3:
        return codes  # this may be the floor of a maze with light walls
    reading.assume("the margin around the outer wall is no part of the maze")
    return codes[box]


def _shrunk(codes: Codes, reading: Reading) -> Codes:
    """One pixel a block, where each block is a square of several."""
    side: float = np.gcd.reduce([*codes.shape, *changes(codes), *changes(codes.T)])
    if side == 1 and is_walled(solid := codes == _BLACK):
        side = _rough_side(solid)
    if side == 1:
        return codes
    reading.assume(f"each block is {side:.3g} pixels square")
    rows, columns = (np.arange(side / 2, length, side).astype(np.intp) for length in codes.shape)
    return codes[rows][:, columns]


def _rough_side(solid: Flags) -> float:
    """The size of a block, from the walls alone, in a picture that may have been resized."""
    edges = np.concatenate([changes(solid), changes(solid.T), solid.shape])
    if (side := int(np.gcd.reduce(edges))) > 1:
        return side
    # A block is about as thick as the outer wall. Anything larger would lose thin walls.
    thickness, length = int(edges[0]), int(max(solid.shape))
    for blocks in range(3, length // 4 + 1):
        size = length / blocks
        slack = max(min(2.5, size / 7), size / 14, min(1.5, size / 4))
        is_even = (np.abs((edges + size / 2) % size - size / 2) <= slack).all()
        if size <= thickness * 1.25 + 1 and is_even:
            return size
    return 1
