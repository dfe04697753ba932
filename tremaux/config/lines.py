"""YAML as people paste and save it, made fit for a parser. Lines keep their numbers.

Prose above and below the settings is passed over with a warning, unless it could be a setting.
"""

import re
import textwrap
import warnings
from difflib import get_close_matches

from tremaux.config.node import SECTIONS, Node, PlacedError, Source, plain_key
from tremaux.robot.errors import InputWarning
from tremaux.robot.explorers import BUILT_IN

_SETTING = re.compile(
    r"""[\w"'<&*][\w"'<.&*-]*( \w+)?\s*:(\s|$)|[{}\[\]?%]|---\s*$|\.\.\.\s*$|- """
)
_WORDS = "grid|physics|serial|replay|north|east|south|west|[nesw]|cent(re|er)|marker|none|"
_WORDS += "true|false|yes|no|on|off|champion|ukmarsbot|" + "|".join(BUILT_IN)
_NAME = re.compile(rf"""["']?({_WORDS}|\S+\.[a-z]\w*(:\w+)?|\S*\w:\S+|[{{\[].*:.*)["'.]?""", re.I)
_FIGURES = re.compile(r"[-(\[ ]*\d[-\d\s.,;x%e_()\[\]]*|com\d+|/dev/\S+", re.I)
_WHOLE_ENTRY = re.compile(r"\s*[\w -]+: +([^\s#&!|>{\[\"'].*(?<!,)|\[.*\]|\{.*\}|([\"']).*\2)")
_MAX_LINES = 1000
_TITLES = (*SECTIONS, "version")
_WINDOWS_PATH = re.compile(r'(?<=[\s\[{,])"([^"\n\\]*\\[^"\n]*)"')
_ESCAPES = re.compile(r"\\(\\|/|x[A-Fa-f][0-9A-Fa-f]|u[0-9A-Fa-f]{4}|U[0-9A-Fa-f]{8})")


class Lines:
    def __init__(self, text: str, keys: list[str], source: Source) -> None:
        # A tab is one level, as wide as the file's other levels.
        level = min(map(len, re.findall(r"^ +(?=[^\s#])", text, re.M)), default=4)
        self._lines = [_spaces_for_tabs(line.rstrip(), level) for line in text.split("\n")]
        self._keys, self._source = [*keys, "seed"], source
        self._filled = [i for i, line in enumerate(self._lines) if line.lstrip()[:1] not in "#"]
        self._passed: dict[int, str] = {}

    def yaml(self) -> str:
        lines, filled = self._lines, self._filled
        fences = [i for i in filled if re.match(r"\s*(```|~~~)", lines[i])]
        inside = [i for i in filled if len(fences) != 2 or fences[0] < i < fences[1]]
        if starts := [i for i in inside if self._is_setting(lines[i].lstrip())]:
            margin = _indent(lines[starts[0]])
            last = max(starts[-1:] + [i for i in inside if _indent(lines[i]) > margin])
            inside = [i for i in inside if starts[0] <= i <= last]
        for index in sorted({*filled} - {*inside}):
            if len(self._passed) == _MAX_LINES:
                raise self._error(index, f"the lines of prose pass the limit of {_MAX_LINES}.")
            if error := self._mistyped(index, len(fences) == 2):
                raise error
            self._passed[index], lines[index] = lines[index].strip(), ""
        if not re.search(r"[|>][-+]?$", "\n".join(lines), re.M):  # a block may draw walls with #
            self._passed |= {i: lines[i] for i in inside if re.fullmatch(r"[\s,;]+", lines[i])}
            lines = ["" if re.fullmatch(r"[\s,;]*|#.*", line) else line for line in lines]
        for index in inside:
            glued = re.match(r"\s+([\w-]+):[^\s:]", lines[index])
            if glued and plain_key(glued[1]) in {*self._keys, "name"} - {*SECTIONS}:
                raise self._error(index, f"put a space after the colon of `{glued[1]}:`.")
        self._passed = {i: line for i, line in self._passed.items() if i not in fences}
        return _WINDOWS_PATH.sub(_keep_backslashes, textwrap.dedent("\n".join(lines))) + "\n"

    def report(self) -> None:
        for index, line in sorted(self._passed.items()):
            why = f"{line[:60]!r} is no setting, and was passed over. Put # before a note."
            warnings.warn(str(self._error(index, why)), InputWarning, stacklevel=2)

    def likely_typo(self) -> PlacedError | None:
        """For a file that did not parse: the first typo that would explain it."""
        above = ""
        for index in self._filled[:_MAX_LINES]:
            line = re.sub(r"\s+#.*", "", self._lines[index][:200])
            if not self._is_setting(line.lstrip()):
                if error := self._mistyped(index):
                    return error
            elif _indent(line) > _indent(above) and _WHOLE_ENTRY.fullmatch(above):
                key, other = (text.partition(":")[0].strip() for text in (line, above))
                return self._error(
                    index, f"`{key}` is indented too far. Line it up with `{other}`."
                )
            above = line
        return None

    def _is_setting(self, line: str) -> bool:
        key, colon, _ = f"{line[:200]} ".partition(": ")
        return bool(_SETTING.match(line) or (colon and plain_key(key) in self._keys))

    def _mistyped(self, index: int, fenced: bool = False) -> PlacedError | None:
        """An error for `Robot physics`, `max moves 3` or `seed=3`, but not for `Maze settings`."""
        line = re.sub(r"\s+#.*", "", self._lines[index].strip()[:200])
        if glued := re.fullmatch(r"([\w.-]+):(?!//)(\S.*)", line):
            return self._error(index, f"put a space after the colon: `{glued[1]}: {glued[2]}`.")
        for gap in [*re.finditer(r"\s*[=:：;,]\s*|\s+(is |-+>? )?|$", line)][:4]:
            name, value = line[: gap.start()].lstrip("-"), line[gap.end() :]
            near = get_close_matches(plain_key(name).rpartition(".")[2], self._keys, 1, 0.8)
            key = near[0] if near else name
            # A title may be `Maze 2` or `Version 2`.
            fits = _NAME.fullmatch(value) or (key not in _TITLES and _FIGURES.fullmatch(value))
            terse = re.fullmatch(r"[a-z][\w-]*( +(\S+|[{\[(].*))?", line) and " " not in name
            keylike = re.fullmatch(r"[\w.-]+", name) and ("=" in gap[0] or ("_" in name and fits))
            if keylike or (near and (fits or (terse and not fenced))):
                fix = "Move it inside the fence" if ": " in line else f"Write `{key}: {value}`"
                return self._error(index, f"{line!r} could be a setting. {fix}, or put # first.")
        return None

    def _error(self, index: int, why: str) -> PlacedError:
        return Node(None, self._source, index + 1).error(why)


def _spaces_for_tabs(line: str, level: int) -> str:
    body = line.lstrip(" \t")
    return line[: len(line) - len(body)].expandtabs(min(level, 8)) + body.replace("\t", " ")


def _indent(line: str) -> int:
    return len(line) - len(line.lstrip())


def _keep_backslashes(match: re.Match[str]) -> str:
    """Between double quotes, YAML would take the `\\n` of `mazes\\new.txt` for a line break."""
    text = match[1]
    is_path = re.match(r"[A-Za-z]:\\|\.{1,2}\\|\\\\\.", text) or re.search(
        r"\.\w+(:\w+)?$", text[-99:]
    )
    if is_path and "\\" in _ESCAPES.sub("", text):
        return match[0].replace("\\", "\\\\")
    return match[0]
