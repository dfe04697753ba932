"""What each release stored still opens, whole. Never edit a sample: add a folder for a release."""

import json
import shutil
from pathlib import Path

import pytest

import tremaux
from tests.bench.conftest import read_rows
from tests.bench.test_programs import CORRIDOR
from tremaux.config import load_config, read_sections
from tremaux.config.fill import load
from tremaux.firmware_bridge.export.configure import firmware_settings
from tremaux.grade.scheme import Scheme
from tremaux.log import encode_event, read_log
from tremaux.robot.contest.rules import Rules
from tremaux.robot.description import RobotDescription

pytestmark = pytest.mark.usefixtures("one_core")

STORED = Path(__file__).parent / "stored"


def each(pattern):
    paths = sorted(STORED.glob(f"*/{pattern}"))
    assert paths
    return pytest.mark.parametrize(
        "path", paths, ids=lambda path: f"{path.parent.name}/{path.name}"
    )


def holds(now, then):
    """Later releases may add fields."""
    if isinstance(then, dict):
        return all(key in now and holds(now[key], value) for key, value in then.items())
    return now == then


@each("*.jsonl")
def test_a_log_keeps_every_event_and_can_be_viewed(cli, path):
    lines = path.read_text("utf-8").splitlines()[1:]
    for event, line in zip(read_log(path).events, lines, strict=True):
        assert holds(encode_event(event), json.loads(line)), line
    assert cli("view", path, "-o", "run.html").code == 0


@each("serial.jsonl")
def test_a_hardware_log_replays(cli, path):
    replayed = cli("run", "--replay", path, "--json").json
    assert (replayed["outcome"], replayed["moves"]) == ("goal", read_log(path).events[-1].moves)


@each("maze.*")
def test_a_maze_in_each_format(path):
    assert tremaux.load_maze(path) == tremaux.generate_maze("contest", 16, seed=7)


@each("blocks.png")
def test_a_block_maze(path):
    maze = tremaux.load_maze(path)
    assert maze == tremaux.load_maze(path.with_suffix(".csv")) and maze.shortest_moves


@each("config.yaml")
def test_a_config_with_its_profiles(path):
    config = load_config(read_sections(path))
    assert config.load_explorer() and config.explorer.options["order"][0] == "north"
    assert (config.robot.seed, config.mission.profile.cell_mm) == (2, 180)
    assert config.robot.model != type(config.robot.model)()


@each("sim.yaml")
def test_a_sim_config_with_its_description_and_actions(path):
    config = load_config(read_sections(path))
    robot, actions = config.robot.model, config.sim.actions
    assert (robot.cell_mm, robot.flaws.lost_echoes, robot.motors.right.reversed) == (
        250,
        0.02,
        True,
    )
    assert {sensor.kind for sensor in robot.sensors.values()} >= {"ultrasonic", "mpu6050", "dip"}
    assert (config.sim.rules.max_runs, len(actions), actions[-1].send) == (5, 5, "go")


def test_a_description_of_version_3():
    robot = load(RobotDescription, STORED / "0.3.0/robot.yaml", "a test")
    assert (robot.battery_v, robot.flaws.slip, robot.limits.top_mm_s) == (7.4, 0.03, 500)
    assert (robot.flaws.backlash_mm, robot.limits.search_mm_s) == (0.4, 300)
    assert (robot.sensors["left"].range_mm, robot.sensors["gyro"].address) == (300, 0x69)


@each("measured.yaml")
def test_a_line_robot_with_a_shield_and_a_measured_move(path):
    robot = load(RobotDescription, path, "a test")
    world, bar, via = robot.world, robot.sensors["bar"], robot.sensors["front"].via
    assert (world.line_mm, world.line, world.finish, world.finish_mm) == (25, "white", "square", 90)
    assert (len(bar.pins), bar.output, bar.dark) == (3, "rc", "low")
    assert (via.part, via.channel, robot.motors.shield) == ("mux", 2, "adafruit-v1")
    assert robot.motor_mm_s_v < 80  # fitted: its base has 110


@each("constants.yaml")
def test_a_sim_config_with_constants_and_displays(path):
    config = load_config(read_sections(path))
    sim, parts = config.sim, config.robot.model.sensors
    assert (sim.constants, [*sim.trace], sim.patience_s) == ({"SPEED": 2}, ["count"], 5)
    assert (sim.actions[0].swing, parts["strip"].count, parts["status"].colour) == (10, 2, "white")


@each("text.yaml")
def test_a_text_robots_config(path):
    robot = load_config(read_sections(path)).robot
    assert (robot.line_end, robot.sense.wall_below, robot.stop.send) == ("", 15, "X")
    assert (robot.left.moves, robot.back.moves, robot.forward.reply) == (True, False, "OK")


def test_rules_that_carry_the_robot_back():
    assert load(Rules, STORED / "0.3.0/rules.yaml", "--rules").carried_back


@each("rules.yaml")
def test_contest_rules(path):
    assert load(Rules, path, "--rules").time_limit_s == 420


@each("bench.csv")
def test_bench_results_make_a_report(cli, tmp_path, path):
    shutil.copy(path, tmp_path)
    batch = "braided:4:2", "--explorer", "stack", "--explorer", "flood", "--csv", "bench.csv"
    assert cli("bench", *batch, "--resume", "--html", "report.html").code == 0
    assert (tmp_path / "bench.csv").read_bytes() == path.read_bytes()
    assert "flood" in (tmp_path / "report.html").read_text("utf-8")


