"""Real processes. All but the tests of signals also run on Windows."""

import signal
import subprocess
import sys
from pathlib import Path

import pytest

from tests.command import is_gone, wait_until
from tremaux.process import limits
from tremaux.process.limits import DiskLimit, MemoryLimit, TimeLimit
from tremaux.process.supervisor import Child, ChildEnded, Ending
from tremaux.process.tree import python_command

posix = pytest.mark.skipif(sys.platform == "win32", reason="it needs POSIX signals")

# Prints its pid, a child's, and that of a daemon whose own parent has gone. macOS has no way to
# keep hold of a process that leaves its group.
PARENT = """
import os, subprocess, sys, time
sleep = [sys.executable, "-c", "import time; time.sleep(600)"]
start = f'''import subprocess as s
print(s.Popen({sleep}, start_new_session={sys.platform == "linux"}, stdout=s.DEVNULL).pid)'''
daemon = int(subprocess.check_output([sys.executable, "-c", start]))
print(os.getpid(), subprocess.Popen(sleep).pid, daemon, flush=True)
sys.exit(int(input()))
"""
HOST = f"""
import sys, time
from tremaux.process.supervisor import Child
child = Child([sys.executable, "-c", {PARENT!r}])
print(child.receive_line().decode(), flush=True)
time.sleep(600)
"""


def python(code, *folder, **options):
    return Child([sys.executable, "-c", code], *folder, **options)


def all_end(pids):
    assert len(pids) == 3
    wait_until(lambda: all(map(is_gone, pids)))


def test_ending_a_child_kills_its_daemons_too():
    with python(PARENT) as child:
        pids = child.receive_line().split()
        assert not any(map(is_gone, pids))
        assert child.close().exit_code is None
    all_end(pids)


def test_a_child_that_exits_leaves_its_code_and_no_descendant():
    with python(PARENT) as child:
        pids = child.receive_line().split()
        child.send(b"7\n")
        assert child.close(60) == child.close() == Ending(7)
    all_end(pids)


def test_nothing_outlives_a_host_that_is_killed():
    with subprocess.Popen([sys.executable, "-c", HOST], stdout=subprocess.PIPE) as host:
        pids = host.stdout.readline().split()
        host.kill()
    all_end(pids)


@posix
def test_a_child_that_kills_its_subreaper_is_ended_all_the_same():
    with python("import os, time; os.kill(os.getppid(), 9); time.sleep(600)") as child:
        assert child.close(60) == Ending(None)
    wait_until(lambda: is_gone(child.pid))


def test_a_missing_program_is_an_os_error():
    with pytest.raises(FileNotFoundError):
        Child(["no-such-program"])


def test_it_runs_in_the_folder_given(tmp_path):
    (folder := tmp_path / "a folder").mkdir()
    with python("open('here', 'w').close()", folder) as child:
        assert child.close(60).exit_code == 0
    assert (folder / "here").exists()


def test_a_users_module_cannot_stand_in_for_the_standard_library():
    Path("platform.py").write_text("raise SystemExit(5)")
    with Child(python_command("platform", "system")) as child:
        assert child.close(60).exit_code == 0


@pytest.mark.parametrize("code", [0, 1, 3])
def test_an_exit_is_not_taken_for_a_signal(code):
    with python(f"import os; os._exit({code})") as child:
        assert str(child.close(60)) == f"exited with code {code}"


def test_a_crash_is_named():
    with python("import faulthandler; faulthandler._read_null()") as child:
        said = str(child.close(60))
    assert ("an access violation" if sys.platform == "win32" else "SIGSEGV") in said


def test_any_systems_exit_codes_can_be_described():
    assert str(Ending(0xC00000FD)) == "crashed with a stack overflow (0xC00000FD)"
    assert str(Ending(-signal.SIGTERM)) == "was killed by SIGTERM"
    assert str(Ending(-200)) == "exited with code -200"


ECHO = """
import sys, time
while (line := sys.stdin.buffer.readline()) not in (b"hang\\n", b"exit\\n"):
    sys.stdout.buffer.write(line)
    sys.stdout.flush()
print("last words", file=sys.stderr, flush=True)
time.sleep(600) if line == b"hang\\n" else sys.exit(3)
"""
either_way = pytest.mark.parametrize("lockstep", [False, True])


def ending_of(child):
    with pytest.raises(ChildEnded) as ended:
        child.receive_line()
    return ended.value.ending


@either_way
def test_it_answers_until_it_exits(lockstep):
    said = bytearray()
    with python(ECHO, lockstep=lockstep, stderr=said.extend) as child:
        child.send(b"one\ntwo\nexit\n")
        assert [child.receive(2), child.receive_line(), child.receive(4)] == [b"on", b"e", b"two\n"]
        assert child.wait(60) and ending_of(child) == Ending(3)
        child.send(b"too late")
    assert said.strip() == b"last words"


@either_way
@pytest.mark.parametrize("fair", [False, True])
def test_silence_ends_it(lockstep, fair):
    with python(ECHO, lockstep=lockstep, fair=fair) as child, child.within(0.1):
        child.send(b"hang\n" + bytes(10**6))  # more than a pipe holds
        ending = ending_of(child)
    assert ending.timed_out and str(ending) == "went 0.1 s without answering"
    wait_until(lambda: is_gone(child.pid))


def test_a_line_without_end_ends_it():
    with python("while True: print(end='x' * 9999)") as child, pytest.raises(ChildEnded):
        child.receive_line(max_bytes=10**5)
    assert child.ending == Ending(None)


def test_the_memory_of_descendants_counts():
    hog = "import time; held = b'x' * 150_000_000; time.sleep(600)"
    code = f"import subprocess, sys; subprocess.run([sys.executable, '-c', {hog!r}])"
    with python(code, limits=[MemoryLimit(100)]) as child, child.within(60):
        assert str(ending_of(child)) == "used over 100 MB of memory"


@pytest.mark.parametrize("then", ["", "input()"])
def test_files_count_whether_or_not_it_lives_on(tmp_path, monkeypatch, then):
    monkeypatch.setattr(limits, "_LISTING_EVERY_S", 0)
    code = f"open('large', 'wb').write(bytes(2_000_000)); {then}"
    with python(code, tmp_path, limits=[DiskLimit(tmp_path, 1)]) as child, child.within(60):
        assert str(ending_of(child)) == "wrote over 1 MB of files"


def test_each_task_has_the_whole_time_limit_and_a_suspension_takes_none(monkeypatch):
    now, task = 0, None
    monkeypatch.setattr(limits, "monotonic", lambda: now)
    limit, broken = TimeLimit(1, "", lambda: task), []
    for task, step_s, ticks in (None, 0.05, 99), (1, 0.05, 19), (2, 3600, 3), (2, 0.05, 20):  # noqa: B007
        answers = []
        for _ in range(ticks):
            now += step_s
            answers.append(limit.is_broken(0))
        broken.append(any(answers))
    assert broken == [False, False, False, True]
