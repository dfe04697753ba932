"""No student harms another's mark, and no failure of ours becomes one."""

import errno
import io
import os
import sys
import zipfile
from pathlib import Path

import pytest

from tests.grade.conftest import GOOD, by_student, good_but, write_all, zipped
from tremaux.bench.settings import make_batch
from tremaux.cli import grade as command
from tremaux.grade import judge, remote
from tremaux.grade.classroom import set_assignment
from tremaux.grade.sandbox import Sandbox, open_sandbox
from tremaux.grade.scheme import Scheme
from tremaux.grade.submissions import find_submissions

ORDINARY = f"""
import numpy, os, shutil, sqlite3, tempfile
from parts.helper import N
assert numpy.loadtxt("data.txt").sum() == N and "A_SECRET" not in os.environ
with tempfile.TemporaryDirectory() as folder:
    shutil.copy2("data.txt", folder)
sqlite3.connect("mine.db").execute("create table if not exists t (x)")
{GOOD}"""
FULL = OSError(errno.ENOSPC, os.strerror(errno.ENOSPC))


pytestmark = pytest.mark.usefixtures("no_judge_process")


@pytest.mark.parametrize("flags", [[], ["--unconfined"]])
def test_a_student_who_strays_fails_and_harms_nobody(grade, tmp_path, monkeypatch, flags):
    monkeypatch.setenv("A_SECRET", "x")
    answers, classmate = (
        str(write_all(tmp_path, {"answers": "42!"}) / "answers"),
        str(tmp_path / "class/zoe/m.py"),
    )
    files = {
        "reads.py": good_but(f"print(open({answers!r}).read())"),
        "empties.py": good_but(f"open({classmate!r}, 'w')"),
        "zoe/m.py": ORDINARY,
        "zoe/parts/helper.py": "N = 3",
        "zoe/data.txt": "1 2",
    }
    _, rows = grade(files, "wilson:3:1", "--jobs", 1, *flags)
    assert (rows["zoe"]["mark"], rows["zoe"]["problem"]) == ("100", "")
    for student in "reads", "empties":
        assert rows[student]["mark"] == "0" and "keep to its own folder" in rows[student]["problem"]


def test_a_build_and_a_program_are_confined_too(grade, tmp_path, confinable):
    strays = f"cat {tmp_path}/answers >&2; : >{tmp_path}/class/zoe.py"
    write_all(".", {"answers": "forty-two"})
    files = {"builds/b.sh": strays, "runs/b.sh": "", "runs/r.sh": strays, "zoe.py": GOOD}
    commands = "--build", "sh b.sh", "--run", "sh r.sh"
    _, rows = grade(files, "wilson:3:1", *commands, "--jobs", 1, "--feedback", "pages")
    assert [row["mark"] for row in rows.values()] == ["100", "0", "0"]
    for page in (Path(f"pages/{name}.html").read_text("utf-8") for name in ("builds", "runs")):
        assert "Permission denied" in page and "forty-two" not in page


@pytest.mark.parametrize(("answer", "code"), [(None, 2), ("\n", 2), ("y\n", 0)])
def test_where_nothing_confines_the_lecturer_is_asked(cli, monkeypatch, answer, code):
    monkeypatch.setattr(Sandbox, "why_unenforceable", lambda self: "it needs Linux")
    monkeypatch.setattr(sys, "stdin", stdin := io.StringIO(answer or "y\n"))
    stdin.isatty = lambda: answer is not None
    ended = cli("grade", write_all("class", {"a.txt": ""}), "wilson:3:1", "--csv", "marks.csv")
    assert (ended.code, Path("marks.csv").exists()) == (code, code == 0)
    assert "cannot be confined here" in ended.err and ("--unconfined" in ended.err) == (not answer)


def examine(code, **scheme):
    """In this process, where the test can make things fail."""
    assignment = set_assignment(make_batch(["wilson:3:2"], ["flood"]), Scheme(**scheme), False)
    (submission,) = find_submissions(write_all("class", {"a.py": code}), print)
    with open_sandbox(assignment.scheme) as sandbox:
        return judge.Judge(assignment, sandbox.unenforced())(submission)


