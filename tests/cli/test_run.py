import sys

import pytest

import tremaux
from tests.command import finish
from tests.contract import MAZE
from tests.firmware_bridge.link.devices import Rigged
from tremaux.firmware_bridge.link.virtual import VirtualPort


@pytest.fixture
def mine(cli, tmp_path):
    """Runs an explorer that goes one cell north and then does `body`."""
    tremaux.save_maze(MAZE, tmp_path / "maze.txt")

    def run(body, *flags):
        source = (
            f"from tremaux import Side\ndef explore(mouse):\n    yield Side.AHEAD\n    {body}\n"
        )
        (tmp_path / "mine.py").write_text(source)
        return cli("run", "--maze", "maze.txt", "--explorer", "mine.py:explore", *flags)

    return run


def test_the_demo_as_json(cli):
    demo = cli("run", "--json")
    result = tremaux.run("tremaux", tremaux.generate_maze("contest", size=16, seed=7))
    assert (demo.code, demo.err) == (0, "")
    for key in "outcome", "moves", "moves_to_goal", "turns", "shortest_moves":
        assert demo.json[key] == getattr(result, key)
    assert list(map(tuple, demo.json["route"])) == result.route


def test_the_drawing_and_summary(cli, tmp_path):
    tremaux.save_maze(MAZE, tmp_path / "maze.txt")
    assert cli("run", "--maze", "maze.txt", "--explorer", "stack").out.splitlines()[1:8] == [
        "┌───────────┐",
        "│         ▲G│",
        "│   ╶───┐ ↑ │",
        "│ 1 → 2 │ 5 │",
        "│ ↑ ╷ ↓ ╵ ↑ │",
        "│ S │ 3 → 4 │",
        "└───┴───────┘",
    ]
    assert (
        "6 moves, 2 more than the shortest (4)"
        in cli("run", "--maze", "maze.txt", "--explorer", "stack").out
    )


@pytest.mark.parametrize("encoding", ["ascii", "cp1252"])
def test_piped_and_without_unicode_it_is_plain_ascii(spawn, tmp_path, encoding):
    tremaux.save_maze(MAZE, tmp_path / "迷路.txt")
    shown = finish(
        spawn("run", "--maze", "迷路.txt", "--watch", env={"PYTHONIOENCODING": encoding})
    )
    assert shown.code == 0 and shown.out.isascii() and "\x1b" not in shown.out
    assert "+---+---+---+" in shown.out and "move 4:" in shown.out


def test_a_robot_in_an_unknown_maze_draws_the_map_that_it_made(cli):
    with VirtualPort(Rigged()) as port:
        shown = cli("run", "--port", port.url, "--start", "-5,-5")
    assert shown.code == 0 and "Reached the goal at (-3, -3)" in shown.out and "▶G" in shown.out


def test_walls_that_differ_from_the_layout_are_reported(cli, tmp_path):
    (tmp_path / "layout.txt").write_text(str(MAZE).replace("o   o---o   o", "o   o   o   o"))
    with VirtualPort(Rigged()) as port:
        assert (
            "false wall south of (1, 2)"
            in cli("run", "--port", port.url, "--maze", "layout.txt").out
        )


@pytest.mark.parametrize(
    ("body", "outcome"),
    [
        ("1 / 0", "explorer_error"),
        ("raise SystemExit(0)", "explorer_error"),
        ("yield 'north'", "explorer_error"),
        ("while True: pass", "explorer_error"),
        ("yield Side.LEFT", "refused_move"),
        ("while True: yield Side.BACK", "move_limit"),
        ("print('giving up')", "no_route"),
    ],
)
def test_a_faulty_explorer_gets_its_outcome_cell_and_move(mine, body, outcome):
    ended = mine(body, "--json", "--think-limit", "0.3", "--set", "mission.max_moves=3")
    assert (ended.code, ended.json["outcome"]) == (1, outcome)
    assert f"cell (0, 1) after {ended.json['moves']} move" in ended.json["message"]


