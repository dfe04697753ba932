"""The table of parts is open: to a file in its folder, and to a user's own class."""

import re
import sys
from dataclasses import dataclass
from importlib import invalidate_caches
from pathlib import Path

import pytest

import tremaux
from tests.bench.conftest import read_rows
from tests.docs.test_pages import ROOT, blocks
from tests.sim.physics.robots import corridor
from tremaux import InputError
from tremaux.config import configure
from tremaux.config.descriptions import load_description
from tremaux.firmware_bridge.export.configure import wall_sensors
from tremaux.log import read_log
from tremaux.parts import Part, Pin, RangeFinder
from tremaux.robot.description import RobotDescription
from tremaux.sim.physics import parts
from tremaux.sim.physics.circuit import Circuit
from tremaux.sim.physics.model import Model
from tremaux.sim.physics.parts.ukmarsbot import UKMARSBOT

MANUAL = [code for code, _ in blocks(ROOT / "docs/reference/own-parts.md", "python")]
ROBOT = blocks(ROOT / "docs/reference/own-parts.md", "yaml")[0][0]
CONTROL = "def control(robot):\n    print(round(robot.read('compass')))\n    yield 0, 0\n"
SKETCH = """#include <Wire.h>
int bearing() {
  Wire.beginTransmission(0x1E); Wire.write(2); Wire.endTransmission();
  Wire.requestFrom(0x1E, 2);
  int high = Wire.read();
  return high << 8 | Wire.read();
}
void setup() {
  Serial.begin(115200); Wire.begin();
  Serial.println(bearing());
  Wire.beginTransmission(0x1E); Wire.write(0); Wire.write(1); Wire.endTransmission();
  Serial.println(bearing());
}
void loop() {}
"""


@pytest.fixture(autouse=True)
def robot(monkeypatch):
    """The manual's part and description, in a folder that is not the current one."""
    monkeypatch.setattr(sys, "path", list(sys.path))
    Path("kit").mkdir()
    Path("kit/my_parts.py").write_text(MANUAL[0], "utf-8")
    Path("kit/robot.yaml").write_text(ROBOT, "utf-8")
    yield "kit/robot.yaml"
    sys.modules.pop("my_parts", None)


def printed(log):
    return "".join(
        text for e in read_log(log).events for _, text in getattr(e, "serial", ())
    ).split()


def test_a_sketch_reads_a_users_part_and_is_told_its_mistake(cli, robot):
    pytest.importorskip("ziglang")
    Path("probe.ino").write_text(SKETCH)
    flags = "--set", "mission.heading=east", "--seconds", 0.2, "--log", "run.jsonl", "--json"
    result = cli("sim", "probe.ino", "--model", robot, *flags).json
    asleep, awake = map(int, printed("run.jsonl"))
    assert (asleep, awake) == (0, pytest.approx(900, abs=70))
    assert any("compass was read before it was started" in line for line in result["warnings"])
    body = next(e for e in read_log("run.jsonl").events if type(e).__name__ == "Body")
    assert ("compass", "deg") in body.readings


@pytest.mark.parametrize(
    "kind", ["my_parts.py:Compass", "my_parts.py", "my_parts:Compass", "north"]
)
def test_each_way_to_name_it(robot, kind):
    Path("kit/points-1.dist-info").mkdir()
    Path("kit/points-1.dist-info/METADATA").write_text("Name: points\nVersion: 1\n")
    Path("kit/points-1.dist-info/entry_points.txt").write_text(
        "[tremaux.parts]\nnorth = my_parts:Compass\n"
    )
    sys.path += [str(Path("kit").absolute())] * (kind == "north")
    Path(robot).write_text(ROBOT.replace("my_parts.py:Compass", kind))
    model = Model(corridor(2), load_description(robot, "test"))
    model.place((0, 0), tremaux.Heading.SOUTH)
    assert model.read("compass") == pytest.approx(180, abs=7)


