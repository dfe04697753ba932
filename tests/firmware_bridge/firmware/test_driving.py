"""How the firmware drives, judged by where the model really goes."""

from dataclasses import replace
from itertools import islice

import pytest

import tremaux
from tests.firmware_bridge.firmware.bench import corridor, field, slow_on_avr
from tremaux.backends.physics import PhysicsRobot


def test_it_solves_a_maze_without_touching_a_wall(bench_in):
    maze = tremaux.generate_maze("contest", size=6, seed=3)
    bench = bench_in(maze)
    result = tremaux.run("flood", PhysicsRobot(bench.model, bench.board))
    assert result.path == tremaux.run("flood", maze).path
    assert bench.rests_in(result.path[-1])


def test_it_reports_while_rolling_then_halts_at_the_centre(bench_in):
    bench = bench_in(corridor(3))
    assert bench.ask("MOVE A 1 0") == "OK 1 1010"
    assert bench.model.speed_mm_s > 350
    assert bench.rests_in((0, 1))


def test_it_rolls_on_if_the_host_answers_in_time(bench_in):
    bench = bench_in(corridor(6))
    for _ in range(4):
        bench.ask("MOVE A 1 0")
        bench.run(0.03)
        assert bench.model.speed_mm_s > 350


def test_a_long_straight_is_driven_at_the_capped_speed(bench_in):
    bench = bench_in(corridor(16))
    bench.start("MOVE A 15 9999")
    bench.poll(1.5)
    assert bench.model.speed_mm_s == pytest.approx(800, rel=0.05)
    assert bench.poll() == "OK 15 1110"
    assert bench.rests_in((0, 15))


@slow_on_avr
@pytest.mark.parametrize("sign", [-1, 1])
def test_posts_alone_keep_it_on_course(bench_in, firmware, sign):
    mismatch = sign * (0.02 if firmware == "avr" else 0.03)  # see docs/reference/firmware.md
    maze = replace(field(3, 14), start=(1, 0))

    def arrives(seed):
        bench = bench_in(maze, seed=seed, wheel_mismatch=mismatch, wheel_error=0.01)
        return bench.ask("MOVE A 12 0") == "OK 12 0000" and bench.rests_in((1, 12))

    # A few straights in a hundred go astray, and on the AVR any change of timing picks others.
    arrivals = filter(arrives, range(3))
    assert len(list(islice(arrivals, 2))) == 2


def test_it_squares_up_to_a_front_wall(bench_in):
    bench = bench_in(corridor(1), start_error_mm=0, start_error_deg=7, sensor_error=0)
    bench.model.push(-12)
    for _ in range(2):
        assert bench.ask("MOVE A 0 0") == "OK 0 111?"
    assert bench.off_centre_mm() < 3
    assert bench.askew_deg() < 2.5


def test_sensing_does_not_stir_it(bench_in):
    bench = bench_in(corridor(1), start_error_mm=10, start_error_deg=7)
    assert bench.ask("SENSE") == "OK 0 111?"
    assert bench.model.counts() == (0, 0)
    bench.model.push(-25)
    pushed = bench.model.counts()
    bench.ask("SENSE")
    assert bench.model.counts() == pushed


def test_each_turn_faces_the_right_way(bench_in):
    bench = bench_in(corridor(2))
    turns = [bench.ask(f"MOVE {side} 0 0") for side in "LBRR"]
    assert turns == ["OK 0 110?", "OK 0 011?", "OK 0 111?", "OK 0 110?"]


def test_speed_does_not_depend_on_the_battery(bench_in):
    bench = bench_in(corridor(8), motor_mismatch=0, wheel_mismatch=0, start_error_deg=0)
    travelled = []
    for bench.model.battery_v in 9.5, 6.8:
        travelled.append(abs(int(bench.ask("PULSE 1500 1500 400").split()[1])))
        bench.run(1)
    assert travelled[0] == pytest.approx(travelled[1], rel=0.05)
