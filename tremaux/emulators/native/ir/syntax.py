"""Reads the text of LLVM IR, as clang prints it."""

import re
from dataclasses import dataclass, field
from functools import lru_cache
from hashlib import sha256

SYMBOL = re.compile(r"@[-\w.]+")
LOCAL = re.compile(r"%[-\w.]+")
CALL = re.compile(
    r"(?:(?P<result>%\S+) = )?call (?P<type>.+?) "
    r"(?P<callee>[@%][-\w.]+|zeroinitializer|-?\d+)\((?P<arguments>.*)\)$"
)
HEADER = re.compile(r"(?P<type>.+?) (?P<name>@[-\w.]+)\((?P<parameters>.*)\)")

_QUOTED = re.compile(r'([c@%$])"([^"\n]*)"')
_TYPE_NAME = re.compile(r"%(?:struct|class|union)\.[-\w.]+")
_DEFINED_TYPE = re.compile(r"^(%\S+) = type (.*)\n", re.M)
_HINTS = re.compile(
    r" (?:noundef|nonnull|noalias|dso_local|local_unnamed_addr|unnamed_addr|hidden|inbounds|nuw"
    r"|nusw|exact|disjoint|nneg|samesign|returned|writable|dead_on_unwind|readonly|readnone|immarg"
    r"|writeonly|nofree|fastcc|coldcc|tail|notail|musttail|thread_local|#\d+"
    r"|(?:dereferenceable\w*|captures|range|nofpclass)\([^()]*\)|dead_on_return(?:\(\d+\))?"
    r"|(?:initializes|inrange)\((?:[^()]|\([^()]*\))*\))(?=[ ,)\n])"
)
_METADATA = re.compile(r", (?:!(?!dbg)[\w.]+ !\d+|comdat(?:\([^)]*\))?)")
_QUOTED_LABEL = re.compile(r'\n"([^"\n]*)"')
_COMMENT = re.compile(r"; preds = .*")
_LINKAGE = re.compile(
    r"(private|internal|external|extern_weak|common|appending|available_externally"
    r"|linkonce\w*|weak\w*) "
)
_BRACKET = re.compile(r"[\[({]")
_PUNCTUATION = re.compile(r"[][(){},]")


@dataclass
class Symbol:
    linkage: str
    text: str
    """A function's header, or what follows a variable's linkage."""
    body: list[str] = field(default_factory=list)
    is_function: bool = False

    @property
    def is_defined(self) -> bool:
        return bool(self.body) if self.is_function else not self.linkage.startswith("extern")


@dataclass
class Module:
    target: str
    types: dict[str, str]
    symbols: dict[str, Symbol]


def parse(text: str) -> Module:
    """Leaves out the optimiser's hints. No name or string is left with punctuation in it."""
    target = "".join(re.findall(r"^target .*\n", text[:1000], re.M))
    text = re.split(r"\n(?:attributes #|!)", text, maxsplit=1)[0] + "\n"
    text = _QUOTED_LABEL.sub(lambda label: f"\n{_plain(label[1])}", _QUOTED.sub(_unquote, text))
    text = _COMMENT.sub("", _METADATA.sub("", _HINTS.sub("", text)))
    text, types = _name_types_by_content(text)
    symbols: dict[str, Symbol] = {}
    lines = iter(text.split("\n"))
    for line in lines:
        if line.startswith("@"):
            name, rest = line.split(" = ", 1)
            symbols[name] = Symbol(*_split_linkage(rest))
        elif line.startswith(("define ", "declare ")):
            linkage, rest = _split_linkage(re.sub(r"^\w+ (!dbg !\d+ )?", "", line))
            header = matched(HEADER, rest.split(" comdat")[0])
            body = [each.strip() for each in iter(lines.__next__, "}")] if line[-1] == "{" else []
            symbols[header["name"]] = Symbol(linkage, header[0], [*filter(None, body)], True)
    return Module(target, types, symbols)


def matched(pattern: str | re.Pattern[str], text: str) -> re.Match[str]:
    if match := re.match(pattern, text):
        return match
    raise NotImplementedError(text)


def split(text: str) -> list[str]:
    """At the commas that are outside all brackets."""
    if not _BRACKET.search(text):
        return text.strip().split(", ") if text.strip() else []
    parts, depth, start = [], 0, 0
    for mark in _PUNCTUATION.finditer(text):
        if mark[0] != ",":
            depth += 1 if mark[0] in "([{" else -1
        elif not depth:
            parts.append(text[start : mark.start()].strip())
            start = mark.end()
    return [*parts, text[start:].strip()] if text.strip() else []


@lru_cache(maxsize=4096)
def typed(text: str) -> tuple[str, str]:
    """The type with which the text starts, and the rest."""
    if text[0] not in "[{<":
        kind, _, rest = text.partition(" ")
        return kind, rest
    depth = 0
    for end, letter in enumerate(text, 1):
        depth += (letter in "[{<") - (letter in "]}>")
        if not depth:
            return text[:end], text[end + 1 :]
    raise NotImplementedError(text)


def string_bytes(constant: str) -> bytes:
    escaped = constant[2:-1].replace("\\", "\\x")
    return escaped.encode().decode("unicode_escape").encode("latin-1")


def string_constant(data: bytes) -> str:
    return f'[{len(data)} x i8] c"' + ("\\" + data.hex("\\") if data else "") + '"'


def _unquote(match: re.Match[str]) -> str:
    if match[1] == "c":
        text = match[2].replace("\\\\", "\\5C")
        return 'c"' + re.sub(r"[^\w\\]", lambda mark: f"\\{ord(mark[0]):02X}", text) + '"'
    return match[1] + _plain(match[2])


@lru_cache(maxsize=4096)
def _plain(name: str) -> str:
    return re.sub(r"[^\w.]", lambda mark: f"-{ord(mark[0]):x}", name)


def _split_linkage(text: str) -> tuple[str, str]:
    match = _LINKAGE.match(text)
    return (match[1], text[match.end() :]) if match else ("", text)


def _name_types_by_content(text: str) -> tuple[str, dict[str, str]]:
    """Then a type has the same name in every file."""
    bodies = dict(_DEFINED_TYPE.findall(text))
    names: dict[str, str] = {}
    types: dict[str, str] = {}

    def rename(match: re.Match[str]) -> str:
        if match[0] not in names and match[0] in bodies:
            body = _TYPE_NAME.sub(rename, bodies[match[0]]).replace("opaque", "{}")
            names[match[0]] = name = f"%struct.{sha256(body.encode()).hexdigest()[:10]}"
            types[name] = body
        return names.get(match[0], match[0])

    return _TYPE_NAME.sub(rename, _DEFINED_TYPE.sub("", text)), types
