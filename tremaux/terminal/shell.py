"""Words of a command that a user will paste into a shell."""

import os
import re
import shlex
import sys


def command(*words: str) -> str:
    return " ".join(map(_for_windows if sys.platform == "win32" else _for_posix, words))


def _for_posix(word: str) -> str:
    if word.isprintable():
        return shlex.quote(word)
    # Spelled out, a control code survives a CSV cell and cannot act on a terminal.
    plain = (
        chr(b) if 32 <= b < 127 and b not in b"'\\" else f"\\{b:03o}" for b in os.fsencode(word)
    )
    return f"$'{''.join(plain)}'"


def _for_windows(word: str) -> str:
    return word if re.fullmatch(r"[\w=:./\\-]+", word) else '"' + word.replace('"', '""') + '"'
