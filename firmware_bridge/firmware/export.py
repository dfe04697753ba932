"""Writes firmware out as a folder for the Arduino IDE or a MicroPython board."""

import re
from pathlib import Path

from tremaux.firmware_bridge.firmware.arduino_config import config_header
from tremaux.firmware_bridge.firmware.micropython_config import config_py
from tremaux.robot.description import UKMARSBOT, RobotDescription
from tremaux.robot.errors import InputError, suggest

KINDS = ("arduino", "micropython", "ukmarsbot", "skeleton")
"""`ukmarsbot` is `arduino`, for that robot unless another is named."""

_HERE = Path(__file__).parent
_CONFIGS = ("config.h", "config.py")
_SKETCH_NAME = re.compile(r"\w[\w.-]{0,62}", re.ASCII)


def sources(
    kind: str, description: RobotDescription | None = None, name: str = "ukmarsbot"
) -> dict[str, bytes]:
    """Each file's contents, by its path in the folder. `name` is what the robot calls itself."""
    if kind not in KINDS:
        raise InputError(f"unknown firmware {kind!r}. {suggest(kind, KINDS)}")
    if kind == "micropython":
        files = _read(_HERE / kind)
        if description:
            files["config.py"] = config_py(files["config.py"].decode(), description, name).encode()
        return files
    link = _read(_HERE / "arduino" / "link")
    if kind == "skeleton":
        return _read(_HERE / "arduino" / kind) | link
    config = config_header(description or UKMARSBOT, name)
    return _read(_HERE / "arduino" / "portable") | link | {"config.h": config.encode()}


def _read(root: Path) -> dict[str, bytes]:
    return {
        path.relative_to(root).as_posix(): path.read_bytes()
        for path in sorted(root.rglob("*"))
        if path.suffix in (".py", ".ino", ".h", ".cpp")
    }


def write_firmware(
    kind: str, folder: Path, description: RobotDescription | None = None, name: str = "ukmarsbot"
) -> list[Path]:
    """Write the files and return them. It never overwrites one that the owner may have changed."""
    files = sources(kind, description, name)
    if kind != "micropython":
        # The Arduino IDE opens a sketch only if it is named after its folder.
        name = folder.resolve().name
        if not _SKETCH_NAME.fullmatch(name):
            raise InputError(
                f"the Arduino IDE will not open a folder called {name!r}. Give it a name of "
                "letters, digits, dashes and underscores."
            )
        files[f"{name}.ino"] = files.pop(next(file for file in files if file.endswith(".ino")))
    paths = {folder / name: data for name, data in files.items()}
    try:
        taken = [
            path for path, data in paths.items() if path.exists() and path.read_bytes() != data
        ]
        if taken:
            hint = "Name a new folder"
            if any(path.name in _CONFIGS for path in taken):
                hint += ", then copy your changes to its config file"
            raise InputError(
                f"{taken[0]} already exists and differs, so nothing was written. {hint}."
            )
        for path, data in paths.items():
            path.parent.mkdir(parents=True, exist_ok=True)
            path.write_bytes(data)
    except OSError as error:
        raise InputError(f"cannot write {error.filename or folder}: {error.strerror}.") from None
    return sorted(paths)
