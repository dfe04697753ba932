"""Copies a folder to a MicroPython board, through mpremote.

An export stays as source, which `tremaux sim` runs and Thonny copies. Its two packages are compiled
on their way to the board, which then starts sooner and needs no heap for its compiler.
"""

import os
import subprocess
import tempfile
import time
from collections.abc import Iterator
from dataclasses import dataclass
from pathlib import Path

from tremaux.firmware_bridge.export.mpy import compile_mpy, mpy_version
from tremaux.firmware_bridge.link.port import Port
from tremaux.robot.errors import InputError, RobotFault

SAVED_ON_BOARD = ("settings.json", "record.bin")
REBOOT_S = 3.0
_MAX_BYTES = 4 << 20
_PROMPT_TIMEOUT_S = 30
_FILES_PER_COMMAND = 100  # to fit a command line on Windows
_COMPILED = ("mouse", "tremaux")
_STALE = ("main.py", "contest.py", "preload.py", *_COMPILED)  # an old .py would shadow a new .mpy
# mpremote's own rm and mkdir fail if there is nothing to do, and its -r differs between versions.
_PREPARE = """\
import os, sys
print('mpy', getattr(sys.implementation, '_mpy', 0) & 255)
def remove(path):
    if os.stat(path)[0] & 0x4000:
        for name in os.listdir(path):
            remove(path + '/' + name)
        os.rmdir(path)
    else:
        os.remove(path)
is_refused = {needs_counters} and sys.platform == 'esp32'
is_refused = is_refused and not hasattr(__import__('esp32'), 'PCNT')
print('refused', is_refused)
for name in {names!r}:
    if name in os.listdir() and not is_refused:
        remove(name)
for path in {folders!r}:
    try:
        os.mkdir(path)
    except OSError:
        pass
"""


@dataclass(frozen=True)
class BoardFolder:
    folder: Path
    files: tuple[Path, ...]
    """Those to copy, from the folder."""
    is_ours: bool
    waits_for_host: bool
    left_out: tuple[str, ...]
    """Files that would overwrite what the firmware has saved on the board."""


def read_board_folder(folder: Path) -> BoardFolder:
    is_ours = (folder / "mouse" / "link.py").is_file()
    left_out = tuple(name for name in SAVED_ON_BOARD if is_ours and (folder / name).exists())
    files, size = [], 0
    for path in _visible_files(folder):
        size += path.stat().st_size
        if size > _MAX_BYTES:
            raise InputError(f"{folder} holds over {_MAX_BYTES >> 20} MB: too much for a board.")
        if (file := path.relative_to(folder)).as_posix() not in left_out:
            files.append(file)
    # The main.py of version 0.1 runs any contest.py that it finds.
    has_contest = (folder / "contest.py").exists()
    runs_contest = has_contest and b"CONTEST = False" not in (folder / "main.py").read_bytes()
    return BoardFolder(folder, tuple(files), is_ours, is_ours and not runs_contest, left_out)


def upload_folder(tool: str, program: BoardFolder, port: str) -> None:
    """main.py is removed first and copied last, so a copy that is cut short leaves nothing to run.

    Only firmware that waits for a host is started. Anything else is left at the prompt.
    """
    connect = [tool, "connect", port]
    folders = {folder.as_posix() for file in program.files for folder in file.parents[:-1]}
    stale = _STALE if program.is_ours else ("main.py",)
    compiled = _compile(program) if program.is_ours else {}
    needs_counters = Path("mouse", "loop.py") in program.files  # earlier releases did without
    code = _PREPARE.format(names=stale, folders=sorted(folders), needs_counters=needs_counters)
    said = _run_at_prompt(connect, port, code)
    if "refused True" in said.splitlines():
        raise RobotFault(
            f"the ESP32 on {port} has no pulse counters, so it would lose its encoders' edges. "
            "Nothing was uploaded.\nInstall MicroPython 1.26 or later. An ESP32-C3 has none at all."
        )
    with tempfile.TemporaryDirectory() as scratch:
        sources = {file.as_posix(): f"./{file.as_posix()}" for file in program.files}
        for number, (file, data) in enumerate(compiled.items()):
            if f"mpy {mpy_version(data)}" in said.splitlines():
                (path := Path(scratch, f"{number}.mpy")).write_bytes(data)
                del sources[file.as_posix()]
                sources[file.with_suffix(".mpy").as_posix()] = str(path)
        _copy(connect, port, program.folder, sources)
    if program.waits_for_host and subprocess.run([*connect, "reset"]).returncode:
        raise RobotFault("the files are copied, but mpremote could not reset the board. Reset it.")


def _compile(program: BoardFolder) -> dict[Path, bytes]:
    """Check the firmware's files, which the owner may have edited. Returns the bytecode to send,
    which starts sooner than source and needs less heap."""
    compiled = {}
    for file in program.files:
        if file.suffix != ".py" or file.parts[0] not in ("config.py", *_STALE):
            continue
        source = program.folder / file
        try:
            data = compile_mpy(source.read_bytes(), file.as_posix())
        except SyntaxError as error:
            raise InputError(
                f"{source}, line {error.lineno or 1}: MicroPython cannot compile this "
                f"({error.msg}). Nothing was uploaded."
            ) from None
        if data and file.parts[0] in _COMPILED:
            compiled[file] = data
    return compiled


def _copy(connect: list[str], port: str, folder: Path, sources: dict[str, str]) -> None:
    """`sources` are by their names on the board."""
    names = sorted(sources, key=lambda name: (name == "main.py", name))
    for first in range(0, len(names), _FILES_PER_COMMAND):
        batch = names[first : first + _FILES_PER_COMMAND]
        copies = [word for name in batch for word in ("+", "fs", "cp", sources[name], f":{name}")]
        if subprocess.run([*connect, *copies[1:]], cwd=folder).returncode:
            raise RobotFault(
                f"mpremote could not copy everything to {port}, so the board has no whole "
                "program. Its calibration is kept.\nCheck the cable, and flash it again."
            )


def _run_at_prompt(connect: list[str], port: str, code: str) -> str:
    """Returns what it printed. It tries twice: at the first, our firmware reboots to the prompt."""
    command, said = [*connect, "exec", code], b""
    for wait_s in 0, REBOOT_S:
        time.sleep(wait_s)
        try:
            done = subprocess.run(command, capture_output=True, timeout=_PROMPT_TIMEOUT_S)
        except subprocess.TimeoutExpired:
            continue
        if not done.returncode:
            return done.stdout.decode(errors="replace")
        said = done.stderr.strip() or done.stdout.strip()
    Port(port).close()  # raises, with advice, if the port is to blame
    last_line = said.decode(errors="replace").rpartition("\n")[2] or "no answer"
    raise RobotFault(
        f"mpremote got no MicroPython prompt on {port} ({last_line}).\n"
        "Check that the board has MicroPython. Then hold the robot's button as it powers up, "
        "and try again."
    )


def _visible_files(folder: Path) -> Iterator[Path]:
    for place, folders, files in os.walk(folder, followlinks=True):
        folders[:] = [name for name in folders if name[0] != "." and name != "__pycache__"]
        yield from (Path(place, name) for name in files if name[0] != ".")
