"""The host's rules, with no process involved."""

from itertools import pairwise

import pytest
from hypothesis import given
from hypothesis import strategies as st

from tests.programs.mms.helpers import HOOK, OPEN, TO_THE_GOAL, hosted, talk
from tremaux import InputError, parse_maze
from tremaux.log.scene import Scene
from tremaux.programs.mms.host import Ended
from tremaux.programs.mms.program import split_command
from tremaux.programs.mms.protocol import DRAWING, HALF_STEPS, TURNS, WALL_QUERIES
from tremaux.robot.compass import heading_between
from tremaux.robot.events import Cleared, Mapped, Noted, Placed, Posed, Started

TOTALS = "getStat total-distance;getStat total-effective-distance"


def test_a_solved_maze_is_scored():
    host = hosted()
    assert talk(host, "getStat score;getStat best-run-turns") == ["2000", "-1"]
    assert set(talk(host, TO_THE_GOAL)) == {"ack"}
    assert talk(host, f"{TOTALS};getStat best-run-turns;getStat score") == ["16", "13", "4", "18.7"]


@pytest.mark.parametrize(("scoring", "totals"), [("1.2.0", ["10", "6"]), ("1.1.0", ["2", "2"])])
def test_a_crash_is_charged_as_asked_or_in_cells_travelled(scoring, totals):
    assert talk(hosted(scoring=scoring), f"moveForward 5;{TOTALS}") == ["crash", *totals]


def test_the_old_score_discounts_after_the_second_cell():
    corridor = "o---" * 6 + "o\n|" + " " * 21 + "G |\n" + "o---" * 6 + "o\n"
    host = hosted(corridor, scoring="1.1.0")
    assert talk(host, f"turnRight;moveForward 5;{TOTALS};getStat score")[2:] == ["5", "3.5", "3.95"]


def test_wall_queries_reach_as_far_as_asked_and_meet_posts():
    queries = "wallFront 4;wallFront 5;wallBack;wallFrontRight;moveForwardHalf;wallFrontRight"
    assert talk(hosted(OPEN), queries) == ["false", "true", "true", "true", "ack", "false"]


def test_a_diagonal_passes_through_the_cells_that_it_cuts():
    host = hosted(OPEN)
    talk(host, "turnRight;moveForwardHalf 3;turnLeft;turnLeft45;moveForwardHalf 3")
    assert host.world.path == [(0, 0), (1, 0), (2, 0), (1, 0), (1, 1), (0, 1), (0, 2)]


def test_reset_is_pressed_after_a_crash_and_costs_the_next_run():
    host = hosted(reset_on_crash=True)
    replies = talk(host, "wasReset;moveForward 3;wasReset;ackReset;wasReset;moveForward")
    assert replies == ["false", "crash", "true", "ack", "false", "ack"]
    assert talk(host, "getStat current-run-effective-distance") == ["17"]
    assert (host.world.path, host.world.moves) == ([(0, 0), (0, 1), (0, 2), (0, 0), (0, 1)], 3)


def test_reset_is_pressed_once_at_a_chosen_move_even_in_mid_straight():
    replies = talk(hosted(reset_at_moves=(1,)), "wasReset;moveForward 2;wasReset;ackReset;" * 2)
    assert replies[::2] == ["false", "true", "false", "false"]


@pytest.mark.parametrize("motion", ["turnLeft45", "moveForward 0", "ackReset"])
def test_every_motion_counts_towards_the_limit_and_drawing_does_not(motion):
    host = hosted(max_motions=3)
    assert len(talk(host, f"setColor 0 0 r;setText 0 0 x;{motion};" * 3 + "wallLeft")) == 4
    with pytest.raises(Ended, match="limit of 3 motions"):
        talk(host, motion)


