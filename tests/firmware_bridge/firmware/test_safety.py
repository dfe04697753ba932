"""Every way in which the firmware stops."""

from dataclasses import replace
from math import ceil

import pytest

from tests.firmware_bridge.firmware.bench import corridor, field, slow_on_avr


@pytest.fixture
def rolling(bench_in):
    """A bench whose robot is at search speed, early in a long move."""
    bench = bench_in(corridor(12))
    bench.start("MOVE A 11 0")
    assert bench.poll(0.6) is None
    return bench


def stops_within_mm(bench, distance_mm, since_mm):
    bench.run(0.6)
    return bench.is_at_rest() and bench.model.y_mm - since_mm < distance_mm


def test_it_refuses_a_wall_that_it_faces(bench_in):
    bench = bench_in(corridor(2))
    assert bench.ask("MOVE L 1 0") == "ERR blocked 0 110?"
    assert bench.ask("MOVE A 3 800") == "ERR blocked 0 110?"
    assert bench.rests_in((0, 0))


@pytest.mark.parametrize("speed", [0, 800])
def test_it_halts_before_a_wall_that_ends_a_straight(bench_in, speed):
    bench = bench_in(corridor(5))
    assert bench.ask(f"MOVE A 9 {speed}") == "ERR blocked 4 1110"
    assert bench.rests_in((0, 4))


def test_it_does_not_roll_on_into_a_wall_that_it_has_reported(bench_in):
    bench = bench_in(corridor(2))
    assert bench.ask("MOVE A 1 0") == "OK 1 1110"
    assert bench.ask("MOVE A 1 0") == "ERR blocked 0 111?"
    assert bench.rests_in((0, 1))


def test_stop_brakes_at_once(rolling):
    at_mm = rolling.model.y_mm
    assert rolling.send("STOP", link=0x1234)[-1] == "OK"
    assert stops_within_mm(rolling, 30, at_mm)
    assert rolling.poll() == "ERR stopped"
    assert rolling.ask("SENSE") == "OK 0 101?"
    assert rolling.rests_in(rolling.model.cell)


def test_a_stop_in_mid_turn_leaves_it_able_to_go_on(bench_in):
    bench = bench_in(corridor(3))
    bench.start("MOVE B 0 0")
    bench.poll(0.05)
    assert bench.start("STOP")[-1] == "OK"
    assert bench.ask("MOVE A 2 0") == "OK 2 1110"
    assert bench.rests_in((0, 2))


def test_a_new_host_brakes_it(rolling):
    at_mm = rolling.model.y_mm
    rolling.send("HELLO", 0, link=0x1234)
    assert stops_within_mm(rolling, 30, at_mm)


def test_the_button_brakes_at_once(rolling):
    at_mm, rolling.model.button = rolling.model.y_mm, True
    assert rolling.poll(0.05) == "ERR button"
    assert stops_within_mm(rolling, 30, at_mm)
    assert rolling.ask("MOVE A 1 0") == "ERR button"
    rolling.model.button = False
    assert rolling.ask("SENSE") == "OK 0 101?"


def test_a_fault_after_an_early_reply_answers_the_next_move(bench_in):
    bench = bench_in(corridor(4))
    bench.ask("MOVE A 1 0")
    at_mm, bench.model.button = bench.model.y_mm, True
    bench.run(0.05)
    bench.model.button = False
    assert bench.ask("MOVE A 1 0") == "ERR button"
    assert stops_within_mm(bench, 30, at_mm)


def test_it_brakes_for_what_appears_after_an_early_reply(bench_in):
    bench = bench_in(corridor(4))
    bench.ask("MOVE A 1 0")
    for name in "left_front", "right_front":
        bench.model.cover(name, 19)
    assert stops_within_mm(bench, 45, bench.model.y_mm)
    assert bench.ask("SENSE") == "ERR obstacle"


def test_a_stall_cuts_the_motors(rolling):
    rolling.model.jammed = True
    assert rolling.poll(0.15) == "ERR stall"
    assert not rolling.model.powered


