import json
from dataclasses import fields, replace
from pathlib import Path

import pytest

from tests.sim.formats.samples import SQUARE, TEXTS
from tremaux.sim.formats import ReadOptions, load_maze, parse_maze, save_maze
from tremaux.sim.generators import generate_maze


@pytest.fixture
def maze(cli):
    return lambda arguments: cli("maze", *arguments.split())


def test_info_as_json(maze):
    Path("m.png").write_text("0,1,0\n0,0,0\n")  # the name plays no part
    code, out, err = maze("info m.png --json --goal 2,1")
    facts = json.loads(out)
    assert (code, err) == (0, "") and "'1' is wall" in facts.pop("assumptions")[0]
    assert facts == {
        "format": "block-csv",
        "width": 3,
        "height": 2,
        "start": [0, 1],
        "heading": "north",
        "goals": [[2, 1]],
        "shortest_moves": 4,
    }


def test_info_shows_assumptions_and_keeps_text_as_text(maze):
    Path("m.txt").write_text("\x1b[2Jwiped [bold]\n" + TEXTS["num"])
    code, out, _ = maze("info m.txt")
    assert code == 0 and "\x1b" not in out and "[bold]" in out and "no goal is marked" in out


def test_an_ambiguous_file_exits_2_and_its_flag_settles_it(maze):
    Path("m.c").write_text("{{1,0,0},{1,1,0},{0,1,1}}")
    code, out, err = maze("info m.c --json")
    assert (code, out) == (2, "") and "m.c" in err and "--wall 0" in err
    assert json.loads(maze("info m.c --json --wall 0")[1])["shortest_moves"] == 4


@pytest.mark.parametrize("command", ["info", "show", "convert", "check"])
def test_each_option_is_a_flag(maze, command):
    text = maze(f"{command} --help")[1]
    assert all(f"--{field.name.replace('_', '-')} " in text for field in fields(ReadOptions))


def test_what_show_draws_can_be_read_back(maze):
    save_maze(SQUARE, "m.maz")
    assert parse_maze(maze("show m.maz")[1]) == SQUARE
    assert f"Shortest: {SQUARE.shortest_moves} moves" in maze("show m.maz --route")[1]


def test_convert_warns_and_never_replaces_unasked(maze):
    save_maze(replace(SQUARE, goals=((3, 4),)), "m.txt")
    code, _, err = maze("convert m.txt m.num")
    assert code == 0 and "cannot hold the goal (3, 4)" in err and load_maze("m.num") == SQUARE
    assert maze("convert m.txt m.num --to png")[0] == 2 and load_maze("m.num").format == "num"
    assert maze("convert m.txt m.num --to png --overwrite")[0] == 0
    assert load_maze("m.num") == load_maze("m.txt")


def test_generate_prints_or_writes(maze):
    assert parse_maze(maze("generate wilson --size 7x3 --seed 5")[1]) == generate_maze(
        "wilson", (7, 3), 5
    )
    assert maze("generate -o m.maz")[0] == 0 and load_maze("m.maz") == generate_maze()
    assert maze("generate --size big")[0] == 2


def test_check_exits_1_and_numbers_each_breach(maze):
    maze("generate contest -o good.txt")
    maze("generate kruskal -o bad.txt")
    assert maze("check good.txt")[:2] == (0, "good.txt keeps the classic rules.\n")
    code, out, _ = maze("check bad.txt")
    assert code == 1 and "  1. " in out and "wall follower" in out
    report = json.loads(maze("check bad.txt --json")[1])
    assert not report["legal"] and "follower" in {breach["rule"] for breach in report["breaches"]}