@pytest.mark.parametrize(
    ("line", "advice"),
    [
        ("turnRight 90", "takes no argument"),
        ("moveforward", "Did you mean moveForward?"),
        ("Running...", "standard error"),
        ("", "no command"),
        ("getStat Score", "total-distance"),
        ("wallFront 1 2", "one number"),
        ("setColor 0 0 red", "X Y C"),
        ("setWall a 0 n", "X Y D"),
        ("setText 0 0", "X Y TEXT"),
        ("setText  0 0 x", "single spaces"),
        (" clearAllText", "begin with a space"),
    ],
)
def test_an_invalid_line_gets_no_reply_and_is_named(line, advice):
    host = hosted()
    assert talk(host, f"setText 0 0 x;{line};mazeWidth") == ["3"]
    [invalid] = host.invalid
    assert (invalid.line, invalid.text) == (2, line)
    assert advice in invalid.why


def test_a_flood_of_drawing_is_logged_as_its_net_change():
    events = []
    host = hosted(watchers=[events.append])
    frame = "clearAllText;setText 0 0 a b;setText 1 0 {};setColor 2 2 G;setText 9 9 out;"
    talk(host, "".join(map(frame.format, range(500))) + "setWall 1 0 w;turnLeft")
    talk(host, frame.format(499) + "turnLeft;clearAllColor;clearText 0 0;clearWall 0 0 e;turnLeft")
    assert [event for event in events if not isinstance(event, Posed)] == [
        Noted("color", (((2, 2), "#004d00"),)),
        Noted("text", (((0, 0), "a b"), ((1, 0), "499"))),
        Noted("wall", ((((0, 0), (1, 0)), 1),)),
        Cleared("color"),
        Noted("text", (((0, 0), None),)),
        Noted("wall", ((((0, 0), (1, 0)), None),)),
    ]


def test_crashes_and_resets_are_events():
    events = []
    talk(hosted(watchers=[events.append]), "turnRight45;moveForward;ackReset")
    assert events == [
        Posed(0.5, 0.5, 45),
        Posed(0.5, 0.5, 45, crashed=True),
        Placed((0, 0), 1),
        Posed(0.5, 0.5, 0),
    ]


NAMES = [*WALL_QUERIES, *TURNS, *list(HALF_STEPS) * 6, *DRAWING, b"ackReset", b"getStat"]
WORDS = st.sampled_from([b"1", b"2", b"3", b"-1", b"n", b"9" * 5000, b"\xff", b"score", b"\r"])
LINES = st.builds(
    lambda name, words: b" ".join([name, *words]),
    st.sampled_from(NAMES),
    st.just([]) | st.lists(WORDS, max_size=3),
)


@given(st.lists(LINES, min_size=40, max_size=120), st.sampled_from([HOOK, OPEN]), st.integers(1, 9))
def test_any_traffic_in_any_pieces_gives_the_same_replies_and_true_events(lines, text, piece):
    data, maze, events = b"\n".join(lines) + b"\n", parse_maze(text), []
    scene = Scene(maze)
    host = hosted(text, [scene, events.append])
    scene(Started("", host.world.brief, None))
    piece *= 1 + len(data) // 2000
    replies = b"".join(host.feed(data[at : at + piece]) for at in range(0, len(data), piece))
    host.flush()
    assert replies == hosted(text).feed(data)
    assert scene.path == host.world.path
    assert not scene.misreads
    for a, b in pairwise(scene.path[host.world.placed_at :]):
        assert not maze.wall(a, heading_between(a, b))
    for event in events:
        if isinstance(event, Mapped):
            assert all(maze.wall(cell, heading) == wall for cell, heading, wall in event.walls)


@pytest.mark.parametrize(
    ("command", "arguments"),
    [
        (r"C:\mice\a.exe  -v", [r"C:\mice\a.exe", "-v"]),
        (r'"C:\Program Files\py.exe" Main.py', [r"C:\Program Files\py.exe", "Main.py"]),
        ("python 'my mouse.py' $HOME #1 *", ["python", "my mouse.py", "$HOME", "#1", "*"]),
        ("python O'Brien/Main.py", ["python", "O'Brien/Main.py"]),
    ],
)
def test_commands_are_split_without_a_shell(command, arguments):
    assert split_command(command) == arguments


@pytest.mark.parametrize("command", ["", "  ", 'python "Main.py'])
def test_an_empty_or_unclosed_command_is_bad_input(command):
    with pytest.raises(InputError):
        split_command(command)
