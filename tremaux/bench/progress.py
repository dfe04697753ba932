"""A progress bar on a terminal, and an occasional line anywhere else."""

import sys
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from time import monotonic

from tremaux.terminal.console import console, warn

_LINE_EVERY_S = 30


@contextmanager
def progress(done: int, total: int, noun: str = "runs") -> Iterator[Callable[[int], None]]:
    """Gives a function to call with the number done."""
    if not sys.stderr.isatty():
        yield _lines(total, noun)
        return
    from rich.progress import BarColumn, Progress, TextColumn, TimeRemainingColumn

    columns = (
        BarColumn(),
        TextColumn("{task.completed:,.0f} of {task.total:,} " + f"{noun},"),
        TimeRemainingColumn(compact=True),
        TextColumn("left"),
    )
    with Progress(
        *columns, console=console(stderr=True), transient=True, refresh_per_second=4
    ) as bar:
        task = bar.add_task("", total=total, completed=done)
        yield lambda runs: bar.update(task, completed=runs)


def _lines(total: int, noun: str) -> Callable[[int], None]:
    last = monotonic()

    def update(runs: int) -> None:
        nonlocal last
        if monotonic() - last > _LINE_EVERY_S:
            last = monotonic()
            warn(f"{runs:,} of {total:,} {noun}")

    return update
