import pytest
from hypothesis import given
from hypothesis import strategies as st

import tremaux
from tests.contract import MAZE
from tremaux.config import load_config, read_sections
from tremaux.config.fill import SHIPPED

PLAIN = """\
maze: {generate: contest, size: 8, seed: 7}
explorer: tremaux
mission:
  start: [1, 2]
  heading: north
  goal: centre
  max_moves: 1000
"""


@pytest.fixture
def run(cli, tmp_path):
    def run(content, *flags):
        (tmp_path / "c.yaml").write_bytes(
            content if isinstance(content, bytes) else content.encode()
        )
        return cli("run", "c.yaml", "--json", *flags)

    return run


@pytest.mark.parametrize("path", sorted(SHIPPED.glob("*.yaml")), ids=lambda path: path.stem)
def test_every_shipped_example_is_valid_and_the_simulated_ones_succeed(cli, path):
    assert load_config(read_sections(path)).load_explorer()
    if path.stem != "serial":
        assert cli("run", path.stem, "--json").code == 0


@pytest.mark.parametrize(
    "saved",
    [
        PLAIN.encode("utf-8-sig"),
        PLAIN.encode("utf-16"),
        PLAIN.encode("utf-16-le"),
        PLAIN.replace("tremaux", "Trémaux").encode("cp1252"),
        PLAIN.replace("\n", "\r\n"),
        PLAIN.replace("\n", "\r"),
        PLAIN.replace("\n", "  \n\n"),
        PLAIN.replace(" ", "\u00a0"),
        PLAIN.replace("  ", "\t").replace(": ", ":\t"),
        PLAIN.replace("  start", "\tstart"),
        PLAIN.upper(),
        f"Maze settings\n{PLAIN}https://example.org/notes\n",
        PLAIN.replace("centre", "[(3, 3), (3, 4), (4, 3), (4, 4)]"),
        PLAIN.replace("centre", "(3,3) (3,4) (4,3) (4,4)"),
        "".join(f"    {line}\n" for line in PLAIN.splitlines()),
        f"My maze run\n===========\n\n{PLAIN}\nSaved by the blue team, 3 May.\n",
        f"Try this:\n```yaml\n{PLAIN}```\nNote: it works.\n",
        f"---\nversion: 1\n{PLAIN},,,\n...\n",
        *(PLAIN.replace("north", heading) for heading in ("N", "n", "North", "1")),
        PLAIN.replace("centre", "center"),
        PLAIN.replace("size: 8", "size: 8x8"),
        PLAIN.replace("size: 8", "size: [8, 8]"),
        *(PLAIN.replace("[1, 2]", cell) for cell in ("(1, 2)", "1,2", "[1; 2]", "{x: 1, y: 2}")),
        PLAIN.replace("1000", "1e3").replace("max_moves", "max-moves"),
        PLAIN.replace("[1, 2]", "[&one 1, 2]").replace("north", "*one"),
    ],
)
def test_a_config_means_the_same_however_it_was_saved(run, saved):
    assert run(saved)[:2] == run(PLAIN)[:2]