def test_a_motor_wired_backwards_is_a_stall_not_a_runaway(bench_in):
    bench = bench_in(replace(field(3, 3), start=(1, 1)))
    bench.ask("SET left_motor -1")
    bench.start("MOVE A 1 0")
    assert bench.poll(0.5) == "ERR stall"
    bench.run(1)
    assert bench.is_at_rest()
    assert bench.model.cell == (1, 1)


def test_a_flat_battery_stops_it_and_keeps_it_still(rolling):
    rolling.model.battery_v = 5.5
    assert rolling.poll(1) == "ERR battery"
    rolling.run(1)
    counts = rolling.model.counts()
    assert rolling.ask("MOVE A 1 0") == rolling.ask("PULSE 2000 2000 100") == "ERR battery"
    assert rolling.is_at_rest()
    assert rolling.model.counts() == counts


@slow_on_avr
@pytest.mark.parametrize("volts", [4.5, 5.5, 5.8, 6.4, 8])
def test_the_battery_reads_true_even_when_it_drags_the_reference_down(bench_in, volts):
    bench = bench_in(corridor(2), battery_v=volts, battery_sag=0)
    bench.run(1.5)
    assert int(bench.ask("RAW").split()[-1]) == pytest.approx(1000 * volts, rel=0.02)
    assert (bench.ask("MOVE A 1 0") == "ERR battery") == (volts < 6)


@pytest.mark.parametrize("gain", [0.7, 1.4])
def test_a_front_wall_is_put_in_its_own_cell_however_bright(bench_in, gain):
    bench = bench_in(corridor(2), wall_reflectance=gain)
    assert bench.ask("SENSE") == "OK 0 101?"
    assert bench.ask("MOVE A 1 0") == "OK 1 1110"


def test_glare_stops_it_and_is_not_taken_for_open_floor(rolling):
    rolling.model.ambient = 950
    assert rolling.poll(1) == "ERR dazzled"
    rolling.run(1)
    counts = rolling.model.counts()
    assert rolling.ask("MOVE A 1 0") == rolling.ask("SENSE") == "ERR dazzled"
    assert rolling.model.counts() == counts and rolling.ask("RAW").startswith("OK")
    rolling.model.ambient = 600  # bright, but a wall still shows
    assert rolling.ask("SENSE") == "OK 0 101?"


def test_a_flash_is_no_glare(rolling):
    rolling.model.ambient = 1000
    assert rolling.poll(0.02) is None
    rolling.model.ambient = 40
    assert rolling.poll(1) is None


def test_a_brief_dip_is_no_flat_battery(rolling):
    rolling.model.battery_v = 5.5
    assert rolling.poll(0.1) is None
    rolling.model.battery_v = 8.0
    assert rolling.poll(1) is None


@slow_on_avr
@pytest.mark.parametrize(("speed", "heard_s"), [(400, 0.2), (400, 0.45), (800, 0.5), (800, 0.65)])
def test_a_silent_host_halts_it_at_the_next_centre_that_it_can_brake_for(bench_in, speed, heard_s):
    bench = bench_in(corridor(12))
    bench.start(f"MOVE A 11 {speed}")
    bench.poll(heard_s)
    bench.run(0.4)
    assert bench.model.speed_mm_s > 0.9 * speed
    bench.run(0.07)  # with the 30 ms that the last poll took, that is 500 ms
    stop_mm = bench.model.y_mm - 90 + speed**2 / (2 * 2000)
    bench.run(1)
    cells = bench.model.cell[1]
    assert ceil((stop_mm - 20) / 180) <= cells <= ceil((stop_mm + 20) / 180)
    assert bench.rests_in((0, cells))
    assert bench.poll() == f"ERR silent {cells} 1010"
    assert bench.ask("MOVE A 1 0") == "OK 1 1010"


def test_frames_of_another_link_do_not_count_as_word_from_the_host(rolling):
    for _ in range(50):
        rolling.send("SENSE", link=0x1234)
    assert rolling.poll().startswith("ERR silent")


def test_a_hung_main_loop_has_its_motors_cut(rolling, firmware):
    if firmware == "micropython":
        rolling.board._firmware.tick(200)  # its timer is in main.py; here the loop comes back late
        assert rolling.poll(0.05) == "ERR hung"
    else:
        rolling.board.hang()
    rolling.run(0.2)
    for _ in range(20):
        assert not rolling.model.powered
        rolling.run(0.05)