@each("bench-contests.csv")
def test_contest_results_make_a_report(cli, tmp_path, path):
    shutil.copy(path, tmp_path)
    batch = "braided:4:2", "--rules", "apec", "--explorer", "stack", "--explorer", "flood"
    ended = cli("bench", *batch, "--csv", path.name, "--resume", "--html", "report.html")
    assert ended.code == 0 and "4 kept from before" in ended.out
    assert (tmp_path / path.name).read_bytes() == path.read_bytes()


@each("bench-varied.csv")
def test_a_sweeps_results_make_a_report(cli, tmp_path, path):
    shutil.copy(path, tmp_path)
    batch = "braided:4:2", "--vary", "mission.max_moves=1,99", "--csv", path.name
    lines = cli("bench", *batch, "--resume", "--json").json["vary"]["mission.max_moves"]
    assert [line["solved"] for line in lines] == [0, 1]
    assert (tmp_path / path.name).read_bytes() == path.read_bytes()


@each("tuning.csv")
def test_a_finished_tuning_gives_its_answer_again(cli, tmp_path, path):
    shutil.copy(path, tmp_path)
    program = "def control(robot, duty=-0.3):\n    for _ in range(60):\n        yield duty, duty\n"
    (tmp_path / "c.py").write_bytes(program.encode())
    (tmp_path / "m.txt").write_bytes(CORRIDOR.encode())
    search = "tune c.py m.txt --model gemini --seconds 1 --vary duty=-0.5..0.7 --trials 4"
    found = cli(*search.split(), "--csv", path.name, "--resume", "--json").json
    assert (found["best"], found["after"]["solved"]) == ({"duty": 0.59}, 1)
    assert (tmp_path / path.name).read_bytes() == path.read_bytes()


BEGUN = {
    "bench-begun.csv": "braided:4:2 maze.txt --explorer flood --explorer follower.py --seeds 2",
    "bench-begun-contests.csv": "braided:4:3 --rules rules.yaml --set robot.false_wall=0.02",
}


@each("bench-begun*.csv")
def test_an_unfinished_bench_is_finished(cli, tmp_path, path):
    follower = "def solve(mouse):\n    while True:\n        yield mouse.exits[0]\n"
    (tmp_path / "follower.py").write_bytes(follower.encode())
    for each_file in path, STORED / "0.1.0/maze.txt", STORED / "0.1.0/rules.yaml":
        shutil.copy(each_file, tmp_path)
    batch, kept = ["bench", *BEGUN[path.name].split()], len(read_rows(path))
    resumed = cli(*batch, "--csv", path.name, "--resume", "--html", "report.html")
    assert resumed.code == 0 and f"{kept} kept from before" in resumed.out
    assert (tmp_path / path.name).read_bytes().startswith(path.read_bytes())
    assert cli(*batch, "--csv", "whole.csv").code == 0
    rows, whole = read_rows(tmp_path / path.name), read_rows(tmp_path / "whole.csv")
    assert len(rows) == len(whole) > kept and rows[kept:] == whole[kept:]


@each("scheme.yaml")
def test_a_marking_scheme_gives_the_same_marks(cli, tmp_path, path):
    (tmp_path / "class").mkdir()
    follower = "def solve(mouse):\n    while True:\n        yield mouse.exits[0]\n"
    (tmp_path / "class/ann.py").write_text(follower)
    flags = "--scheme", path, "--csv", "marks.csv", "--unconfined"
    assert cli("grade", "class", "wilson:5:3", *flags).code == 0
    (now,), (then,) = (read_rows(folder / "marks.csv") for folder in (tmp_path, path.parent))
    del then["release"]
    assert holds(now, then)


@each("untouched.yaml")
def test_a_marking_scheme_for_programs(path):
    scheme = load(Scheme, path, "--scheme")
    assert (scheme.points["untouched"], scheme.disk_limit_mb, len(scheme.readable)) == (4, 100, 1)


@each("programs.resume")
def test_a_grading_of_programs_keeps_its_marks_and_its_secret_seed(cli, tmp_path, path):
    for each_file in path.parent.glob("programs.*"):
        shutil.copy(each_file, tmp_path)
    (tmp_path / "class").mkdir()
    (tmp_path / "class/ann.py").write_bytes(b"def control(robot):\n    yield 0, 0\n")
    ended = cli("grade", "class", "--model", "gemini", "--csv", "programs.csv", "--resume")
    assert ended.code == 0 and "1 kept from before" in ended.out
    (now,), (then,) = (read_rows(folder / "programs.csv") for folder in (tmp_path, path.parent))
    del then["release"]
    assert holds(now, then)
    seeds = [(folder / "programs.seed.txt").read_text() for folder in (tmp_path, path.parent)]
    assert seeds[0] == seeds[1]


@each("calibrated.yaml")
def test_a_calibrated_description_gives_the_firmware_what_was_measured(path):
    settings = firmware_settings(load(RobotDescription, path, "a test"))
    measured = {"left_counts_m": 8094, "right_counts_m": 8216, "motor_mm_s_v": 194}
    assert holds(settings, measured | {"mismatch_ppt": -110, "track_um": 74880})