@pytest.mark.slow
def test_bench_workers_load_it_and_a_changed_part_is_another_batch(cli, robot):
    Path("control.py").write_text(CONTROL)
    batch = "bench", "wilson:3:2", "--program", "control.py", "--model", robot, "--csv", "b.csv"
    assert cli(*batch, "--jobs", 2).code == 0
    assert [row["outcome"] for row in read_rows(Path("b.csv"))] == ["no_route"] * 2
    Path("kit/my_parts.py").write_text(MANUAL[0].replace("-2, 2", "-9, 9"), "utf-8")
    assert "another batch" in cli(*batch, "--resume").err


def test_a_log_cannot_import_a_module(cli):
    assert cli("run", "--robot", "physics", "--set", "mission.max_moves=1", "--log", "a.jsonl").code
    log = Path("a.jsonl").read_text("utf-8").replace('"kind":"battery"', '"kind":"this:Part"')
    Path("a.jsonl").write_text(log, "utf-8")
    ran = cli("run", "--resume", "a.jsonl")
    assert ran.code == 2 and "a log cannot import 'this:Part'" in ran.err and not ran.out


def test_no_output_replaces_its_file(cli, robot):
    Path("control.py").write_text(CONTROL)
    ran = cli("sim", "control.py", "--model", robot, "--log", "kit/my_parts.py", "--overwrite")
    assert ran.code == 2 and Path("kit/my_parts.py").read_text("utf-8") == MANUAL[0]


def test_our_firmware_passes_over_a_part_unless_it_must_steer_by_it(cli):
    Path("kit/my_parts.py").write_text("\n".join(MANUAL[::2]).rpartition("check_part")[0], "utf-8")

    def run(name, sensor):
        return cli("run", "--model", "ukmarsbot", "--set", f"robot.model.sensors.{name}={sensor}")

    assert run("extra", "{kind: 'kit/my_parts.py:Compass'}").code == 0
    ranger = "{kind: 'kit/my_parts.py:AnalogRanger', at_mm: [40, 40]}"
    extra = "robot.model.sensors.extra=" + ranger
    assert wall_sensors(configure(None, settings=[extra]).robot.model) == wall_sensors(UKMARSBOT)
    refused = cli("run", "--set", f"robot.model.sensors={{eye: {ranger}}}")
    assert refused.code == 2 and "no driver for sensors.eye" in refused.err


@pytest.mark.parametrize(
    ("old", "new", "message"),
    [
        ("@dataclass(kw_only=True)\n", "", "put @dataclass"),
        ("def measure", "def mesure", "must define measure"),
        ("class Compass", "class Compas", "Did you mean 'Compas'"),
        ("noise_deg: float", "noise: float", "noise_deg: unknown key"),
        ("(0, 45)", "(2, 45)", "robot.yaml, line 5.*noise_deg must be from 2 to 45"),
        ("    unit =", "    wired: int = 2\n    unit =", "every part has a `wired` already"),
        ("    address: int = 0x1E", "", "give Compass its I2C address"),
        ("    unit =", "    PINS = {'irq': 'input'}\n    unit =", "PINS names irq"),
    ],
)
def test_a_mistake_in_it_is_named(robot, old, new, message):
    Path("kit/my_parts.py").write_text(MANUAL[0].replace(old, new), "utf-8")
    with pytest.raises(InputError, match=message):
        load_description(robot, "test")


def test_its_exception_is_shown_at_its_own_line(cli, robot):
    Path("kit/my_parts.py").write_text(MANUAL[0].replace("-2, 2", "1 / 0, 2"), "utf-8")
    ran = cli("robot", "draw", robot)
    assert ran.code == 2 and "my_parts.py" in ran.err and "sensors.compass raised" in ran.err
    assert "model.py" not in ran.err


