"""`tremaux robot flash`, with stand-ins for arduino-cli and mpremote."""

import io
import os
import shutil
import subprocess
import sys
from contextlib import chdir, redirect_stdout
from pathlib import Path

import pytest

from tests.firmware_bridge.firmware.bench import needs_micropython
from tests.firmware_bridge.firmware.micropython.interpreter import MICROPYTHON
from tremaux.firmware_bridge.upload import arduino, micropython

NO_BUTTON = """
version: 2
base: tof-gyro
sensors:
  front: {kind: vl53l0x, at_mm: [40, 0], deg: 0, xshut: 16}
  left: {kind: vl53l0x, at_mm: [30, 22], deg: 90, xshut: 17}
  right: {kind: vl53l0x, at_mm: [30, -22], deg: -90, xshut: 18}
"""
SKETCH = "void setup() {}\nvoid loop() {}\n"


class Tools:
    """Notes each command. mpremote's are carried out on the folder `board`."""

    def __init__(self, board):
        self.board, self.commands, self.failing = board, [], []
        board.mkdir()

    def run(self, command, cwd=None, **_):
        tool, *words = command
        self.commands.append(words)
        if self.failing and self.failing[0] in words:
            del self.failing[0]
            return subprocess.CompletedProcess(command, 1, b"", b"could not enter raw repl\n")
        with redirect_stdout(io.StringIO(newline="\r\n")) as printed:
            if Path(tool).name == "mpremote":
                assert words[:2] == ["connect", "COM7"]
                self._mpremote(words[2:], cwd)
        return subprocess.CompletedProcess(command, 0, printed.getvalue().encode(), b"")

    def _mpremote(self, words, cwd):
        match words:
            case ["exec", code]:
                with chdir(self.board):
                    exec(code, {})
            case ["fs", "cp", source, target, *rest]:
                shutil.copy(Path(cwd, source), self.board / target.removeprefix(":"))
                if rest:
                    assert rest[0] == "+" and source != "./main.py"
                    self._mpremote(rest[1:], cwd)
            case _:
                assert words == ["reset"]


@pytest.fixture
def tools(monkeypatch, tmp_path):
    tools = Tools(tmp_path / "board")
    monkeypatch.setattr(shutil, "which", lambda name: name)
    monkeypatch.setattr(subprocess, "run", tools.run)
    monkeypatch.setattr(micropython, "REBOOT_S", 0)
    for module in arduino, micropython:
        monkeypatch.setattr(module, "Port", lambda port: io.BytesIO())
    return tools


@pytest.fixture
def flash(cli):
    """Exports with these arguments, if any, and flashes the folder."""

    def run(export="", *flags):
        Path("nobutton.yaml").write_text(NO_BUTTON)
        if export:
            kind, *more = export.split()
            assert cli("robot", "firmware", kind, "robot", *more).code == 0
        return cli("robot", "flash", "robot", "--port", "COM7", *flags)

    return run


def plain(name, text):
    Path("robot").mkdir()
    Path("robot", name).write_text(text)


@pytest.mark.parametrize(
    ("export", "flags", "fqbn"),
    [
        ("arduino --model uno-sonar", (), "arduino:avr:uno"),
        ("arduino --explorer flood", (), "arduino:avr:nano:cpu=atmega328"),
        ("arduino", ("--board", "Nano-Old"), "arduino:avr:nano:cpu=atmega328old"),
        ("arduino --model tof-gyro", (), "esp32:esp32:esp32"),
        ("arduino --model gemini", (), "rp2040:rp2040:rpipico"),
        ("arduino --model racer", ("--board", "a:b:c:pnum=F4"), "a:b:c:pnum=F4"),
        ("skeleton", (), None),
    ],
)
def test_a_sketch_is_compiled_and_uploaded_for_its_board(tools, flash, export, flags, fqbn):
    assert flash(export, *flags).code == 0
    target = ["--fqbn", fqbn] * bool(fqbn) + ["--port", "COM7", str(Path("robot").resolve())]
    assert tools.commands == [["compile", *target], ["upload", *target]]


