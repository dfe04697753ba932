"""Runs one project on each family, and holds it to the reference manuals' arithmetic."""

import shutil
from contextlib import closing
from pathlib import Path

import pytest

from tests.emulators.running import needs_zig, run, values
from tests.firmware_bridge.firmware.bench import corridor, described
from tremaux.emulators.sketch.files import write_file
from tremaux.programs.kinds import open_program
from tremaux.sim.physics.model import Model

pytestmark = needs_zig

ROBOT = {
    "base": "uno-sonar",
    "board": "stm32",
    "motors": {"left": {"forward": "PA8", "back": "PA11"}, "right": {"pwm": "PB0", "dir": "PB12"}},
    "encoders": {"left": {"a": "PB6", "b": "PB7"}, "right": {"a": "PB13"}},
    "counts_per_mm": 4,
    "sensors": {
        "front": {"kind": "ultrasonic", "at_mm": [0, 0], "trigger": "PB14", "echo": "PA0"},
        "left": {"kind": "infrared", "at_mm": [0, 0], "deg": 90, "pin": "PA4", "emitter": "PB1"},
        "battery": {"kind": "battery", "pin": "PA5", "full_scale_v": 10},
        "button": {"kind": "button", "pin": "PD2"},
        "gyro": {"kind": "mpu6050"},
        "imu": {
            "kind": "mpu6500",
            "cs": "PB15",
            "spi": {"sck": "PB3", "mosi": "PB5", "miso": "PB4"},
        },
    },
    "i2c": {"sda": "PB11", "scl": "PB10"},
    "lost_echoes": 0,
}
HCLK_HZ = {"f1": 72e6, "f4": 96e6, "l4": 80e6}
# The ADC's clock, and its cycles for one conversion.
CONVERSIONS_HZ = {"f1": 12e6 / 252, "f4": 24e6 / 492, "l4": 20e6 / 260}
every_family = pytest.mark.parametrize("family", HCLK_HZ)


@pytest.fixture
def family():
    return "f4"


@pytest.fixture
def model():
    return Model(corridor(3), described(**ROBOT))


@pytest.fixture
def mouse(family, model, tmp_path):
    shutil.copytree(Path(__file__).with_name("mouse"), tmp_path, dirs_exist_ok=True)
    write_file(tmp_path / "Core/Inc/chip.h", f'#include "stm32{family}xx_hal.h"\n')
    if family == "f4":
        write_file(tmp_path / "Core/Inc/stm32f4xx_hal_conf.h", "#define HSE_VALUE 25000000\n")
    with closing(open_program(tmp_path, model)) as board:
        assert values(board, 0.02) == {"saved": "-1", "watchdog": "0"}
        yield board


def ask(mouse, letter, seconds=0.02):
    return {name: int(value) for name, value in values(mouse, seconds, letter.encode()).items()}


@every_family
def test_clocks_and_prescalers_give_the_true_rates(mouse, family):
    seen = ask(mouse, "t", 0.15)
    assert seen["cycles"] == pytest.approx(HCLK_HZ[family] / 10, rel=1e-3)
    # A timer on a divided bus runs at twice that bus's clock.
    assert seen["ticks"] == pytest.approx(HCLK_HZ[family] / 2 / 4000 / 10, abs=1)
    assert 5_000 < seen["empty_loop"] < 20_000
    assert not mouse.causes()


@every_family
def test_pwm_drives_and_encoders_count(mouse, model):
    ask(mouse, "d", 0.1)
    assert model.counts() == (0, 0)
    assert any(
        "TIM1's channel 1 is given a duty, but is never started" in w for w in mouse.causes()
    )
    ask(mouse, "m", 0.5)
    left, right = model.counts()
    seen = ask(mouse, "n")
    assert left > 100
    assert right == pytest.approx(left, rel=0.2)
    assert seen["count"] == pytest.approx(left, abs=10)
    assert seen["edges"] == pytest.approx(right / 4, abs=4)
    assert not any("given a duty" in warning for warning in mouse.warnings())


