"""Lists the students in a folder or a zip, and unpacks each one's files.

Folders and zips are read alike, as entries. A copy is made of plain files only, under a limit on
its size, and no entry's name can lead out of it.
"""

import os
import re
import shutil
import stat
import unicodedata
import zipfile
from collections import Counter
from collections.abc import Callable, Collection, Iterator, Sequence
from contextlib import ExitStack, suppress
from dataclasses import dataclass, field
from functools import partial
from itertools import islice
from pathlib import Path, PurePath
from typing import IO, NamedTuple

from tremaux.robot.errors import InputError

_MOST_FILES = 2000
_MOST_LISTED = 50_000
_DEEPEST_ZIP = 4
_CLUTTER = re.compile(
    r"\._.*|\.(ds_store|git.*|idea|vscode|venv|ipynb_checkpoints|\w+_cache|hypothesis)|__macosx"
    r"|__pycache__|thumbs\.db|desktop\.ini|node_modules|site-packages",
    re.I,
)
# The other methods can expand without bound in a single read.
_METHODS = zipfile.ZIP_STORED, zipfile.ZIP_DEFLATED


class _Entry(NamedTuple):
    parts: tuple[str, ...]
    size: int
    open: Callable[[], IO[bytes]] | None
    """None for a folder."""
    executable: bool = False
    refused: str = ""
    """Why it must be left out."""


@dataclass(frozen=True)
class Submission:
    student: str
    source: Path
    """A file or a folder, or the zip of the whole class."""
    inside: tuple[str, ...] = ()
    """Where it is in that zip."""


def find_submissions(
    source: Path,
    warn: Callable[[str], None],
    inputs: Collection[Path] = (),
    outputs: Collection[Path] = (),
) -> list[Submission]:
    """One for each file or folder at the top, but for hidden ones and the lecturer's own."""
    try:
        if source.is_dir():
            skipped = {path.resolve() for path in (*inputs, *filter(_is_result, outputs))}
            paths = (p for p in sorted(source.iterdir()) if p.resolve() not in skipped)
            tops = [(path.name, path.is_dir(), path, ()) for path in paths]
            return _named(source, tops)
        with zipfile.ZipFile(source) as archive:
            entries = list(_zip_entries(archive))
            for entry in entries:
                if _is_nobodys(entry):
                    warn(f"warning: {'/'.join(entry.parts)} was left out: {entry.refused}.")
            entries = [entry for entry in entries if not _is_nobodys(entry)]
            root = _wrapping_folders(entries)
    except OSError as error:
        raise InputError(f"cannot read {source}: {str(error.strerror or error).lower()}.") from None
    except InputError:
        raise
    except Exception:  # zipfile raises many kinds for a damaged file
        raise InputError(
            f"{source} is no folder, nor a zip that can be read. Give the one that holds a file or "
            "a folder for each student."
        ) from None
    depth = len(root)
    below = (entry for entry in entries if len(entry.parts) > depth)
    is_folder = {e.parts[depth]: len(e.parts) > depth + 1 or not e.open for e in below}
    return _named(source, [(n, is_folder[n], source, (*root, n)) for n in sorted(is_folder)])


def _is_nobodys(entry: _Entry) -> bool:
    """Whether its name is absolute, or leaves a student's folder at once."""
    return not {"", ".."}.isdisjoint(entry.parts[:2])


def one_submission(source: Path) -> Submission:
    if not source.exists():
        raise InputError(f"cannot read {source}: no such file or directory.")
    return Submission(source.resolve().stem, source)


def _is_result(output: Path) -> bool:
    """Whether it is of earlier grading, and not a student's work that an output would replace."""
    if output.is_dir():
        return all(path.suffix == ".html" for path in output.iterdir())
    return output.suffix.lower() in (".csv", ".html")


