"""Finds the expression around an operator, so that a warning can quote it."""

from collections.abc import Sequence

from tremaux.emulators.native.unit import TOKEN

_MAX_LENGTH = 60
_LONG_OPERATORS = "<<=", "<<", "++", "--", "+=", "-=", "*="
_CONDITIONS = ["if"], ["while"], ["for"]
_TIGHTER = {"*": "*/%", "+": "*/%+-", "-": "*/%+-", "<": "*/%+-"}
"""The operators that may be inside an operator's left operand."""


def quote_operation(line: str, column: int) -> str:
    """The operator starts at `column`, which counts from 0."""
    before, after = (list(TOKEN.finditer(line, *span)) for span in ((0, column), (column,)))
    operator = line[column : column + 1]
    if operator not in _TIGHTER:
        return "arithmetic"
    length = next((len(each) for each in _LONG_OPERATORS if line.startswith(each, column)), 1)
    after, inside = after[length:], _TIGHTER[operator]
    is_step = line[column : column + 2] in ("++", "--")
    is_assignment = line[column + length - 1] == "="
    on_right = "*/%+-" if is_assignment or operator == "<" else "" if operator == "*" else "*/%"
    left = _operand([token[0] for token in reversed(before)], "" if is_step else inside, ")]", "([")
    right = _operand([token[0] for token in after], on_right, "([", ")]")
    start = before[-left].start() if left else column
    end = after[right - 1].end() if right and not (is_step and left) else column + length
    text = " ".join(line[start:end].encode("latin-1").decode(errors="replace").split())
    return f"`{text if len(text) <= _MAX_LENGTH else text[: _MAX_LENGTH - 3] + '...'}`"


def _operand(tokens: Sequence[str], operators: str, opening: str, closing: str) -> int:
    """How many of the tokens belong to it."""
    depth = 0
    for count, token in enumerate(tokens):
        depth += (token in opening) - (token in closing)
        is_word = token[-1].isalnum() or token[-1] in "_'" or token in (".", "->", "::")
        is_sign = not count and token in "-~" and opening == "(["
        is_part = is_word or is_sign or token in operators or token in closing
        if depth < 0 or token in ("return", "else", "case", "do") or not (depth or is_part):
            return count
        if not depth and token in closing and tokens[count + 1 :][:1] in _CONDITIONS:
            return _last_outside(tokens[: count + 1], opening, closing)
    return len(tokens)


def _last_outside(tokens: Sequence[str], opening: str, closing: str) -> int:
    """Where the brackets with which the tokens end were opened."""
    depth = 0
    for count in reversed(range(len(tokens))):
        if not (depth := depth + (tokens[count] in closing) - (tokens[count] in opening)):
            return count
    return 0