def test_the_only_traceback_is_the_users_own(mine):
    err = mine("1 / 0").err
    assert [line.split('"')[1][-7:] for line in err.splitlines() if "File" in line] == ["mine.py"]
    broken = mine("yield (")
    assert broken.code == 2 and "SyntaxError" in broken.err and "explorers.py" not in broken.err


def test_an_explorer_by_module_and_a_wrong_function(cli, tmp_path):
    (tmp_path / "my_team.py").write_text("def wander(mouse):\n    yield mouse.exits[0]\n")
    assert cli("run", "--explorer", "my_team:wander", "--json").json["moves"] == 1
    assert "'wander'" in cli("run", "--explorer", "my_team:wonder").err
    assert "no module" in cli("run", "--explorer", "no_team:wander").err


def test_users_text_stays_text(mine):
    shown = mine(r"mouse.note('[red]\x1b[2J', mouse.cell, '\x1b'); raise ValueError('[b]\x1b]0;x')")
    assert "\x1b" not in shown.out + shown.err
    assert r"[red]\x1b[2J" in shown.out and r"[b]\x1b]0;x" in shown.out


def test_a_maze_too_large_to_draw_still_gets_its_summary(cli):
    shown = cli("run", "--set", "maze.generate=backtracker", "--set", "maze.size=260")
    assert shown.code == 0 and len(shown.out.splitlines()) < 10


def test_help_lists_every_command(cli):
    from tremaux.cli import COMMANDS

    listed = cli("--help").out
    assert [name for name in COMMANDS if f"\n  {name} " not in listed] == []
    assert cli("--version").out == f"tremaux {tremaux.__version__}\n"


def test_json_stays_one_object_whatever_an_explorer_prints(spawn, tmp_path):
    noisy = "import os\nprint('a')\ndef go(mouse):\n    os.write(1, b'b')\n    yield mouse.exits[0]"
    (tmp_path / "noisy.py").write_text(noisy)
    ended = finish(spawn("run", "--explorer", "noisy.py", "--json"))
    assert (ended.json["moves"], ended.err) == (1, "a\nb")


def test_html_and_live(cli, tmp_path):
    shown = cli("run", "stack", "--html", "run.html", "--live", "--no-open", "--pace", "1000")
    assert shown.code == 0 and "http://127.0.0.1:" in shown.err
    assert "inline grid" in (tmp_path / "run.html").read_text("utf-8")


def test_physics_from_python_is_the_commands(cli, tmp_path):
    tremaux.save_maze(MAZE, tmp_path / "maze.txt")
    flags = "--set", "robot.model.slip=2e-2", "--set", "robot.seed=3"
    driven = cli("run", "--maze", "maze.txt", *flags, "--json").json
    with tremaux.simulate_physics(MAZE, {"slip": 0.02}, seed=3) as robot:
        assert tremaux.run("tremaux", robot).seconds == driven["seconds"]
    with pytest.raises(tremaux.InputError, match="'worn'"):
        tremaux.simulate_physics(MAZE, "wonr")


@pytest.mark.parametrize("command", [["run"], ["race"], ["mms", "host"]])
def test_baud_reaches_the_port(cli, monkeypatch, command):
    def refuse(url, baudrate, **_):
        raise ValueError(f"asked for {baudrate}")

    monkeypatch.setattr("serial.serial_for_url", refuse)
    program = ["--", sys.executable] if "mms" in command else []
    ran = cli(*command, "--port", "COM9", "--baud", 9600, *program)
    assert ran.code == 2 and "asked for 9600" in ran.err


def test_a_beginners_slips_are_named(cli, tmp_path):
    (tmp_path / "mine.py").write_text("def explore(mouse):\n    return mouse.exits[0]\n")
    for arguments, advice in (["--explorer", "mine.py"], "`yield`"), (["mine.py"], "--explorer"):
        ran = cli("run", *arguments)
        assert ran.code == 2 and advice in ran.err


def test_an_explorers_file_may_be_named_in_capitals(cli, tmp_path):
    (tmp_path / "MOUSE.PY").write_text("def explore(mouse):\n    yield mouse.exits[0]\n")
    assert cli("run", "--explorer", "MOUSE.PY", "--json").json["moves"] == 1
