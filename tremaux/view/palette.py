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
