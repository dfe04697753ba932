"""The colours of web/theme.css, for the pictures."""

import re
from functools import cache

from tremaux.view.page import web_file


@cache
def palette(dark: bool) -> dict[str, str]:
    found = re.findall(r"--(\w+): light-dark\((#\w{6}), (#\w{6})\)", web_file("theme.css"))
    return {name: colours[dark] for name, *colours in found}


def mix(start: str, end: str, share: float) -> str:
    """The colour that is `share` of the way from `start` to `end`."""
    pairs = zip(bytes.fromhex(start[1:]), bytes.fromhex(end[1:]), strict=True)
    return "#" + bytes(round(a + (b - a) * share) for a, b in pairs).hex()


def softened(colour: str, floor: str) -> str:
    """A user's colour as a floor: the more it is like the ink, the more it is softened."""
    pairs = zip(bytes.fromhex(colour[1:]), bytes.fromhex(floor[1:]), (0.3, 0.59, 0.11), strict=True)
    return mix(floor, colour, 0.9 - 0.65 * abs(sum((a - b) * w for a, b, w in pairs)) / 255)
