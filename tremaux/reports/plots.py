"""The axes of the plots in plots.html. Positions are rounded to a tenth of a pixel."""

from collections.abc import Callable, Sequence
from math import log
from typing import NamedTuple

Points = Sequence[tuple[float, float]]


class LogAxis(NamedTuple):
    low: float
    high: float
    start_px: float
    end_px: float

    def __call__(self, value: float) -> float:
        """A value below 1, such as no moves, is placed at 1."""
        share = log(max(value, 1) / self.low) / log(self.high / self.low)
        return round(self.start_px + (self.end_px - self.start_px) * share, 1)

    def ticks(self, max_count: int, whole: bool = False) -> list[float]:
        for steps in (1, 1.5, 2, 3, 5, 7), (1, 2, 5), (1, 3), (1,):
            ticks = [step * 10.0**power for power in range(10) for step in steps]
            ticks = [t for t in ticks if self.low <= t <= self.high and not (whole and t % 1)]
            if len(ticks) <= max_count:
                break
        return ticks


def about_zero(limit: float, limit_px: float) -> Callable[[float], float]:
    return lambda value: round(limit_px * value / (limit or 1), 1)


def end_of(curves: Sequence[Points]) -> float:
    return max(2, 1.08 * max((curve[-1][0] for curve in curves if curve), default=1))


def range_of(points: Points) -> tuple[float, float]:
    values = [max(value, 1) for point in points for value in point]
    return min(values) / 1.2, max(values) * 1.2
