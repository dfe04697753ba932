"""What a batch runs, and what its rows say."""

import shlex
import subprocess
import sys
from pathlib import Path

import pytest

import tremaux
from tests.bench.conftest import column
from tests.sim.formats.importers.test_notations import WIDE
from tremaux.bench.store import escape_cell
from tremaux.sim.formats import save_maze
from tremaux.terminal.shell import command

pytestmark = pytest.mark.usefixtures("one_core")

posix = pytest.mark.skipif(sys.platform == "win32", reason="it needs POSIX names and quoting")

WALLED_OFF = """\
o---o---o
| S | G |
o---o---o
"""
RANDOM = """
    import random

    def explore(mouse):
        while True:
            yield random.choice(mouse.exits)
"""


def save(name, seed=0):
    Path(name).parent.mkdir(parents=True, exist_ok=True)
    save_maze(tremaux.generate_maze("wilson", 5, seed), name, "text")
    return name


def test_rows_agree_with_single_runs(bench):
    ended, rows = bench("wilson:7x5:3@4", "--explorer", "Trémaux", "--explorer", "flood")
    assert ended.code == 0
    expected = [(seed, name) for seed in (4, 5, 6) for name in ("tremaux", "flood")]
    for row, (seed, name) in zip(rows, expected, strict=True):
        result = tremaux.run(name, tremaux.generate_maze("wilson", (7, 5), seed))
        assert (row["maze"], row["explorer"]) == (f"wilson:7x5@{seed}", name)
        for key in "outcome", "moves", "moves_to_goal", "turns", "shortest_moves":
            assert row[key] == str(getattr(result, key))
        assert int(row["route_moves"]) == len(result.route) - 1
        assert float(row["route_seconds"]) == pytest.approx(result.route_seconds, abs=1e-4)
    mean = sum(int(row["moves"]) for row in rows[::2]) / 3
    assert ["tremaux", "100%", f"{mean:.1f}"] in [s.split()[:3] for s in ended.out.splitlines()]


def test_files_folders_and_globs_give_each_maze_once(bench, write):
    names = [save(name) for name in ("a/1.txt", "a/deep/2.txt", "b/3.txt", "b/4.maz", "c[1].txt")]
    write("a/README.md", "Mazes.")
    write("a/.hidden/x.txt", "none")
    write("a/index.csv", "file,width,height\n1.txt,5,5\n")
    ended, rows = bench("a", "b/*.txt", "b/4.maz", "c[1].txt", "a/1.txt", to="a/rows.csv")
    assert ended.code == 0
    assert list(map(Path, column(rows, "maze"))) == list(map(Path, names))
    assert bench("a", "--overwrite", to="a/rows.csv")[0].code == 0


def test_an_unreadable_maze_is_reported_and_the_rest_go_on(bench, write):
    names = save("a.txt"), write("b.txt", "no maze at all"), "gone.txt", save("c.txt")
    ended, rows = bench(*names, "--explorer", "stack", "--explorer", "flood", "--html", "r.html")
    assert ended.code == 2
    assert column(rows, "maze") == ["a.txt", "a.txt", "c.txt", "c.txt"]
    assert (ended.err.count("error: b.txt:"), ended.err.count("error: gone.txt:")) == (1, 1)
    assert "2 mazes could not be used" in Path("r.html").read_text(encoding="utf-8")


def test_a_maze_that_the_mission_does_not_fit_is_reported(bench, write):
    names = write("tiny.txt", WALLED_OFF), save("a.txt")
    ended, rows = bench(*names, "--set", "mission.start=4,4")
    assert (ended.code, column(rows, "maze")) == (2, ["a.txt"])
    assert "tiny.txt: the start (4, 4) is outside" in ended.err


def test_a_doubtful_reading_is_warned_of_once(bench, write):
    ended, _ = bench(write("wide.txt", WIDE), "--seeds", 3, "--html", "r.html")
    assert ended.err.startswith("warning: wide.txt: ") and ended.err.count("--collapse") == 1


def test_reading_options_apply_to_every_file(bench, write):
    ended, rows = bench(write("m.csv", "1,1,1\n0,0,1\n"), "--wall", 0, "--goal", "2,1")
    assert (ended.code, column(rows, "shortest_moves")) == (0, ["2"])


def test_a_maze_with_no_route_is_run_and_counts_in_no_solve_rate(bench, write):
    ended, rows = bench(write("shut.txt", WALLED_OFF), save("a.txt"))
    assert (ended.code, column(rows, "outcome")) == (0, ["no_route", "goal"])
    assert (rows[0]["shortest_moves"], rows[0]["moves_to_goal"]) == ("", "")
    assert "100%" in ended.out and "1 maze with no route" in ended.out


