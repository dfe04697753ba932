"""Find a drawing of posts and walls among other lines, and cut off its margins."""

import re
from collections.abc import Sequence

from tremaux.robot.errors import InputError
from tremaux.sim.formats.dialects import redrawn
from tremaux.sim.formats.reading import Line, Reading, quote, too_large
from tremaux.sim.maze import MAX_SIDE

# Before the corner post may come a row number, or the mark of a comment or quotation.
_TOP = re.compile(
    r"([\s\d/*#>]*+)([o+O](?=.*?[-=_])[-=_o+O .#SsAaGgEeVv*]*[o+O])(?:\s[^|+]{0,200})?\s*+"
)
_POST_LINE = re.compile(r"[o+O](?![a-z]{2})|\|.*(?:--|\+)")


def find_drawing(lines: list[Line], reading: Reading) -> list[Line] | None:
    """The lines from the northern wall to the southern, cut free of their margins."""
    plain = redrawn(lines)
    drawings, index = [], 0
    while index < len(plain):
        drawing = _drawing_at(plain, index)
        if drawing:
            drawings.append((index, drawing))
        index += len(drawing) or 1
    if not drawings:
        return None
    first, drawing = max(drawings, key=lambda found: len(found[1]))
    before, after = plain[:first], plain[first + len(drawing) :]
    width = len(drawing[0].text)
    for _, other in drawings:
        # A box around a title is no maze, and a map that is printed twice is one.
        texts = [line.text for line in other]
        if (len(other) > 3 or _has_no_words(texts[1])) and texts != [line.text for line in drawing]:
            _refuse_second(*sorted([drawing, other]))
    for line in before[-2:] + after[:2]:
        text = line.text.strip()
        is_row = width / 2 < len(text) <= width + 1 and text.count("|") > 1 and "--" not in text
        if len(drawings) == 1 and is_row and _has_no_words(text):
            raise InputError(f"line {line.number}: this row of cells lies outside the outer wall.")
    reading.skip(before + after)
    return drawing


def _has_no_words(text: str) -> bool:
    return not re.search(r"[^\W\d_]{3}", text)


def _refuse_second(first: list[Line], second: list[Line]) -> None:
    raise InputError(
        f"line {second[0].number}: a second drawing begins here, after the one that ends on line "
        f"{first[-1].number}. If they are one maze, a line between them is lost or damaged. "
        "If they are two, give each its own file."
    )


def is_post_line(text: str) -> bool:
    return _POST_LINE.match(text) is not None


def _drawing_at(lines: Sequence[Line], first: int) -> list[Line]:
    """The drawing whose northern wall is `lines[first]`, or nothing."""
    top = _TOP.fullmatch(lines[first].text)
    if top is None or first + 1 == len(lines) or "|" not in lines[first + 1].text:
        return []
    indent, width = top.end(1), len(top[2])
    if (cells := len(re.findall("[o+O]", top[2])) - 1) > MAX_SIDE:
        raise too_large(f"line {lines[first].number}: the maze is {cells} or more cells wide")
    drawing = [Line(lines[first].number, top[2])]
    for index in range(first + 1, len(lines)):
        text = _without_margins(lines[index].text, indent, width)
        after_posts = is_post_line(drawing[-1].text)
        if after_posts and (is_post_line(text) or not _is_cell_line(text, width)):
            break
        if not is_post_line(text) and not _is_cell_line(text, width):
            raise InputError(
                f"line {lines[index].number}: expected a line of posts and walls, not "
                f"{quote(text.strip())}. The drawing is cut off or damaged."
            )
        drawing.append(Line(lines[index].number, text))
    return drawing if len(drawing) > 1 else []


def _is_cell_line(text: str, width: int) -> bool:
    if text.startswith("|"):
        return len(text) == width or _has_no_words(text)
    return "|" in text and (len(text) == width or text.startswith(" ")) and _has_no_words(text)


def _without_margins(text: str, indent: int, width: int) -> str:
    stripped = text.strip()
    if len(stripped) == width and stripped[0] in "o+O|" and stripped[-1] in "o+O|":
        return stripped
    if re.search("[|+]|o[- ]", text[:indent]):
        return stripped
    text = text[indent:]
    beyond = text[width:]
    has_remark = beyond[:1].isspace() and not re.search(r"[|+]|--o|^\s*o\s*$", beyond)
    return text[:width] if has_remark else text
