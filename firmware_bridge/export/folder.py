"""Puts an export in a folder, in place of any earlier one, and beside the owner's own files."""

import io
import re
import warnings
import zipfile
from collections.abc import Collection, Mapping
from itertools import count
from pathlib import Path

from tremaux.firmware_bridge.export.first_release import copied_files, generated_files
from tremaux.firmware_bridge.export.manifest import (
    MANIFEST,
    Digests,
    digest,
    dump_manifest,
    read_manifest,
)
from tremaux.firmware_bridge.export.swap import swap_files
from tremaux.robot.errors import InputError, InputWarning

_CONFIGS = ("config.h", "config.py")
_MAX_NAMED = 4


def replace_export(
    folder: Path, files: Mapping[str, bytes], other_configs: Collection[bytes] = ()
) -> None:
    """`other_configs` are what config.h would hold in other exports for this robot."""
    present = {name: _digest(folder / name) for name in files}
    unsure: list[str] = []
    if (folder / MANIFEST).exists():
        written = read_manifest(folder / MANIFEST)
    else:
        written, unsure = _unlisted_export(folder, files, other_configs)
    present |= {name: _digest(folder / name) for name in written}
    ours = [name for name in written if present[name] == written[name]] + unsure
    theirs = [name for name in present if present[name] and not _is_among(folder, name, ours)]
    if edited := [n for n in theirs if n not in files or present[n] != digest(files[n])]:
        raise InputError(_refusal(folder, edited))
    # A file that was already there, such as the explorer itself, stays the owner's.
    new = {name: data for name, data in files.items() if name not in theirs}
    archive = _archive(folder, unsure)
    old = [MANIFEST] * (folder / MANIFEST).exists()
    # If the process is killed, no program is left to run, and the manifest lists what is there.
    swap_files(
        folder,
        sorted(ours, key=_is_main, reverse=True) + old,
        {**archive, MANIFEST: dump_manifest(new), **{n: new[n] for n in sorted(new, key=_is_main)}},
    )
    for name in archive:
        warnings.warn(
            f"{folder} held an export with no list of its files. In case you had edited the "
            f"generated ones, {folder / name} keeps a copy.",
            InputWarning,
            stacklevel=2,
        )


def _unlisted_export(
    folder: Path, files: Mapping[str, bytes], other_configs: Collection[bytes]
) -> tuple[Digests, list[str]]:
    """The files of an export with no manifest: those that are unedited, and those that may be."""
    written = copied_files(folder)
    if not written:
        return {}, []
    configs = {_code(data) for data in other_configs}
    configs |= {_code(files[name]) for name in _CONFIGS if name in files}
    # The manual has owners edit mission.h, so it is never replaced by another.
    unsure = [name for name in generated_files(folder) if name != "mission.h" or name not in files]
    found = (name for name in _CONFIGS if (folder / name).is_file())
    unsure += [name for name in found if _code((folder / name).read_bytes()) in configs]
    if "mission.h" in files and _digest(folder / "mission.h") == digest(files["mission.h"]):
        written["mission.h"] = digest(files["mission.h"])
    return written, unsure


def _code(config: bytes) -> str:
    """Its digest without the comments at the ends of lines, which differ between versions."""
    return digest(re.sub(rb"  (#|//) [^\r\n]*", b"", config))


def _digest(path: Path) -> str:
    """Empty if nothing is there."""
    if path.is_file():
        return digest(path.read_bytes())
    return "no file" if path.exists() or path.is_symlink() else ""


def _is_among(folder: Path, name: str, names: list[str]) -> bool:
    """Some file systems ignore case."""
    alike = (other for other in names if other.lower() == name.lower())
    return any(other == name or (folder / other).samefile(folder / name) for other in alike)


def _is_main(name: str) -> bool:
    return name == "main.py" or name.endswith(".ino")


def _archive(folder: Path, names: list[str]) -> dict[str, bytes]:
    if not names:
        return {}
    data = io.BytesIO()
    with zipfile.ZipFile(data, "w", zipfile.ZIP_DEFLATED) as archive:
        for name in names:
            archive.writestr(name, (folder / name).read_bytes())
    choices = (f".tremaux-replaced-{number}.zip" for number in count(1))
    return {next(name for name in choices if not (folder / name).exists()): data.getvalue()}


def _refusal(folder: Path, edited: list[str]) -> str:
    names = ", ".join(edited[:_MAX_NAMED])
    if len(edited) > _MAX_NAMED:
        names += f" and {len(edited) - _MAX_NAMED} more"
    has, it = ("has", "it") if len(edited) == 1 else ("have", "them")
    return (
        f"in {folder}, {names} {has} been edited, or came from elsewhere, so nothing was written.\n"
        f"Move {it} away, or name a new folder. Then copy your changes across."
    )
