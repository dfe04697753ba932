"""Reads users' files however they were saved, and writes outputs without losing anything.

text = decode(read_bytes(path, limit))        # tidied, for a parser

encoding = encoding_of(data)                  # to change a file and keep its encoding
write_atomically(path, edit(data.decode(encoding)).encode(encoding))

with open_json(path) as text:                 # a JSON file that is too large to hold
    for line in text: ...
"""

from __future__ import annotations

import errno
import io
import json
import os
import stat
import sys
import tempfile
from collections.abc import Iterable, Iterator
from contextlib import contextmanager, suppress
from itertools import count
from pathlib import Path
from typing import BinaryIO

from tremaux.robot.errors import InputError

StrPath = str | os.PathLike[str]

_HEAD_BYTES = 500
_LOOK_ALIKES = {
    **dict.fromkeys("\u00a0\u2002\u2003\u2007\u2009\u202f\u3000", " "),
    **dict.fromkeys("\ufeff\u200b\u2060", ""),
    "\u00ef\u00bb\u00bf": "",  # UTF-8's byte order mark, in a file that a legacy editor has changed
    **dict.fromkeys("\r\x85\u2028\u2029", "\n"),
}


def read_bytes(path: StrPath, limit: int) -> bytes:
    """All of a file or pipe of at most `limit` bytes."""
    try:
        with Path(path).open("rb") as file:
            # Pipes and devices have no size, and may have no end.
            if os.fstat(file.fileno()).st_size <= limit:
                data = bytearray()
                while len(data) <= limit and (chunk := file.read(1 << 20)):
                    data += chunk
                if len(data) <= limit:
                    return bytes(data)
    except FileNotFoundError:
        raise InputError(f"{path}: there is no such file.{_near_miss(Path(path))}") from None
    except (OSError, ValueError) as error:
        raise InputError(f"{path}: cannot read it: {_reason(path, error)}.") from None
    raise InputError(f"{path}: the file is larger than the limit of {limit / 2**20:g} MB.")


@contextmanager
def within_memory(what: str) -> Iterator[None]:
    """A file within its reader's limits may still be too much for a small computer."""
    try:
        yield
    except MemoryError:
        raise InputError(f"there is not enough memory to read {what}.") from None


def _near_miss(path: Path) -> str:
    from difflib import get_close_matches
    from itertools import islice

    try:
        names = {entry.name.lower(): entry for entry in islice(path.parent.iterdir(), 2000)}
    except OSError:
        return ""
    nearest = get_close_matches(path.name.lower(), names, n=1, cutoff=0.75)
    return f" Did you mean {names[nearest[0]]}?" if nearest else ""


def _reason(path: StrPath, error: Exception) -> str:
    is_folder = os.path.isdir(path)  # noqa: PTH112 - unlike Path.is_dir, it never raises
    return "it is a folder, not a file" if is_folder else reason(error)


def reason(error: Exception) -> str:
    """What went wrong, as the end of a sentence that has no full stop yet."""
    if isinstance(error, OSError) and error.strerror:
        return error.strerror.lower()
    return str(error).rstrip(".") or type(error).__name__


def digest_of(path: Path) -> str:
    """A file's SHA-256, or nothing if it cannot be read."""
    from hashlib import file_digest

    with suppress(OSError), path.open("rb") as file:
        return file_digest(file, "sha256").hexdigest()
    return ""


def encoding_of(data: bytes) -> str:
    """The codec that reads all of `data`: UTF-8, 16 or 32, or else Windows' Western code page.

    It removes any byte order mark as it decodes, and writes one as it encodes.
    """
    from charset_normalizer import from_bytes

    # With no chunk to score, the first that fits wins. The score is for prose: it takes the UTF-8
    # of a maze or a short config for another encoding. Latin-1 fits any bytes.
    candidates = [json.detect_encoding(data).removesuffix("-sig"), "cp1252", "latin-1"]
    match = from_bytes(
        data, steps=1, chunk_size=0, cp_isolation=candidates, preemptive_behaviour=False
    )[0]
    return "utf_8_sig" if match.bom and match.encoding == "utf_8" else match.encoding


def decode(data: bytes) -> str:
    """The text in `data`, with plain spaces and with each line ended by LF alone."""
    return normalise(data.decode(encoding_of(data)))


@contextmanager
def open_json(path: StrPath) -> Iterator[io.TextIOWrapper]:
    """JSON or JSON Lines as a stream of text, from a file or a pipe. Raises OSError.

    JSON is Unicode that begins with ASCII, so its first four bytes settle the encoding.
    """
    with Path(path).open("rb") as file:
        yield io.TextIOWrapper(file, json.detect_encoding(file.peek(4)), errors="replace")


