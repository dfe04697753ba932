"""The binary .maz format: a byte of wall bits for each of 16 x 16 or 32 x 32 cells."""

from math import isqrt

import numpy as np

from tremaux.robot.errors import InputError
from tremaux.sim.formats.masks import Masks, look_like_masks, read_masks
from tremaux.sim.formats.reading import Reading
from tremaux.sim.maze import Maze


def read_maz(data: bytes, reading: Reading) -> Maze | None:
    is_bare = 0 < len(data) <= 4096 and max(data) < 16 and bool(data.strip(b"\0\t\n\r"))
    if len(data) not in (256, 1024):
        if is_bare:
            raise InputError(
                f"a binary .maz file has 256 bytes, but this has {len(data)}. It is cut off, or "
                "was copied as text, which changes the bytes that look like line ends."
            )
        return None
    side = isqrt(len(data))
    masks = np.frombuffer(data, np.uint8).reshape(side, side)
    if not is_bare and not (look_like_masks(masks & np.uint8(15)) and _has_outer_wall(masks)):
        return None
    return read_masks(masks, "maz-binary", reading, lambda at: f"byte {at[0] * side + at[1]}")


def _has_outer_wall(masks: Masks) -> bool:
    """Tells a .maz file with flags in its high bits from text of the same length."""
    corners = masks[[0, 0, -1, -1], [0, -1, 0, -1]]
    return all((corner & 15).bit_count() >= 2 for corner in corners.tolist()) and bool(
        ((masks < 9) | (masks > 126) | ((masks > 13) & (masks < 32))).any()
    )
