"""Compares what the search found with the original, on cases that it never used."""

from collections import defaultdict
from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property

from tremaux.bench import wording
from tremaux.bench.rows import Row
from tremaux.bench.stats import Interval, wilson
from tremaux.bench.sweep import Standing
from tremaux.bench.tally import MEASURES, Measures, Pairing
from tremaux.bench.vary import Values
from tremaux.bench.wording import Column, Difference, Verdict

_MIN_MAZES_AS_SAMPLES = 8
_MIN_SAMPLES = 5  # fewer may all agree by luck, which gives an interval with no width
_GAINS = {
    "solved": "solve rate",
    "touches": "touches",
    "seconds": "time",
    "score": "score",
}


@dataclass(frozen=True)
class Check:
    found: Values
    """Empty if nothing beat the original in the search itself."""
    before: Sequence[Row]
    """In the first cases of `with_found`, or in all of them."""
    with_found: Sequence[Row]
    is_contest: bool

    @property
    def columns(self) -> list[Column]:
        """What counts after the solve rate, in order."""
        time = Column("seconds", "time in maze", 1, " s")
        return [
            Column("touches", "touches", 2),
            Column("score", "score", 3) if self.is_contest else time,
        ]

    def _samples(self, rows: Sequence[Row]) -> list[list[tuple[Row, Row]]]:
        """Each maze's pairs of runs are one sample. Of only a few mazes, each seed's are."""
        by_maze = defaultdict(list)
        for pair in (pairs := list(zip(rows, self.with_found, strict=False))):
            by_maze[pair[0].maze].append(pair)
        is_many = len(by_maze) >= _MIN_MAZES_AS_SAMPLES
        return list(by_maze.values()) if is_many else [[pair] for pair in pairs]

    @cached_property
    def differences(self) -> dict[str, Difference]:
        """What was found minus the original, by measure, with the one that counts most first."""
        pairing = Pairing()
        for sample in self._samples(self.before):
            pairing.add([(_measures(before), _measures(after)) for before, after in sample])
        return {
            measure: each if each.samples >= _MIN_SAMPLES else each._replace(interval=None)
            for measure, each in wording.differences(pairing, self.columns).items()
        }

    @property
    def is_better(self) -> bool:
        """It wins on the first measure that differs. More touches for sure need a sure gain."""
        first = next((each for each in self.differences.values() if each.value), None)
        touches = self.differences.get("touches")
        touches_more = touches and touches.verdict and not _is_gain(touches)
        if not first or (touches_more and not first.verdict):
            return False
        solves_fewer = self.standing(self.with_found).share < self.standing(self.before).share
        return _is_gain(first) and not solves_fewer

    @property
    def is_within_chance(self) -> bool:
        gains = filter(_is_gain, self.differences.values())
        return not (self.is_better and any(each.verdict for each in gains))

    @property
    def best(self) -> Values:
        """What is recommended. Empty means the original."""
        return self.found if self.is_better else {}

    @property
    def after(self) -> Sequence[Row]:
        return self.with_found if self.is_better else self.before

    def standing(self, rows: Sequence[Row]) -> Standing:
        standing = Standing()
        for row in rows:
            standing.add(row)
        return standing

    def interval(self, rows: Sequence[Row]) -> Interval:
        return wilson(self.standing(rows).share, len(self._samples(rows)))

    def verdict(self) -> Verdict:
        if not any(row.solved for row in (*self.before, *self.with_found)):
            return Verdict(
                "Nothing that was tried solves these mazes, so no change is recommended. "
                "Try other names or ranges, or mend the failure below.",
                "bad",
            )
        if not self.found:
            return Verdict("Keep your values. Nothing tried beat them.")
        changes = [self._change(*item) for item in self.differences.items() if item[1].value]
        if not self.is_better:
            gave = "; ".join(changes) or "the same results"
            return Verdict(f"Keep your values. On unseen runs, what the search found gave {gave}.")
        if self.is_within_chance:
            return Verdict(f"The gain is within chance: {'; '.join(changes)}.")
        return Verdict(f"Better: {'; '.join(changes)}.", "good")

    def _change(self, measure: str, difference: Difference) -> str:
        said = f"{_GAINS[measure]} {difference.text}" + " where both solved" * (measure != "solved")
        if not difference.interval:
            return f"{said} ({difference.interval_text})"
        said += f" (95% interval {difference.interval_text})"
        return said + ", which is within chance" * (
            not (difference.verdict or self.is_within_chance)
        )


def _is_gain(difference: Difference) -> bool:
    return (difference.value or 0) * (1 if difference.more_is_better else -1) > 0


def _measures(row: Row) -> Measures | None:
    return tuple(getattr(row, measure, None) for measure in MEASURES) if row.solved else None
