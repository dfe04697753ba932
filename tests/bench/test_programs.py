"""Programs that drive the motors themselves."""

import shlex
from pathlib import Path

import pytest

from tests.bench.conftest import column

pytestmark = pytest.mark.usefixtures("one_core")

CORRIDOR = "o---o\n| G |\no   o\n|   |\no   o\n| S |\no---o\n"
STRAIGHT = """
    import random
    DUTY = {} + random.random() / 20
    runs = []

    def control(robot):
        assert not runs
        runs.append(robot.seconds)
        while True:
            yield DUTY, DUTY
"""
FALSE_START = """
    def control(robot):
        while robot.counts[0] < 300:
            yield 0.3, 0.3
        while robot.counts[0] > 150:
            yield -0.3, -0.3
        while True:
            yield 0.3, 0.3
"""
MICROPYTHON = """
    import time
    time.sleep(1)
    raise ValueError("no motors")
"""
SKETCH = """
    void setup() {
        pinMode(7, OUTPUT); pinMode(8, OUTPUT); digitalWrite(8, HIGH);
        analogWrite(9, 70); analogWrite(10, 70);
    }
    void loop() { delay(10); }
"""


def repeated(cli, row):
    again = cli(*shlex.split(row["rerun"])[1:], "--json").json
    assert float(row["seconds"]) == pytest.approx(again["seconds"], abs=1e-4)
    return all(str(again[key]) == row[key] for key in ("outcome", "moves", "touches"))


def test_programs_are_ranked_by_time_and_each_row_is_a_run_of_sim(bench, cli, write):
    slow, quick = write("slow.py", STRAIGHT.format(0.2)), write("quick.py", STRAIGHT.format(0.4))
    write("pico/main.py", MICROPYTHON)
    batch = write("m.txt", CORRIDOR), "--program", slow, "--explorer", quick, "--program", "pico"
    batch += "--config", write("c.yaml", "sim: {seconds: 9}"), "--model", "gemini", "--seeds", 2
    ended, rows = bench(*batch, "--html", "r.html")
    assert ended.code == 0 and ended.out.startswith("3 programs on 1 maze")
    assert [line.split()[:2] for line in ended.out.splitlines()[3:6]] == [
        ["quick.py", "100%"],
        ["slow.py", "100%"],
        ["pico", "0%"],
    ]
    assert "no motors" in ended.out and set(column(rows, "shortest_moves")) == {"2"}
    assert all(repeated(cli, row) for row in rows)
    assert 'class="walk w1" d="M' in Path("r.html").read_text(encoding="utf-8")
    assert bench(*batch, "--resume")[1] == rows
    write("pico/main.py", "")
    assert "another batch" in bench(*batch, "--resume")[0].err


@pytest.mark.slow
def test_a_controller_that_hangs_costs_its_row_and_an_explorer_can_run_beside_it(bench, write):
    stuck = write("stuck.py", "import time\ndef control(robot):\n    time.sleep(600)\n    yield")
    entrants = "--program", stuck, "--explorer", "flood"
    _, rows = bench(write("m.txt", CORRIDOR), *entrants, "--think-limit", 1.5)
    assert column(rows, "outcome") == ["goal", "timeout"]


def test_a_sketch_is_built_first_and_can_hold_a_contest(bench, cli, write):
    pytest.importorskip("ziglang")
    maze, rules = write("m.txt", CORRIDOR), write("r.yaml", "time_limit_s: 8")
    bad = write("bad/bad.ino", "void setup() { oops }\nvoid loop() {}")
    ended, rows = bench(maze, "--explorer", bad)
    assert (ended.code, rows) == (2, []) and "bad.ino:1" in ended.err
    _, (row,) = bench(maze, "--program", write("go/go.ino", SKETCH), "--rules", rules)
    assert row["outcome"] == "goal" and 0 < float(row["score"]) < 8
    assert repeated(cli, row)


def test_a_contest_with_no_score_keeps_its_diagnosis(bench, write):
    rules = write("r.yaml", "{time_limit_s: 5, start_stop_s: 2}")
    program = write("again.py", FALSE_START)
    _, (row,) = bench(write("m.txt", CORRIDOR), "--program", program, "--rules", rules)
    assert (row["outcome"], row["moves_to_goal"]) == ("timeout", "4")
    assert "no score" in row["message"] and "It was pushing" in row["message"]


@pytest.mark.parametrize(
    ("arguments", "said"),
    [
        (["--program", "gone.ino"], "no program gone.ino"),
        (["--program", "gone.py"], "no controller file"),
        (["--model", "uno-sonr"], "Did you mean 'uno-sonar'"),
        (["--model", "gemini", "--robot", "grid"], "needs the physics robot"),
    ],
)
def test_bad_input_is_named(cli, arguments, said):
    ended = cli("bench", "wilson:3:1", *arguments)
    assert ended.code == 2 and said in ended.err
