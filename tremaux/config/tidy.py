"""YAML as people paste and save it, made fit for a parser. Lines keep their numbers."""

import re
import textwrap
from collections.abc import Iterable
from difflib import get_close_matches

_FENCE = re.compile(r"\s*(```|~~~)")
_SETTING = re.compile(
    r"""[\w"'<&*][\w"'<.&*-]*( \w+)?\s*:(\s|$)|[{}\[\]?%]|---\s*$|\.\.\.\s*$|- """
)
_WINDOWS_PATH = re.compile(r'(?<=[\s\[{,])"([^"\n\\]*\\[^"\n]*)"')
_ESCAPES = re.compile(r"\\(\\|/|x[A-Fa-f][0-9A-Fa-f]|u[0-9A-Fa-f]{4}|U[0-9A-Fa-f]{8})")


def tidy_yaml(text: str, keys: Iterable[str]) -> str:
    """`keys` are the document's keys: a line that resembles one is never passed over."""
    # A tab is one level, as wide as the file's other levels.
    level = min(map(len, re.findall(r"^ +(?=[^\s#])", text, re.M)), default=4)
    lines = [_spaces_for_tabs(line.rstrip(), level) for line in text.split("\n")]
    fences = [index for index, line in enumerate(lines) if _FENCE.match(line)]
    if len(fences) == 2:
        lines = [""] * (fences[0] + 1) + lines[fences[0] + 1 : fences[1]]
    _blank_prose(lines, list(keys))
    content = "\n".join("" if re.fullmatch(r"[\s,;]*|#.*", line) else line for line in lines)
    if re.search(r"[|>][-+]?$", content, re.M):  # a block of text may draw its walls with #
        content = "\n".join(lines)
    return _WINDOWS_PATH.sub(_keep_backslashes, textwrap.dedent(content)) + "\n"


def _spaces_for_tabs(line: str, level: int) -> str:
    body = line.lstrip(" \t")
    return line[: len(line) - len(body)].expandtabs(min(level, 8)) + body.replace("\t", " ")


def _blank_prose(lines: list[str], keys: list[str]) -> None:
    """Blank a title above the settings and notes below them."""
    filled = [i for i, line in enumerate(lines) if line and not line.lstrip().startswith("#")]
    first = next((i for i in filled if _SETTING.match(lines[i].lstrip())), None)
    if first is None:
        return
    margin = _indent(lines[first])
    for index in filled:
        if index >= first or _resembles_setting(lines[index], keys):
            break
        lines[index] = ""
    for index in reversed(filled):
        line = lines[index]
        inside = _indent(line) > margin or _SETTING.match(line.lstrip())
        if index <= first or inside or _resembles_setting(line, keys):
            break
        lines[index] = ""


def _indent(line: str) -> int:
    return len(line) - len(line.lstrip())


def _resembles_setting(line: str, keys: list[str]) -> bool:
    """Such as `explorer stack` or `seed=3`, which deserve an error. `Maze settings` does not."""
    line = line.strip()[:200]
    if re.match(r"[\w.-]+\s*(=|:(?!//))", line):
        return True
    word_and_value = re.match(r"([a-z][\w-]*)(\s+(\S+|[{\[(].*))?$", line)
    return bool(word_and_value and get_close_matches(word_and_value[1], keys, 1, 0.8))


def _keep_backslashes(match: re.Match[str]) -> str:
    """Between double quotes, YAML would take the `\\n` of `mazes\\new.txt` for a line break."""
    text = match[1]
    is_path = re.match(r"[A-Za-z]:\\|\.{1,2}\\|\\\\\.", text) or re.search(
        r"\.\w+(:\w+)?$", text[-99:]
    )
    if is_path and "\\" in _ESCAPES.sub("", text):
        return match[0].replace("\\", "\\\\")
    return match[0]