def test_with_no_goal_exploring_it_all_is_solving(bench):
    ended, rows = bench("wilson:4:2", "--set", "mission.goal=none", "--html", "r.html")
    assert column(rows, "outcome") == ["explored"] * 2
    assert "100%" in ended.out


@pytest.mark.slow
def test_rows_do_not_depend_on_the_number_of_workers(bench, write):
    write("memory.py", "seen = []")
    forgetful = """
        import memory
        mine = []

        def explore(mouse):
            mine.append(0), memory.seen.append(0)
            while len(mine) + len(memory.seen) == 2:
                yield mouse.exits[0]
    """
    explorers = "--explorer", write("dice.py", RANDOM), "--explorer", write("state.py", forgetful)
    noise = "--seeds", 2, "--set", "robot.false_wall=0.02"
    for jobs in 1, 3:
        _, rows = bench("wilson:4:20", *explorers, *noise, "--jobs", jobs, to=f"{jobs}.csv")
    assert Path("1.csv").read_bytes() == Path("3.csv").read_bytes()
    assert "0" not in column(rows[1::2], "moves")
    assert column(rows[0::4], "moves") != column(rows[2::4], "moves")


@posix
@pytest.mark.parametrize(
    "arguments",
    [
        ["my maze's.txt", "--explorer", "dice.py", "--seeds", 2],
        ["braided:6:1", "--explorer", "{name: stack, order: random}", "--seeds", 3],
        ["braided:6:1", "--seeds", 3, "--set", "robot.false_wall=0.1", "--set", "robot.seed=5"],
        ["my maze's.txt", "wilson:6@3", "--config", "c.yaml", "--set", "maze.start=1,1"],
        ["my maze's.txt", "--goal", "4,4", "--unknown", "open", "--seeds", 2],
        ["wilson:2:1", "--robot", "physics", "--seeds", 2, "--jobs", 1],
        ["braided:6:1", "--rules", "apec", "--explorer", "dice.py", "--seeds", 2],
        ["braided:6:2", "--rules", "ukmars", "--think-limit", 20],
    ],
)
def test_a_rows_recipe_repeats_its_run(bench, cli, write, arguments):
    save("my maze's.txt")
    write("dice.py", RANDOM)
    write("c.yaml", "maze: {generate: contest}\nexplorer: flood\nmission: {heading: east}")
    ended, rows = bench(*arguments)
    assert ended.code == 0 and len(rows) > 1
    for row in rows:
        again = cli(*shlex.split(row["rerun"])[1:], "--json").json
        for key in "outcome", "moves", "turns", "shortest_moves":
            assert str(again[key]) == row[key]
        assert float(row["seconds"] or 0) == pytest.approx(again["seconds"] or 0, abs=1e-4)


def test_under_rules_each_run_is_a_scored_race(bench, write):
    batch = "contest:8:3", "--rules", "apec", "--explorer", "stack", "--explorer", "fastest"
    ended, rows = bench(*batch, "--html", "r.html")
    for row in rows:
        maze = tremaux.generate_maze("contest", 8, int(row["maze"][-1]))
        raced = tremaux.race(row["explorer"], maze, rules="apec")
        assert float(row["score"]) == pytest.approx(raced.score, abs=1e-4)
    means = {row["explorer"]: 0 for row in rows}
    for row in rows:
        means[row["explorer"]] += float(row["score"]) / 3
    best = min(means, key=means.get)
    assert ended.out.splitlines()[3].split()[:3] == [best, "100%", f"{means[best]:.3f}"]
    assert "under apec rules" in Path("r.html").read_text(encoding="utf-8")
    whole = Path("rows.csv").read_bytes()
    Path("rows.csv").write_bytes(whole[:-300])
    assert bench(*batch, "--resume")[1] == rows
    for other in ["--rules", "ukmars"], []:
        assert "another batch" in bench(batch[0], *other, *batch[3:], "--resume")[0].err


def test_a_contest_with_no_score_is_not_solved(bench, write):
    ended, rows = bench("contest:16:2", "--rules", write("short.yaml", "time_limit_s: 1"))
    assert (column(rows, "outcome"), column(rows, "score")) == (["timeout"] * 2, [""] * 2)
    assert ended.out.splitlines()[3].split()[:2] == ["fastest", "0%"]


def test_an_mms_program_is_an_explorer_with_a_score(bench, write):
    follower = """
        def ask(command):
            print(command, flush=True)
            return input()

        for _ in range(40):
            ask("turnLeft")
            while ask("wallFront") == "true":
                ask("turnRight")
            ask("moveForward")
    """
    program = f'mms:"{sys.executable}" {write("follower.py", follower)}'
    batch = "wilson:3:2", "--explorer", "flood", "--explorer", program
    ended, rows = bench(*batch)
    assert column(rows, "outcome") == ["goal"] * 4 and "mms score" in ended.out
    assert [bool(score) for score in column(rows, "mms_score")] == [False, True] * 2
    write("follower.py", "")
    assert "another batch" in bench(*batch, "--resume")[0].err