@pytest.mark.parametrize("name", ["a.py", "maze.txt", "given.py"])
def test_a_full_disk_is_our_failure(monkeypatch, name):
    def refusing(path, mode="r", *rest, real=Path.open, **named):
        if path.name == name and "w" in mode and "tremaux-grade" in str(path):
            raise FULL
        return real(path, mode, *rest, **named)

    monkeypatch.setattr(Path, "open", refusing)
    findings = examine(GOOD, handouts=(write_all(".", {"given.py": ""}) / "given.py",))
    assert FULL.strerror.lower() in findings.failure and not findings.problems


@pytest.mark.parametrize(("limit_mb", "is_ours"), [(10**12, True), (1, False)])
def test_so_is_one_that_their_code_meets_within_its_limit(limit_mb, is_ours):
    findings = examine(good_but(f"raise OSError{FULL.args}"), disk_limit_mb=limit_mb)
    assert ("is full" in findings.failure) == is_ours


def test_so_is_a_quota_that_is_used_up():
    over = errno.EDQUOT, os.strerror(errno.EDQUOT)
    assert "quota" in examine(good_but(f"raise OSError{over}")).failure


def test_so_is_our_own_limit_on_the_size_of_a_file():
    resource = pytest.importorskip("resource", reason="Windows has no such limit")
    code, before = (
        good_but("open('log', 'wb').truncate(10**8)"),
        resource.getrlimit(resource.RLIMIT_FSIZE),
    )
    resource.setrlimit(resource.RLIMIT_FSIZE, (9 * 10**7, before[1]))
    try:
        assert "too large" in examine(code).failure
    finally:
        resource.setrlimit(resource.RLIMIT_FSIZE, before)
    assert not examine(code, disk_limit_mb=1).failure


def test_so_is_a_process_that_cannot_be_started_again(monkeypatch):
    commands = iter(
        [remote.python_command("tremaux.grade.student", "main"), [sys.executable, "-c", ""]]
    )
    monkeypatch.setattr(remote, "python_command", lambda *_: next(commands))
    assert "could not be started" in examine(good_but("os._exit(0)")).failure


@pytest.mark.skipif(sys.platform == "win32", reason="it needs SIGKILL")
def test_a_student_whose_process_is_killed_from_outside_is_graded_again(monkeypatch):
    def start_and_kill(work, seed, real=remote.RemoteExplorer.explorer):
        monkeypatch.setattr(remote.RemoteExplorer, "explorer", real)
        os.kill(work._child.pid, 9)
        return real(work, seed)

    monkeypatch.setattr(remote.RemoteExplorer, "explorer", start_and_kill)
    assert [row.solved for row in examine(GOOD).rows] == [True, True]


@pytest.mark.parametrize(
    "commands", [["--run", "no-such-tool m"], ["--run", "./m", "--build", "no-such-tool m.c"]]
)
def test_a_tool_that_is_missing_gives_no_mark(grade, commands):
    ended, rows = grade({"a/m.c": ""}, "wilson:3:1", *commands)
    assert (ended.code, rows["a"]["mark"]) == (3, "") and "no-such-tool" in ended.err


def test_a_damaged_export_gives_no_mark_and_no_seed_until_it_is_resumed(cli, monkeypatch):
    monkeypatch.setattr(command, "_DEFAULT_MAZES", "wilson:3:1")
    export = zipped({"ann.txt": "", "bo.txt": "intact"}, zipfile.ZIP_STORED)
    words = "grade", "class.zip", "--csv", "marks.csv", "--feedback", "pages", "--unconfined"
    write_all(".", {"class.zip": export.replace(b"intact", b"broken")})
    ended, bo = cli(*words), by_student("marks.csv")["bo"]
    assert ended.code == 3 and "1 of 2 could not be graded" in ended.err
    assert (bo["mark"], bo["rank"], bo["solved"]) == ("", "", "") and "Not graded" in bo["problem"]
    assert "not been graded" in Path("pages/bo.html").read_text("utf-8")
    assert not Path("marks.seed.txt").exists()
    write_all(".", {"class.zip": export})
    assert "1 kept from before" in cli(*words, "--resume").out
    assert by_student("marks.csv")["bo"]["mark"] == "0" and Path("marks.seed.txt").exists()