@every_family
def test_the_adc_is_polled_scans_by_dma_and_follows_a_timer(mouse, model, family):
    seen = ask(mouse, "a", 0.15)
    assert seen["buffers"] == pytest.approx(CONVERSIONS_HZ[family] / 20 / 10, abs=2)
    assert seen["battery"] == pytest.approx(model.battery_mv() / 10_000 * 4095, rel=0.05)
    assert seen["lit"] - seen["dark"] == pytest.approx(180 * 4, rel=0.3)


@pytest.mark.parametrize("family", ["l4"])
def test_the_adc_injects_reads_its_reference_and_waits_to_be_read(mouse, model):
    seen = ask(mouse, "j")
    battery = model.battery_mv() / 10_000 * 4095
    expected = {"injected": battery, "supply_mv": 3300, "second": battery}
    assert seen == pytest.approx(expected, rel=0.02)


@pytest.mark.parametrize("family", ["l4"])
def test_the_crc_unit_gives_the_standard_check_values(mouse):
    seen = {name: value & 0xFFFFFFFF for name, value in ask(mouse, "c").items()}
    assert seen == {"word": 0xDF8A8A2B, "zip": 0xCBF43926, "xmodem": 0x31C3}


def test_a_program_that_waits_for_its_usb_host_gets_one(mouse):
    assert ask(mouse, "u") == {"usb": 1}


def test_one_timers_output_gates_another(mouse):
    assert ask(mouse, "o")["open_us"] == pytest.approx(2500, abs=20)


@every_family
def test_input_capture_times_an_echo(mouse):
    assert ask(mouse, "p", 0.05)["echo_us"] == pytest.approx(5.83 * 744, rel=0.03)


@every_family
def test_i2c_waits_or_interrupts(mouse):
    assert ask(mouse, "i") == {"identities": 2 * 0x68, "at_once": 0, "nobody": 1}


@every_family
def test_spi_reaches_the_part_that_is_selected(mouse):
    run(mouse, 0.1)  # it takes a while to start
    assert ask(mouse, "g") == {"identity": 0x70}


@every_family
def test_a_pin_on_port_d_is_pulled_up(mouse, model):
    assert ask(mouse, "b") == {"button": 1}
    model.inputs["button"] = 1
    run(mouse, 0.02)
    assert ask(mouse, "b") == {"button": 0}


@every_family
def test_flash_outlasts_the_watchdogs_reset(mouse):
    assert ask(mouse, "s", 0.7) == {"saved": 1234, "watchdog": 1}


def test_flash_outlasts_being_put_back(mouse):
    assert ask(mouse, "s", 0.57) == {}  # the watchdog is not yet due
    mouse.reset()
    assert values(mouse, 0.02) == {"saved": "1234", "watchdog": "0"}


@pytest.mark.parametrize(
    ("letter", "reason", "hangs"),
    [
        ("C", "TIM5 is used while its clock is off", False),
        ("L", "changes the flash before HAL_FLASH_Unlock()", False),
        ("D", "waits for the HAL's tick inside TIM6_IRQHandler()", True),
        ("F", "TIM6_IRQHandler() is due again as soon as it ends", True),
        ("H", "has no EXTI0_IRQHandler()", True),
        ("W", "DWT->CYCCNT never counts", True),
        ("T", "TIM2's count is read, but the timer is never started", True),
        ("E", "it called Error_Handler()", True),
    ],
)
def test_what_fails_on_the_chip_fails_with_the_reason(mouse, letter, reason, hangs):
    assert ask(mouse, letter, 0.25).get("period", 0) == 0
    assert any(reason in warning for warning in mouse.causes())
    assert bool(ask(mouse, "b")) != hangs


def test_a_delay_works_in_an_interrupt_that_the_tick_preempts(mouse):
    assert "HAL_TIM_PeriodElapsedCallback() is never called" in mouse.warnings()[0]
    ask(mouse, "P")
    ask(mouse, "D", 0.25)
    assert ask(mouse, "b") == {"button": 1}
    assert not mouse.causes()
