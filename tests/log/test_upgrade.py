"""A log that names the firmware `avr` by its old name."""

import json
from pathlib import Path

import pytest

from tests.promises.test_stored import STORED
from tremaux.backends import physics
from tremaux.log import read_log
from tremaux.view.timeline import Timeline

OLD = STORED / "0.3.0/ukmarsbot-firmware.jsonl"


def test_it_is_viewed_and_replayed_as_avr(cli):
    log = read_log(OLD)
    assert (log.config["robot"]["firmware"], log.started.firmware) == ("avr", "avr")
    replayed = cli("run", "--replay", OLD, "--json").json
    assert (replayed["outcome"], replayed["firmware"]) == ("goal", "avr")
    assert cli("view", OLD, "-o", "run.html").code == 0
    assert Timeline.of(log).robot == "physics, avr firmware"


def test_it_is_resumed_on_avr(cli, monkeypatch):
    asked, build = [], physics.firmware_processor

    def without_a_compiler(firmware, *arguments, **options):
        asked.append(firmware)
        return build("micropython", *arguments, **options)

    monkeypatch.setattr(physics, "firmware_processor", without_a_compiler)
    resumed = cli("run", "--resume", OLD, "--log", "next.jsonl", "--json").json
    assert (resumed["outcome"], asked) == ("goal", ["avr"])


@pytest.mark.parametrize("robot", [{"kind": "mine.py:Mine", "firmware": "ukmarsbot"}, "physics"])
def test_any_other_robot_section_is_left_alone(robot):
    header, *events = OLD.read_text("utf-8").splitlines()
    header = json.dumps({**json.loads(header), "config": {"robot": robot}})
    Path("run.jsonl").write_text("\n".join([header, *events]))
    log = read_log("run.jsonl")
    assert (log.config["robot"], log.started.firmware) == (robot, None)
