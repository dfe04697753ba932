"""Pictures of mazes: dark walls on a light floor, with perhaps a green start and a red goal."""

from __future__ import annotations

import io
import warnings
from dataclasses import replace

import numpy as np
from numpy.typing import NDArray
from PIL import Image

from tremaux.robot.errors import InputError
from tremaux.sim.formats.blocks import is_walled, read_blocks
from tremaux.sim.formats.collapse import changes, on_lines
from tremaux.sim.formats.reading import Flags, Reading, check_size, no_maze
from tremaux.sim.formats.table import Table
from tremaux.sim.formats.write_pictures import MAX_PIXELS, NOTE_KEY
from tremaux.sim.maze import Maze

Codes = NDArray[np.uint8]

_COLOURS = ("white", "black", "green", "red")
_WHITE, _BLACK, _GREEN, _RED, _OTHER = range(5)
_STRIP_PIXELS = 1 << 19


def read_picture(data: bytes, reading: Reading) -> Maze:
    image = _open(data)
    format = f"{(image.format or 'png').lower()}-blocks"
    codes = _classify(image)
    note = image.info.get(NOTE_KEY)
    if note in ("1 cells", "1 blocks"):
        options = reading.options
        collapse = options.collapse or note == "1 cells"
        reading.options = replace(options, wall=options.wall or "black", collapse=collapse)
    else:
        _resolve_colours(codes, reading)
        codes = _without_margin(codes, reading)
    if not reading.options.collapse:
        codes = _shrunk(codes, reading)
        check_size(*codes.shape[::-1])
        is_sparse = np.count_nonzero(codes) < codes.size / 5
        is_open = not is_walled(codes == _BLACK) and (is_sparse or not is_walled(codes == _WHITE))
        if is_open and max(codes.shape) > 64 and not reading.options.wall:
            reading.damaged(
                "blocks", "the picture has no outer wall, so it does not look like a maze."
            )
    return read_blocks(Table(np.where(codes == _OTHER, _WHITE, codes), _COLOURS), format, reading)


def _open(data: bytes) -> Image.Image:
    too_large = InputError(f"the picture has more than the limit of {MAX_PIXELS:,} pixels.")
    try:
        with warnings.catch_warnings():
            warnings.simplefilter("ignore")
            image = Image.open(io.BytesIO(data), formats=("PNG", "GIF", "BMP", "JPEG"))
            if image.width * image.height <= MAX_PIXELS:
                image.load()
                return image
    except Image.DecompressionBombError:
        raise too_large from None
    except Exception:  # Pillow's decoders raise many kinds
        raise InputError("the picture cannot be decoded. The file is cut off or damaged.") from None
    raise too_large


def _rgb(image: Image.Image) -> NDArray[np.int16]:
    """Colours are looked up, never taken from a palette's index. What is clear is white."""
    if image.mode.startswith("I"):
        grey = (np.asarray(image) >> 8).astype(np.int16)
        return np.stack([grey] * 3, axis=-1)
    paper = Image.new("RGBA", image.size, "white")
    return np.asarray(Image.alpha_composite(paper, image.convert("RGBA")))[..., :3].astype(np.int16)


def _classify(image: Image.Image, dark: int = 150) -> Codes:
    """Each pixel's colour. It works in strips, to spare memory."""
    codes = np.empty((image.height, image.width), np.uint8)
    shades = np.zeros(512, np.int64)
    darkest, lightest = 255, 0
    rows = max(1, _STRIP_PIXELS // image.width)
    for top in range(0, image.height, rows):
        strip = image.crop((0, top, image.width, min(top + rows, image.height)))
        red, green, blue = np.ascontiguousarray(np.moveaxis(_rgb(strip), -1, 0))
        high = np.maximum(np.maximum(red, green), blue)
        part = codes[top : top + rows]
        part[:] = high < dark
        darkest, lightest = min(darkest, int(high.min())), max(lightest, int(high.max()))
        is_coloured = high - np.minimum(np.minimum(red, green), blue) > 80
        if is_coloured.any():
            part[is_coloured] = _OTHER
            part[is_coloured & (green > red + 50) & (green > blue + 30)] = _GREEN
            part[is_coloured & (red > green + 80) & (red > blue + 80)] = _RED
        shades += np.bincount((red >> 5 << 6 | green >> 5 << 3 | blue >> 5).ravel(), minlength=512)
    if np.sort(shades)[-4:].sum() < 0.7 * codes.size:
        raise no_maze("it is a picture of many shades, not a drawing of walls and floor")
    if codes.min() == codes.max():
        if lightest - darkest > 40 and not darkest < dark <= lightest:
            return _classify(image, (darkest + lightest) // 2)
        raise no_maze("it is a picture with no contrast between walls and floor")
    return codes


def _is_spot(flags: Flags) -> bool:
    """Whether the pixels make one patch, as a mark does and a route does not."""
    rows, columns = np.flatnonzero(flags.any(axis=1)), np.flatnonzero(flags.any(axis=0))
    height, width = rows[-1] - rows[0] + 1, columns[-1] - columns[0] + 1
    is_small = height * width <= max(1, flags.size / 4) and max(height, width) <= 3 * min(
        height, width
    )
    return bool(is_small and flags.sum() >= 0.6 * height * width)


def _resolve_colours(codes: Codes, reading: Reading) -> None:
    """Leave green and red only where they are marks."""
    counts = [int(np.count_nonzero(codes == code)) for code in range(5)]
    most = max((_GREEN, _RED, _OTHER), key=counts.__getitem__)
    if counts[most] > 4 * counts[_BLACK] and counts[_WHITE] and not _is_spot(codes == most):
        reading.assume("the picture's main colour counts as black")
        codes[codes == most] = _BLACK
        counts[most] = 0
    for code in _GREEN, _RED, _OTHER:
        if counts[code] and (code == _OTHER or not _is_spot(codes == code)):
            colour = "other colours" if code == _OTHER else f"{_COLOURS[code]} lines"
            reading.assume(f"{colour} count as white")
            codes[codes == code] = _WHITE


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
        if size <= thickness * 1.25 + 1 and on_lines(edges, size, min(1.5, size / 4)).all():
            return size
    return 1
