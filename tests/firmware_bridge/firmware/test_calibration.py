"""Calibration of a robot that is nothing like its config, by an operator who does as asked."""

import pytest

import tremaux
from tests.firmware_bridge.calibration.owner import take_up, workshop
from tests.firmware_bridge.firmware.bench import EXAMPLE_SETTINGS, corridor, make_board, slow_on_avr
from tests.sim.physics.robots import first_ukmarsbot
from tremaux.backends.physics import PhysicsRobot
from tremaux.firmware_bridge.calibration.steps import STEPS, run_steps
from tremaux.firmware_bridge.export.configure import ROLES, firmware_settings

ODD = {
    "counts_per_mm": 2.35,
    "track_mm": 72,
    "motor_mm_s_v": 330,
    "spin_mm_s_v": 350,
    "motor_lag_s": 0.12,
    "spin_lag_s": 0.13,
    "friction_v": 0.15,
    "side_reading": 90,
    "front_reading": 620,
    "side_sensor_mm": (48, 14),
    "side_sensor_deg": 62,
    "sensor_error": 0.2,
    "start_error_mm": 1,
    "start_error_deg": 0.5,
}


@slow_on_avr
def test_a_miswired_robot_of_another_build_is_calibrated_and_solves_the_maze(
    firmware, bench_in, tmp_path, request
):
    model = workshop(first_ukmarsbot(**ODD))
    board = make_board(firmware, model, tmp_path)
    request.addfinalizer(board.close)
    rig, hands = take_up(board, model)
    signs = {name: 1 if value > 0 else -1 for name, value in rig.settings.items()}
    wrong = {name: value * signs[name] for name, value in EXAMPLE_SETTINGS.items()}
    rig.save(wrong | {name: -wrong[name] for name in ("left_motor", "right_counts_m")})

    run_steps(rig, hands, STEPS)
    board.reset()
    found = take_up(board, model)[0].settings

    truth = firmware_settings(first_ukmarsbot(**ODD))
    assert [found[name] for name in ("left_motor", "right_motor")] == [1, signs["right_motor"]]
    assert found["left_counts_m"] == pytest.approx(signs["left_counts_m"] * 2350 / 1.013, rel=0.003)
    assert found["right_counts_m"] == pytest.approx(2350 / 0.993, rel=0.003)
    assert found["track_um"] == pytest.approx(72000 * 1.01, rel=0.01)
    assert found["motor_mm_s_v"] == pytest.approx(330, rel=0.05)
    assert found["motor_lag_ms"] == pytest.approx(120, rel=0.15)
    assert found["friction_mv"] == pytest.approx(150, abs=50)
    assert found["side_reach_mm"] == pytest.approx(truth["side_reach_mm"], abs=5)
    for name in "side_range_mm", "front_range_mm":
        assert found[name] == pytest.approx(truth[name], rel=0.1)

    bench = bench_in(tremaux.generate_maze("contest", 5, 1), **ODD)
    take_up(bench.board, bench.model)[0].save(found)
    result = tremaux.run("flood", PhysicsRobot(bench.model, bench.board))
    assert result.outcome == "goal"
    assert not bench.model.touches


def test_only_what_is_saved_survives_a_reboot_until_it_is_forgotten(bench_in):
    bench = bench_in(corridor(2))
    replies = [bench.ask(c) for c in ("SET search_mm_s 250", "SAVE", "SET top_mm_s 500")]
    assert replies == ["OK"] * 3
    for forget, search in (False, "OK 250"), (True, "OK 400"):
        assert not forget or bench.ask("FORGET") == "OK"
        bench.board.reset()
        bench.greet()
        assert (bench.ask("GET search_mm_s"), bench.ask("GET top_mm_s")) == (search, "OK 800")


def test_settings_do_not_change_under_a_rolling_robot(bench_in):
    bench = bench_in(corridor(3))
    bench.ask("MOVE A 1 0")
    assert bench.ask("SET cell_mm 400") == "ERR moving"
    assert bench.rests_in((0, 1))


def test_stop_ends_a_pulse(bench_in):
    bench = bench_in(corridor(3))
    bench.start("PULSE 1000 1000 500")
    assert bench.model.powered
    bench.send("STOP")
    assert not bench.model.powered


@pytest.mark.parametrize(
    ("step", "damage", "message"),
    [
        ("wheels", {"counts": lambda real: (real[0], 0)}, "right encoder counted 0"),
        ("wheels", {"counts": lambda real: (real[0], real[1] // 2)}, "misses counts"),
        ("motors", {"counts": lambda real: real[::-1]}, "turned the other wheel's encoder"),
        ("motors", {"counts": lambda real: (0, 0)}, "left wheel did not turn"),
        ("motors", {"battery_mv": lambda real: 4500}, "power switch"),
        ("sensors", {"light": lambda real: [0, *real[1:]]}, "left side sensor reads only 0"),
        ("sensors", {"light": lambda real: [3 * n for n in real]}, "blinded"),
        ("sensors", {"light": lambda real: real[::-1]}, "order of the sensors' pins"),
        ("sensors", {"light": lambda real: [n + 80 for n in real]}, "Light leaks"),
        ("beams", {"light": lambda real: [180] * 4}, "never saw the wall end"),
    ],
)
def test_a_hardware_fault_is_named_and_nothing_is_saved(tmp_path, step, damage, message):
    model = workshop(first_ukmarsbot())
    board = make_board("micropython", model, tmp_path)
    ((part, spoil),) = damage.items()
    real, measure = getattr(model, part, None), model.measure
    if part == "light":
        model.measure = lambda name: spoil(list(map(measure, ROLES)))[ROLES.index(name)]
    else:
        setattr(model, part, lambda: spoil(real()))
    rig, hands = take_up(board, model)
    with pytest.raises(tremaux.RobotFault, match=message):
        run_steps(rig, hands, [step])
    assert take_up(board, model)[0].settings == firmware_settings(model.description)
