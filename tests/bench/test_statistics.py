"""The figures of the table and the report."""

import math
import re
import statistics
import tracemalloc
from pathlib import Path
from random import Random

import pytest
from hypothesis import given
from hypothesis import strategies as st

from tremaux.bench.rows import Row
from tremaux.bench.settings import make_batch
from tremaux.bench.stats import Mean, difference_of_shares, t_quantile, wilson
from tremaux.bench.tally import Tally
from tremaux.bench.wording import columns, differences, percent, verdict


def mean_of(values):
    mean = Mean()
    for value in values:
        mean.add(value)
    return mean


def rows_of(moves, per_maze):
    for run, count in enumerate(moves):
        outcome, route = ("goal", 10) if count else ("move_limit", None)
        numbers = count, count, 1, route, route, 10, None, None, 0
        yield Row(f"maze {run // per_maze}", "", outcome, *numbers, "", "", run)


def paired(tally):
    return differences(tally.pairing(0, 1), columns(tally))


def tally_of(moves, mazes, seeds=1, explorers=("stack", "flood")):
    tally = Tally(make_batch([f"wilson:2:{mazes}"], explorers, seeds=seeds))
    tally.add(rows_of(moves, len(explorers) * seeds))
    return tally


@pytest.mark.parametrize(("freedom", "t"), [(1, 12.706), (6, 2.447), (10, 2.228), (100, 1.984)])
def test_students_t_matches_the_tables(freedom, t):
    assert t_quantile(freedom) == pytest.approx(t, abs=0.002)


def test_wilsons_interval_matches_known_values():
    assert wilson(0.5, 100) == pytest.approx((0.4038, 0.5962), abs=1e-4)
    assert wilson(1, 10) == pytest.approx((0.7225, 1), abs=1e-4)


@given(st.lists(st.integers(-(10**6), 10**6), min_size=2))
def test_a_running_interval_is_the_textbook_one(values):
    half = t_quantile(len(values) - 1) * statistics.stdev(values) / math.sqrt(len(values))
    centre = statistics.mean(values)
    assert mean_of(values).interval() == pytest.approx((centre - half, centre + half), abs=1e-4)


def test_intervals_on_solve_rates_cover_the_truth():
    random = Random(1)
    samples = (random.choices([1, 0, -1], [0.12, 0.86, 0.02], k=25) for _ in range(1000))
    intervals = [difference_of_shares(mean_of(sample)) for sample in samples]
    assert sum(low <= 0.1 <= high for low, high in intervals) >= 930


def test_pairs_use_only_runs_that_both_solved():
    tally = tally_of([20, 10, 50, 38, 90, None, 40, 29], mazes=4)
    found = paired(tally)
    assert (found["search"].value, found["search"].samples) == (-11, 3)
    assert found["search"].interval == pytest.approx((-13.484, -8.516), abs=1e-3)
    assert (found["search"].verdict, found["solved"].value) == ("better", -25)
    assert found["solved"].verdict == ""
    assert [row.maze for row in tally.records[1].worst] == ["maze 2", "maze 1", "maze 3", "maze 0"]


def test_more_seeds_of_the_same_runs_do_not_narrow_an_interval():
    once = tally_of([20, 10, 50, 30], mazes=2)
    often = tally_of([20, 10] * 9 + [50, 30] * 9, mazes=2, seeds=9)
    assert paired(often)["search"] == paired(once)["search"]
    assert len(often.records[0].worst) == 2


def test_on_one_maze_the_seeds_are_the_samples():
    tally = tally_of([20, 10, 50, 30, 40, 30], mazes=1, seeds=3)
    assert paired(tally)["search"].samples == 3


def test_the_winner_is_tested_against_the_runner_up_whoever_was_named_first():
    moves = [300, 50, 40, 100, 62, 50, 900, 71, 60]
    tally = tally_of(moves, mazes=3, explorers=("stack", "flood", "prove"))
    assert tally.ranking() == [(1, 2), (2, 1), (3, 0)]
    assert verdict(tally).text == (
        "Winner: prove. It beats the runner-up, flood, with 11.0 fewer moves to the goal "
        "(95% interval 8.5 to 13.5)."
    )


@pytest.mark.parametrize(
    ("moves", "said"),
    [
        ([20, 10, 30, 38], "No clear winner. flood leads stack with 1.0 fewer moves"),
        ([20, 10], "too few mazes to tell"),
        ([20, 20, 30, 30], "No winner: stack and flood are tied."),
        ([None, None], "no run was solved"),
        ([90, 10, 90, None] * 20, "Winner: stack. It beats the runner-up, flood, with a solve"),
        ([90, 10, 90, None] * 20, "Where both solved, it had 80.0 more moves"),
        ([20, 21, None, 900, 30, None, 20, 21], "Winner: stack"),  # not flood's hard maze
    ],
)
def test_the_verdict_claims_no_more_than_the_runs_show(moves, said):
    assert said in verdict(tally_of(moves, mazes=len(moves) // 2)).text


def test_turns_stand_beside_the_moves_of_the_same_stretch(bench):
    ended, rows = bench("contest:8:4", "--explorer", "prove")
    titles, figures = (re.split(" {2,}", line) for line in ended.out.splitlines()[2:4])
    shown = dict(zip(titles, figures, strict=True))
    for title in "moves to goal", "total moves", "total turns":
        key = title.removeprefix("total ").replace(" ", "_")
        assert shown[title] == f"{statistics.mean(int(row[key]) for row in rows):.1f}"


def test_one_failure_in_a_million_is_not_rounded_away():
    assert [percent(share) for share in (0, 1e-6, 1 - 1e-6, 1)] == ["0%", "0.1%", "99.9%", "100%"]


def test_a_tally_does_not_grow():
    random, tally = Random(0), tally_of([], mazes=10**9)
    rows = rows_of((random.randrange(10, 999) for _ in range(10_000)), 2)
    tracemalloc.start()
    try:
        tally.add(rows)
        assert tracemalloc.get_traced_memory()[1] < 300_000
    finally:
        tracemalloc.stop()


def test_a_chunk_sized_for_small_mazes_takes_one_large_one():
    batch = make_batch(["wilson:2:50", "wilson:40:50"], seeds=3)
    assert batch.chunk(range(1, 300), budget=2200).runs == range(1, 150)
    assert batch.chunk(range(150, 300), budget=1000).runs == range(150, 151)


def test_the_report_stands_alone_and_draws_the_worst_walks(cli):
    explorers = "--explorer", "flood", "--explorer", "left-hand"
    assert cli("bench", "contest:8:6", *explorers, "--html", "r.html").code == 0
    page = Path("r.html").read_text(encoding="utf-8")
    assert not re.search(r"<script|src=|https?:|url\(", page)
    assert "Paired against flood" in page and "move_limit" in page
    assert page.count('aria-label="The maze"') == 8
    assert len(re.findall('class="walk w3" d="M', page)) >= 4
