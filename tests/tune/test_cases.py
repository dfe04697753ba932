from collections import Counter

import pytest

from tremaux.bench.mazes import Generated
from tremaux.tune.cases import Cases


@pytest.mark.parametrize(("mazes", "runs"), [(1, 16), (5, 15), (12, 12), (16, 16), (40, 16)])
def test_each_maze_of_the_check_is_run_equally_often(mazes, runs):
    unseen = [Generated("wilson", (4, 4), seed) for seed in range(mazes)]
    cases = Cases([], unseen, 0, are_generated=True).for_check(16)
    assert len(cases) == runs == len({case.seed for case in cases})
    assert len(set(Counter(case.source.name for case in cases).values())) == 1
