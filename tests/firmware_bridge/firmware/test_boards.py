"""What is peculiar to the Arduino sketches, or to a MicroPython board."""

import json
import shutil
import subprocess
from contextlib import closing

import pytest

import tremaux
from tests.firmware_bridge.firmware.bench import (
    EXAMPLE_SETTINGS,
    Bench,
    corridor,
    flash_image,
    needs_avr,
)
from tests.sim.physics.robots import first_ukmarsbot
from tremaux.backends.firmware import firmware_processor, sketch_processor
from tremaux.backends.physics import PhysicsRobot, firmware_device
from tremaux.firmware_bridge.export.configure import firmware_settings
from tremaux.firmware_bridge.export.settings import LIMITS, OPTIONAL
from tremaux.firmware_bridge.export.sources import sources, write_firmware
from tremaux.firmware_bridge.firmware.micropython.mouse.settings import Settings
from tremaux.sim.physics.model import Model
from tremaux.sim.physics.parts.ukmarsbot import UKMARSBOT

MAZE = tremaux.generate_maze("contest", size=5, seed=1)


def solves(model, board):
    with closing(board):
        result = tremaux.run("flood", PhysicsRobot(model, board))
    return result.outcome == "goal" and not model.touches


def on_bench(board, model):
    bench = Bench(board, model)
    bench.greet()
    return bench


@pytest.fixture
def model():
    return Model(corridor(8), first_ukmarsbot())


@needs_avr
def test_the_sketch_fits_the_atmega328p_with_room_to_spare(model):
    assert len(flash_image(sources("arduino"))) <= 28 * 1024
    with closing(firmware_processor("avr", model)) as board:
        bench = on_bench(board, model)
        for command in "MOVE A 9 800", "MOVE B 1 0", "SENSE", "RAW", "PULSE 0 0 50", "SAVE":
            bench.start(command)
            bench.send("HELLO")
            bench.poll()
        assert 500 < board.ram_used() <= 1850


@needs_avr
def test_both_firmwares_have_the_same_settings_and_limits(model):
    settings = firmware_settings(model.description)
    assert settings.keys() == LIMITS.keys()
    with closing(firmware_processor("avr", model)) as board:
        bench = on_bench(board, model)
        for name, (low, high) in LIMITS.items():
            assert int(bench.ask(f"GET {name}")[3:]) == settings[name]
            replies = [bench.ask(f"SET {name} {value}") for value in (low - 1, low, high, high + 1)]
            assert replies == ["ERR args", "OK", "OK", "ERR args"], name


@pytest.mark.slow
@needs_avr
def test_the_sketch_drives_as_it_ships_with_an_empty_eeprom():
    model = Model(MAZE, UKMARSBOT)
    assert solves(model, firmware_processor("avr", model))


@pytest.mark.slow
@needs_avr
def test_the_sketch_drives_with_the_three_sensor_board():
    model = Model(MAZE, first_ukmarsbot(front_sensor_mm=(56, 0)))
    assert solves(model, firmware_processor("avr", model))


@needs_avr
def test_the_skeleton_keeps_the_protocol_and_touches_no_motor(model):
    with closing(sketch_processor(model, sources("skeleton"), "avr")) as board:
        bench = on_bench(board, model)
        assert bench.ask("SENSE") == "OK 0 000?"
        assert bench.ask("MOVE L 3 0") == "OK 3 000?"
        assert bench.ask("RAW") == "ERR unsupported"
        bench.start("MOVE A 200 0")
        assert bench.run(1)[0].body.startswith("ERR silent 5 000?")
        bench.start("MOVE A 200 0")
        assert bench.send("STOP") == ["ERR stopped", "OK"]
    assert model.counts() == (0, 0)


@pytest.mark.skipif(not shutil.which("c++"), reason="needs a C++ compiler")
def test_the_link_library_is_plain_cpp_with_no_heap(tmp_path):
    write_firmware("skeleton", tmp_path / "sketch")
    flags = ["-std=c++11", "-Wall", "-Wextra", "-Wpedantic", "-Werror", "-O2", "-S", "-o-"]
    assembly = subprocess.check_output(["c++", *flags, tmp_path / "sketch" / "TremauxLink.cpp"])
    assert b"crc16" in assembly
    assert not any(name in assembly for name in (b"alloc", b"_Znw", b"_Zna"))


def test_missing_packages_are_named(monkeypatch):
    monkeypatch.setenv("PATH", "")
    with pytest.raises(tremaux.InputError, match=r"apt install gcc gcc-avr.* arduino-builder"):
        firmware_device("avr", MAZE)


def test_an_unknown_firmware_gets_a_suggestion():
    with pytest.raises(tremaux.InputError, match="Did you mean 'arduino'"):
        firmware_device("ardino", MAZE)


@pytest.mark.parametrize(
    "saved", ["", "{", "[]", '{"settings": 3}', '{"settings": {"cell_mm": 1}}']
)
def test_a_damaged_settings_file_gives_the_config(saved):
    assert Settings(EXAMPLE_SETTINGS, saved).values == OPTIONAL | EXAMPLE_SETTINGS


def test_a_settings_file_from_a_later_release_gives_what_is_known():
    saved = json.dumps({"version": 2, "settings": {"gyro": 1, "cell_mm": 200}})
    assert Settings(EXAMPLE_SETTINGS, saved).values == OPTIONAL | EXAMPLE_SETTINGS | {
        "cell_mm": 200
    }