@pytest.mark.parametrize(
    ("export", "flags", "message"),
    [
        ("", (), "no folder robot"),
        ("libraries", (), "no sketch and no main.py"),
        ("arduino --model racer", (), "many STM32 boards"),
        ("arduino", ("--board", "nanno"), "Did you mean 'nano'"),
        ("arduino", ("--board", "esp32:esp32:esp32:EraseFlash=all"), "calibration"),
        ("arduino", ("--port", "socket://127.0.0.1:1"), "needs a device"),
        ("micropython", ("--board", "pico"), "is for a sketch"),
        ("arduino --model nobutton.yaml --explorer flood", (), "--wheels-up"),
    ],
)
def test_a_refusal_runs_no_tool(tools, flash, export, flags, message):
    outcome = flash(export, *flags)
    assert (outcome.code, message in outcome.err, tools.commands) == (2, True, [])


@pytest.mark.parametrize(("answer", "uploads"), [("y\n", True), ("\n", False), ("", False)])
def test_it_asks_before_a_sketch_that_may_drive(tools, flash, monkeypatch, answer, uploads):
    plain("robot.ino", SKETCH)
    keyboard = io.StringIO(answer)
    keyboard.isatty = lambda: True
    monkeypatch.setattr("sys.stdin", keyboard)
    assert (flash().code == 0, bool(tools.commands)) == (uploads, uploads)
    assert flash("", "--wheels-up", "--board", "uno").code == 0


@pytest.mark.parametrize(("kit", "code"), [("--text", 0), ("--sketch", 2)])
def test_only_a_starter_that_waits_for_orders_goes_unasked(tools, cli, kit, code):
    assert cli("init", "kit", kit).code == 0
    sketch = next(Path("kit").glob("*/*.ino")).parent
    assert f"Did you mean {sketch}?" in cli("robot", "flash", "kit", "--port", "COM7").err
    assert cli("robot", "flash", sketch, "--port", "COM7", "--board", "uno").code == code


def test_a_sketch_with_another_name_is_refused(tools, flash):
    plain("mine.ino", SKETCH)
    assert "has no robot.ino" in flash().err


@pytest.mark.parametrize(
    ("failing", "code", "advice"),
    [("compile", 2, "core install arduino:avr"), ("upload", 3, "--board nano-old")],
)
def test_a_failure_of_arduino_cli_comes_with_advice(tools, flash, failing, code, advice):
    tools.failing = [failing]
    outcome = flash("arduino")
    assert (outcome.code, advice in outcome.err, tools.commands[-1][0]) == (code, True, failing)


@pytest.mark.parametrize(
    ("kind", "advice"), [("arduino", "core install"), ("micropython", "pip install mpremote")]
)
def test_it_says_how_to_get_a_missing_tool(flash, monkeypatch, kind, advice):
    monkeypatch.setenv("PATH", os.devnull)
    outcome = flash(kind)
    assert (outcome.code, advice in outcome.err) == (2, True)


def test_micropython_replaces_a_contest_and_keeps_what_the_board_saved(tools, flash):
    assert flash("micropython --model nobutton.yaml --explorer flood").code == 0
    assert (tools.board / "contest.py").exists()
    assert not any("reset" in command for command in tools.commands)
    for name in "settings.json", "record.bin":
        (tools.board / name).write_text("the board's")
        Path("robot", name).write_text("an old copy")
    tools.failing = ["exec"]  # the firmware reboots to its prompt
    assert flash("micropython --model nobutton.yaml").code == 0
    left = {path.name for path in tools.board.iterdir()} - {"lib"}
    assert left == {"main.py", "config.py", "mouse", "settings.json", "record.bin"}
    assert (tools.board / "settings.json").read_text() == "the board's"
    assert (tools.board / "record.bin").read_text() == "the board's"
    assert tools.commands[-1][-1] == "reset"


