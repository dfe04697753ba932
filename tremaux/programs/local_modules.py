"""Makes Python import afresh the modules beside a user's file, once one of them is edited."""

import importlib
import sys
import time
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from pathlib import Path

Stamp = tuple[int, int] | None
"""A file's time of change and its size, or None if it is gone."""


class LocalModules:
    """The modules that users' code has imported from one folder."""

    def __init__(self, folder: Path) -> None:
        self._folder = folder
        self._others = set(sys.modules)
        """Modules that were there before, or that come from elsewhere."""
        self._stamps: dict[Path, Stamp] = {}
        self._loaded_ns = time.time_ns()

    @contextmanager
    def loading(self) -> Iterator[None]:
        self._forget_if_edited()
        try:
            yield
        finally:
            for _, file in self._modules():
                self._stamps.setdefault(file, _stamp(file))
            self._loaded_ns = time.time_ns()

    def _forget_if_edited(self) -> None:
        """Unloads them all, because one may hold on to names from another."""
        modules = dict(self._modules())
        if any(self._is_edited(file) for file in modules.values()):
            for name in modules:
                # Cached bytecode can miss an edit made within the same second.
                if cached := getattr(sys.modules.pop(name), "__cached__", None):
                    with suppress(OSError):
                        Path(cached).unlink()
                # `from package import module` would find it there, and import nothing.
                package, _, member = name.rpartition(".")
                with suppress(KeyError, AttributeError):
                    delattr(sys.modules[package], member)
            self._stamps.clear()
            importlib.invalidate_caches()  # to see a file that is new

    def _is_edited(self, file: Path) -> bool:
        stamp = _stamp(file)
        if file in self._stamps:
            return stamp != self._stamps[file]
        return stamp is None or stamp[0] > self._loaded_ns  # it was imported during a run

    def _modules(self) -> Iterator[tuple[str, Path]]:
        for name in sys.modules.keys() - self._others:
            file, top = getattr(sys.modules[name], "__file__", None), name.partition(".")[0]
            path = Path(file if isinstance(file, str) else "")
            is_beside = path == self._folder / f"{top}.py" or path.is_relative_to(
                self._folder / top
            )
            if top != "tremaux" and path.suffix == ".py" and is_beside:
                yield name, path
            else:
                self._others.add(name)


def _stamp(file: Path) -> Stamp:
    try:
        status = file.stat()
    except OSError:
        return None
    return status.st_mtime_ns, status.st_size
