"""The drawing rules of web/style.toml and the colours of web/theme.css."""

import re
import tomllib
from functools import cache
from pathlib import Path
from typing import Any

WEB = Path(__file__).with_name("web")


def web_file(name: str) -> str:
    return (WEB / name).read_text("utf-8")


STYLE: dict[str, Any] = tomllib.loads(web_file("style.toml"))


@cache
def palette(dark: bool) -> dict[str, str]:
    found = re.findall(r"--(\w+): light-dark\((#\w{6}), (#\w{6})\)", web_file("theme.css"))
    base = {name: colours[dark] for name, *colours in found}
    return base | {name: mix(base[a], base[b], k) for name, (a, b, k) in STYLE["tints"].items()}


def mix(start: str, end: str, share: float) -> str:
    """The colour that is `share` of the way from `start` to `end`."""
    pairs = zip(bytes.fromhex(start[1:]), bytes.fromhex(end[1:]), strict=True)
    return "#" + bytes(int(a + (b - a) * share + 0.5) for a, b in pairs).hex()


@cache
def tile_colours(colour: str) -> tuple[str, str]:
    """A user's colour as it is drawn, and black or white, whichever is more legible on it."""
    shares = [(byte / 255) ** STYLE["tile_gamma"] for byte in bytes.fromhex(colour[1:])]
    luminance = sum(s**2.2 * k for s, k in zip(shares, (0.2126, 0.7152, 0.0722), strict=True))
    fill = "#" + bytes(round(255 * share) for share in shares).hex()
    return fill, "#000000" if luminance > 0.18 else "#ffffff"
