import gc
import os
import signal
import subprocess
import sys
from itertools import count
from pathlib import Path

import pytest
from hypothesis import HealthCheck, settings

from tests.command import Outcome

settings.register_profile(
    "seeded",
    derandomize=True,
    database=None,
    deadline=None,
    max_examples=60,
    suppress_health_check=[HealthCheck.too_slow],
)
settings.load_profile("seeded")

# A background job ignores Ctrl-C, and so would the commands that the tests start and interrupt.
signal.signal(signal.SIGINT, signal.default_int_handler)

SHARED = Path(__file__).resolve().parents[2] / "shared"
_FOLDER_NUMBERS = count()


@pytest.fixture(scope="session")
def shared():
    """The folder of real mazes and recordings, which belong to their collectors."""
    if not (SHARED / "mazes").is_dir():
        pytest.skip("../shared, with the real mazes and recordings, is not beside the checkout")
    return SHARED


@pytest.fixture
def tmp_path(tmp_path_factory):
    """pytest's own lists every earlier test's folder in order to number the new one."""
    return tmp_path_factory.mktemp(f"test-{next(_FOLDER_NUMBERS)}", numbered=False)


@pytest.fixture(autouse=True)
def in_an_empty_folder(tmp_path, monkeypatch):
    """So that no test writes into the checkout."""
    monkeypatch.chdir(tmp_path)


@pytest.fixture
def one_core(monkeypatch):
    """A batch then starts one worker by default, and each takes half a second to start."""
    monkeypatch.setattr(os, "sched_getaffinity", lambda _: {0}, raising=False)


@pytest.fixture
def cli(capsys, monkeypatch):
    """Runs the command in this process."""
    from tremaux.cli import main

    monkeypatch.setattr(sys, "path", list(sys.path))

    def run(*arguments):
        with pytest.raises(SystemExit) as ended:
            main([str(argument) for argument in arguments])
        return Outcome(ended.value.code or 0, *capsys.readouterr())

    return run


@pytest.fixture
def spawn(tmp_path):
    """Starts the command as a process of its own, and ends it after the test."""
    processes = []

    def start(*arguments, env=None, **options):
        pipes = dict.fromkeys(("stdin", "stdout", "stderr"), subprocess.PIPE)
        process = subprocess.Popen(
            [sys.executable, "-m", "tremaux", *map(str, arguments)],
            encoding="utf-8",
            env={**os.environ, "PYTHONIOENCODING": "utf-8", **(env or {})},
            **{"cwd": tmp_path, **pipes, **options},
        )
        processes.append(process)
        return process

    yield start
    for process in processes:
        with process:
            process.kill()


def pytest_collection_finish():
    gc.freeze()  # or each full collection would visit all of the tests and their modules


def pytest_sessionfinish(session):
    """CI provides everything, so there a skip hides a fault."""
    reporter = session.config.pluginmanager.get_plugin("terminalreporter")
    if os.environ.get("TREMAUX_NO_SKIPS") and reporter and reporter.stats.get("skipped"):
        reporter.write_line("\nTREMAUX_NO_SKIPS is set, and tests were skipped.")
        session.exitstatus = pytest.ExitCode.TESTS_FAILED