@pytest.mark.parametrize(
    ("program", "old", "new", "message"),
    [
        ("control.py", "% 360", "% 0", "ZeroDivisionError"),
        ("control.py", "% 360", "% 360, 1", "which is no number"),
        ("probe.ino", "int(10 * self.sample())", "int(float('inf'))", "OverflowError"),
        ("probe.ino", " & 0xFF", " + 256", "for register 0x03, which is no byte"),
    ],
)
def test_its_failure_is_not_blamed_on_the_program(cli, robot, program, old, new, message):
    if program == "probe.ino":
        pytest.importorskip("ziglang")
    Path(program).write_text(SKETCH if program == "probe.ino" else CONTROL)
    Path("kit/my_parts.py").write_text(MANUAL[0].replace(old, new), "utf-8")
    ran = cli("sim", program, "--model", robot, "--seconds", 0.2)
    assert ran.code == 2 and "error: sensors.compass raised" in ran.err and message in ran.err


@dataclass(kw_only=True)
class Pulsing(RangeFinder):
    """It runs freely, and each pulse lasts 10 microseconds a mm."""

    PINS = {"out": "input"}
    range_mm = 300
    out: Pin = "2"

    def wire(self, wiring):
        out = wiring.pulses(self.out)
        wiring.every(0.01, lambda at_s: out.send(at_s, at_s + 1e-5 * min(self.read(), 500)))


def test_a_part_may_pulse_by_itself_and_a_figure_needs_no_annotation():
    for cells, width_s in (2, 0.00264), (3, 0.005):
        circuit = Circuit(Model(corridor(cells), RobotDescription(sensors={"it": Pulsing()})))
        edges = [edge for _ in range(9) for edge in circuit.step(0.003)]
        assert [level for _, _, level in edges] == [1, 0] * 3
        assert edges[-1][0] - edges[-2][0] == pytest.approx(width_s, rel=0.06)


def test_a_part_that_only_takes_output_is_not_expected_to_be_read():
    class Light(Part):
        def mistakes(self, pins):
            return "it stayed dark."

    model = Model(corridor(2), RobotDescription(sensors={"light": Light()}))
    assert (model.unread(), Circuit(model).warnings()) == ([], ["it stayed dark."])


def test_one_file_in_the_folder_adds_a_range_finder(cli, monkeypatch):
    ranger = (
        MANUAL[2]
        .rpartition("check_part")[0]
        .replace("    pin: ", '    kind: str = "new"\n    pin: ')
    )
    Path("kit/new.py").write_text(f"from dataclasses import dataclass\n{ranger}")
    Path("kit/my_parts.py").unlink()
    monkeypatch.setattr(parts, "__path__", [*parts.__path__, str(Path("kit").absolute())])
    invalidate_caches()
    parts.shipped_parts.cache_clear()
    try:
        Path("new.yaml").write_text("version: 3\nsensors: {eye: {kind: new, pin: A0}}\n")
        circuit = Circuit(Model(corridor(2), load_description("new.yaml", "test")))
        assert circuit.analog(14, 0) * 5 == pytest.approx(0.005 * 264, rel=0.05)
        assert "eye meets the cell's wall at 84 mm" in cli("robot", "draw", "new.yaml").out
    finally:
        parts.shipped_parts.cache_clear()
        sys.modules.pop(f"{parts.__name__}.new", None)


def test_only_parts_firmware_exports_and_upgrades_name_a_chip():
    chips = re.compile(r"ultrasonic|vl53|vl61|mpu6|gp2y0|hc-sr|[\"']sharp", re.I)
    # missing.py names Arduino libraries, which are called after their chips.
    allowed = re.compile(r"/(parts|firmware|export)/|/(upgrade|sketch/missing)\.py")
    files = [
        file
        for folder in ("robot", "sim", "firmware_bridge", "tremaux")
        for file in (ROOT / folder).rglob("*.py")
        if not allowed.search(file.relative_to(ROOT).as_posix())
    ]
    assert files and [file for file in files if chips.search(file.read_text("utf-8"))] == []
