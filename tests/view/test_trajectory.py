"""Runs with physics: their steps and touches, and their replay in continuous time."""

from dataclasses import replace

import pytest

import tremaux
from tests.view.pages import LIGHT, colour_at, figure
from tests.view.samples import HTML, MAZE, crashed_race, program_log, record, trace
from tremaux.backends.physics import physics_robot
from tremaux.log import Log, read_log
from tremaux.robot.events import Traced
from tremaux.view.shapes import first_wall
from tremaux.view.timeline import Timeline


def test_a_program_gets_its_steps_from_the_cells_that_it_truly_entered():
    steps = Timeline.of(program_log()).steps
    assert [(s.kind, s.y, s.moves, s.seconds) for s in steps] == [
        ("start", 0.5, 0, None),
        ("drive", 1.5, 1, 0.9),
        ("drive", 2.5, 2, 2.7),
        ("halt", 2.5, 2, 4.0),
    ]


def test_a_touch_is_marked_where_and_when_it_happened():
    touch = Timeline.of(program_log()).incidents[0]
    assert touch[:4] == (2, 3.9, "crash", "Touched a wall")
    assert touch.at == pytest.approx((100 / 180, 534 / 180))


def test_an_old_log_shows_a_touch_where_the_body_came_nearest_a_wall():
    started, body, *_ = program_log().events
    there_and_back = trace(0, 1, 90, 494).samples + trace(1.1, 2, 490, 90).samples
    *_, finished = program_log().events
    log = Log({}, MAZE, [started, body, Traced(there_and_back, touched=True), finished])
    touch = next(each for each in Timeline.of(log).incidents if each.kind == "crash")
    assert touch.seconds == 1 and touch.at[1] == pytest.approx(534 / 180, abs=0.01)


@pytest.mark.parametrize("old", [False, True])
def test_a_crashed_run_is_listed_and_has_a_step_for_each_cell(old):
    timeline = Timeline.of(crashed_race(old))
    crashed, scored = timeline.attempts.all
    assert (crashed.title, crashed.result) == ("Run 1" if old else "Run 1, speed", "crashed")
    assert (scored.title, scored.result) == ("Run 2, speed", "3.000 s")
    steps = timeline.steps[crashed.began.step : crashed.ended.step + 1]
    assert [(step.y, step.moves) for step in steps] == [(0.5, 0), (1.5, 0), (2.5, 0), (2.5, 0)]
    assert (scored.began.seconds, scored.ended.seconds) == pytest.approx((12, 15), abs=0.01)
    order = [(each.step, each.seconds) for each in timeline.incidents]
    assert order == sorted(order) and timeline.incidents[0].text == "Touched a wall"


def test_a_speed_run_ends_where_it_is_blocked():
    *events, moved, _, finished = crashed_race().events
    log = Log({}, MAZE, [*events, replace(moved, blocked=True), trace(15, 16, 450, 90), finished])
    run = Timeline.of(log).attempts.all[-1]
    assert (run.result, run.ended.seconds) == ("blocked", pytest.approx(15, abs=0.01))


def test_the_commands_log_replays_as_its_result_says(cli, tmp_path):
    (tmp_path / "ram.py").write_text(
        "def control(robot):\n    print('off')\n    while True:\n        yield 0.6, 0.6\n"
    )
    tremaux.save_maze(MAZE, "maze.txt")
    arguments = "--model", "uno-sonar", "--maze", "maze.txt", "--seconds", 4, "--log", "log"
    result = cli("sim", "ram.py:control", *arguments, "--json").json
    timeline = Timeline.of(read_log("log"))
    entered = [[int(step.x), int(step.y)] for step in timeline.steps if step.kind != "halt"]
    assert entered == result["path"] == [[0, 0], [0, 1], [0, 2]]
    touches = [each.at for each in timeline.incidents if each.text == "Touched a wall"]
    assert len(touches) == result["touches"] > 0
    assert all(min(abs(x - round(x)), abs(y - round(y))) < 0.03 for x, y in touches)  # on a wall
    assert "".join(text for _, text in timeline.trajectory.serial) == result["serial"]


def test_the_path_is_broken_where_the_robot_was_carried():
    lines = Timeline.of(crashed_race()).trajectory.lines_between(0, 15)
    assert all([y for _, y in line] == sorted(y for _, y in line) for line in lines)


