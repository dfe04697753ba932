"""Statistics that take one value at a time and keep none."""

import math
from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass, replace
from itertools import accumulate
from typing import NamedTuple

_Z = 1.959964
_T_QUANTILES = 12.7062, 4.3027, 3.1824, 2.7764, 2.5706
_BINS_PER_DOUBLING = 64


class Interval(NamedTuple):
    """A 95% confidence interval."""

    low: float
    high: float


@dataclass(slots=True)
class Mean:
    """A running mean and variance, by Welford's method."""

    count: int = 0
    value: float = 0.0
    _squares: float = 0.0

    def add(self, sample: float) -> None:
        self.count += 1
        before = sample - self.value
        self.value += before / self.count
        self._squares += before * (sample - self.value)

    def __neg__(self) -> "Mean":
        return replace(self, value=-self.value)

    def interval(self) -> Interval | None:
        if self.count < 2:
            return None
        half = t_quantile(self.count - 1) * math.sqrt(self._squares / (self.count - 1) / self.count)
        return Interval(self.value - half, self.value + half)


def ranked(keys: Sequence[tuple[float, ...]]) -> list[tuple[int, int]]:
    """The rank and index of each key, least first. Equal keys share a rank: 1, 2, 2, 4."""
    in_order = sorted(keys)
    return sorted((in_order.index(key) + 1, index) for index, key in enumerate(keys))


def t_quantile(degrees: int) -> float:
    """The 97.5th percentile of Student's t: from a table, then from Cornish and Fisher's series."""
    if degrees <= len(_T_QUANTILES):
        return _T_QUANTILES[degrees - 1]
    terms = (
        (_Z**3 + _Z) / 4,
        (5 * _Z**5 + 16 * _Z**3 + 3 * _Z) / 96,
        (3 * _Z**7 + 19 * _Z**5 + 17 * _Z**3 - 15 * _Z) / 384,
    )
    return _Z + sum(term / float(degrees**power) for power, term in enumerate(terms, 1))


def wilson(share: float, count: int) -> Interval:
    """Wilson's interval for a share, which holds even at 0 and at 1."""
    weight = _Z**2 / count
    half = math.sqrt(weight * share * (1 - share) + weight**2 / 4) / (1 + weight)
    centre = (share + weight / 2) / (1 + weight)
    return Interval(max(0, centre - half), min(1, centre + half))


def difference_of_shares(differences: Mean) -> Interval:
    """For paired differences between -1 and 1. Agreement on a few mazes proves little, so one
    win and one loss are added first, after Bonett and Price.
    """
    padded = replace(differences)
    padded.add(1)
    padded.add(-1)
    half = _Z * math.sqrt(padded._squares) / padded.count
    low, high = max(-1, padded.value - half), min(1, padded.value + half)
    return Interval(min(low, differences.value), max(high, differences.value))


class Spread:
    """A histogram of ratios from 1 up, with logarithmic bins about 1% wide."""

    def __init__(self) -> None:
        self._bins: Counter[int] = Counter()

    def add(self, ratio: float) -> None:
        self._bins[math.ceil(math.log2(max(ratio, 1)) * _BINS_PER_DOUBLING)] += 1

    def cumulative(self) -> list[tuple[float, int]]:
        """Rising ratios, each with the number of values that do not exceed it."""
        bins = sorted(self._bins)
        totals = accumulate(self._bins[index] for index in bins)
        return [(2 ** (i / _BINS_PER_DOUBLING), n) for i, n in zip(bins, totals, strict=True)]
