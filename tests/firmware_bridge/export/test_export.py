"""An export takes the place of the last, whole or not at all, and keeps the owner's files."""

import json
import shutil
import zipfile
from itertools import pairwise
from pathlib import Path

import pytest

from tremaux.firmware_bridge.export import sources as exporting
from tremaux.firmware_bridge.export.manifest import MANIFEST, digest, read_manifest
from tremaux.firmware_bridge.export.sources import sources, write_firmware

STORED = Path(__file__).parents[2] / "promises" / "stored"
EXPORTS = {
    "sketch": "arduino",
    "entry": "arduino --explorer flood",
    "skeleton": "skeleton",
    "libraries": "libraries",
    "python": "micropython --model gemini",
    "python entry": "micropython --model gemini --explorer flood",
}
BUILT = {}
EXPLORER = "def explore(mouse):\n    while True:\n        yield mouse.exits[0]\n"


def contents(folder):
    return {
        path.relative_to(folder).as_posix(): path.is_file() and path.read_bytes()
        for path in Path(folder).rglob("*")
    }


@pytest.fixture
def export(cli, monkeypatch):
    def sources_once(*arguments):
        """Bundling an explorer is slow, and a built-in one does not change."""
        key = repr(arguments)
        if key not in BUILT or ".py" in key:
            BUILT[key] = sources(*arguments)
        return dict(BUILT[key])

    monkeypatch.setattr(exporting, "sources", sources_once)

    def run(name, folder="robot", *more):
        kind, *flags = EXPORTS[name].split()
        return cli("robot", "firmware", kind, folder, *flags, *more)

    return run


def test_any_export_leaves_nothing_of_any_other(export):
    for name in EXPORTS:
        assert export(name, f"{name}/robot").code == 0
    for first, second in pairwise([*EXPORTS, "entry", *reversed(EXPORTS)]):
        shutil.copytree(f"{first}/robot", "robot")
        Path("robot/notes.txt").write_bytes(b"mine")
        assert export(second).code == 0
        assert contents("robot") == contents(f"{second}/robot") | {"notes.txt": b"mine"}
        shutil.rmtree("robot")


def test_a_renamed_folder_has_one_sketch(export):
    export("sketch", "old")
    Path("old").rename("robot")
    assert export("sketch").code == 0
    assert [path.name for path in Path("robot").glob("*.ino")] == ["robot.ino"]


@pytest.mark.parametrize(
    ("first", "second", "file"),
    [
        ("python entry", "python", "contest.py"),
        ("python entry", "python entry", "tremaux/robot/loop.py"),
        ("entry", "sketch", "mission.h"),
        ("skeleton", "skeleton", "robot.ino"),
    ],
)
def test_an_edited_file_is_neither_replaced_nor_removed(export, first, second, file):
    export(first)
    Path("robot", file).write_text("mine")
    before, outcome = contents("robot"), export(second)
    assert (outcome.code, file in outcome.err) == (2, True)
    assert contents("robot") == before


def test_other_line_endings_are_no_edit(export):
    export("entry")
    for path in Path("robot").iterdir():
        path.write_bytes(path.read_bytes().replace(b"\r\n", b"\n").replace(b"\n", b"\r\n"))
    assert export("sketch").code == 0


def test_the_owners_own_main_is_not_replaced(export):
    Path("robot").mkdir()
    Path("robot/main.py").write_bytes(b"mine")
    assert export("python").code == 2
    assert contents("robot") == {"main.py": b"mine"}


def test_a_copy_of_the_explorer_follows_it_and_an_original_stays(export):
    for source in EXPLORER, f"# Better.\n{EXPLORER}":
        Path("mine.py").write_text(source)
        assert export("python", "robot", "--explorer", "mine.py").code == 0
        assert Path("robot/mine.py").read_text() == source
    Path("robot/own.py").write_text(EXPLORER)
    assert export("python", "robot", "--explorer", "robot/own.py").code == 0
    assert export("python").code == 0
    assert not Path("robot/mine.py").exists() and Path("robot/own.py").exists()


@pytest.mark.parametrize("error", [KeyboardInterrupt(), OSError(28, "No space left on device")])
@pytest.mark.parametrize("method", ["write_bytes", "replace"])
@pytest.mark.parametrize("earlier", [True, False])
def test_a_failure_at_any_step_changes_nothing(export, monkeypatch, error, method, earlier):
    if earlier:
        export("libraries", "new/robot")
    before, real = contents(Path()), getattr(Path, method)
    for failing in range(1, 100):
        calls = iter(range(1, 999))

        def step(path, argument, failing=failing, calls=calls):
            result = real(path, argument)
            if next(calls) == failing:
                raise error
            return result

        monkeypatch.setattr(Path, method, step)
        if not export("skeleton", "new/robot").code:
            break
        assert contents(Path()) == before
    assert 4 < failing < 99


