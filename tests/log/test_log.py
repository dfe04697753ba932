import json
from dataclasses import replace
from functools import partial

import pytest
from hypothesis import given
from hypothesis import strategies as st

import tremaux
from tests.command import finish, wait_until
from tests.contract import AHEAD, MAZE, RIGHT
from tests.strategies import mazes
from tremaux.log import LogWriter, read_log
from tremaux.robot.events import Finished, Moved, Noted, Started
from tremaux.robot.mission import Brief
from tremaux.runtime.api import call, job_of
from tremaux.runtime.resume import recall


@given(mazes())
def test_a_log_holds_the_maze_and_every_event_and_replays(tmp_path_factory, maze):
    path, events = tmp_path_factory.mktemp("log") / "run.jsonl", []
    result = tremaux.run("tremaux", maze, log=path, watchers=[events.append])
    assert (read_log(path).maze, read_log(path).events) == (maze, events)
    assert tremaux.run("tremaux", tremaux.replay(path)) == result


def test_the_header_holds_the_resolved_config(cli, tmp_path):
    cli("run", "stack", "--log", "run.jsonl")
    log = read_log(tmp_path / "run.jsonl")
    assert log.config["explorer"] == {"name": "stack", "order": ["east", "south", "west", "north"]}
    assert log.config["mission"]["goal"] == [[5, 0]] and log.maze.solid[3, 4]
    (tmp_path / "again.yaml").write_text(json.dumps(log.config))
    assert cli("run", "again.yaml", "--json").json == cli("run", "stack", "--json").json


def test_a_log_is_never_silently_overwritten(cli, tmp_path):
    (tmp_path / "run.jsonl").write_text("precious")
    refused = cli("run", "--log", "run.jsonl")
    assert refused.code == 2 and "--overwrite" in refused.err
    with pytest.raises(tremaux.InputError, match="exists"):
        tremaux.run("stack", MAZE, log=tmp_path / "run.jsonl")
    assert (tmp_path / "run.jsonl").read_text() == "precious"
    assert cli("run", "--log", "run.jsonl", "--overwrite").code == 0
    assert cli("run", "--replay", "run.jsonl", "--log", "run.jsonl", "--overwrite").code == 2
    assert cli("run", "--log", "nowhere/run.jsonl").code == 2


def test_a_killed_runs_log_has_every_move_made(spawn, tmp_path):
    (tmp_path / "stuck.py").write_text("def go(mouse):\n    yield mouse.exits[0]\n    input()")
    process, path = spawn("run", "--explorer", "stuck.py", "--log", "r"), tmp_path / "r"
    wait_until(lambda: path.exists() and '"moved"' in path.read_text())
    process.kill()
    process.wait()
    assert [event.cells for event in read_log(path).events if isinstance(event, Moved)] == [
        ((0, 1),)
    ]


@pytest.fixture
def recorded(tmp_path):
    tremaux.run("tremaux", MAZE, log=tmp_path / "run.jsonl")
    return tmp_path / "run.jsonl"


def test_a_log_cut_anywhere_opens_up_to_its_last_whole_line(recorded):
    whole, events = recorded.read_bytes(), read_log(recorded).events
    for end in range(whole.index(b'{"event":"sensed"'), len(whole), 7):
        recorded.write_bytes(whole[:end])
        assert read_log(recorded).events == events[: (whole[: end + 1]).count(b"\n") - 1]


@pytest.mark.parametrize("encoding", ["utf-8-sig", "utf-16", "utf-16-be", "utf-32"])
def test_a_log_saved_on_windows_opens(recorded, encoding):
    events = read_log(recorded).events
    recorded.write_bytes(recorded.read_text().replace("\n", "\r\n\r\n").encode(encoding))
    assert read_log(recorded).events == events


@pytest.mark.parametrize(
    ("old", "new", "why"),
    [
        ('"version":1', '"version":2', "Upgrade"),
        ("tremaux-log", "other", "not a Tremaux log"),
        ('"cells":[[0,1]]', '"cells":[[0,"x"]]', r"line 6.*damaged \(cells.0.1: .*integer"),
        ('"cells":[[0,1]]', '"cells":[[0,true]]', "cells.0.1"),
        ('"cells":[[0,1]]', '"cells":[[0,1,2]]', "cells.0"),
        ('"cells":[[0,1]]', '"cells":[[0,1]],"seconds":NaN', "seconds: .*finite"),
        ('"cells":[[0,1]]', '"cells":[[0,1]],"seconds":1' + "0" * 400, "seconds"),
        ('"cells":[[0,1]]', '"cell":[[0,1]]', "cells: Field required"),
        ('"sides":["ahead"]', '"sides":["north"]', "motion.sides.0"),
        ('"event":"mapped"', '"event":"mapped', "line 4.*damaged"),
    ],
)
def test_a_damaged_log_names_its_line(recorded, old, new, why):
    recorded.write_text(recorded.read_text().replace(old, new, 1))
    with pytest.raises(tremaux.InputError, match=why):
        read_log(recorded)


