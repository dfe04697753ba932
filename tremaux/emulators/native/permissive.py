"""Repairs what the Arduino IDE's -fpermissive lets through for an AVR, and clang refuses."""

import re
from collections.abc import Iterator
from dataclasses import dataclass, field
from itertools import accumulate

from tremaux.emulators.native.unit import TOKEN

FLAGS = (
    *("-fno-caret-diagnostics", "-fno-color-diagnostics", "-fdiagnostics-print-source-range-info"),
    *("-Xclang", "-fno-diagnostics-use-presumed-location", "-ferror-limit=100"),
)
"""They have clang give places in the preprocessed text, in the form that `diagnostics` reads."""

_LINE = re.compile(
    r"^.+?:(\d+):(\d+):((?:\{[\d:-]+\})*):? (?:fatal )?(error|warning|note): (.*?)\r?$", re.M
)
_CONVERSION = re.compile(
    r"cannot initialize (?:an? [\w ]+|return object) of type"
    r"|assigning to '|incompatible \w+ .*assigning"
)
_ARGUMENT = re.compile(
    r"(?:no known conversion .* for (\d+)\w\w argument|(\d+)\w\w argument .* would lose)"
)
_SCALAR = re.compile(r"(?:const |volatile )*(?:u?int\d+_t|byte|int|short|char|unsigned \w+|bool)")

Edit = tuple[int, int, str]


@dataclass
class Diagnostic:
    line: int
    at: int
    ranges: list[tuple[int, int]]
    text: str
    notes: list["Diagnostic"] = field(default_factory=list)


def diagnostics(output: str, code: str, wanted: str = "error") -> list[Diagnostic]:
    """The errors or the warnings, with their places as offsets into `code`."""
    starts = [0, 0, *accumulate(len(line) + 1 for line in code.split("\n"))]
    by_kind: dict[str, list[Diagnostic]] = {"error": [], "warning": []}
    notes: list[Diagnostic] = []
    for line, column, spans, kind, text in _LINE.findall(output):
        numbers = [int(number) for number in (line, column, *re.findall(r"\d+", spans))]
        if max(numbers[::2]) >= len(starts):
            continue
        at, *ends = (starts[n] + c - 1 for n, c in zip(numbers[::2], numbers[1::2], strict=True))
        found = Diagnostic(int(line), at, list(zip(ends[::2], ends[1::2], strict=True)), text)
        by_kind.get(kind, notes).append(found)
        notes = notes if kind == "note" else found.notes
    return by_kind[wanted]


def repair(code: str, errors: list[Diagnostic]) -> tuple[str, list[Diagnostic]]:
    """The code after the edits, and the errors that they repair."""
    edits: set[Edit] = set()
    repaired = []
    for error in errors:
        if found := list(_edits(code, error)):
            edits.update(found)
            repaired.append(error)
    for start, end, text in sorted(edits, reverse=True):
        code = code[:start] + text + "\n" * code.count("\n", start, end) + code[end:]
    return code, repaired


def _edits(code: str, error: Diagnostic) -> Iterator[Edit]:
    text, at = error.text, error.at
    start, end = error.ranges[-1] if error.ranges else (at, at)
    if _CONVERSION.match(text) and error.ranges and _is_loose(text):
        yield from _wrap(code, start, end, "tremaux::loose")
    elif re.match("no matching (member function|function|constructor) for", text):
        notes = [note.text for note in error.notes if "(the implicit" not in note.text]
        only_const = [note for note in notes if "would lose const" in note and "*" in note]
        matches = [_ARGUMENT.search(note) for note in only_const or notes if _is_loose(note)]
        positions = sorted({int(match[1] or match[2]) for match in matches if match})
        if len(positions) == 1 and len(arguments := _arguments(code, at)) >= positions[0]:
            function = "tremaux::unconst" if only_const else "tremaux::loose"
            yield from _wrap(code, *arguments[positions[0] - 1], function)
    elif text.startswith("'this' argument") and "not marked const" in text and error.ranges:
        yield from _wrap(code, start, end, "tremaux::unconst")
    elif text.startswith("comparison between pointer and integer"):
        for start, end in error.ranges:
            yield from _wrap(code, start, end, "intptr_t")
    elif text.startswith("cast from pointer to smaller type") and code[start] == "(":
        after = code.index(")", start) + 1
        yield after, after, "(intptr_t)"
    elif text.startswith("extra qualification on member"):
        if qualifier := re.search(r"\w+\s*::\s*$", code[max(at - 200, 0) : at]):
            yield at - len(qualifier[0]), at, ""
    elif text.startswith("redefinition of default argument") and error.ranges:
        yield code.rindex("=", 0, start), end, ""
    elif text.startswith("a type specifier is required") and re.match(
        r"\w+\s*[=;]", code[at : at + 99]
    ):
        if re.search(r"\b(const|static|volatile)\s+$", code[max(at - 20, 0) : at]):
            yield at, at, "int "
    elif text.startswith("variable-sized object may not be initialized"):
        if re.fullmatch(r"[{}0\s,]+|\{\s*false\s*\}", code[start:end]):
            yield start, end, "{}"
    elif text.startswith("cannot jump from"):
        for note in error.notes:  # `int x = 1;` becomes `int x; x = 1;`
            if name := re.match(r"(\w+)(?=\s*=)", code[note.at : note.at + 99]):
                yield note.at, note.at, f"{name[1]}; "


def _is_loose(message: str) -> bool:
    """-fpermissive converts between pointers, whole numbers and enums, and never to a class."""
    types = re.findall(r"'([^']*)'", re.sub(r" \(aka '[^']*'\)", "", message))
    values = (name for name in types if "*" not in name and "[" not in name)
    if any(re.search(r"\b(float|double|String|size_t)\b|&|^void$", name) for name in values):
        return False
    return any("*" in name or "[" in name or _SCALAR.fullmatch(name) for name in types)


def _wrap(code: str, start: int, end: int, function: str) -> Iterator[Edit]:
    if not code[start:end].lstrip().startswith(function):
        yield start, start, f" {function}("
        yield end, end, ")"


def _arguments(code: str, at: int) -> list[tuple[int, int]]:
    """Where each argument is, in the first call that follows."""
    spans, depth, start = [], 0, at
    for token in TOKEN.finditer(code, at):
        depth += (token[0] in "([{") - (token[0] in ")]}")
        if depth == 1 and token[0] in "({":
            start = token.end()
        elif (depth, token[0]) in ((1, ","), (0, ")"), (0, "}")):
            spans.append((start, token.start()))
            start = token.end()
        if not depth and token[0] in ")};":
            break
    return spans