@pytest.mark.parametrize(
    ("old", "new", "words"),
    [
        ("explorer", "explorre", ["line 2", "explorre", "'explorer'"]),
        ("tremaux", "tremeaux", ["line 2", "explorer", "'tremaux'"]),
        ("tremaux", "{name: stack, ordr: []}", ["line 2", "explorer.ordr", "'order'"]),
        ("tremaux", "{name: stack, order: [nrth]}", ["line 2", "explorer.order", "'north'"]),
        ("tremaux", "gone.py:explore", ["line 2", "gone.py"]),
        ("contest", "contst", ["line 1", "maze.generate", "'contest'"]),
        ("size: 8", "size: 99999", ["line 1", "maze.size", "4096"]),
        ("heading", "headng", ["line 5", "mission.headng", "'heading'"]),
        ("north", "nort", ["line 5", "mission.heading", "'north'"]),
        ("[1, 2]", "[1, 20]", ["line 4", "mission.start", "outside"]),
        ("centre", "[[9, 9]]", ["line 6", "mission.goal", "outside"]),
        ("1000", "many", ["line 7", "mission.max_moves", "whole number"]),
        ("1000", "none", ["line 7", "whole number"]),
        ("1000", "true", ["line 7", "whole number"]),
        ("1000", "1000\n  Max_moves: 5", ["line 8", "repeated from line 7"]),
        ("[1, 2]", "[1, 2", ["line 4", "not valid YAML"]),
        ("1000", "1000\nrobot serial", ["line 8"]),
        ("1000", "1000\nseed = 3", ["line 8"]),
        ("1000", "1000\ngoal:none", ["line 8"]),
        ("1000", "1000\nheading east", ["line 8"]),
        ("explorer: ", "explorer:", ["line 2", "`explorer: tremaux`"]),
        ("explorer: ", "explorer ", ["line 2", "`explorer: tremaux`"]),
        ("heading: ", "heading:", ["line 5", "space after the colon"]),
        ("{generate: contest, size: 8, seed: 7}", "\n  file:six.txt", ["line 2", "space after"]),
        ("explorer", "  explorer", ["line 2", "`explorer` is indented too far", "`maze`"]),
        ("{generate: contest, size: 8, seed: 7}\n", "six.txt\n  ", ["line 2", "indented too far"]),
        ("  goal", "    goal", ["line 6", "`goal` is indented too far", "`heading`"]),
        ("  heading", "   heading", ["line 5", "`heading` is indented too far", "`start`"]),
        ("1000", "1000\n  robot: physics", ["line 8", "remove the spaces"]),
        ("1000", "1000\nstop at goal: true", ["line 8", "under `mission:`"]),
        ("1000", "1000\nport: COM3", ["line 8", "under `robot:`"]),
        ("{generate: contest, size: 8, seed: 7}", "\n  grid:\n    0 1\n    0 0", ["Put |"]),
        ("1000", "1000\nrobot: serial", ["line 8", "needs a port"]),
        ("1000", "1000\nrobot: {port: x, baud: 0}", ["line 8", "robot.baud"]),
        ("1000", "1000\nrobot: {kind: grid, baud: 5}", ["line 8", "robot.baud", "unknown key"]),
        ("1000", "1000\nversion: 2", ["line 8", "Upgrade"]),
        ("1000", "1000\n---\nmaze: x", ["line 9", "second document"]),
        ("1000", "!!python/object/apply:os.getpid []", ["line 7", "tag"]),
        ("{generate: contest, size: 8, seed: 7}", "gone.txt", ["line 1", "no such file"]),
        ("{generate: contest, size: 8, seed: 7}", "\n  grid:\n  - [0, 0]\n  - [0]", ["line 4"]),
    ],
)
def test_an_error_gives_file_line_key_and_nearest_name(run, old, new, words):
    failed = run(PLAIN.replace(old, new))
    assert (failed.code, failed.out) == (2, "")
    assert [word for word in ["c.yaml", *words] if word not in failed.err] == []


@pytest.mark.parametrize(
    ("line", "advice"),
    [
        ("Robot physics", "robot: physics"),
        ("ROBOT PHYSICS  # for now", "robot: PHYSICS"),
        ("max moves 3", "max_moves: 3"),
        ("Max Moves = 3", "max_moves: 3"),
        ("mission.max_moves 3", "max_moves: 3"),
        ("Stop at goal true", "stop_at_goal: true"),
        ("Explorer my_mouse.py:explore", "explorer: my_mouse.py:explore"),
        ("Explorer is flood", "explorer: flood"),
        ("Maze six.txt", "maze: six.txt"),
        ("maze:six.txt", "maze: six.txt"),
        ("Goal (3, 3)", "goal: (3, 3)"),
        ("Seed 3", "seed: 3"),
        ("rear_sensor false", "rear_sensor: false"),
        ("--robot physics", "robot: physics"),
    ],
)
def test_a_first_or_last_line_that_could_be_a_setting_is_refused(run, line, advice):
    for text, number in (f"{line}\n{PLAIN}", 1), (f"{PLAIN}{line}\n", 8):
        failed = run(text)
        assert failed.code == 2 and f"line {number}:" in failed.err and advice in failed.err


def test_the_only_line_lacks_its_space(run):
    assert "`maze: six.txt`" in run("maze:six.txt").err


def test_a_setting_outside_a_code_fence_is_refused(run):
    assert "line 10" in (failed := run(f"```\n{PLAIN}```\nrobot: physics")).err and failed.code == 2


