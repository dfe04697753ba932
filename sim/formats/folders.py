"""The maze files that a file's name, a folder or a glob stands for."""

import glob
import os
import re
from collections.abc import Iterator
from contextlib import suppress
from pathlib import Path

from tremaux.files import decode
from tremaux.robot.errors import InputError
from tremaux.sim.formats import load_maze

# What lies beside mazes in a folder, and is passed over unless it is named.
_NO_MAZE = re.compile(
    r"\..*|__pycache__|(readme|licen[cs]e|copying|makefile)(\.\w+)?|thumbs\.db|desktop\.ini"
    r"|.*\.(md|rst|py|pyc|ipynb|ya?ml|toml|html?|svg|pdf|jsonl|log|tsv|xlsx?|zip|gz|sh)",
    re.I,
)


def maze_files(name: str) -> list[str]:
    """Sorted, and spelled as `name` is. A missing file is left for its reader to report."""
    if not name:
        raise InputError("a maze's name is empty. Give a file, a folder or a glob.")
    path = name if os.path.lexists(name) else os.path.expanduser(name)  # noqa: PTH111
    if os.path.isdir(path):  # noqa: PTH112 - unlike Path.is_dir, it never raises
        matches = [path]
    elif not os.path.lexists(path) and re.search(r"[*?[]", path):
        matches = sorted(glob.glob(path, recursive=True))  # noqa: PTH207 - it may be absolute
    else:
        return [path]
    found = dict.fromkeys(file for match in matches for file in _mazes_in(match))
    if not found:
        raise InputError(f"{name}: no maze file was found there.")
    return list(found)


def _mazes_in(path: str) -> Iterator[str]:
    if not os.path.isdir(path):  # noqa: PTH112
        if _may_be_maze(Path(path)):
            yield path
        return

    def refuse(error: OSError) -> None:
        raise InputError(f"{error.filename}: cannot list it: {str(error.strerror).lower()}.")

    for folder, folders, files in os.walk(path, onerror=refuse):
        folders[:] = sorted(name for name in folders if not re.match(r"\.|__", name))
        for name in sorted(files):
            if _may_be_maze(Path(folder, name)):
                yield os.path.join(folder, name)  # noqa: PTH118 - spelled as the user spelled it


def _may_be_maze(path: Path) -> bool:
    return not _NO_MAZE.fullmatch(path.name) and not _is_other_table(path)


def _is_other_table(path: Path) -> bool:
    """Whether it is a CSV file of named columns and no maze, such as an index or old results."""
    if path.suffix.lower() != ".csv" or not path.is_file():
        return False
    with suppress(OSError), path.open("rb") as file:
        header = decode(file.read(400)).partition("\n")[0].lower()
        words = re.findall(r'(?:^|[,;\t])"?([a-z_]{3,})', header)
        if len(words) >= 3 and "cell" not in words:  # `cell` heads a table that is a maze
            try:
                return words[:3] == ["maze", "explorer", "outcome"] or not load_maze(path)
            except InputError:
                return True
    return False
