"""Replaces some of a folder's files, all of them or none."""

import shutil
from collections.abc import Iterable, Mapping
from contextlib import suppress
from pathlib import Path

_STAGING = ".tremaux-partial"


def swap_files(folder: Path, old: Iterable[str], new: Mapping[str, bytes]) -> None:
    """Take out `old` and then put in `new`, each in its order. Any exception undoes it all."""
    staging = folder / _STAGING
    leaving = [(folder / name, staging / "old" / name) for name in old]
    arriving = [(staging / "new" / name, folder / name) for name in new]
    made = {parent for _, path in arriving for parent in path.parents if not parent.exists()}
    begun: list[tuple[Path, Path]] = []
    try:
        shutil.rmtree(staging, ignore_errors=True)  # left by a process that was killed
        for (path, _), data in zip(arriving, new.values(), strict=True):
            path.parent.mkdir(parents=True, exist_ok=True)
            path.write_bytes(data)
        for source, target in leaving + arriving:
            target.parent.mkdir(parents=True, exist_ok=True)
            begun.append((source, target))
            source.replace(target)
    except BaseException:
        for source, target in reversed(begun):
            if not source.exists():
                target.replace(source)
        shutil.rmtree(staging, ignore_errors=True)
        _remove_if_empty(made)
        raise
    shutil.rmtree(staging, ignore_errors=True)
    _remove_if_empty({up for path, _ in leaving for up in path.parents if folder in up.parents})


def _remove_if_empty(folders: set[Path]) -> None:
    for folder in sorted(folders, reverse=True):
        with suppress(OSError):
            folder.rmdir()
