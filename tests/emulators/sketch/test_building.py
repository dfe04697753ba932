"""Finding a sketch's files, declaring its functions, and saying why it does not build."""

from contextlib import closing

import pytest

from tests.emulators.running import board_for, both_emulators, needs_zig, run
from tests.firmware_bridge.firmware.bench import corridor, described
from tremaux.emulators.native.prototypes import add_prototypes
from tremaux.emulators.native.unit import Region
from tremaux.emulators.sketch.files import as_folder, find_sketch
from tremaux.programs.kinds import open_program
from tremaux.robot.errors import InputError, ProgramError
from tremaux.sim.physics.model import Model

EMPTY = "void setup() {}\nvoid loop() {}\n"


@both_emulators
def test_a_mistake_is_shown_at_its_line_in_its_tab(emulator):
    files = {
        "sketch.ino": EMPTY,
        "turns.ino": "// left\r\n\r\nvoid left() { long x = speeed; }\r\n",
    }
    with pytest.raises(ProgramError) as failure, board_for(files, emulator):
        pass
    _, place, line = str(failure.value).splitlines()
    assert place.startswith("turns.ino:3: error:")
    assert "speeed" in place
    assert line.strip() == "void left() { long x = speeed; }"


@needs_zig
@pytest.mark.parametrize(
    ("sketch", "message"),
    [
        ("#include <NoSuch.h>\n" + EMPTY, r"sketch.ino:1: .*NoSuch.h(.|\n)*--libraries"),
        ("void setup() { UDR0 = 1; }\nvoid loop() {}", r"UDR0(.|\n)*--emulator avr"),
        ("void setup() { ledcWrite(0, 1); }\nvoid loop() {}", "board, which is uno"),
        ("void setup() {}", r"no loop\(\)"),
        (
            "void go();\nvoid setup() { go(); }\nvoid loop() {}",
            r"go.* is used, but defined nowhere",
        ),
        ("void setup() { int x = String(); }\nvoid loop() {}", "sketch.ino:1: error"),
    ],
)
def test_a_sketch_that_cannot_be_built_is_told_why(sketch, message):
    with pytest.raises(ProgramError, match=message), board_for(sketch):
        pass


@pytest.mark.parametrize(
    ("code", "declared"),
    [
        ("int a() { return b(); } int b() {}", "int b(); int a() { return b(); } int b() {}"),
        (
            "int a = b(); int b(int n=f(1,2)) {}",
            "int b(int n=f(1,2)); int a = b(); int b(int n) {}",
        ),
        ("void (*p)() = b; void b() {}", "void b(); void (*p)() = b; void b() {}"),
        ("struct C { void go(); }; void go(C c) {}", None),
        ("int b(); int a = b(); int b(int n = 1) {}", None),
        ('void a() { p("b() {"); } void b() {}', None),
        ("void a() { go(); } void C::go() {}", None),
    ],
)
def test_a_function_is_declared_before_its_first_use(code, declared):
    (region,) = add_prototypes([Region("", "a.ino", 1, code, is_users=True)], {"a.ino"})
    assert region.text == (declared or code)


@pytest.mark.parametrize(
    ("names", "named", "expected"),
    [
        ("b.ino sketch.ino* a.ino x.cpp src/y/z.c", ".", "sketch.ino a.ino b.ino x.cpp src/y/z.c"),
        ("b.ino sketch.ino*", "b.ino", "sketch.ino b.ino"),
        ("old.ino* new.ino* motors.ino", "new.ino", "new.ino motors.ino"),
        ("src/main.cpp* src/more/x.cpp test/t.cpp*", ".", "main.cpp more/x.cpp"),
        ("code/robot/robot.ino* examples/e/e.ino*", ".", "robot.ino"),
    ],
)
def test_the_files_of_a_sketch_are_found(names, named, expected):
    """A star marks a file that has a setup()."""
    files = {name.rstrip("*"): EMPTY.encode() * name.endswith("*") for name in names.split()}
    with as_folder(files) as folder:
        sketch = find_sketch(folder / named, [], [])
    assert [sketch.name_of(path) for path in sketch.tabs + sketch.units] == expected.split()


def test_a_folder_of_several_sketches_is_refused(tmp_path):
    for name in "a.ino", "b.ino":
        (tmp_path / name).write_text(EMPTY)
    with pytest.raises(InputError, match=r"Name one of them: a\.ino, b\.ino"):
        find_sketch(tmp_path, [], [])


@needs_zig
@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16", "cp1252"])
def test_a_sketch_is_built_however_it_was_saved(tmp_path, encoding):
    text = (
        '// Jürgen\r\nvoid setup() { Serial.begin(115200); Serial.print("90°"); }\r\nvoid loop() {}'
    )
    (tmp_path / "a.ino").write_bytes(text.encode(encoding))
    with closing(open_program(tmp_path, Model(corridor(2), described(base="uno-sonar")))) as board:
        assert run(board, 0.02) == ["90°"]
