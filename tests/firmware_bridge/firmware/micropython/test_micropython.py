"""The MicroPython folder as it is exported, pins and all."""

import re
import subprocess
from contextlib import closing
from dataclasses import replace
from pathlib import Path

import pytest

import tremaux
from tests.firmware_bridge.firmware.bench import Bench, corridor, described, needs_micropython
from tests.firmware_bridge.firmware.micropython.interpreter import (
    COMMAND,
    CRASH,
    MICROPYTHON,
    RESUME,
    SABOTAGE,
    InterpreterBoard,
    on_a_pico,
)
from tests.sim.physics.robots import first_ukmarsbot
from tremaux.backends.physics import PhysicsRobot
from tremaux.emulators.micropython.processor import MicroPythonProcessor
from tremaux.firmware_bridge.export.sources import sources, write_firmware
from tremaux.robot.errors import ProgramError
from tremaux.sim.physics.model import Model

MAZE = tremaux.generate_maze("backtracker", size=3, seed=1)
VL6180X = {
    name: {"kind": "vl6180x", "at_mm": at_mm, "deg": deg, "xshut": xshut}
    for name, at_mm, deg, xshut in [
        ("front", [50, 0], 0, None),
        ("left", [30, 30], 90, 17),
        ("right", [30, -30], -90, 18),
    ]
}
TB6612 = {
    "left": {"pwm": 10, "forward": 11, "back": 12, "reversed": True},
    "right": {"pwm": 13, "forward": 14, "back": 16},
    "standby": 19,
}
XOR = {
    "left": {"a": 6, "b": 7, "xor": True, "reversed": True},
    "right": {"a": 8, "b": 9, "xor": True},
}
ESP32_XOR = {"left": {"a": 34, "b": 35, "xor": True}, "right": {"a": 36, "b": 39, "xor": True}}


def solves(model, board):
    with closing(board):
        board.step()
        result = tremaux.run("flood", PhysicsRobot(model, board))
        assert board.warnings() == []
    return result.path == tremaux.run("flood", MAZE).path and not model.touches


@pytest.fixture
def bench_for(tmp_path):
    def make(description, config=SABOTAGE, command=COMMAND):
        model = Model(corridor(8), description)
        boards.append(InterpreterBoard(model, tmp_path, config, command))
        bench = Bench(boards[-1], model)
        bench.run(0.4)
        bench.greet()
        return bench

    boards = []
    yield make
    for board in boards:
        board.close()


@needs_micropython
@pytest.mark.parametrize(
    ("keys", "config"),
    [
        ({"base": "gemini"}, "UART = (0, 0, 1, 115200)"),
        ({"base": "tof-gyro"}, ""),
        ({"base": "gemini", "motors": TB6612, "sensors": VL6180X, "encoders": XOR}, ""),
    ],
)
def test_it_drives_each_kind_of_robot(tmp_path, keys, config):
    model = Model(MAZE, described(**keys))
    assert solves(model, InterpreterBoard(model, tmp_path, config))


def test_the_command_configures_it_for_a_gemini_and_it_drives_under_sim(cli, tmp_path):
    assert cli("robot", "firmware", "micropython", "mine", "--model", "gemini").code == 0
    config = (tmp_path / "mine" / "config.py").read_text()
    assert 'NAME = "gemini"' in config and 'MOTOR_DRIVER = "two_pwm"' in config
    model = Model(MAZE, described(base="gemini"))
    assert solves(model, MicroPythonProcessor(tmp_path / "mine", model))


def test_a_config_from_before_the_newer_keys_still_drives(tmp_path):
    write_firmware("micropython", tmp_path)
    names = "STANDBY|ENCODER_A|GYRO|I2C|BUTTON_DOWN|CURVES"
    newer = rf'(?m)^({names}| +"(spin|start|drop|mismatch|gyro)_).*'
    (tmp_path / "config.py").write_text(re.sub(newer, "", (tmp_path / "config.py").read_text()))
    (tmp_path / "settings.json").write_text('{"version": 1, "settings": {"track_um": 78000}}')
    old = {"side_sensor_mm": (38, 25), "side_sensor_deg": 72, "front_sensor_mm": (56, 24)}
    model = Model(MAZE, on_a_pico(first_ukmarsbot(**old, front_sensor_deg=0, counts_per_mm=3.845)))
    assert solves(model, MicroPythonProcessor(tmp_path, model))


