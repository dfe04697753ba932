"""The Python control code on tape. It must pass the tests of the C++, which is its reference."""

import pytest

import tremaux
from tests.firmware_bridge.firmware.arduino.line.test_line import (  # noqa: F401
    LOOP,
    UNO_LINE,
    bench_in,
    test_a_landmark_between_two_centres_leaves_it_lost,
    test_a_spin_speed_that_is_off_does_not_make_it_miscount,
    test_an_explorer_finds_the_finish_inside_a_loop,
    test_being_lifted_is_not_taken_for_the_finish,
    test_it_counts_a_long_first_straight_if_it_spins_as_described,
    test_it_counts_an_unmarked_straight_on_a_battery_that_is_a_tenth_off,
    test_it_does_not_set_off_with_its_sensors_dazzled,
    test_it_halts_at_a_centre_when_the_host_falls_silent,
    test_it_reports_junctions_ends_and_the_finish,
    test_it_stays_still_until_it_is_asked_to_move,
    test_the_button_stops_it,
    test_the_host_does_not_claim_a_goal_with_no_finish,
)
from tremaux.backends import firmware as backend
from tremaux.backends.physics import physics_robot


@pytest.fixture
def firmware():
    return "micropython"


def test_it_is_the_default_only_with_no_compiler(monkeypatch):
    monkeypatch.setattr(backend, "find_spec", lambda name: True)
    assert backend.usual_firmware(UNO_LINE) == "arduino"
    monkeypatch.setattr(backend, "find_spec", lambda name: None)
    robot = physics_robot(LOOP, UNO_LINE)
    assert robot.firmware == "micropython" and tremaux.run("stack", robot).solved
