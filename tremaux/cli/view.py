"""`tremaux view`."""

import gc
import os
import tempfile
from collections.abc import Callable
from contextlib import suppress
from itertools import chain
from math import isfinite
from pathlib import Path

from tremaux.cli.options import NoOpen, Overwrite, argument, option, switch
from tremaux.files import check_writable, numbered, write_atomically
from tremaux.log import read_log
from tremaux.robot.errors import InputError
from tremaux.terminal.console import say


def view(
    log: Path = argument("LOG", "As `tremaux run --log` writes."),
    other: Path | None = argument("[LOG2]", "A second run, to go beside the first.", default=None),
    output: Path | None = option(
        "FILE", "Write a .html, .svg, .png, .gif or .csv instead.", "--output", "-o"
    ),
    move: int | None = option("N", "Show this move, not the last.", min=0),
    run: int | None = option("N", "Show this run of a race.", min=1),
    capture: Path | None = option(
        "FILE", "Lay what the real robot printed, or a CSV, over the run's plots."
    ),
    capture_at: float | None = option(
        "SECONDS", "The run's time at the capture's first values.", min=-1e6, max=1e6
    ),
    dark: bool = switch("--dark", "Use the dark colours."),
    overwrite: Overwrite = False,
    no_open: NoOpen = False,
) -> None:
    """Replay a log in a browser, or export it as a page, a picture, an animation or a table."""
    from tremaux.view.browser import open_browser
    from tremaux.view.export import SUFFIXES, exported, kind_of, signals_of
    from tremaux.view.stamp import are_simulated, is_simulated_replay
    from tremaux.view.timeline import Timeline

    logs = [log] if other is None else [log, other]
    if capture_at is not None and not (capture and isfinite(capture_at)):
        raise InputError("--capture-at takes a time in seconds, and needs --capture FILE.")
    if output:
        if kind_of(output) not in (".html", ".csv") and capture:
            raise InputError("a picture has no plots. With --capture, write a .html or a .csv.")
        check_writable(output, overwrite or is_simulated_replay(output), [capture])
        if any(path.resolve() == output.resolve() for path in logs):
            raise InputError(f"{output} is the log itself. Choose another name.")
    elif other and other.suffix.lower() in SUFFIXES:
        raise InputError(
            f"{other} is no log. To write that file, put -o before it. "
            "To lay a real robot's values over the run, put --capture before it."
        )
    gc.disable()  # a long log is millions of objects, none of them garbage
    try:
        timelines = [Timeline.of(read_log(path), _name(path, logs)) for path in logs]
        if capture:
            from tremaux.view.overlay import overlay

            for trajectory in map(signals_of, timelines):
                trajectory.overlay = overlay(capture, trajectory.all_series(), capture_at)
                say(trajectory.overlay.note)
        kind = kind_of(output) if output else ".html"
        content = exported(timelines, kind, move, dark, run)
    finally:
        gc.enable()

    def may_replace(path: Path) -> bool:
        is_simulated = kind == ".html" and are_simulated(timelines)
        return overwrite or (is_simulated and is_simulated_replay(path))

    if output:  # again, now that the runs are known
        check_writable(output, may_replace(output))
    path = output or _page_for(logs, content, may_replace)
    write_atomically(path, content)
    say(f"Wrote {path}")
    if not (output or no_open):
        open_browser(path.resolve().as_uri())


def _name(log: Path, logs: list[Path]) -> str:
    return log.name if len({each.name for each in logs}) == len(logs) else str(log)


def _page_for(logs: list[Path], page: bytes, may_replace: Callable[[Path], bool]) -> Path:
    """Beside the log, as a browser in a sandbox cannot read the temporary folder.

    If a file of that name must be kept, the name gets a number.
    """
    first = logs[0].with_name("+".join(log.name for log in logs) + ".html")
    with suppress(OSError, InputError):
        if logs[0].is_file() and os.access(first.parent, os.W_OK):
            for path in chain([first], numbered(first)):
                if not path.exists() or (
                    path.is_file() and (may_replace(path) or path.read_bytes() == page)
                ):
                    return path
    return Path(tempfile.mkdtemp(prefix="tremaux-"), "replay.html")
