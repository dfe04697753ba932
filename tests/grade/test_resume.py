"""The secret seed, and carrying on after Ctrl-C."""

import re
import signal
import sys
from pathlib import Path

import pytest

from tests.command import finish, wait_until
from tests.grade.conftest import GOOD, by_student, good_but, where_needed, write_all
from tremaux.cli import grade as command

STORED = Path(__file__).parents[1] / "promises/stored"


@pytest.fixture
def grading(cli, monkeypatch, no_judge_process):
    monkeypatch.setattr(command, "_DEFAULT_MAZES", "wilson:6:4")
    write_all("class", {"essay.txt": ""})
    return lambda *words: cli(
        "grade", "class", "--csv", "marks.csv", *words, "--unconfined", "-j", 1
    )


def test_the_default_mazes_are_secret_and_the_same_when_resumed(grading):
    write_all("class", {"ann.py": GOOD})
    assert "marks.seed.txt" in grading().out
    mazes = Path("marks.seed.txt").read_text().strip()
    assert re.fullmatch(r"wilson:6:4@\d{18}", mazes)
    write_all("class", {"late.py": GOOD})
    assert "Pass --resume to grade only new" in grading().err
    assert "2 kept from before" in grading("--resume").out
    rows = by_student("marks.csv")
    assert rows["late"]["moves"] == rows["ann"]["moves"]
    assert "3 kept from before" in grading(mazes, "--resume").out
    assert (by_student("marks.csv"), Path("marks.seed.txt").read_text().strip()) == (rows, mazes)


def test_each_grading_has_its_own_seed_and_no_other_lies_beside_it(grading):
    seeds = {(grading("--overwrite").code, Path("marks.seed.txt").read_text()) for _ in range(2)}
    assert len(seeds) == 2
    Path("marks.csv").rename("week 1.csv")
    assert "marks.seed.txt already exists" in grading("wilson:3:1").err
    assert grading("wilson:3:1", "--overwrite").code == 0 and not Path("marks.seed.txt").exists()


@pytest.mark.skipif(sys.platform == "win32", reason="it sends SIGINT")
def test_ctrl_c_keeps_the_students_already_graded(spawn, grading):
    write_all("class", {"ann.py": GOOD, "zoe.py": good_but("time.sleep(600)")})
    words = "wilson:3:2", "--think-limit", 600, "--jobs", 1, "--feedback", "pages"
    process = spawn("grade", "class", "--csv", "marks.csv", *words, *where_needed())
    wait_until(lambda: Path("marks.csv").exists() and "essay" in Path("marks.csv").read_text())
    process.send_signal(signal.SIGINT)
    ended = finish(process)
    assert ended.code == 130 and "Stopped after 2 of 3 students. Add --resume" in ended.err
    assert by_student("marks.csv")["ann"]["mark"] == "100"
    assert Path("marks.resume").stat().st_mode & 0o077 == 0
    assert "Pass --resume" in grading(*words).err
    with Path("marks.resume").open("a") as journal:
        journal.write('{"findings": {"stud')
    write_all("class", {"zoe.py": ""})
    assert "2 kept from before" in grading(*words, "--resume").out
    assert [row["rank"] for row in by_student("marks.csv").values()] == ["1", "2", "2"]
    assert "srcdoc=" in Path("pages/ann.html").read_text("utf-8")
    assert "3 kept from before" in grading(*words, "--resume").out


def test_a_submission_that_has_changed_is_graded_again(grading):
    grading()
    write_all("class", {"essay.txt": "more"})
    assert "kept from before" not in grading("--resume").out


@pytest.mark.parametrize(
    ("words", "file", "change", "said"),
    [
        (["wilson:3:1"], "", None, "another grading"),
        (["--think-limit", 5], "", None, "another grading"),
        (["--html", "class.html"], "", None, "already exists"),
        ([], "marks.csv", ("essay,1,0", "essay,1,50"), "has changed since"),
        ([], "marks.resume", ('"digest"', '"x"'), "line 2 of marks.resume is damaged"),
        ([], "marks.resume", ('grading": 1', 'grading": 2'), "a later Tremaux"),
    ],
)
def test_resuming_replaces_nothing_of_anothers(grading, words, file, change, said):
    grading()
    write_all(".", {"class.html": "mine"})
    if file:
        Path(file).write_bytes(Path(file).read_bytes().replace(*map(str.encode, change)))
    before = {path: path.read_bytes() for path in Path().glob("*.*")}
    ended = grading(*words, "--resume")
    assert ended.code == 2 and said in ended.err
    assert before == {path: path.read_bytes() for path in Path().glob("*.*")}


@pytest.mark.parametrize("path", sorted(STORED.glob("*/marks.resume")), ids=lambda p: p.parent.name)
def test_a_stored_grading_gives_its_marks_again(cli, path):
    follower = "def solve(mouse):\n    while True:\n        yield mouse.exits[0]\n"
    write_all(".", {"class/ann.py": follower, "marks.resume": path.read_bytes()})
    ended = cli("grade", "class", "wilson:5:3", "--csv", "marks.csv", "--resume")
    ann = by_student("marks.csv")["ann"]
    assert "1 kept from before" in ended.out and (ann["mark"], ann["moves"]) == ("100", "14.6667")
