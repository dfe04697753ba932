"""Notices an edit to a sketch or a MicroPython program, which workers read during a batch."""

from contextlib import suppress
from pathlib import Path

from tremaux.bench.programs import files_of
from tremaux.config import Config
from tremaux.files import digest_of
from tremaux.programs import kinds
from tremaux.robot.errors import InputError
from tremaux.runtime.simulation import sim_job


class EditWatch:
    def __init__(self, program: Config) -> None:
        self._files = {path: (_stamp(path), digest_of(path)) for path in _files_used(program)}

    def __call__(self) -> None:
        """Raises InputError if a file is no longer as it was."""
        for path, (stamp, digest) in self._files.items():
            if _stamp(path) != stamp and digest_of(path) != digest:
                raise InputError(
                    f"{path} has changed, so further runs would be of another program. "
                    "Start again, or undo the change and, with --csv, add --resume."
                )


def _stamp(path: Path) -> tuple[int, int] | None:
    with suppress(OSError):
        status = path.stat()
        return status.st_mtime_ns, status.st_size
    return None


def _files_used(program: Config) -> list[Path]:
    """Other code that lies beside the program may be edited freely."""
    name, files = sim_job(program).name, files_of(program)
    if kinds.is_compiled(name):
        return [file for file in files if file.suffix != ".py"]
    files = [file for file in files if file.suffix == ".py"]
    if not files or (main := Path(name)).is_dir():
        return files
    from tremaux.emulators.micropython.imports import names_used

    used = {main.stem, "lib", "boot"} | names_used(main)
    return [file for file in files if Path(file.relative_to(main.parent).parts[0]).stem in used]
