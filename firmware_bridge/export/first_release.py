"""Recognises the files in a folder that version 0.1 exported. It wrote no manifest.

first_release.json lists the files that it copied. Those that it generated can be known only by
their form, which does not rule out an edit, so the export keeps a copy of them.
"""

import ast
import re
from collections.abc import Iterator
from pathlib import Path

from tremaux.firmware_bridge.export.manifest import Digests, digest, read_manifest

_MISSION = "// The contest that this robot runs by itself. `tremaux robot firmware` wrote this."
_CONTEST = re.compile(
    r'"""What the robot is told of its contest\..*"""\n'
    r"(?:\n|(?:from|import) [\w., ]+\n)+PLAN = Plan\(\n(?:    [^#\n]+\n)+\)\n"
)
_PRELOADED = re.compile(r"(?m)^    '(tremaux[\w.]*)',$")
_REWRITTEN = ", as exported for MicroPython. Edit the original."


def copied_files(folder: Path) -> Digests:
    """Those that are still as that release wrote them."""
    known = read_manifest(Path(__file__).with_suffix(".json"))
    names = [name for name in known if (folder / name).is_file()]
    found = {name: known[name] for name in names if _digest(folder / name) == known[name]}
    # A sketch was named after its folder, which may have had another name.
    sketches = {path.name: _digest(path) for path in folder.glob("*.ino") if path.is_file()}
    mains = known["portable.ino"], known["skeleton.ino"]
    return found | {name: value for name, value in sketches.items() if value in mains}


def generated_files(folder: Path) -> Iterator[str]:
    if _text(folder / "mission.h").startswith(_MISSION):
        yield "mission.h"
    if _CONTEST.fullmatch(_text(folder / "contest.py")):
        yield "contest.py"
    if not (modules := _PRELOADED.findall(_text(folder / "preload.py"))):
        return
    yield "preload.py"
    for stem in (module.replace(".", "/") for module in modules):
        for name in f"{stem}.py", f"{stem}/__init__.py":
            if (folder / name).is_file() and _is_unparsed(_text(folder / name)):
                yield name
    for path in folder.glob("*.py"):
        if _text(path).partition("\n")[0].endswith(_REWRITTEN):
            yield path.name


def _is_unparsed(text: str) -> bool:
    """Whether it could be from `ast.unparse`, which writes no comment."""
    try:
        return text.count("#") == ast.unparse(ast.parse(text)).count("#")
    except (SyntaxError, ValueError):
        return False


def _digest(path: Path) -> str:
    return digest(path.read_bytes())


def _text(path: Path) -> str:
    return path.read_text("utf-8", errors="replace") if path.is_file() else ""
