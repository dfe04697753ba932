"""A batch's results in the terminal."""

from collections.abc import Sequence

from rich.cells import cell_len

from tremaux.bench import wording
from tremaux.bench.batch import Batch
from tremaux.bench.tally import Tally
from tremaux.terminal.console import say

_WORST_SHOWN = 3


def print_tally(batch: Batch, tally: Tally) -> None:
    say(wording.headline(batch, tally))
    say()
    rows = [["explorer", "solved", *(column.title for column in wording.columns(tally))]]
    for record in tally.records:
        rate = tally.solve_rate(record)
        solved = wording.percent(rate[0]) if rate else wording.NOTHING
        rows.append(
            [record.label, solved, *(wording.mean_text(record, c) for c in wording.columns(tally))]
        )
    _print_aligned(rows, "<".ljust(len(rows[0]), ">"))
    say(" ".join(wording.notes(tally)))
    _print_pairs(tally)
    _print_worst(batch, tally)
    _print_failures(tally)


def _print_pairs(tally: Tally) -> None:
    rows = []
    for record, pairing in zip(tally.records[1:], tally.pairings, strict=True):
        found = wording.differences(pairing)
        if moves := found.get("moves"):
            verdict = moves.verdict or ("no clear difference" if moves.interval else "")
            if solved := found["solved"].verdict:
                rate = f"solves {'more' if solved == 'better' else 'fewer'} mazes"
                verdict = f"{verdict}; {rate}" if verdict else rate
            rows.append([f"  {record.label}", moves.text, f"({moves.interval_text})", verdict])
    if rows:
        say()
        say(f"Moves against {tally.records[0].label} where both solved, with 95% intervals")
        _print_aligned(rows, "<><<")


def _print_worst(batch: Batch, tally: Tally) -> None:
    rows = [
        [f"  {'' if place else record.label}", row.maze, wording.how_bad(row)]
        for record in tally.records
        for place, row in enumerate(record.worst[:_WORST_SHOWN])
    ]
    if rows and len(batch.mazes) - tally.unusable_count > 1:
        say()
        say("Worst mazes")
        _print_aligned(rows, "<<<")


def _print_failures(tally: Tally) -> None:
    for record in tally.records:
        for outcome, row in record.failures.items():
            runs = wording.count(record.failed[outcome], "run")
            say()
            say(f"{wording.one_line(record.label)}: {runs} ended in {outcome}. For example:")
            say(f"  {wording.one_line(row.message)}")
            say(f"  {row.rerun}")


def _print_aligned(rows: Sequence[Sequence[str]], sides: str) -> None:
    """Never cut short or wrapped, so that a name can be copied from it."""
    cells = [[wording.one_line(cell) for cell in row] for row in rows]
    widths = [max(map(cell_len, column)) for column in zip(*cells, strict=True)]
    for row in cells:
        pads = (" " * (width - cell_len(cell)) for cell, width in zip(row, widths, strict=True))
        padded = (c + p if s == "<" else p + c for c, p, s in zip(row, pads, sides, strict=True))
        say("  ".join(padded).rstrip())
