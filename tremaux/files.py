"""Users' files as bytes and as text, however they were saved."""

from __future__ import annotations

import codecs
import os
import stat
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from pathlib import Path
from typing import BinaryIO

from tremaux.robot.errors import InputError

StrPath = str | os.PathLike[str]
MAX_MAZE_BYTES = 64 * 2**20

# UTF-32 comes first, because its mark begins with UTF-16's.
_MARKS = (
    (codecs.BOM_UTF32_LE, "utf-32"),
    (codecs.BOM_UTF32_BE, "utf-32"),
    (codecs.BOM_UTF16_LE, "utf-16"),
    (codecs.BOM_UTF16_BE, "utf-16"),
)
_LOOK_ALIKES = {
    **dict.fromkeys("\u00a0\u2002\u2003\u2007\u2009\u202f\u3000", " "),
    **dict.fromkeys("\ufeff\u200b\u2060", ""),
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
    if os.path.isdir(path):  # noqa: PTH112 - unlike Path.is_dir, it never raises
        return "it is a folder, not a file"
    return (getattr(error, "strerror", None) or str(error)).lower()


def decode(data: bytes) -> str:
    """The text in `data`, with plain spaces and with each line ended by LF alone."""
    encoding = _encoding(data)
    if encoding != "utf-8-sig":
        return normalise(data.decode(encoding, "replace"))
    with suppress(UnicodeDecodeError):
        return normalise(data.decode(encoding))
    return normalise(data.removeprefix(codecs.BOM_UTF8).decode("cp1252", "replace"))


def _encoding(data: bytes) -> str:
    for mark, encoding in _MARKS:
        if data.startswith(mark):
            return encoding
    # With no mark, UTF-16 shows by the zero byte in each of its ASCII characters.
    even, odd = data[0:4096:2], data[1:4096:2]
    for high, low, encoding in (odd, even, "utf-16-le"), (even, odd, "utf-16-be"):
        if high.count(0) > len(high) / 2 and low.count(0) <= len(low) / 10:
            return encoding
    return "utf-8-sig"


def normalise(text: str) -> str:
    """`text` with plain spaces and line ends, and without invisible characters."""
    if "\r" in text:
        text = text.replace("\r\r\n", "\n").replace("\r\n", "\n")
    for odd, plain in _LOOK_ALIKES.items():
        text = text.replace(odd, plain)
    return text.removesuffix("\x1a")  # the end-of-file mark of DOS


def write_atomically(path: StrPath, data: bytes | str) -> None:
    """Write all of `data`, or leave what was at `path` as it was. Text is written as UTF-8."""
    content = data.encode() if isinstance(data, str) else data
    try:
        if Path(path).exists() and not Path(path).is_file():
            Path(path).write_bytes(content)  # a pipe or device cannot be replaced
        else:
            _replace(Path(os.path.realpath(path)), content)
    except FileNotFoundError:
        raise InputError(f"{path}: cannot write it: its folder does not exist.") from None
    except (OSError, ValueError) as error:
        raise InputError(f"{path}: cannot write it: {_reason(path, error)}.") from None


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
