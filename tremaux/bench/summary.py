"""A batch's results as `--json` prints them. The keys are in docs/reference/bench.md."""

import json
from contextlib import suppress
from math import isfinite

from tremaux.bench import wording
from tremaux.bench.sweep import Line, Standing
from tremaux.bench.tally import Tally, Totals


def summary(tally: Tally) -> dict[str, object]:
    ranking = []
    for rank, place in tally.ranking():
        record = tally.records[place]
        solved, interval = tally.solve_rate(record) or (None, None)
        rate = {"runs": record.solvable, "solved": solved, "interval": interval}
        ranking.append({"explorer": record.label, "rank": rank, **rate, **means(record)})
    return {
        "runs": tally.runs,
        "unusable": tally.unusable_count,
        "verdict": wording.verdict(tally).text,
        "ranking": ranking,
        "vary": {name: [*map(_line, lines)] for name, lines in tally.sweep.effects().items()},
        "combinations": [*map(_line, tally.sweep.combinations(tally.decider))],
    }


def means(record: Totals | Standing) -> dict[str, float | None]:
    named = {name: record.mean(name) for name in ("seconds", "touches", "score")}
    return {"moves_to_goal": record.mean("search"), **named}


def _line(line: Line) -> dict[str, object]:
    values = {name: _number(text) for name, text in line.values.items()}
    rate = {"runs": line.standing.runs, "solved": line.standing.share, "interval": line.interval}
    return {"explorer": line.entrant, "values": values, **rate, **means(line.standing)}


def _number(text: str) -> object:
    """Text that is no number stays as it is."""
    with suppress(ValueError, TypeError, OverflowError):
        if isfinite(number := json.loads(text)):
            return number
    return text
