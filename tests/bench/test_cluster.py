"""Against a real scheduler and two real workers, on loopback."""

import json
import subprocess
import sys
from pathlib import Path
from types import SimpleNamespace

import pytest

from tests.bench.conftest import column, lines_in, read_rows
from tests.command import finish, is_gone, wait_until
from tremaux import generate_maze
from tremaux.sim.formats import save_maze

pytest.importorskip("distributed", reason="the cluster extra is not installed")
psutil = pytest.importorskip("psutil")

# In a maze 6 cells wide, it says which process it is in, and waits to be let go.
EXPLORER = """
    import os, pathlib, time
    from hand import PLACE

    def explore(mouse):
        gate = pathlib.Path({gate!r})
        while mouse.size[0] == 6 and not (gate / "open").exists():
            (gate / str(os.getpid())).touch()
            time.sleep(0.02)
        if mouse.size[0] == 7:
            os._exit(1)
        while True:
            yield mouse.exits[PLACE]
"""


@pytest.fixture
def cluster(tmp_path_factory):
    """It works in a folder of its own, where none of the user's files are."""
    folder, processes = tmp_path_factory.mktemp("cluster"), []

    def start(*arguments):
        words = [sys.executable, "-m", "dask", *arguments, "--host", "127.0.0.1", "--no-dashboard"]
        words += ["--dashboard-address", "127.0.0.1:0", "--scheduler-file", "scheduler.json"]
        processes.append(subprocess.Popen(words, cwd=folder, stderr=subprocess.DEVNULL))
        return processes[-1]

    try:
        scheduler = start("scheduler", "--port", "0")
        workers = [
            start("worker", "--nthreads", "1", "--no-nanny", "--local-directory", ".")
            for _ in range(2)
        ]
        file = folder / "scheduler.json"
        wait_until(lambda: file.exists() and file.read_text().endswith("}"), 120)
        address = json.loads(file.read_text())["address"]
        yield SimpleNamespace(address=address, scheduler=scheduler, workers=workers, gate=folder)
    finally:
        for process in processes:
            process.kill()
            process.wait()


@pytest.fixture
def batch(cluster, write, tmp_path):
    write("hand.py", "PLACE = 0")
    explorer = write("mouse.py", EXPLORER.format(gate=str(cluster.gate)))
    save_maze(generate_maze("wilson", 5), tmp_path / "maze.txt")
    mazes = "maze.txt", "wilson:4:20", "wilson:6:60", "wilson:7:1", "wilson:3:20"
    return *mazes, "--explorer", explorer, "--explorer", "flood", "--think-limit", 0


def held_at_gate(cluster):
    return [int(path.name) for path in cluster.gate.iterdir() if path.name.isdigit()]


def test_a_killed_worker_loses_and_doubles_no_row(cluster, batch, spawn, bench, tmp_path):
    process = spawn("bench", *batch, "--scheduler", cluster.address, "--csv", "dask.csv")
    wait_until(lambda: len(held_at_gate(cluster)) == 2, 120)
    assert 1 < lines_in(tmp_path / "dask.csv") < 204
    orphans = psutil.Process(cluster.workers[0].pid).children(recursive=True)
    cluster.workers[0].kill()
    wait_until(lambda: orphans and all(is_gone(orphan.pid) for orphan in orphans))
    (cluster.gate / "open").touch()
    ended = finish(process)
    assert (ended.code, ended.err) == (0, "")
    rows = read_rows(tmp_path / "dask.csv")
    assert column(rows, "run") == [str(run) for run in range(204)]
    assert column(rows, "outcome").count("goal") == 203
    assert not psutil.Process(cluster.workers[1].pid).children()
    bench(*batch, to="local.csv")
    assert Path("dask.csv").read_bytes() == Path("local.csv").read_bytes()


def test_a_batch_whose_scheduler_is_lost_resumes_here(cluster, batch, spawn, bench, tmp_path):
    process = spawn("bench", *batch, "--scheduler", cluster.address, "--csv", "rows.csv")
    wait_until(lambda: held_at_gate(cluster) and lines_in(tmp_path / "rows.csv") > 1, 120)
    cluster.scheduler.kill()
    ended = finish(process)
    assert ended.code == 3 and "has gone" in ended.err and "Traceback" not in ended.err
    (cluster.gate / "open").touch()
    assert len(bench(*batch, "--resume")[1]) == 204


def test_an_address_that_is_none_is_bad_input(cli):
    ended = cli("bench", "wilson", "--scheduler", "pigeon://loft", "--csv", "rows.csv")
    assert ended.code == 2 and "no Dask scheduler answers" in ended.err
    assert not Path("rows.csv").exists()