@pytest.mark.parametrize(
    ("keys", "problem"),
    [
        ({"base": "ukmarsbot"}, "Pico or an ESP32"),
        ({"base": "uno-sonar"}, "needs encoders"),
        ({"base": "gemini", "sensors": {"front": {"kind": "infrared"}}}, "left, ahead and right"),
        ({"base": "gemini", "sensors": VL6180X, "i2c": {"sda": 11, "scl": 12}}, "no I2C bus"),
        ({"base": "tof-gyro", "encoders": ESP32_XOR}, "with no xor"),
        ({"base": "gemini", "cell_mm": 900}, "cell_mm must be from 80 to 400"),
    ],
)
def test_a_robot_that_it_cannot_drive_is_refused(keys, problem):
    with pytest.raises(tremaux.InputError, match=problem):
        sources("micropython", described(**keys))


@pytest.mark.parametrize("base", ["gemini", "tof-gyro"])
def test_it_counts_every_edge_both_ways(bench_for, base):
    bench = bench_for(described(base=base), command=())
    for distance_mm in 300, -350:
        for _ in range(25):
            bench.model.push(distance_mm / 25)
            bench.run(0.01)
        assert tuple(map(int, bench.ask("RAW").split()[5:7])) == bench.model.counts()


@pytest.mark.parametrize(("real", "told"), [("two_inputs", "pwm_dir"), ("pwm_dir", "two_pwm")])
def test_the_wrong_driver_still_stands_still_and_stops(bench_for, real, told):
    gemini = described(base="gemini")
    motors = on_a_pico(first_ukmarsbot()).motors if real == "pwm_dir" else gemini.motors
    bench = bench_for(replace(gemini, motors=motors), f"MOTOR_DRIVER = {told!r}", command=())
    assert bench.is_at_rest() and bench.model.counts() == (0, 0)
    bench.start("PULSE -3000 -3000 500")
    assert bench.model.powered
    bench.send("STOP")
    assert not bench.model.powered


@needs_micropython
def test_a_crash_cuts_the_motors(bench_for):
    bench = bench_for(described(base="gemini"))
    bench.start("MOVE A 7 0")
    bench.poll(0.5)
    bench.run(0.05, b"\x03")  # a damaged byte, not Ctrl-C
    assert bench.model.powered
    with pytest.raises(ProgramError, match="converter has failed"):
        bench.run(0.05, CRASH)
    bench.run(0.01)
    assert not bench.model.powered


@needs_micropython
def test_a_hang_in_a_callback_is_cut_and_reported_once_it_is_over(bench_for):
    bench = bench_for(described(base="gemini"))
    bench.start("MOVE A 7 0")
    bench.poll(0.3)
    bench.board.hang()
    bench.run(0.22)
    assert not bench.model.powered
    bench.run(0.02, RESUME)
    assert bench.poll() == "ERR hung"
    assert not bench.model.powered


def test_a_hung_bus_stops_it_until_the_bus_is_back(bench_for):
    bench = bench_for(described(base="tof-gyro"), command=())
    bench.start("MOVE A 7 0")
    bench.poll(1.2)
    at_mm, bench.board.circuit.i2c.hung = bench.model.y_mm, True
    assert bench.model.speed_mm_s > 250 and bench.poll(0.1) == "ERR sensor"
    bench.run(1)
    assert bench.is_at_rest() and bench.model.y_mm - at_mm < 30
    assert bench.ask("MOVE A 1 0") == "ERR sensor"
    bench.board.circuit.i2c.hung = False
    assert bench.ask("SENSE") == "OK 0 101?"


# Added to config.py: a pause within every twentieth tick, as a collection of garbage makes.
PAUSES = """
import time
from mouse.firmware import Firmware
def tick(firmware, dt_ms, tick=Firmware.tick, count=[0]):
    count[0] += 1
    time.sleep_ms(0 if count[0] % 20 else 35)
    tick(firmware, dt_ms)
Firmware.tick = tick
"""


