import re
import runpy
from pathlib import Path

import pytest

import tremaux

pytest.importorskip("gymnasium", reason="the rl extra is not installed")

EXAMPLE = Path(__file__).parents[2] / "examples" / "learn.py"


def test_the_example_learns_and_its_policy_drives_a_serial_robot(tmp_path, monkeypatch, capsys):
    from tremaux.firmware_bridge.link.device import RobotDevice
    from tremaux.firmware_bridge.link.virtual import VirtualPort

    monkeypatch.chdir(tmp_path)
    runpy.run_path(str(EXAMPLE), run_name="__main__")
    out = capsys.readouterr().out
    first, *_, last = map(float, re.findall(r"mean return +(\S+)", out))
    rows = {n: (int(s), int(m)) for n, s, m in re.findall(r"(\w+) +(\d+)% solved +(\d+)", out)}
    assert last > first + 1
    assert rows["learned"][0] >= 95 > 10 > rows["untrained"][0]
    assert rows["learned"][1] < rows["tremaux"][1]

    explore, maze = runpy.run_path(str(EXAMPLE))["explore"], tremaux.generate_maze(size=6)
    with (
        VirtualPort(RobotDevice(tremaux.GridRobot(maze))) as port,
        tremaux.connect(port.url, reply_timeout_s=30) as robot,
    ):
        result = tremaux.run(explore, robot, maze=maze)
    assert result.outcome == "goal" and result.path == tremaux.run(explore, maze).path