def test_a_killed_export_leaves_no_program_and_the_next_mends_it(export, monkeypatch):
    export("python entry")
    real, snapshots = Path.replace, []

    def step(path, target):
        real(path, target)
        if Path(target).name in ("contest.py", MANIFEST, "board.py"):
            snapshots.append(shutil.copytree("robot", f"killed{len(snapshots)}"))

    with monkeypatch.context() as patch:
        patch.setattr(Path, "replace", step)
        export("python")
    assert len(snapshots) == 6
    for folder in snapshots:
        assert not Path(folder, "main.py").exists()
        assert export("python", folder).code == 0
        files = {name: data for name, data in contents(folder).items() if data is not False}
        assert files.items() <= contents("robot").items() and "main.py" in files


@pytest.mark.parametrize(
    "manifest",
    [
        "{",
        '{"version": 1, "files": ["main.py"]}',
        json.dumps({"version": 1, "files": {"../mine.txt": digest(b"mine")}}),
        '{"version": 2, "files": {}}',
    ],
)
def test_a_bad_manifest_is_refused(export, manifest):
    write_firmware("skeleton", Path("robot"))
    Path("mine.txt").write_bytes(b"mine")
    Path("robot", MANIFEST).write_text(manifest)
    before, outcome = contents(Path()), export("sketch")
    assert (outcome.code, "damaged" in outcome.err) == (2, True)
    assert contents(Path()) == before


def test_a_stored_manifest_is_read():
    assert len(read_manifest(STORED / "0.3.0" / "tremaux-export.json")) == 3


@pytest.mark.parametrize(("old", "new"), [("micropython", "python"), ("arduino", "sketch")])
def test_an_export_from_before_manifests_is_left_whole(export, old, new):
    with zipfile.ZipFile(STORED / "0.2.0" / f"export-{old}.zip") as archive:
        archive.extractall("robot")
    before, outcome = contents("robot"), export(new)
    assert (outcome.code, "name a new folder" in outcome.err) == (2, True)
    assert contents("robot") == before


@pytest.mark.parametrize(
    ("name", "setting"),
    [
        ("entry", "mission.max_moves=5"),
        ("entry", "Mission.Max-Moves=5"),
        ("entry", "mission={max_moves: 5}"),
        ("entry", "mission.stop_at_goal=true"),
        ("entry", "mission.profile.diagonal_mm_s=500"),
        ("entry", "mission.time_limit_s=40000"),
        ("entry", "sim.seconds=5"),
        ("python entry", "mission.profile.turn_45_ms=500"),
        ("python entry", "robot.baud=9600"),
        ("python", "mission.size=5"),
        ("skeleton", "mission.size=5"),
    ],
)
def test_a_setting_that_the_firmware_would_ignore_is_refused(export, name, setting):
    assert export(name, "robot", "--set", setting).code == 2
    assert not Path("robot").exists()


def test_each_setting_that_a_sketch_takes_changes_it(export):
    given = ["size=5", "start=1,0", "heading=east", "goal=3,3", "time_limit_s=60"]
    given += ["profile=ukmarsbot", "profile.top_mm_s=600"]
    seen = set()
    for count in range(len(given) + 1):
        assert export("entry", "robot", *(f"--set=mission.{s}" for s in given[:count])).code == 0
        seen.add(Path("robot/mission.h").read_text())
    assert len(seen) == len(given) + 1


def test_each_setting_that_micropython_takes_reaches_it(export):
    given = {
        "size=5": "size=(5, 5)",
        "start=1,0": "start=(1, 0)",
        "heading=east": "heading=Heading.EAST",
        "goal=3,3": "goals=((3, 3),)",
        "time_limit_s=60": "time_limit_s=60",
        "profile.top_mm_s=600": "top_mm_s=600",
        "max_moves=9": "max_moves=9",
        "stop_at_goal=true": "stop_at_goal=True",
    }
    assert export("python entry", "robot", *(f"--set=mission.{s}" for s in given)).code == 0
    contest = Path("robot/contest.py").read_text()
    assert [line for line in given.values() if line not in contest] == []