def test_notes_keep_their_types_and_names_their_undecodable_bytes(tmp_path):
    notes = ((0, 0), 1), ((0, 1), 1.0), (((0, 0), (0, 1)), "1"), ((1, 1), None)
    events = [Started("caf\udce9.py", Brief(), tremaux.Capabilities()), Noted("cost", notes)]
    with LogWriter(tmp_path / "run.jsonl", {}, None) as write:
        for event in events:
            write(event)
    assert repr(read_log(tmp_path / "run.jsonl").events) == repr(events)


def test_events_and_fields_of_a_later_release_are_passed_over(recorded):
    text = recorded.read_text().replace(
        '{"event":"finished"', '{"event":"new"}\n{"a":1,"event":"finished"'
    )
    recorded.write_text(text)
    assert isinstance(read_log(recorded).events[-1], Finished)


@pytest.mark.parametrize(
    ("sides", "difference"),
    [
        ([AHEAD, RIGHT], "move 2: it goes right, where the recorded run goes ahead"),
        ([AHEAD], "move 2: it stops"),
    ],
)
def test_replay_names_the_first_move_that_differs(recorded, sides, difference):
    result = tremaux.run(lambda mouse: iter(sides), tremaux.replay(recorded))
    assert result.outcome == "robot_fault" and difference in result.message


def test_replay_from_the_command_needs_only_the_log(cli):
    first = cli("run", "--explorer", "flood", "--start", "3,2", "--log", "run.jsonl", "--json")
    assert cli("run", "--replay", "run.jsonl", "--json") == first
    changed = cli("run", "--replay", "run.jsonl", "--explorer", "left-hand")
    assert changed.code == 3 and "differs from the log at move" in changed.err


@pytest.mark.parametrize("name", ["mms:touch made", "timeit:timeit"])
def test_a_log_cannot_name_a_command_or_module_to_run(cli, recorded, name):
    recorded.write_text(recorded.read_text().replace('{"name":"tremaux"}', f'{{"name":"{name}"}}'))
    refused = cli("run", "--replay", recorded)
    assert refused.code == 2 and "--explorer" in refused.err


def test_a_log_from_python_keeps_the_explorers_options(cli):
    tremaux.run(tremaux.load_explorer("stack", order="W N E S"), MAZE, log="run.jsonl")
    assert cli("run", "--replay", "run.jsonl").code == 0


def test_a_log_cannot_replace_the_configs_maze_nor_outlive_a_bad_mission(cli, tmp_path):
    (tmp_path / "m.csv").write_text("0,1\n0,0")
    (tmp_path / "c.yaml").write_text("maze: m.csv")
    assert cli("run", "c.yaml", "--log", "m.csv", "--overwrite").code == 2
    for key in "start", "goal":
        assert "filled" in cli("run", "c.yaml", "--log", "r", "--set", f"mission.{key}=1,1").err
    assert sorted(path.read_text() for path in tmp_path.iterdir()) == ["0,1\n0,0", "maze: m.csv"]


def test_a_full_disk_spoils_the_log_and_not_the_run(spawn):
    resource = pytest.importorskip("resource", reason="needs POSIX resource limits")
    limit = partial(resource.setrlimit, resource.RLIMIT_FSIZE, (5000, 5000))
    ended = finish(spawn("run", "--log", "r", "--json", preexec_fn=limit))
    assert (ended.code, ended.json["outcome"]) == (
        2,
        "goal",
    ) and "cannot write the log" in ended.err


@given(mazes(), st.sampled_from(["tremaux", "stack", "flood"]), st.integers(0, 30))
def test_a_resumed_run_ends_as_an_unbroken_one(tmp_path_factory, maze, name, moves):
    path = tmp_path_factory.mktemp("log") / "run.jsonl"
    tremaux.run(name, maze, tremaux.Mission(max_moves=moves), log=path)
    brief = replace(recall(read_log(path)), max_moves=1000)
    resumed = call(replace(job_of(name, maze, None, None), brief=lambda robot: brief))
    assert resumed.outcome == tremaux.run(name, maze).outcome