def suffixes(folder):
    return {path.suffix for path in folder.rglob("*.*")}


def test_only_a_board_that_loads_our_bytecode_gets_it(tools, flash, monkeypatch):
    for version, suffix in (5, ".py"), (0x1306, ".mpy"), (7, ".py"):
        monkeypatch.setattr(sys.implementation, "_mpy", version, raising=False)
        assert flash("micropython").code == 0
        assert suffixes(tools.board / "mouse") == {suffix}
        assert {path.name for path in tools.board.glob("*.*")} == {"config.py", "main.py"}
    assert ".mpy" not in suffixes(Path("robot"))


@needs_micropython
def test_micropython_imports_a_compiled_contest(tools, flash, monkeypatch):
    monkeypatch.setattr(sys.implementation, "_mpy", 6, raising=False)
    flash("micropython --model gemini --explorer flood")
    assert suffixes(tools.board / "tremaux") == {".mpy"}
    code = "import sys; sys.path[:] = '', 'lib'; import mouse.firmware, contest"
    assert subprocess.call([MICROPYTHON, "-c", code], cwd=tools.board) == 0


def test_code_for_one_processor_goes_as_source(tools, flash, monkeypatch):
    monkeypatch.setattr(sys.implementation, "_mpy", 6, raising=False)
    flash("micropython")
    Path("robot/for_the_host.py").write_text("match 1:\n    case 1: pass\n")
    Path("robot/mouse/fast.py").write_text("@micropython.viper\ndef f():\n    pass\n")
    assert flash().code == 0
    assert [path.name for path in tools.board.glob("mouse/*.py")] == ["fast.py"]


def test_an_esp32_with_no_counters_keeps_its_program(tools, flash, monkeypatch):
    flash("micropython --model tof-gyro")
    monkeypatch.setitem(sys.modules, "esp32", io)
    monkeypatch.setattr(sys, "platform", "esp32")
    outcome = flash()
    assert (outcome.code, "MicroPython 1.26" in outcome.err) == (3, True)
    assert (tools.board / "main.py").exists()
    monkeypatch.setattr(io, "PCNT", object, raising=False)
    assert flash().code == 0


def test_a_typo_in_the_config_leaves_the_board_alone(cli, tools, flash):
    cli("robot", "firmware", "micropython", "robot")
    Path("robot/config.py").write_text("NAME = 'mine'\nBUTTON = = 15\n")
    outcome = flash()
    assert (outcome.code, "config.py, line 2" in outcome.err, tools.commands) == (2, True, [])


def test_a_contest_that_the_release_exported_is_copied_and_not_started(tools, flash):
    stored = Path(__file__).parents[2] / "promises" / "stored" / "0.2.0"
    shutil.unpack_archive(stored / "export-micropython.zip", "robot")
    assert flash().code == 0
    assert (tools.board / "contest.py").exists()
    assert not any("reset" in command for command in tools.commands)


def test_the_owners_micropython_is_copied_and_not_started(tools, flash):
    plain("main.py", "print(1)")
    (tools.board / "contest.py").write_text("mine")
    assert flash().code == 0
    assert {path.name for path in tools.board.iterdir()} == {"main.py", "contest.py"}
    assert not any("reset" in command for command in tools.commands)


def test_a_copy_that_is_cut_short_leaves_nothing_to_run(tools, flash):
    flash("micropython --model nobutton.yaml --explorer flood")
    tools.failing = ["cp"]
    assert flash("micropython --model nobutton.yaml").code == 3
    assert not (tools.board / "main.py").exists()


def test_a_board_that_gives_no_prompt_is_left_alone(tools, flash):
    tools.failing = ["exec", "exec"]
    outcome = flash("micropython")
    assert (outcome.code, "hold the robot's button" in outcome.err) == (3, True)
    assert len(tools.commands) == 2
