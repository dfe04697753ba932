"""Redraw the rarer styles of thin walls with `+`, `-` and `|`."""

import re
from math import gcd

from tremaux.sim.formats.reading import Line

_GLYPHS = {"+": "•●┌┬┐├┼┤└┴┘╔╦╗╠╬╣╚╩╝┏┳┓┣╋┫┗┻┛╭╮╰╯╴╵╶╷╸╹╺╻", "-": "─━═–—−", "|": "│┃║¦", ".": "·…"}
_PLAIN = {ord(glyph): plain for plain, glyphs in _GLYPHS.items() for glyph in glyphs}
_ANY_GLYPH = re.compile(f"[{''.join(_GLYPHS.values())}]")
_UNDERSCORES = re.compile(r"\s*+[.,]?[ .]*+_[_ .]*+")
_ODD_TOP = re.compile(r"[ .:*#]*?([.:*# ])(-+|__+|==+)\1(?:\2|[ .]+)\1")


def redrawn(lines: list[Line]) -> list[Line]:
    """The lines that are not blank, with any drawing among them in the plain style."""
    plain = [Line(n, _plain(text)) for n, text in lines if text and not text.isspace()]
    return _from_odd_posts(_from_underscores(plain))


def _plain(text: str) -> str:
    if not text.isascii() and _ANY_GLYPH.search(text):
        text = text.replace("Â·", "·").translate(
            _PLAIN
        )  # as copied from a terminal that misread UTF-8
    # Tabs that stand for runs of spaces are few; those that part a spreadsheet's cells are not.
    return text if "\t-\t" in text else text.expandtabs()


def _from_odd_posts(lines: list[Line]) -> list[Line]:
    """Posts drawn as `.`, `:`, `*` or `#`, or left blank."""
    for first, line in enumerate(lines[:-1]):
        if "|" in lines[first + 1].text and (top := _ODD_TOP.match(line.text[:200])):
            break
    else:
        return lines
    if re.search("[o+|]", line.text):
        return lines
    pitch, left = len(top[2]) + 1, top.start(1)
    width = (len(line.text.rstrip(" .:*#")) - left) // pitch * pitch + 1
    lines = list(lines)
    for index in range(first, len(lines), 2):
        number, text = lines[index]
        if text.strip(" .:*#-_=") or (index > first and "|" not in lines[index - 1].text):
            break
        if len(text) < left + width and top[1] != " ":  # cut off, as the reader will say
            break
        glyphs = list(text.ljust(left + width))
        glyphs[left : left + width : pitch] = "+" * (width // pitch + 1)
        lines[index] = Line(number, "".join(glyphs))
    return lines


def _from_underscores(lines: list[Line]) -> list[Line]:
    """Redraw with posts a maze whose rows look like `|_  |_|`."""
    for first, line in enumerate(lines[:-1]):
        below = lines[first + 1].text
        if "|" in below and _UNDERSCORES.fullmatch(line.text[:200]):
            break
    else:
        return lines
    rows = []
    for row in lines[first + 1 :]:
        if not re.fullmatch(r"[ _|.]*\|[ _|.]*", row.text):
            break
        rows.append(row)
    if not any("_" in row.text for row in rows):
        return lines
    indent = min(row.text.index("|") for row in rows)
    width = max(row.text.rindex("|") for row in rows) + 1 - indent
    pitch = gcd(*{bar.start() - indent for row in rows for bar in re.finditer(r"\|", row.text)})
    if pitch < 2:
        return lines
    drawn = []
    for number, text in [line, *rows]:
        text = text[indent:].ljust(width)[:width]
        if number != line.number:
            drawn.append(Line(number, re.sub("[_.]", " ", text)))
        walls = (("-" if mark == "_" else " ") * (pitch - 1) for mark in text[1::pitch])
        drawn.append(Line(number, f"+{'+'.join(walls)}+"))
    return lines[:first] + drawn + lines[first + 1 + len(rows) :]