def _named(
    source: Path, tops: Sequence[tuple[str, bool, Path, tuple[str, ...]]]
) -> list[Submission]:
    """A student is named by their file less its ending, unless two would then share a name."""
    tops = [top for top in tops if not (top[0].startswith(".") or _CLUTTER.fullmatch(top[0]))]
    if not tops:
        raise InputError(f"{source} holds no submission. Each student needs a file or a folder.")
    names = [name if is_folder else PurePath(name).stem for name, is_folder, *_ in tops]
    while shared := {name for name, count in Counter(names).items() if count > 1}:
        names = [top[0] if name in shared else name for name, top in zip(names, tops, strict=True)]
    return [Submission(name, *top[2:]) for name, top in zip(names, tops, strict=True)]


def _wrapping_folders(entries: Sequence[_Entry]) -> tuple[str, ...]:
    """Zipping a class's folder puts that folder at the top, where it would be one student."""
    root: tuple[str, ...] = ()
    for depth in range(_DEEPEST_ZIP):
        below = [e for e in entries if len(e.parts) > depth and e.parts[depth][0] != "."]
        if len(names := {entry.parts[depth] for entry in below}) != 1:
            works = {entry.parts[depth] for entry in below if _may_hold_explorer(entry)}
            return root if len(works) > 1 else ()
        root += tuple(names)
    return ()


def _may_hold_explorer(entry: _Entry) -> bool:
    suffix = PurePath(entry.parts[-1]).suffix.lower()
    if suffix == ".py" and entry.open and not entry.refused:
        with suppress(Exception), entry.open() as file:
            return bool(re.search(rb"yield|def explore|__main__", file.read(2**20)))
    return suffix in (".zip", ".ipynb", ".c", ".cpp", ".java")


@dataclass
class Unpacker:
    """Copies one submission. `problems` then says what was left out, and why."""

    limit_mb: float
    problems: list[str] = field(default_factory=list)
    _bytes: int = 0
    _files: int = 0
    _left_out: dict[str, list[str]] = field(default_factory=dict)

    def unpack(self, submission: Submission, folder: Path) -> None:
        source, inside = submission.source, submission.inside
        with ExitStack() as stack:
            try:
                if inside:
                    entries = _below(inside, stack.enter_context(zipfile.ZipFile(source)))
                elif source.is_dir():
                    entries = self._folder_entries(source, ())
                else:
                    entries = iter([_file_entry((source.name,), source, source.stat())])
                self._copy(entries, folder, 0)
            except OSError as error:
                self._leave_out(source.name, _reason(error))
        for why, names in self._left_out.items():
            more = f" and {len(names) - 1:,} more" * (len(names) > 1)
            self.problems.append(f"Left out {names[0]}{more}: {why}.")

    def _folder_entries(self, folder: Path, parts: tuple[str, ...]) -> Iterator[_Entry]:
        folders = [(folder, parts)]
        for folder, parts in folders:
            try:
                for path in sorted(folder.iterdir()):
                    if _CLUTTER.fullmatch(path.name):
                        continue
                    if not stat.S_ISDIR((status := path.lstat()).st_mode):
                        yield _file_entry((*parts, path.name), path, status)
                    elif not os.path.lexists(path / "pyvenv.cfg"):
                        folders.append((path, (*parts, path.name)))
            except OSError as error:
                self._leave_out(folder.name, _reason(error))

    def _copy(self, entries: Iterator[_Entry], folder: Path, depth: int) -> None:
        # Code first, then the smallest: a video or a heap of data must not crowd the code out.
        files = [entry for entry in islice(entries, _MOST_LISTED) if entry.open]
        files.sort(key=lambda e: (not e.parts[-1].lower().endswith((".py", ".ipynb")), e.size))
        zips = []
        for entry in files:
            name = "/".join(entry.parts)
            if why := entry.refused or self._over_limit(entry):
                self._leave_out(name, why)
                continue
            self._bytes, self._files = self._bytes + entry.size, self._files + 1
            path = folder.joinpath(*map(_portable, entry.parts))
            try:
                _write(entry, path)
                zips += [path] * (path.suffix.lower() == ".zip")
            except Exception as error:
                with suppress(OSError, ValueError):
                    path.unlink()
                self._leave_out(name, _reason(error))
        for path in zips:
            self._unzip(path, depth + 1)

    def _unzip(self, path: Path, depth: int) -> None:
        if depth > _DEEPEST_ZIP:
            return self._leave_out(path.name, f"zips are opened only {_DEEPEST_ZIP} deep")
        try:
            with zipfile.ZipFile(path) as archive:
                folder = path.with_name(f"{path.stem}_zip")
                self._copy(_zip_entries(archive), folder, depth)
        except Exception as error:
            self._leave_out(path.name, _reason(error))

    def _over_limit(self, entry: _Entry) -> str:
        if self._bytes + entry.size > self.limit_mb * 1e6:
            return f"the submission would unpack to over {self.limit_mb:g} MB"
        return f"the submission has over {_MOST_FILES:,} files" * (self._files >= _MOST_FILES)

    def _leave_out(self, name: str, why: str) -> None:
        self._left_out.setdefault(why, []).append(name[:100])