def test_a_pause_in_a_tick_is_not_taken_for_a_stall(bench_for):
    bench = bench_for(described(base="gemini"), PAUSES, command=())
    assert bench.ask("MOVE A 7 800").startswith("OK 7") and bench.rests_in((0, 7))


def test_a_part_that_holds_sda_is_clocked_free(bench_for):
    bench = bench_for(described(base="tof-gyro"), command=())
    bench.board.circuit.i2c.stick()
    bench.run(0.1)
    assert bench.ask("SENSE") == "OK 0 101?"


def test_an_esp32_with_no_counters_says_so(bench_for):
    older = "import sys\nclass Older: pass\nsys.modules['mouse.encoders'].esp32 = Older"
    with pytest.raises(ProgramError, match=r"needs MicroPython 1\.26"):
        bench_for(described(base="tof-gyro"), f"import mouse.encoders\n{older}", command=())


def test_a_range_with_a_bad_status_is_no_wall(tmp_path):
    model = Model(corridor(16), described(base="tof-gyro"))
    with closing(InterpreterBoard(model, tmp_path, command=())) as board:
        bench = Bench(board, model)
        bench.run(0.8)
        bench.greet()
        fronts = {bench.run(0.03) or bench.ask("RAW").split()[2] for _ in range(80)}
    assert fronts == {"8190"}


def test_both_firmwares_load_the_same_tuning():
    python = sources("micropython")["mouse/parts.py"].decode().split("_TUNING = (")[1].split(")")[0]
    cpp = sources("arduino")["time_of_flight.h"].decode().split("TUNING[]")[1].split("}")[0]
    assert re.findall("[0-9A-F]{4}", python) == re.findall("0x(....)", cpp) != []


def test_an_esp32_reads_its_battery_in_calibrated_volts(bench_for):
    battery = {"battery": {"kind": "battery", "pin": 4, "full_scale_v": 14}}
    robot = described(base="tof-gyro")
    robot = replace(
        robot, sensors=robot.sensors | described(sensors=battery, board="esp32").sensors
    )
    bench = bench_for(robot, command=())
    assert int(bench.ask("RAW").split()[7]) == pytest.approx(bench.model.battery_mv(), rel=0.01)


def test_the_button_held_at_power_on_leaves_the_prompt_free(tmp_path):
    model = Model(corridor(2), described(base="gemini"))
    model.button = True
    with closing(InterpreterBoard(model, tmp_path, command=())) as board:
        Bench(board, model).run(0.1)
        assert board.ended


@pytest.mark.slow
@pytest.mark.parametrize("explorer", [(), ("--explorer", "flood")])
def test_mpremote_gets_the_prompt_for_one_boot(cli, tmp_path, explorer):
    assert cli("robot", "firmware", "micropython", "f", "--model", "gemini", *explorer).code == 0
    model = Model(corridor(8), described(base="gemini"))
    with closing(MicroPythonProcessor(tmp_path / "f", model)) as board:
        bench = Bench(board, model)
        bench.run(1)
        bench.greet()
        bench.start("MOVE A 7 0")
        bench.run(0.1, b"\r\x03")
        assert model.powered
        bench.run(0.5, b"\r\x01")
        assert board.ended and not model.powered
        board.reset()
        bench.run(1)
        assert bench.greet().startswith("OK v1")


def test_a_wall_that_fits_no_cell_means_that_it_is_lost(tmp_path):
    bench = Bench.build("micropython", corridor(3), tmp_path)
    bench.greet()
    bench.start("MOVE A 2 0")
    bench.poll(0.5)
    bench.model.y_mm += 50  # as if the wheels had skidded
    assert bench.poll() == "ERR lost" or bench.ask("SENSE") == "ERR lost"
    assert bench.ask("MOVE B 1 0") == "ERR lost"
    bench.run(1)
    bench.model.place((0, 0), bench.model.maze.heading)
    bench.greet()
    assert bench.ask("MOVE A 1 0") == "OK 1 1010"


@needs_micropython
def test_a_tick_allocates_little(tmp_path):
    write_firmware("micropython", tmp_path)
    command = [MICROPYTHON, Path(__file__).with_name("allocations.py"), tmp_path]
    at_rest, driving = map(int, subprocess.check_output(command).split())
    assert at_rest <= 2 and driving <= 140