@pytest.mark.parametrize(
    "prose", ["Maze settings", "Maze 2", "Robot for the May contest", "Version 2", "Goal of week 3"]
)
def test_prose_is_passed_over_with_a_warning(run, tmp_path, prose):
    ran = run(f"{prose}\n{PLAIN}{prose}\n")
    assert ran.code == 0
    assert [line.split(" is no setting")[0] for line in ran.err.splitlines()] == [
        f"warning: c.yaml, line {number}: {prose!r}" for number in (1, 9)
    ]
    with pytest.warns(UserWarning, match="passed over"):
        read_sections(tmp_path / "c.yaml")


@pytest.mark.parametrize(
    ("content", "why"),
    [
        ("maze: " + "[" * 100_000, "nest"),
        (
            "a0: &a0 [x]\n" + "".join(f"a{n + 1}: &a{n + 1} [*a{n}, *a{n}]\n" for n in range(25)),
            "limit",
        ),
        ("maze: &a [*a]", "alias"),
        ("#" * 2**21, "limit"),
        (b"\0\1\2\3\xff", "binary"),
        ("Notes\n" * 100_000 + "robot: grid", "limit"),
        ("", "no settings"),
        ("- a\n- b", "keys and values"),
    ],
    ids=range(8),
)
def test_what_is_no_config_or_past_the_limits_is_refused(run, content, why):
    failed = run(content)
    assert failed.code == 2 and why in failed.err


@pytest.mark.filterwarnings("ignore:.*passed over")
@given(
    st.lists(st.tuples(st.integers(0, len(PLAIN)), st.text("{}[]:,-&*!|>'\"\n 0a#", max_size=3)))
)
def test_any_damage_gives_a_config_or_our_own_error(tmp_path_factory, edits):
    text = PLAIN
    for place, insertion in edits[:4]:
        text = text[:place] + insertion + text[place + 1 :]
    path = tmp_path_factory.getbasetemp() / "fuzz.yaml"
    path.write_text(text)
    try:
        assert load_config(read_sections(path)).explorer.name
    except tremaux.InputError as error:
        assert "fuzz.yaml" in str(error)


@pytest.mark.parametrize("written", ["mazes/new.txt", "mazes\\new.txt", '"mazes\\new.txt"'])
def test_paths_start_from_the_file_and_may_be_written_for_windows(cli, tmp_path, written):
    (tmp_path / "class" / "mazes").mkdir(parents=True)
    tremaux.save_maze(MAZE, tmp_path / "class" / "mazes" / "new.txt")
    (tmp_path / "class" / "robot.py").write_text("def go(m, n):\n    yield from [m.exits[0]] * n")
    (tmp_path / "class" / "c.yaml").write_text(
        f"maze: {written}\nexplorer: {{name: robot.py, n: 2}}"
    )
    assert cli("run", "class/c.yaml", "--json").json["path"] == [[0, 0], [0, 1], [0, 2]]


def test_the_golden_case_from_an_inline_grid(run):
    grid = "maze: {grid: [[0,1,1,0], [0,0,0,0], [0,0,1,1], [1,0,0,0]]}\nexplorer: stack"
    assert run(grid).json["moves"] == 12
    assert run(grid.replace("[0,0,0,0]", "[1,0,0,0]")).json["outcome"] == "no_route"
    assert run("maze: {grid: [[0, 1], [0, 0]]}").json["path"] == [[0, 1], [0, 0], [1, 0]]
    assert run("maze: {grid: [[0]]}").json["outcome"] == "goal"


def test_flags_override_the_file(run):
    ordered = PLAIN.replace("tremaux", "{name: stack, order: random}")
    flags = "--explorer", "flood", "--set", "maze.seed=2", "--set", "mission.start=[0, 0]"
    expected = tremaux.run("flood", tremaux.generate_maze("contest", 8, 2))
    assert run(ordered, *flags).json["moves"] == expected.moves
    for goals in "[[1,1],[1,2]]", "1,1 1,2":
        assert run(PLAIN, "--goal", goals).json["moves"] == 0
    assert run(PLAIN, "--start", "3,3").json["moves"] == 0


@pytest.mark.parametrize(
    ("flags", "why"),
    [
        (["--set", "mission.hedding=N"], "'heading'"),
        (["--set", "mision.heading=N"], "'mission'"),
        (["--set", "nonsense"], "KEY=VALUE"),
        (["--robot", "gird"], "'grid'"),
        (["--robot", "grid", "--port", "x"], "different robots"),
        (["--wall", "0"], "--maze"),
    ],
)
def test_a_bad_flag(run, flags, why):
    failed = run(PLAIN, *flags)
    assert failed.code == 2 and why in failed.err
