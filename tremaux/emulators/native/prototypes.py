"""Declares a sketch's functions before their first use, as the Arduino IDE does.

Each prototype goes on the line of the declaration that first needs it, so no line number moves.
"""

import re
from collections.abc import Iterator
from dataclasses import dataclass, replace
from itertools import pairwise

from tremaux.emulators.native.unit import TOKEN, Region

_NOT_FUNCTIONS = {"namespace", "operator", "typedef", "using", "auto", '"C"'}
_TAGS = {"struct", "class", "enum", "union"}
_DEPTH = {"(": 1, "[": 1, "{": 1, ")": -1, "]": -1, "}": -1}


@dataclass(frozen=True)
class _Token:
    text: str
    region: int
    start: int


class _Declaration:
    """What stands at the top level, up to a semicolon or the end of a function's body."""

    def __init__(self, tokens: list[_Token]) -> None:
        self.tokens = tokens
        self.words = [token.text for token in tokens]
        self.names = set(self.words)
        self.has_body = self.words[-1] == "}"
        self.head = tokens[: self.words.index("{") if self.has_body else -1]
        self.function = _function_name([token.text for token in self.head])

    def declares(self, names: set[str]) -> bool:
        """Whether it may introduce one of these types or constants."""
        if self.function:
            return False
        if {"typedef", "using", "const", "constexpr"} & set(self.words[:2]):
            end = self.words.index("=") if "=" in self.names else len(self.words)
            return self.words[end - 1 - (end == len(self.words))] in names or (
                "typedef" in self.names and "*" in self.names and bool(names & self.names)
            )
        return any(tag in _TAGS and name in names for tag, name in pairwise(self.words))


def add_prototypes(regions: list[Region], tabs: set[str]) -> list[Region]:
    declarations = list(_declarations(regions, tabs))
    edits: list[tuple[_Token, str, str]] = []
    for index, definition in enumerate(declarations):
        name, earlier = definition.function, declarations[:index]
        if not name or not definition.has_body:
            continue
        defaults = _default_arguments(definition.head)
        if defaults and any(other.function == name and not other.has_body for other in earlier):
            continue
        needs = {token.text for token in definition.head if re.match(r"\w", token.text)}
        needs -= {"void", "int", "char", "bool", "float", "const", "unsigned", "long"}
        first = max((i + 1 for i, other in enumerate(earlier) if other.declares(needs)), default=0)
        users = (other for other in earlier[first:] if name in other.names and _uses(other, name))
        if user := next(users, None):
            edits.append((user.tokens[0], "", _spelling(definition.head) + "; "))
            edits += [(token, token.text, "") for token in defaults]
    regions = list(regions)
    for token, old, new in sorted(edits, key=lambda edit: -edit[0].start):
        text = regions[token.region].text
        text = text[: token.start] + new + text[token.start + len(old) :]
        regions[token.region] = replace(regions[token.region], text=text)
    return regions


def _uses(declaration: _Declaration, name: str) -> bool:
    return declaration.words.count(name) > (declaration.function == name)


def _declarations(regions: list[Region], tabs: set[str]) -> Iterator[_Declaration]:
    tokens: list[_Token] = []
    depth, is_body = 0, False
    for index, region in enumerate(regions):
        for match in TOKEN.finditer(region.text if region.file in tabs else ""):
            word = match[0]
            if word.startswith("#"):
                continue
            if word == "{" and not depth:
                head = [token.text for token in tokens]
                is_body = bool({"namespace", '"C"'} & set(head)) or _ends_a_signature(head)
            tokens.append(_Token(word, index, match.start()))
            depth += _DEPTH.get(word, 0)
            if not depth and (word == ";" or (word == "}" and is_body)):
                yield _Declaration(tokens)
                tokens, is_body = [], False


def _outside_brackets(words: list[str]) -> Iterator[tuple[int, str]]:
    depth = 0
    for index, word in enumerate(words):
        if not depth:
            yield index, word
        depth += _DEPTH.get(word, 0)


def _ends_a_signature(head: list[str]) -> bool:
    outer = [word for _, word in _outside_brackets(head)]
    called = any(b == "(" and a not in ("__attribute__", "alignas") for a, b in pairwise(outer))
    return called and ("=" not in outer or "operator" in outer or "template" in outer)


def _function_name(head: list[str]) -> str | None:
    for index, word in _outside_brackets(head):
        if word in _NOT_FUNCTIONS or (word == "=" and head[0] != "template"):
            return None
        if word == "(" and index and head[index - 1] != "__attribute__":
            return head[index - 1] if index > 1 and head[index - 2] not in ("::", "~") else None
    return None


def _default_arguments(head: list[_Token]) -> list[_Token]:
    """They may be given only once, so they move to the prototype."""
    found, depth, inside = [], 0, False
    for token in head:
        if depth == 1:
            inside = token.text == "=" or (inside and token.text not in ",)")
        if inside:
            found.append(token)
        depth += _DEPTH.get(token.text, 0)
    return found


def _spelling(tokens: list[_Token]) -> str:
    """On one line. Adjacent signs, such as the two of `&&`, stay together."""
    text = tokens[0].text
    for before, token in pairwise(tokens):
        adjacent = (before.region, before.start + len(before.text)) == (token.region, token.start)
        text += token.text if adjacent else f" {token.text}"
    return text
