from dataclasses import replace

import pytest
from hypothesis import given
from hypothesis import strategies as st

import tremaux
from tests.view.samples import MAZE, Misreading, record, scribbler
from tremaux import Heading, Motion, Side
from tremaux.backends.physics import physics_robot
from tremaux.log import Log
from tremaux.log.scene import Scene, spot_of
from tremaux.robot.compass import UNSEEN
from tremaux.robot.events import Cleared, LinkHealth, Moved, Noted, Placed, Posed
from tremaux.view.frame import Frame
from tremaux.view.layers import MAP, TRAIL
from tremaux.view.shapes import racing_line
from tremaux.view.timeline import Timeline, title_suffixes


def after_start(*events):
    return Timeline.of(Log({}, MAZE, [record("tremaux").started, *events]))


def test_each_move_is_a_step_with_its_reading():
    steps = Timeline.of(record("tremaux")).steps
    assert [(step.x - 0.5, step.y - 0.5) for step in steps] == tremaux.run("tremaux", MAZE).path
    assert [step.moves for step in steps] == list(range(len(steps)))
    assert [step.reading for step in steps[:3]] == ["0011", "0001", "1101"]


@given(st.sampled_from(["tremaux", "stack", "flood"]), st.integers(0, 99), st.floats(0, 1))
def test_any_moment_shows_what_the_mouse_knew_then(explorer, seed, share):
    maze = tremaux.generate_maze("braided", 5, seed)
    log = record(explorer, tremaux.GridRobot(maze, false_wall=0.05, seed=seed))
    timeline, scene = Timeline.of(log), Scene(maze)
    move = round(share * timeline.steps[-1].moves)
    frame = Frame(timeline)
    frame.seek(timeline.now)
    frame.seek(timeline.at_move(move))
    for event in log.events:
        if isinstance(event, Moved) and len(scene.path) - 1 + len(event.cells) > move:
            break
        scene(event)
    assert frame.layers[MAP] == {spot_of(p): w for p, w in scene.walls.items() if w is not None}
    for name, layer in list(zip(timeline.layers.names, frame.layers, strict=True))[TRAIL + 1 :]:
        if name != "marks":  # which have a test of their own
            assert layer == {spot_of(p): note for p, note in scene.notes.get(name, {}).items()}


def test_tremauxs_marks_count_the_walks_so_far():
    frame = Frame(
        timeline := Timeline.of(record("tremaux", tremaux.generate_maze("braided", 5, 1)))
    )
    for move in range(timeline.steps[-1].moves + 1):
        frame.seek(timeline.at_move(move))
        assert frame.layers[timeline.layers.names.index("marks")] == frame.layers[TRAIL]


def test_runs_side_by_side_never_share_a_label():
    def labels(*runs):
        return title_suffixes([Timeline.of(log, source) for log, source in runs])

    grid, physics = record("flood"), record("flood", physics_robot(MAZE))
    assert labels((grid, "a"), (record("stack"), "b")) == ["", ""]
    assert labels((grid, "a"), (physics, "b")) == [" (grid)", " (physics, micropython firmware)"]
    assert labels((grid, "a"), (grid, "b")) == [" (a)", " (b)"]
    assert labels((grid, "a"), (grid, "a")) == labels((grid, ""), (grid, "b")) == [" (1)", " (2)"]


def test_a_misread_is_marked_where_and_when_it_happened():
    misread = Timeline.of(record("tremaux", Misreading(MAZE))).incidents[0]
    assert misread == (2, None, "misread", "False wall south of (0, 2)", (0.5, 2))


def test_crashes_and_link_trouble_are_marked():
    timeline = after_start(
        Moved(Motion((Side.LEFT,)), (), Heading.WEST, UNSEEN, blocked=True),
        Posed(0.5, 0.5, 270, crashed=True),
        LinkHealth(5, 0, 0, 2.0),
        LinkHealth(6, 2, 1, 2.0),
        Placed((0, 0), Heading.NORTH),
    )
    assert [(each.kind, each.at) for each in timeline.incidents] == [
        ("crash", (0, 0.5)),
        ("link", None),
        ("placed", None),
    ]


def test_an_mms_diagonal_is_driven_straight():
    timeline = after_start(
        Moved(Motion((Side.AHEAD,)), ((0, 1),), Heading.NORTH, UNSEEN),
        Posed(0.5, 1, 0),
        Posed(0.5, 1, 45),
        Moved(Motion((Side.RIGHT, Side.LEFT)), ((1, 1), (1, 2)), Heading.NORTH, UNSEEN),
        Posed(1.5, 2, 45),
    )
    poses = [step[:3] for step in timeline.steps[1:]]
    assert poses == [(0.5, 1, 0), (0.5, 1, 45), (1, 1.5, 45), (1.5, 2, 45)]


def test_a_speed_run_keeps_to_the_racing_line():
    motion = Motion((Side.AHEAD, Side.RIGHT, Side.LEFT), style="diagonal")
    steps = after_start(Moved(motion, ((0, 1), (1, 1), (1, 2)), Heading.NORTH, UNSEEN)).steps
    assert [step[:3] for step in steps[1:]] == [(0.75, 1.25, 45), (1.25, 1.75, 45), (1.5, 2.5, 0)]


def test_a_long_motion_shares_its_trajectory_among_its_cells():
    @tremaux.runs_on
    def up_and_down(mouse):
        yield from (Side.AHEAD, Side.AHEAD, Motion((Side.BACK, Side.AHEAD)))

    timeline = Timeline.of(record(up_and_down, physics_robot(MAZE)))
    moves = [step for step in timeline.steps if step.kind == "move"]
    for step in moves[:4]:  # the firmware reports a cell a little before its axle is in it
        assert timeline.trajectory.at(step.seconds)[1:3] == pytest.approx(step[:2], abs=0.75)
    assert moves[1].seconds < moves[2].seconds < moves[3].seconds


def test_rewriting_a_layer_costs_nothing():
    notes = Noted("text", (((0, 0), "a"), ((1, 1), "b")))
    moves = [event for n in range(9) for event in (Posed(0.5, 0.5, n + 1), Cleared(), notes)]
    assert len(after_start(notes, *moves).layers.changes) == 1 + 2  # a visit, and two notes


def test_only_colours_get_into_the_colour_layer():
    frame = Frame(timeline := Timeline.of(record(scribbler)))
    frame.seek(timeline.now)
    assert frame.layers[timeline.layers.names.index("color")] == {(1, 3): "#ff0000"}


def test_a_staircase_becomes_a_diagonal():
    line = racing_line([(0, 0), (0, 1), (1, 1), (1, 2)])
    assert line == [(0.5, 0.5), (0.5, 1), (1, 1.5), (1.5, 2), (1.5, 2.5)]


def test_a_title_leaves_out_the_explorers_folder():
    started = replace(record("tremaux").started, explorer="/home/ann/my work/mouse.py:explore")
    assert Timeline.of(Log({}, None, [started])).title == "mouse.py:explore"