def normalise(text: str) -> str:
    """`text` with plain spaces and line ends, and without invisible characters."""
    if "\r" in text:
        text = text.replace("\r\r\n", "\n").replace("\r\n", "\n")
    for odd, plain in _LOOK_ALIKES.items():
        text = text.replace(odd, plain)
    return text.removesuffix("\x1a")  # the end-of-file mark of DOS


@contextmanager
def writing(path: StrPath) -> Iterator[None]:
    """Turns the system's errors in the block into an InputError about this output."""
    try:
        yield
    except FileNotFoundError:
        raise InputError(f"{path}: cannot write it: its folder does not exist.") from None
    except (OSError, ValueError) as error:
        raise InputError(f"{path}: cannot write it: {_reason(path, error)}.") from None


def check_writable(
    path: Path, overwrite: bool | None, inputs: Iterable[Path | str | None] = ()
) -> None:
    """Fail now, before the robot is opened, if a result could not be written to `path`.

    `overwrite` is None if the caller has no `--overwrite` flag for an error to suggest.
    """
    try:
        if path.is_dir():
            raise InputError(f"{path} is a folder. Give a file name.")
        if path.is_file() and not overwrite:
            other_way = "delete it first" if overwrite is None else "pass --overwrite"
            raise InputError(f"{path} already exists. Choose another name, or {other_way}.")
        if any(Path(other).resolve() == path.resolve() for other in inputs if other):
            raise InputError(f"{path} is also an input of this run. Choose another name.")
        if not path.parent.is_dir():
            raise InputError(f"cannot write {path}: there is no folder {path.parent}.")
        # Only opening it proves that it can be written. A pipe or device must be opened only once.
        if path.is_file():
            path.open("r+b").close()
        elif not path.exists():
            folder = path.resolve().parent
            with tempfile.TemporaryDirectory(dir=folder, ignore_cleanup_errors=True) as trial:
                Path(trial, path.name).touch()  # Windows forbids some names
    except OSError as error:
        raise InputError(f"cannot write {path}: {error.strerror}.") from None


def numbered(path: Path) -> Iterator[Path]:
    """The names that follow run.html: run.2.html, run.3.html and so on."""
    base, _, number = path.stem.rpartition(".")
    stem = base if base and number.isdigit() else path.stem
    return (path.with_stem(f"{stem}.{n}") for n in count(2))


def next_free(path: Path) -> Path:
    return next(other for other in numbered(path) if not os.path.lexists(other))


def lock(descriptor: int) -> None:
    """Raises BlockingIOError if another run is writing this file. Closing it unlocks it."""
    try:
        if sys.platform == "win32":
            import msvcrt

            # A locked byte cannot be read on Windows, so lock one far past the end.
            os.lseek(descriptor, 2**31 - 2, os.SEEK_SET)
            msvcrt.locking(descriptor, msvcrt.LK_NBLCK, 1)
        else:
            import fcntl

            fcntl.flock(descriptor, fcntl.LOCK_EX | fcntl.LOCK_NB)
    except OSError as error:  # any other error means that this file system has no locks
        if error.errno in (errno.EACCES, errno.EAGAIN):
            raise BlockingIOError(error.errno, "another run is writing it") from None


def head_of_output(path: Path) -> str:
    """How the file that an output would replace begins, if there is one."""
    with writing(path):
        if not path.is_file():
            return ""
        with path.open("rb") as file:
            return file.read(_HEAD_BYTES).decode("latin-1")


def write_atomically(path: StrPath, data: bytes | str) -> None:
    """Write all of `data`, or leave what was at `path` as it was. Text is written as UTF-8."""
    content = data.encode() if isinstance(data, str) else data
    with writing(path):
        if Path(path).exists() and not Path(path).is_file():
            Path(path).write_bytes(content)  # a pipe or device cannot be replaced
        else:
            _replace(Path(os.path.realpath(path)), content)


def _replace(target: Path, content: bytes) -> None:
    if target.exists() and not os.access(target, os.W_OK):
        raise PermissionError("it is read-only")
    draft = target.with_name(f".tremaux-{os.urandom(6).hex()}.tmp")
    unnamed = _unnamed_file(target.parent)
    try:
        with unnamed or draft.open("xb") as file:
            file.write(content)
            file.flush()
            os.fsync(file.fileno())
            if unnamed:  # with a descriptor given, os.link follows the link in /proc
                os.link(f"/proc/self/fd/{file.fileno()}", draft, src_dir_fd=file.fileno())
        if target.exists():
            draft.chmod(stat.S_IMODE(target.stat().st_mode))
        draft.replace(target)
    finally:
        draft.unlink(missing_ok=True)


def _unnamed_file(folder: Path) -> BinaryIO | None:
    """A file that vanishes if the process is killed before it is named. Only Linux has them."""
    with suppress(OSError, AttributeError):
        Path("/proc/self/fd").stat()
        return os.fdopen(os.open(folder, os.O_TMPFILE | os.O_WRONLY, 0o666), "wb")
    return None
