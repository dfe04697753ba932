"""Tell a file's format from its content, and hand it to a named format's reader or an importer."""

import json
import re
import sys
from contextlib import suppress

from tremaux.files import decode, normalise
from tremaux.robot.errors import InputError
from tremaux.sim.formats.importers.sides import read_side_grid, read_side_list
from tremaux.sim.formats.maz import read_maz
from tremaux.sim.formats.num import is_cell_list, read_cell_list
from tremaux.sim.formats.options import ReadOptions
from tremaux.sim.formats.posts import read_posts
from tremaux.sim.formats.reading import HEAD, Reading, clean_lines, no_maze
from tremaux.sim.maze import Maze

_MAX_DECODED_BYTES = 80_000_000
_PICTURE = re.compile(rb"\x89PNG|GIF8[79]a|BM....\0\0\0\0|\xff\xd8\xff", re.DOTALL)
_OTHER_FILES = {
    b"PK\3\4": "a zip archive or a spreadsheet. Unpack it, or save the sheet as CSV",
    b"\xd0\xcf\x11\xe0": "an Office document. Save the sheet as CSV",
    b"\x1f\x8b": "a gzip archive. Unpack it first",
    b"%PDF": "a PDF document. Save the maze as a PNG picture",
    b"\x93NUMPY": "a NumPy file. Save it with numpy.savetxt",
    b"version https://git-lfs": "a Git LFS pointer. Fetch the file with `git lfs pull`",
}


def read(data: str | bytes, options: ReadOptions) -> Maze:
    reading = Reading(options)
    if isinstance(data, str):
        data = normalise(data)
    elif maze := _read_binary(data, reading):
        return maze
    else:
        data = decode(data)  # under the same name, so that a large file's bytes are freed
    return _read_text(data, reading)


def _read_binary(data: bytes, reading: Reading) -> Maze | None:
    if _PICTURE.match(data):
        from tremaux.sim.formats.importers.pictures import read_picture

        return read_picture(data, reading)
    for magic, kind in _OTHER_FILES.items():
        if data.startswith(magic):
            raise InputError(f"this is not a maze but {kind}.")
    return read_maz(data, reading)


def _check_decoded_size(text: str) -> None:
    """Python stores each character at the width of the text's widest, and the readers copy it."""
    if (size := sys.getsizeof(text)) > _MAX_DECODED_BYTES:
        width = size // len(text)
        raise InputError(
            f"it has {len(text):,} characters, and the limit for text with "
            f"{'emoji' if width == 4 else 'special characters'} is "
            f"{_MAX_DECODED_BYTES // width:,}. Save it as plain ASCII."
        )


def _read_text(text: str, reading: Reading) -> Maze:
    family, head = reading.options.format, text[:4096]
    if not text or text.isspace():
        raise InputError("the file is empty.")
    if "\0" in head or len(re.findall("[\1-\x08\x0e-\x19]", head)) > 40:
        raise no_maze("it is neither text nor a picture")
    _check_decoded_size(text)
    if re.match(r"\s*<(\?xml|svg|!doctype|html)", head, re.IGNORECASE):
        raise no_maze("it is a web page or an SVG drawing")
    has_brackets = any(bracket in text for bracket in "{[(")
    if has_brackets:  # imported only now, to keep start-up short
        from tremaux.sim.formats.importers import arrays, json_mazes

        if family != "num" and (start := json_mazes.find_json(text)) is not None:
            return json_mazes.read_json(text, start, reading)
    if family in (None, "num") and "0" in text and is_cell_list(text):
        return read_cell_list(text, reading)
    if family not in ("posts", "blocks") and (
        maze := read_side_list(text, reading) or read_side_grid(text, reading)
    ):
        return maze
    if family == "num":
        return read_cell_list(text, reading)
    array = arrays.find_array(text) if has_brackets else None
    if array and (family != "posts" or array.strings()):
        return arrays.read_array(array, reading)
    if re.match(r"\s*\[\s*[\[\"]", head):
        with suppress(json.JSONDecodeError, RecursionError):
            json.loads(text[:HEAD])
            raise no_maze("it is valid JSON, but its lists hold no walls in a known notation")
    lines = clean_lines(text)
    if maze := read_posts(lines, reading):
        return maze
    from tremaux.sim.formats.importers.grids import read_grid

    return read_grid(lines, reading)
