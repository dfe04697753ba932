"""The list that an export leaves in its folder, so that the next can tell its files from edits."""

import hashlib
import json
from contextlib import suppress
from pathlib import Path, PureWindowsPath

from tremaux.robot.errors import InputError

MANIFEST = ".tremaux-export.json"
VERSION = 1
_MAX_BYTES = 1 << 20


def digest(data: bytes) -> str:
    """Git and editors change line endings unasked, so those do not count as an edit."""
    return hashlib.sha256(data.replace(b"\r\n", b"\n")).hexdigest()[:16]


def dump_manifest(files: dict[str, bytes]) -> bytes:
    digests = {name: digest(data) for name, data in sorted(files.items())}
    return json.dumps({"version": VERSION, "files": digests}, indent=1).encode() + b"\n"


def read_manifest(path: Path) -> dict[str, str]:
    """Each file's digest, by its path in the folder."""
    with path.open("rb") as file:
        data = file.read(_MAX_BYTES)
    with suppress(ValueError, LookupError, TypeError, AttributeError, RecursionError):
        manifest = json.loads(data)
        if manifest["version"] == VERSION:
            digests: dict[str, str] = manifest["files"]
            if all(_is_inside(name) and isinstance(value, str) for name, value in digests.items()):
                return digests
    raise InputError(
        f"{path} is damaged, or from a later Tremaux, so nothing was written. Name a new folder."
    )


def _is_inside(name: str) -> bool:
    path = PureWindowsPath(name)  # which takes either kind of slash
    return bool(path.parts) and not path.anchor and ".." not in path.parts and "\0" not in name