def test_a_wall_cuts_a_ray_short():
    assert first_wall(MAZE, (0.5, 0.5), (0.5, 9)) == pytest.approx((0.5, 3))
    assert first_wall(MAZE, (0.5, 0.25), (2.5, 1.75)) == pytest.approx((1.5, 1))
    assert first_wall(MAZE, (0.5, 0.5), (2.5, 0.5)) == (2.5, 0.5)


def test_pose_plots_and_serial_output_keep_to_one_clock(replay, expect):
    page = replay(program_log(), viewport={"width": 1300, "height": 800})
    lines, values = page.locator(".serial li span"), page.locator(".plot b")
    expect(lines).to_have_text(["hello", HTML])
    expect(values.last).to_have_text("–")
    with page.expect_download() as download:
        page.click(".serial .save")
    assert download.value.path().read_text() == f"hello\n{HTML}\n"
    page.locator("#seek").fill("0.85")
    expect(lines).to_have_text(["hel"])
    expect(values).to_have_text(["0.20", "-0.50", "100", "100", "320"])
    assert page.evaluate("player.runs[0].pose.y") == pytest.approx(175 / 180, abs=1e-3)
    in_cone, behind_wall, beside = (colour_at(page, x, 2.6) for x in (0.7, 1.1, 0.05))
    assert in_cone != beside == behind_wall == LIGHT["fog"]
    page.keyboard.press(".")
    assert page.evaluate("player.position") == pytest.approx(0.87)
    plot = page.locator(".plot canvas").first
    width = plot.bounding_box()["width"]
    plot.click(position={"x": 34 + (width - 36) * 0.75, "y": 20})
    expect(figure(page, "Time")).to_have_text("3.0 of 4.0 s")
    assert colour_at(page, 100 / 180, 534 / 180) != LIGHT["wrong"]
    page.keyboard.press("n")
    assert colour_at(page, 100 / 180, 534 / 180) == LIGHT["wrong"]


def test_it_plays_in_real_time(replay):
    page = replay(program_log())
    play = """() => {
        player.jump(0);
        player.playing = true;
        for (let ms = 0; ms <= 1500; ms += 100) player.frame(ms);
        return player.position;
    }"""
    assert page.evaluate(play) == pytest.approx(1.5)


def test_a_servo_turns_its_beam(replay):
    log = program_log()
    log.events.insert(2, Traced((), aims=((0.5, 0, -90.0),)))
    page = replay(log)
    page.locator("#seek").fill("0.4")
    assert colour_at(page, 1.9, 0.95) == LIGHT["fog"]
    page.locator("#seek").fill("0.5")
    assert colour_at(page, 1.9, 0.85) != LIGHT["fog"]
    assert Timeline.of(log).trajectory.beams_at(0.5)[0].degrees == -90


def test_a_crash_can_be_stepped_through(replay, expect):
    page = replay(crashed_race())
    runs, under_way = page.locator(".attempts li"), page.locator(".notices span")
    expect(runs).to_have_text(["Run 1, speedcrashed", "Run 2, speed3.000 s"])
    runs.first.click()
    expect(under_way).to_have_text("Run 1, speed · 0.00 s")
    for doing in "Drove north into (0, 1)", "Drove north into (0, 2)", "Ended near (0, 2)":
        page.keyboard.press("ArrowRight")
        expect(page.locator(".doing")).to_have_text(doing)
        expect(runs.first).to_have_class("current")
    expect(under_way).to_have_text("Run 1, speed: crashed")
    page.keyboard.press("ArrowRight")
    expect(under_way).to_have_text("Run 2, speed · 0.00 s")


def test_two_trajectories_keep_level_by_time_and_a_mixed_pair_by_move(replay, expect):
    page = replay(program_log(), crashed_race())
    page.locator("#seek").fill("3.5")
    expect(figure(page, "Time")).to_have_text(["3.5 of 4.0 s", "3.5 of 15.0 s"])
    page = replay(record("flood", physics_robot(MAZE)), record("flood"))
    page.evaluate("player.showMove(2)")
    expect(figure(page, "Move")).to_contain_text(["2 of", "2 of"])
