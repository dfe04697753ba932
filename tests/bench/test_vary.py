"""`--vary`."""

import shlex
from pathlib import Path

import pytest

from tests.bench.conftest import column
from tests.bench.test_programs import CORRIDOR
from tremaux.bench.nearness import nearest_approach
from tremaux.bench.vary import combinations
from tremaux.sim.formats import parse_maze

pytestmark = pytest.mark.usefixtures("one_core")

SWEEP = "braided:4:2", "--vary", "mission.max_moves=1,99", "--vary", "robot.false_wall=0,0.1"


def test_every_combination_is_run_stored_and_reported(bench, cli):
    batch = *SWEEP, "--explorer", "stack", "--explorer", "flood", "--seeds", 2, "-j", 1
    ended, rows = bench(*batch)
    assert len(rows) == 32 and set(column(rows, "format")) == {"3"}
    assert column(rows, "mission.max_moves")[:8] == ["1"] * 4 + ["99"] * 4
    assert column(rows, "robot.false_wall")[:8] == ["0", "0", "0.1", "0.1"] * 2
    assert column(rows, "seed")[:16] == ["0"] * 8 + ["1"] * 8
    assert all((row["outcome"] == "goal") == (row["mission.max_moves"] == "99") for row in rows)
    assert "By mission.max_moves" in ended.out and "The best 8 of 8 combinations" in ended.out
    for row in rows[-5], rows[-1]:
        assert str(cli(*shlex.split(row["rerun"])[1:], "--json").json["moves"]) == row["moves"]

    whole = Path("rows.csv").read_bytes()
    Path("rows.csv").write_bytes(whole[: len(whole) // 2])
    ended, _ = bench(*batch, "--resume", "--json", "--html", "r.html")
    assert Path("rows.csv").read_bytes() == whole
    assert [
        (line["explorer"], line["values"]["mission.max_moves"], line["solved"])
        for line in ended.json["vary"]["mission.max_moves"]
    ] == [("stack", 1, 0), ("stack", 99, 1), ("flood", 1, 0), ("flood", 99, 1)]
    assert "By robot.false_wall" in Path("r.html").read_text("utf-8")
    assert "another batch" in bench(*batch, "--vary", "robot.seed=1,2", "--resume")[0].err


def test_a_plain_name_is_an_explorers_keyword_and_never_takes_another_column(bench, write):
    code = "def solve(mouse, turns=0):\n    raise ValueError(turns)\n    yield"
    _, rows = bench("wilson:3:1", "--explorer", write("e.py", code), "--vary", "turns=-1,2.5")
    assert column(rows, "explorer.turns") == ["-1", "2.5"] and column(rows, "turns") == ["0", "0"]
    assert all(row["explorer.turns"] in row["message"] for row in rows)


def test_values_are_split_at_commas_outside_brackets_and_quotes():
    found = combinations([" a.b = [1, 2],[[3,4],[5,6]], 'x,y',{c: 1, d: 2},7,7,"])
    assert column(found, "a.b") == ["[1, 2]", "[[3,4],[5,6]]", "'x,y'", "{c: 1, d: 2}", "7"]


def test_nearness_is_by_the_passages_and_counts_the_best_moment():
    maze = parse_maze("o---o---o\n|       |\no   o   o\n| S | G |\no---o---o\n")
    assert nearest_approach(maze, [(0, 0)]) == 0
    assert nearest_approach(maze, [(0, 0), (0, 1), (0, 0)]) == pytest.approx(1 / 3)


@pytest.mark.parametrize(
    ("flags", "said"),
    [
        (["KP"], "such as KP=1,2,4"),
        (["KP=1..4"], "`tremaux tune` searches a range"),
        (["KP=1", "sim.constants.KP=2"], "twice"),
        (["maze.size=4,5"], "Name the mazes as arguments"),
        (["robot.false_wall=0,7"], "--vary: robot.false_wall"),
        (["robot.false_wal=0,1"], "Did you mean"),
        ([f"{name}=0,1,2,3,4,5" for name in "abcd"], "1,296 combinations"),
    ],
)
def test_bad_input_is_named(cli, flags, said):
    ended = cli("bench", "wilson:3:1", *(f"--vary={flag}" for flag in flags))
    assert ended.code == 2 and said in ended.err


def test_a_controllers_keyword_is_varied_and_patience_ends_a_hopeless_run(bench, cli, write):
    code = "def control(robot, duty=0.0):\n    while True:\n        yield duty, duty"
    batch = write("m.txt", CORRIDOR), "--program", write("c.py", code), "--model", "gemini"
    _, (back, ahead) = bench(*batch, "--vary", "duty=-0.3,0.3", "--set", "sim.patience_s=1.5")
    assert (back["duty"], back["progress"], ahead["progress"]) == ("-0.3", "0.0", "1.0")
    assert "no new passage for 1.5 s" in back["message"] and float(back["seconds"]) < 4
    assert ahead["outcome"] == "goal" and "c.py:3" in back["message"]
    ended = cli("bench", *batch, "--vary", "dutty=1,2")
    assert ended.code == 2 and "Did you mean duty?" in ended.err
