"""Writing a description back changes its values, and nothing else in the file."""

from dataclasses import replace

import pytest

from tremaux.config.description_file import write_description
from tremaux.config.descriptions import load_description
from tremaux.config.fill import SHIPPED
from tremaux.robot.errors import InputError

pytestmark = pytest.mark.filterwarnings("ignore::tremaux.robot.errors.InputWarning")


def rewrite(folder, data, reverse=None, **keys):
    path = folder / "mine.yaml"
    path.write_bytes(data)
    wanted = load_description(path, "a test").changed(**keys)
    if reverse:
        motor = getattr(wanted.motors, reverse)
        motors = replace(wanted.motors, **{reverse: replace(motor, reversed=not motor.reversed)})
        wanted = replace(wanted, motors=motors)
    write_description(path, wanted)
    assert load_description(path, "a test") == wanted
    return path.read_bytes()


@pytest.mark.parametrize(
    ("before", "after"),
    [
        ("track_mm: 78      # axle\n\n# End.\n", "track_mm: 80.25   # axle\n\n# End.\n"),
        ("Track-MM: '78' # é\r\nslip: 1%", "Track-MM: 80.25 # é\r\nslip: 1%"),
        ("slip: 1%", "slip: 1%\ntrack_mm: 80.25\n"),
        ("slip: 0\r\n# End.\r\n", "slip: 0\r\ntrack_mm: 80.25\r\n# End.\r\n"),
        ("---\nslip: 0\n...\n", "---\nslip: 0\ntrack_mm: 80.25\n...\n"),
        ("\tslip: 0\n\ttrack_mm: 78\n", "\tslip: 0\n\ttrack_mm: 80.25\n"),
        ("My robot\n```\n  slip: 0\n```\n", "My robot\n```\n  slip: 0\n  track_mm: 80.25\n```\n"),
        ("{slip: 0,}  # all", "{slip: 0, track_mm: 80.25,}  # all"),
        ("track_mm:\n  78\nslip: 0\n", "track_mm:\n  80.25\nslip: 0\n"),
        ("track_mm: &a 78\nturn_deg_s: *a\n", "track_mm: &a 80.25\nturn_deg_s: 78\n"),
    ],
)
def test_only_the_value_changes(tmp_path, before, after):
    assert rewrite(tmp_path, before.encode(), track_mm=80.25).decode() == after


@pytest.mark.parametrize("encoding", ["utf-8-sig", "utf-16", "utf-32", "cp1252"])
def test_the_encoding_stays(tmp_path, encoding):
    text = "# 90° à gauche\r\ntrack_mm: {}  # ±1\r\n"
    written = rewrite(tmp_path, text.format(78).encode(encoding), track_mm=81)
    assert written == text.format(81).encode(encoding)


@pytest.mark.parametrize(
    ("before", "after"),
    [
        (
            "motors:\n  left:  {pwm: 9, dir: 7}  # red\n  right: {pwm: 10, dir: 8}\n",
            "motors:\n  left:  {pwm: 9, dir: 7, reversed: true}  # red\n"
            "  right: {pwm: 10, dir: 8}\n",
        ),
        (
            "motors:\n  left:\n    pwm: 9\n    dir: 7 # red\n\n  right: {pwm: 10, dir: 8}\n",
            "motors:\n  left:\n    pwm: 9\n    dir: 7 # red\n    reversed: true\n\n"
            "  right: {pwm: 10, dir: 8}\n",
        ),
        (
            "motors: {left: {pwm: 9, dir: 7, reversed: yes}, right: {pwm: 10, dir: 8}}\n",
            "motors: {left: {pwm: 9, dir: 7, reversed: false}, right: {pwm: 10, dir: 8}}\n",
        ),
        (
            "base: gemini\n",
            "base: gemini\nmotors:\n  left: {forward: 3, back: 2, reversed: true}\n"
            "  right: {forward: 5, back: 4}\n",
        ),
    ],
)
def test_a_key_goes_into_its_part_and_a_section_of_the_base_is_copied_whole(
    tmp_path, before, after
):
    assert rewrite(tmp_path, before.encode(), reverse="left").decode() == after


def test_the_defaults_that_a_new_key_would_change_are_written_out(tmp_path):
    assert b"at_mm: [61, 25]" in rewrite(tmp_path, b"slip: 0\n", counts_per_mm=2.4)


@pytest.mark.parametrize(
    ("before", "after"),
    [
        ("version: 2\nbase: gemini\n", "version: 2\nbase: gemini\nslip: 0.03\n"),
        ("version: 3\nbase: gemini\n", "version: 3\nbase: gemini\nflaws:\n  slip: 0.03\n"),
        ("version: 3\nslip: 0 # ice\n", "version: 3\nslip: 0.03 # ice\n"),
        ("flaws: {dark_noise: 2}\n", "flaws: {dark_noise: 2, slip: 0.03}\n"),
    ],
)
def test_a_flaw_goes_where_the_files_version_has_it(tmp_path, before, after):
    assert rewrite(tmp_path, before.encode(), slip=0.03).decode() == after


def test_listing_the_sensors_sets_aside_the_keys_that_placed_them(tmp_path):
    data = b"version: 2\nbase: ukmarsbot\nside_sensor_deg: 70\n"
    (tmp_path / "mine.yaml").write_bytes(data)
    sensors = load_description(tmp_path / "mine.yaml", "a test").sensors
    sensors["left_side"] = replace(sensors["left_side"], reading=222)
    written = rewrite(tmp_path, data, sensors=sensors)
    assert b"\n# side_sensor_deg: 70\n" in written and b"deg: -70" in written


@pytest.mark.parametrize("path", sorted((SHIPPED / "robots").glob("*.yaml")), ids=lambda p: p.stem)
def test_a_shipped_description_is_never_changed_but_a_copy_keeps_its_comments(tmp_path, path):
    data = path.read_bytes()
    with pytest.raises(InputError, match="never changed"):
        write_description(path, replace(load_description(path, "a test"), track_mm=90))
    assert path.read_bytes() == data
    written = rewrite(tmp_path, data, reverse="right", track_mm=90, motor_mm_s_v=222.2)
    comments = [
        [line.partition(b"#")[2] for line in d.splitlines() if b"#" in line]
        for d in (data, written)
    ]
    assert comments[0] == comments[1]


def test_a_file_that_cannot_be_edited_is_left_as_it_was(tmp_path):
    data = "slip: 0\u2028track_mm: 78\n".encode()
    with pytest.raises(InputError, match="cannot be edited safely"):
        rewrite(tmp_path, data, track_mm=81)
    assert (tmp_path / "mine.yaml").read_bytes() == data
