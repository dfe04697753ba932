"""`robot check --move` against firmware that is slow to stop, on a simulated clock."""

from unittest.mock import patch

import pytest

import tremaux
from tests.firmware_bridge.firmware.bench import corridor
from tests.firmware_bridge.link.wire import Wire
from tremaux.firmware_bridge.link import conformance
from tremaux.firmware_bridge.link.device import RobotDevice


class Blocking(RobotDevice):
    """It reads nothing during a turn, or during a cell, as a sketch in delay() does."""

    turning, unread = True, b""

    def exchange(self, data, wait_s):
        drive = self._drive
        if drive and (drive.move.cells == 0) == self.turning:
            self.unread += data
            return super().exchange(b"", wait_s)
        data, self.unread = self.unread + data, b""
        return super().exchange(data, wait_s)


class BlockingOnStraights(Blocking):
    turning = False


class Heedless(RobotDevice):
    def _advance(self, drive):
        self._heard_at = self._clock()
        return super()._advance(drive)


def findings(kind, cells=9, delay_s=0.001, cell_s=0.4):
    wire = Wire(delay_s)
    device = kind(tremaux.GridRobot(corridor(cells)), cell_s=cell_s, clock=wire.clock)
    with (
        wire.connect(device) as robot,
        patch.multiple(conformance, monotonic=wire.clock, sleep=bool),
    ):
        return list(conformance.check_firmware(robot.link, may_move=True))


@pytest.mark.parametrize(("delay_s", "cell_s"), [(0.001, 0.1), (0.001, 1.5), (0.06, 0.4)])
def test_sound_firmware_passes_and_its_stop_is_timed(delay_s, cell_s):
    found = findings(RobotDevice, delay_s=delay_s, cell_s=cell_s)
    assert [finding for finding in found if finding.verdict != "ok"] == []
    assert int(found[-1].detail.split()[2]) == pytest.approx(2000 * delay_s, abs=6)


@pytest.mark.parametrize(
    ("kind", "rule", "detail"),
    [
        (Blocking, "ends a turn", "0.3 s while turning"),
        (BlockingOnStraights, "while it drives", "0.3 s while driving"),
        (Heedless, "500 ms of silence", "no word from the host"),
    ],
)
def test_firmware_that_would_not_stop_fails(kind, rule, detail):
    (wrong,) = (finding for finding in findings(kind) if finding.verdict == "wrong")
    assert rule in wrong.rule and detail in wrong.detail


def test_the_silence_rule_is_not_passed_where_it_cannot_be_seen():
    silence = findings(Heedless, cells=2)[-2]
    assert silence.verdict == "skipped" and "straight" in silence.detail