def _write(entry: _Entry, path: Path) -> None:
    assert entry.open
    path.parent.mkdir(parents=True, exist_ok=True)
    # zipfile reads no more than the size that an entry declares.
    with entry.open() as source, path.open("wb") as copy:
        shutil.copyfileobj(source, copy)
    if entry.executable:
        path.chmod(0o755)


def _file_entry(parts: tuple[str, ...], path: Path, status: os.stat_result) -> _Entry:
    refused = "" if stat.S_ISREG(status.st_mode) else "it is a link or a device"
    executable = bool(status.st_mode & stat.S_IXUSR)
    return _Entry(parts, status.st_size, lambda: path.open("rb"), executable, refused)


def _zip_entries(archive: zipfile.ZipFile) -> Iterator[_Entry]:
    for info in archive.infolist():
        name, mode = info.filename.replace("\\", "/"), info.external_attr >> 16
        if not info.flag_bits & 0x800:  # macOS writes UTF-8 without saying so
            with suppress(UnicodeError):
                name = name.encode("cp437").decode()
        parts = tuple(part for part in name.split("/") if part not in ("", "."))
        if not parts or any(map(_CLUTTER.fullmatch, parts)):
            continue
        refused = ""
        if ".." in parts or re.match(r"/|[A-Za-z]:/", name):
            refused = "its name leads out of the zip"
            parts = parts if ".." in parts else ("", *parts)
        elif stat.S_ISLNK(mode):
            refused = "it is a link or a device"
        elif info.flag_bits & 1:
            refused = "it needs a password"
        elif info.compress_type not in _METHODS:
            refused = "it is compressed by a method other than Deflate"
        opener = None if name.endswith("/") else partial(archive.open, info)
        yield _Entry(parts, info.file_size, opener, bool(mode & stat.S_IXUSR), refused)


def _below(inside: tuple[str, ...], archive: zipfile.ZipFile) -> Iterator[_Entry]:
    for entry in _zip_entries(archive):
        if entry.parts[: len(inside)] == inside:
            yield entry._replace(parts=entry.parts[len(inside) :] or inside[-1:])


def _portable(name: str) -> str:
    """A name that Windows can hold, and takes for no drive, stream, device or parent."""
    name = re.sub(r'[<>:"\\|?*\0-\x1f]|[. ]$', "_", name)
    return re.sub(r"^(?=(con|prn|aux|nul|com\d|lpt\d)(\.|$))", "_", name, flags=re.I)


def file_names(students: Sequence[str], taken: Collection[str]) -> list[str]:
    """A name for each student's file, distinct even where letter case does not count."""
    used, names = set(taken), []
    for student in students:
        plain = unicodedata.normalize("NFC", student)[:50]
        name = stem = _portable(re.sub(r"[^\w .@()+-]|^[ .-]", "_", plain))
        number = 1
        while name.casefold() in used:
            name = f"{stem}-{(number := number + 1)}"
        used.add(name.casefold())
        names.append(name)
    return names


def _reason(error: Exception) -> str:
    if isinstance(error, OSError) and error.strerror:
        return error.strerror.lower()
    return "it is damaged"
