"""Both firmwares and the manual follow the one table of settings, and the one of faults."""

import re
from pathlib import Path

import pytest

from tremaux.firmware_bridge.export.faults import FAULTS, Fault, explain
from tremaux.firmware_bridge.export.settings import LIMITS, NEVER_ZERO, OPTIONAL, SETTINGS
from tremaux.firmware_bridge.export.sources import sources

DOCS = Path(__file__).parents[3] / "docs"
NOT_FAULTS = {"blocked", "silent", "link", "args", "unsupported"}
IN_THE_EEPROM = """
    left_counts_m right_counts_m left_motor right_motor track_um motor_mm_s_v motor_lag_ms
    friction_mv flat_mv left_side left_front right_front right_side side_range_mm side_reach_mm
    side_wall_mm front_range_mm front_apart_mm front_wall_mm cell_mm wall_mm search_mm_s top_mm_s
    accel_mm_s2 turn_deg_s turn_deg_s2 roll_on spin_mm_s_v spin_lag_ms start_mv drop_mv battery_mv
    mismatch_ppt gyro_ppt
"""


def rows(heading):
    page = (DOCS / "reference/protocol.md").read_text("utf-8")
    section = page.split(f"## {heading}\n")[1].split("\n## ")[0]
    return [line.strip("| ").split(" | ") for line in re.findall(r"(?m)^\| .*", section)[1:]]


def test_saved_settings_keep_their_places():
    released = IN_THE_EEPROM.split()
    assert list(SETTINGS)[: len(released)] == released


def test_a_sketch_gets_the_tables():
    files = sources("arduino")
    listed = re.findall(r"X\((\w+), (-?\d+), (\d+)\)", files["settings.h"].decode())
    assert [(name, (int(low), int(high))) for name, low, high in listed] == list(LIMITS.items())
    assert re.findall(r'#define FAULT_\w+ "(\w+)"', files["faults.h"].decode()) == list(FAULTS)


def test_micropython_gets_the_tables():
    source, board = sources("micropython")["mouse/tables.py"], {}
    exec(source, board)
    assert b"import" not in source
    assert (board["LIMITS"], board["NEVER_ZERO"]) == (LIMITS, NEVER_ZERO)
    assert board["OPTIONAL"] == OPTIONAL
    assert [getattr(board["Fault"], fault.name) for fault in Fault] == list(FAULTS)


@pytest.mark.parametrize("kind", ["arduino", "micropython", "skeleton"])
def test_no_firmware_sends_a_word_that_the_host_cannot_explain(kind):
    code = b"".join(sources(kind).values()).decode()
    words = set(re.findall(r'(?:fail\("|"ERR )([a-z]+)', code))
    assert words and words <= FAULTS.keys() | NOT_FAULTS


def test_the_manual_gives_every_fault_its_meaning():
    listed = {reply: f"{meaning.lower()}." for reply, meaning in rows("Faults")}
    assert listed == {f"`ERR {fault}`": fault.meaning.lower() for fault in Fault}


def test_the_manual_names_no_other_fault():
    text = "".join(page.read_text("utf-8") for page in DOCS.rglob("*.md"))
    assert set(re.findall(r"`ERR ([a-z]+)", text)) == FAULTS.keys() | NOT_FAULTS


def test_a_simulated_robot_gets_advice_of_its_own():
    assert explain("battery").endswith("check the power switch.")
    assert explain("battery", simulated=True) == (
        "the simulated robot's battery is flat. Raise battery_v in its description."
    )
    assert explain("overheated") is None