def test_explorers_in_two_folders_keep_their_own_helpers(bench, write):
    for folder, place in ("left", 0), ("right", 1):
        write(f"{folder}/parts/hand.py", f"PLACE = {place}")
        write(
            f"{folder}/mouse.py",
            """
            from parts.hand import PLACE

            def explore(mouse):
                raise ValueError(PLACE)
                yield
            """,
        )
    _, rows = bench("wilson:3:2", "--explorer", "left/mouse.py", "--explorer", "right/mouse.py")
    assert [row["message"].split(".")[0][-1] for row in rows] == ["0", "1", "0", "1"]


@pytest.mark.slow
@pytest.mark.parametrize(
    "words", [["s/a/m.py", "s/b/m.py"], ["s/*/m.py"], ["s/*/m.py:explore"]], ids=" ".join
)
def test_a_pattern_of_explorers_means_them_all_whoever_expands_it(bench, write, words):
    files = [write(f"s/{name}/m.py", RANDOM) for name in "ab"]
    ended, rows = bench("wilson:3:1", "--explorer", *words)
    assert ended.code == 0
    assert [Path(row["explorer"].partition(":")[0]) for row in rows] == list(map(Path, files))


def test_a_module_is_an_explorer_and_a_file_cannot_shadow_a_library(bench, write):
    write("team/dice.py", RANDOM)
    write("random.py", "raise SystemExit('shadowed')")
    _, rows = bench("wilson:3:2", "--explorer", "team.dice:explore")
    assert column(rows, "outcome") == ["goal"] * 2


@pytest.mark.parametrize("text", ["=1+1", "+1", "-1", "@A1", " =1", "＝1", "a;=1", '"=1', "\t=1"])
def test_no_cell_begins_as_a_formula(text):
    for cell in escape_cell(text).split(";"):
        assert cell.lstrip(' "')[:1] not in "=+-@＝\t"


@posix
def test_names_stay_text_everywhere(bench, write):
    names = save("=cmd|'x'!A1.txt"), save("<img src=x>\x1b[2J\n.txt")
    ended, rows = bench(*names, "--explorer", write("@sum.py", RANDOM), "--html", "r.html")
    assert column(rows, "maze") == ["./=cmd|'x'!A1.txt", "<img src=x>\\x1b[2J\\n.txt"]
    assert column(rows, "explorer") == ["'@sum.py"] * 2
    assert "\x1b" not in ended.out + ended.err
    assert "<img" not in Path("r.html").read_text(encoding="utf-8")


@posix
def test_a_shell_reads_a_recipes_words_back():
    words = ["plain", "two words", "it's", "$(true)", "a\\b\n'é\x1b"]
    echoed = subprocess.check_output(["bash", "-c", command("printf", "%s|", *words)])
    assert echoed.decode().split("|")[:-1] == words


@pytest.mark.parametrize(
    ("arguments", "said"),
    [
        (["contst:16:5"], "Did you mean 'contest'"),
        (["wilsen"], "Did you mean 'wilson'"),
        (["contest:big"], "KIND:SIZE:COUNT"),
        (["contest:16:0"], "KIND:SIZE:COUNT"),
        (["wilson:99999:1"], "cells a side"),
        (["*.maz"], "no maze file"),
        ([""], "name is empty"),
        (["wilson", "--explorer", "flod"], "Did you mean 'flood'"),
        (["wilson", "--explorer", "gone.py"], "no explorer file"),
        (["wilson", "--explorer", "mms:./gone"], "no program"),
        (["wilson", "--robot", "serial"], "simulated robot"),
        (["wilson", "--set", "robot.false_wal=1"], "false_wall"),
        (["wilson", "--set", "misson.goal=none"], "mission"),
        (["wilson:4", "--set", "mission.start=9,9"], "outside"),
        (["wilson", "--goal", "1,1"], "mission.goal"),
        (["wilson", "--rules", "apex"], "Did you mean 'apec'"),
        (["wilson", "--rules", "apec", "--set", "mission.goal=none"], "needs a goal"),
        (["wilson", "--resume"], "--csv"),
        (["wilson", "--csv", "a", "--html", "a"], "both name"),
        (["wilson", "--html", "no/where.html"], "no folder"),
        (["wilson", "--jobs", 2, "--scheduler", "x"], "--jobs"),
    ],
)
def test_bad_input_is_refused_before_anything_is_written(cli, arguments, said):
    ended = cli("bench", *arguments)
    assert (ended.code, ended.out) == (2, "")
    assert said in ended.err
    assert not list(Path().iterdir())
