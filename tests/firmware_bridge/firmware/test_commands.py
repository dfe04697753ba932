"""`tremaux robot firmware`, `calibrate` and `virtual --firmware`, and `run --robot physics`."""

import io

import pytest

import tremaux
from tests.command import finish
from tests.firmware_bridge.firmware.bench import (
    UKMARSBOT,
    corridor,
    flash_image,
    make_board,
    needs_avr,
    slow_on_avr,
)
from tests.sim.physics.robots import first_ukmarsbot
from tremaux.backends.firmware import sketch_processor
from tremaux.backends.physics import firmware_device, paced_device
from tremaux.firmware_bridge.export.sources import sources
from tremaux.firmware_bridge.link.device import RobotDevice
from tremaux.firmware_bridge.link.virtual import VirtualPort
from tremaux.sim.formats import dump_maze
from tremaux.sim.physics.model import Model


@needs_avr
def test_a_sketch_is_named_after_its_folder_and_compiles(cli, tmp_path):
    assert cli("robot", "firmware", "skeleton", "robots/Mk-2").code == 0
    files = {path.name: path.read_bytes() for path in (tmp_path / "robots/Mk-2").iterdir()}
    assert set(files) == {"Mk-2.ino", "TremauxLink.h", "TremauxLink.cpp", ".tremaux-export.json"}
    assert b"name=skeleton" in flash_image(files)


@pytest.mark.parametrize(
    ("kind", "config"), [("arduino", "config.h"), ("micropython", "config.py")]
)
def test_an_edited_file_is_never_overwritten(cli, tmp_path, kind, config):
    assert cli("robot", "firmware", kind).code == cli("robot", "firmware", kind).code == 0
    (tmp_path / kind / config).write_text("mine")
    again = cli("robot", "firmware", kind)
    assert again.code == 2
    assert config in again.err
    assert (tmp_path / kind / config).read_text() == "mine"


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        (["micropyton"], "Did you mean 'micropython'"),
        (["UKMARSBOT"], "firmware arduino --model ukmarsbot"),
        (["arduino", "my robot"], "will not open"),
        (["micropython", "file/board"], "cannot write"),
    ],
)
def test_firmware_refuses_bad_input(cli, tmp_path, arguments, message):
    (tmp_path / "file").touch()
    outcome = cli("robot", "firmware", *arguments)
    assert outcome.code == 2
    assert message in outcome.err


@pytest.fixture
def calibrate(cli):
    with VirtualPort(firmware_device("micropython", corridor(2))) as port:
        yield lambda *arguments: cli("robot", "calibrate", "--port", port.url, *arguments)


def test_settings_are_set_shown_and_forgotten(calibrate):
    assert "search_mm_s = 300 (was 400)" in calibrate("--set", "search_mm_s=300").out
    assert "search_mm_s=300" in calibrate("--show").out.splitlines()
    assert "forgot search_mm_s = 300" in calibrate("--forget").out
    assert "search_mm_s=400" in calibrate("--show").out.splitlines()


def test_a_setting_is_written_to_the_owners_description(calibrate, tmp_path):
    path = tmp_path / "mine.yaml"
    path.write_text("base: ukmarsbot\nsearch_mm_s: 400  # gently\n")
    assert calibrate("--set", "search_mm_s=300", "--model", str(path)).code == 0
    assert path.read_text() == "base: ukmarsbot\nsearch_mm_s: 300  # gently\n"


def test_for_a_shipped_description_the_results_are_printed(calibrate):
    outcome = calibrate("--set", "search_mm_s=300", "--model", "ukmarsbot")
    assert outcome.code == 0
    assert outcome.out.endswith("version: 3\nbase: ukmarsbot\nlimits:\n  search_mm_s: 300\n")


def test_a_step_asks_again_until_it_gets_a_number(calibrate, monkeypatch):
    monkeypatch.setattr("sys.stdin", io.StringIO("\nlots\nnan\n7\n"))
    outcome = calibrate("--only", "turns")
    assert outcome.out.count("Give a plain number") == 2
    assert "saved track_um = 78160 (was 77400)" in outcome.out


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        (["--only", "wheel"], "Did you mean 'wheels'"),
        (["--set", "serch_mm_s=1"], "Did you mean 'search_mm_s'"),
        (["--set", "search_mm_s=1"], "from 50 to 3000"),
        (["--set", "track_um=77.4"], "whole number"),
        ([], "someone at the keyboard"),
    ],
)
def test_calibrate_refuses_bad_input(calibrate, monkeypatch, arguments, message):
    monkeypatch.setattr("sys.stdin", io.StringIO())
    outcome = calibrate(*arguments)
    assert outcome.code == 2
    assert message in outcome.err


def test_other_firmware_is_not_sent_calibration_verbs(cli):
    with VirtualPort(RobotDevice(tremaux.GridRobot(corridor(2)))) as port:
        outcome = cli("robot", "calibrate", "--port", port.url)
    assert outcome.code == 3
    assert "cannot be calibrated" in outcome.err


@pytest.mark.parametrize("name", [UKMARSBOT, "micropython"])
def test_virtual_firmware_is_ready_to_drive(spawn, tmp_path, name):
    maze = tremaux.generate_maze("backtracker", size=3, seed=1)
    (tmp_path / "maze.txt").write_bytes(dump_maze(maze, "text"))
    server = spawn("robot", "virtual", "--firmware", name, "--maze", "maze.txt")
    port = server.stdout.readline().strip()
    run = finish(spawn("run", "--port", port, "--maze", "maze.txt", "--json"))
    assert run.json["outcome"] == "goal"


def test_the_physics_robot_takes_a_profile(cli):
    run = cli("run", "--robot", "physics", "--set", "robot.model=worn", "--json")
    assert run.json["outcome"] == "goal"
    assert run.json["seconds"] > 0.4 * run.json["moves"]


@slow_on_avr
def test_the_firmware_passes_the_protocol_check(cli, firmware, tmp_path):
    model = Model(corridor(3), first_ukmarsbot())
    with VirtualPort(paced_device(model, make_board(firmware, model, tmp_path))) as port:
        assert cli("robot", "check", "--port", port.url).code == 0
        assert model.counts() == (0, 0)
        assert cli("robot", "check", "--port", port.url, "--move").code == 0
    assert not model.touches


@pytest.mark.slow
@needs_avr
def test_the_skeleton_passes_the_protocol_check_as_it_ships(cli):
    model = Model(corridor(3), first_ukmarsbot())
    with VirtualPort(
        paced_device(model, sketch_processor(model, sources("skeleton"), "avr"))
    ) as port:
        assert cli("robot", "check", "--port", port.url, "--move").code == 0
