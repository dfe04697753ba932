"""Real processes. All but the tests of signals also run on Windows."""

import signal
import subprocess
import sys
from pathlib import Path

import pytest

from tests.command import is_gone, wait_until
from tremaux.process.tree import ProcessTree, describe_exit, python_command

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
from tremaux.process.tree import ProcessTree
tree = ProcessTree([sys.executable, "-c", {PARENT!r}])
print(tree.process.stdout.readline().decode(), flush=True)
time.sleep(600)
"""


def python(code, *folder):
    return ProcessTree([sys.executable, "-c", code], *folder)


def all_end(pids):
    assert len(pids) == 3
    wait_until(lambda: all(map(is_gone, pids)))


def test_ending_a_tree_kills_its_daemons_too():
    with python(PARENT) as tree:
        pids = tree.process.stdout.readline().split()
        assert not any(map(is_gone, pids))
        assert tree.end() is None
    all_end(pids)


def test_a_child_that_exits_leaves_its_code_and_no_descendant():
    with python(PARENT) as tree:
        pids = tree.process.stdout.readline().split()
        tree.process.stdin.write(b"7\n")
        assert (tree.end(60), tree.end()) == (7, 7)
    all_end(pids)


def test_nothing_outlives_a_host_that_is_killed():
    with subprocess.Popen([sys.executable, "-c", HOST], stdout=subprocess.PIPE) as host:
        pids = host.stdout.readline().split()
        host.kill()
    all_end(pids)


@posix
def test_a_child_that_kills_its_subreaper_is_ended_all_the_same():
    with python("import os, time; os.kill(os.getppid(), 9); time.sleep(600)") as tree:
        assert tree.end(60) is None
    wait_until(lambda: is_gone(tree.pid))


def test_a_missing_program_is_an_os_error():
    with pytest.raises(FileNotFoundError):
        ProcessTree(["no-such-program"])


def test_it_runs_in_the_folder_given(tmp_path):
    (folder := tmp_path / "a folder").mkdir()
    with python("open('here', 'w').close()", folder) as tree:
        assert tree.end(60) == 0
    assert (folder / "here").exists()


def test_a_users_module_cannot_stand_in_for_the_standard_library():
    Path("platform.py").write_text("raise SystemExit(5)")
    with ProcessTree(python_command("platform", "system")) as tree:
        assert tree.end(60) == 0


@pytest.mark.parametrize("code", [0, 1, 3])
def test_an_exit_is_not_taken_for_a_signal(code):
    with python(f"import os; os._exit({code})") as tree:
        assert describe_exit(tree.end(60)) == f"exited with code {code}"


def test_a_crash_is_named():
    with python("import faulthandler; faulthandler._read_null()") as tree:
        said = describe_exit(tree.end(60))
    assert ("an access violation" if sys.platform == "win32" else "SIGSEGV") in said


def test_any_systems_exit_codes_can_be_described():
    assert describe_exit(0xC00000FD) == "crashed with a stack overflow (0xC00000FD)"
    assert describe_exit(-signal.SIGTERM) == "was killed by SIGTERM"
    assert describe_exit(-200) == "exited with code -200"
