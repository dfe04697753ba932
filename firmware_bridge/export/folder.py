"""Puts an export in a folder, in place of any earlier one, and beside the owner's own files."""

from collections.abc import Mapping
from pathlib import Path

from tremaux.firmware_bridge.export.manifest import MANIFEST, digest, dump_manifest, read_manifest
from tremaux.firmware_bridge.export.swap import swap_files
from tremaux.robot.errors import InputError

_MAX_NAMED = 4


def replace_export(folder: Path, files: Mapping[str, bytes]) -> None:
    """Raises InputError rather than replace or remove a file that does not match the manifest."""
    has_manifest = (folder / MANIFEST).exists()
    written = read_manifest(folder / MANIFEST) if has_manifest else {}
    present = {name: _digest(folder / name) for name in (*files, *written)}
    ours = [name for name in written if present[name] == written[name]]
    theirs = [name for name in present if present[name] and not _is_among(folder, name, ours)]
    if edited := [n for n in theirs if n not in files or present[n] != digest(files[n])]:
        raise InputError(_refusal(folder, edited))
    # A file that was already there, such as the explorer itself, stays the owner's.
    new = {name: data for name, data in files.items() if name not in theirs}
    # The main program leaves first and arrives last. So if the process is killed, no program is
    # left to run, and the manifest lists what is there.
    swap_files(
        folder,
        sorted(ours, key=_is_main, reverse=True) + [MANIFEST] * has_manifest,
        {MANIFEST: dump_manifest(new), **{name: new[name] for name in sorted(new, key=_is_main)}},
    )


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


def _refusal(folder: Path, edited: list[str]) -> str:
    names = ", ".join(edited[:_MAX_NAMED])
    if len(edited) > _MAX_NAMED:
        names += f" and {len(edited) - _MAX_NAMED} more"
    has, it = ("has", "it") if len(edited) == 1 else ("have", "them")
    return (
        f"in {folder}, {names} {has} been edited, or came from elsewhere or from Tremaux 0.1, so "
        "nothing was written.\n"
        f"Move {it} away, or name a new folder. Then copy your changes across."
    )
