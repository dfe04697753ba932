"""Edits the user's preprocessed code, so that it means here what it means on the board.

No edit adds or removes a line.
"""

import re
from dataclasses import dataclass, replace

from tremaux.emulators.native.unit import TOKEN, Region

_TYPE_WORD = r"(?:unsigned|signed|long|short|int|char|double|__int128)\b"
_EDIT = re.compile(
    rf"""(?P<kept>\bint\s+(?:\w+::)?(?:available|availableForWrite|read|peek)\s*\(\s*(?:void)?\s*\)
           | \bint\s+\w+\s*\(\s*const\s+void\s*\*\s*\w*\s*,\s*const\s+void\b
           | \boperator\s*(?:\+\+|--)\s*\((?:[^()]*,)?\s*int\b)
      | (?P<typedef>\btypedef[\w ]+\bu?int(?:8|16|32|64)_t(?=\s*;))
      | (?P<type>\b{_TYPE_WORD}(?:\s+(?:(?:const|volatile)\s+)?{_TYPE_WORD})*)
      | (?P<read>\bread\s*\(\s*\)\s*)?<<[ \t]*(?P<eight>8)(?![\w.'])
      | (?P<section>\b_*section_*\s*\(\s*"[^"\n]*"\s*\))
      | (?P<reset>\(\s*\*\s*\w*(?i:reset|reboot)\w*\s*\)\s*\(\s*(?:void)?\s*\)\s*=\s*)0\b
      | \bstd::(?P<from_std>\w+)
      | {TOKEN.pattern}""",
    re.X,
)
_LONG_NUMBER = re.compile(r"(0[xX][\da-fA-F']+|0[bB][01']+|\d[\d']*)(?:([uU]?)[lL]|[lL]([uU]))")
_BINARY_NAME = re.compile(r"B[01]{1,8}")

_CALLS = "printf vprintf sprintf vsprintf snprintf vsnprintf sscanf puts putchar"
_RENAMED = {name: f"tremaux_{name}" for name in f"{_CALLS} rand srand exit abort main".split()}
_RENAMED |= {"itoa": "tremaux_ltoa", "ltoa": "tremaux_ltoa"}
_RENAMED |= {"utoa": "tremaux_ultoa", "ultoa": "tremaux_ultoa"}


@dataclass(frozen=True)
class Dialect:
    """How far the board's types are followed."""

    int_bits: int
    narrow_long: bool
    is_avr: bool


def rewrite(code: str, dialect: Dialect, is_c: bool, is_arduino: bool) -> str:
    def edit(match: re.Match[str]) -> str:
        word = match[0]
        if match["kept"]:  # these must match a declaration of ours, or the language's
            return word
        if match["typedef"]:  # it would differ from this computer's own
            return ""
        if match["type"]:
            return _narrowed(word, dialect) + "\n" * word.count("\n")
        if match["eight"]:
            if is_c or not dialect.is_avr:
                return word
            return f"{word[:-1]} tremaux::EIGHT{'_AFTER_READ' if match['read'] else ''}"
        if match["section"]:
            return "unused"
        if match["reset"] and dialect.is_avr:  # a call of address 0 is the usual way to restart
            return f"{match['reset']}tremaux_reboot"
        if match["from_std"]:
            return _RENAMED.get(match["from_std"], word)
        if dialect.narrow_long and (number := _LONG_NUMBER.fullmatch(word)):
            return "".join(number.groups(""))
        if is_arduino and _BINARY_NAME.fullmatch(word):
            return f"0b{word[1:]}"
        return _RENAMED.get(word, word)

    return _EDIT.sub(edit, code)


def hide_std_byte(region: Region) -> Region:
    """After `using namespace std`, it would clash with Arduino's `byte`."""
    if "libcxx" not in region.file:
        return region
    return replace(region, text=re.sub(r"\bbyte\b", "std_byte", region.text))


def as_written(message: str) -> str:
    """A compiler's message, with the user's names put back."""
    return re.sub(rf"\btremaux_(?={'|'.join(_RENAMED)}|random)", "", message)


def _narrowed(spelling: str, dialect: Dialect) -> str:
    words = spelling.split()
    if {"char", "short", "double", "__int128"} & set(words) or words.count("long") > 1:
        return " ".join(words)
    if not (dialect.narrow_long if "long" in words else dialect.int_bits == 16):
        return " ".join(words)
    name = f"{'u' * ('unsigned' in words)}int{32 if 'long' in words else 16}_t"
    return " ".join([name, *(word for word in words if word in ("const", "volatile"))])
