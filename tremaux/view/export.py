"""Runs as files: a table, or a page, still or animation, side by side if there are two."""

from collections.abc import Sequence
from pathlib import Path

from tremaux.files import write_atomically
from tremaux.robot.errors import InputError
from tremaux.view.attempts import Instant
from tremaux.view.series import Series
from tremaux.view.stamp import saved_page
from tremaux.view.table import as_csv
from tremaux.view.timeline import Timeline, refusing_overflow
from tremaux.view.trajectory import Trajectory

SUFFIXES = (".html", ".svg", ".png", ".gif", ".csv")
_STILL_PX, _GIF_PX = 720, 512


def kind_of(path: Path) -> str:
    suffix = path.suffix.lower()
    if suffix not in (*SUFFIXES, ".htm"):
        raise InputError(
            f"{path}: the name does not tell what to write. "
            f"End it with one of {', '.join(SUFFIXES)}."
        )
    return ".html" if suffix == ".htm" else suffix


def export(
    timelines: Sequence[Timeline], path: Path, move: int | None, dark: bool, run: int | None = None
) -> None:
    write_atomically(path, exported(timelines, kind_of(path), move, dark, run))


def exported(
    timelines: Sequence[Timeline], kind: str, move: int | None, dark: bool, run: int | None = None
) -> bytes:
    """A page opens at `move`, a still shows it, and an animation or a table ends on it.

    With `run`, a run of a race, a page opens at its start and an animation or a table has it alone.
    """
    last_move = max(timeline.steps[-1].moves for timeline in timelines)
    if move is not None and run is not None:
        raise InputError("choose either a move or a run, not both.")
    if move is not None and not 0 <= move <= last_move:
        raise InputError(f"there is no move {move}: the run has moves 0 to {last_move}.")
    spans = [_span(timeline, last_move if move is None else move, run) for timeline in timelines]
    with refusing_overflow():
        if kind == ".html":
            return saved_page(timelines, move=move, run=run, dark=dark or None)
        if kind == ".csv":
            return _table(timelines, *spans[0]).encode()
        from tremaux.view.figure import Figure

        figure = Figure(timelines, _GIF_PX if kind == ".gif" else _STILL_PX, dark, spans)
        return {".svg": figure.svg, ".png": figure.png, ".gif": figure.gif}[kind]()


def _table(timelines: Sequence[Timeline], first: Instant, last: Instant) -> str:
    if len(timelines) > 1:
        raise InputError("a CSV holds one run. Export each log by itself.")
    trajectory = signals_of(timelines[0])
    pairs = trajectory.overlay.pairs if trajectory.overlay else []
    real = [Series(series.name, "real", rows) for series, rows in pairs]
    return as_csv(trajectory.all_series() + real, first.seconds or 0, last.seconds or 0)


def signals_of(timeline: Timeline) -> Trajectory:
    if not timeline.trajectory.samples:
        raise InputError(
            f"{timeline.source or timeline.title} has no signals. "
            "A run of `tremaux sim` or of `--robot physics` has them."
        )
    return timeline.trajectory


def _span(timeline: Timeline, move: int, run: int | None) -> tuple[Instant, Instant]:
    if run is None:
        return Instant(0, 0), timeline.at_move(move)
    for attempt in timeline.attempts.all:
        if attempt.number == run:
            return attempt.began, attempt.ended or timeline.now
    numbers = ", ".join(str(attempt.number) for attempt in timeline.attempts.all)
    has = f"its runs are {numbers}" if numbers else "it has no runs of a race"
    raise InputError(f"{timeline.source or timeline.title} has no run {run}: {has}.")
