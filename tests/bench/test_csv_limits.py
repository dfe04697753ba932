"""A bench CSV that is far larger than its batch is refused, and left alone."""

from pathlib import Path

import pytest

BATCH = "bench", "wilson:3:2", "--jobs", 1, "--csv", "rows.csv"


@pytest.mark.parametrize(
    ("tail", "said"),
    [
        (b" " * 200_000 + b"\n", "line 4 passes the limit of 100,000 bytes"),
        (b"\n" * 2000, "far more lines than the batch's 2 runs"),
    ],
    ids=["long line", "blank lines"],
)
def test_resuming_stops_at_the_limit(cli, tail, said):
    cli(*BATCH)
    padded = Path("rows.csv").read_bytes() + tail
    Path("rows.csv").write_bytes(padded)
    ended = cli(*BATCH, "--resume")
    assert ended.code == 2 and said in ended.err
    assert Path("rows.csv").read_bytes() == padded
