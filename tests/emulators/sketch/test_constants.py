"""Giving a sketch's constants new values."""

import pytest

import tremaux
from tests.emulators.running import both_emulators, needs_zig
from tests.firmware_bridge.firmware.bench import corridor
from tremaux.emulators.constants import lines_with
from tremaux.emulators.sketch.files import write_file
from tremaux.programs.kinds import find_constant


def sketch(folder, files):
    for name, text in ({"sketch.ino": files} if isinstance(files, str) else files).items():
        write_file(folder / name, text)
    return folder


@pytest.mark.parametrize(
    ("source", "old", "new", "line"),
    [
        ("#define K 2.0f  // K = 1", 2.0, 3, "#define K 3.0f  // K = 1"),
        ("#define K 2", 2, 2.5, "#define K 2.5"),
        ("# define K (-1000UL) /* a\nb */", -1000, 7.0, "# define K (7UL) /* a"),
        ("#define K ((float)5)", 5, 2.5, "#define K ((float)2.5)"),
        ("#define K (A + \\\n  B)", "A + \\\n  B", 4, "#define K (4)"),
        ("#define K 0x10", 16, "0x8000", "#define K 0x8000"),
        ("#define K true", True, False, "#define K false"),
        ("int a = f(1, 2), K = 010, b;", 8, 3, "int a = f(1, 2), K = 3, b;"),
        ("int *p, K;", 0, 3, "int *p, K = 3;"),
        ("static const float K{.5e1};", 5.0, -1, "static const float K{-1.0};"),
        ("constexpr double K(1);", 1, 0.25, "constexpr double K(0.25);"),
        ("const long K PROGMEM = 1'000L;", 1000, 2, "const long K PROGMEM = 2L;"),
        ('const char *K = "a;b";', '"a;b"', 'c"', 'const char *K = "c\\"";'),
        ("char K = 'L';", "'L'", "R", "char K = 'R';"),
        ("enum { A, K = 2 } e;", 2, 5, "enum { A, K = 5 } e;"),
        ("enum class E : byte { K, B };", "K", 5, "enum class E : byte { K = 5, B };"),
        ("namespace n { int K = LOW; }", "LOW", "HIGH", "namespace n { int K = HIGH; }"),
        ("class C { public: float K = 1; };", 1, 2, "class C { public: float K = 2; };"),
        (
            "void f() { if (a) { const int K = 1; } }",
            1,
            2,
            "void f() { if (a) { const int K = 2; } }",
        ),
        ("void f() { const int K = 1; }\nint K = 2;", 2, 3, "int K = 3;"),
        ("extern int K;\n// int K = 1;\nint f(int K);\nint K = 2;", 2, 3, "int K = 3;"),
        ("\ufeffint a;\r\nint K = 2; // é\r\n", 2, 3, "int K = 3; // é"),
    ],
)
def test_the_line_with_a_new_value(tmp_path, source, old, new, line):
    constant = find_constant(sketch(tmp_path, source), "K")
    assert constant.value == old
    assert constant.line_with(new) == line


def test_one_line_has_all_its_new_values(tmp_path):
    a, b = (find_constant(sketch(tmp_path, "\nint a = 1, b = 2;"), name) for name in "ab")
    [(constant, line)] = lines_with([(a, 100), (b, 200)])
    assert (constant.place, line) == ("sketch.ino:2", "int a = 100, b = 200;")


@pytest.mark.parametrize(
    ("source", "value", "problem"),
    [
        ("int Kp;", 1, "no constant named K. Did you mean Kp"),
        ("#define K(x) x\nvoid f() { int K = 1; }", 1, "no constant named K"),
        ("const int K = 1;", 2.5, r"declared as int \(sketch.ino:1\), which cannot hold 2.5"),
        ("typedef uint8_t Duty;\nDuty K = 1;", "2.5f", "declared as uint8_t"),
        ("int K[] = {1, 2};", 1, "not a single number"),
        ("Pid K(1, 2);", 1, "not a single number"),
        ("int K = 1;", "1; int b", "cannot be set to"),
        ("namespace a { int K; }\nnamespace b { int K; }", 1, r"a.K \(sketch.ino:1\), b.K"),
    ],
)
def test_bad_names_and_values(tmp_path, source, value, problem):
    with pytest.raises(tremaux.InputError, match=problem):
        find_constant(sketch(tmp_path, source), "K").spell(value)


UNTIDY = {
    "src/main.cpp": """#include <Arduino.h>
#include "config.h"
const int TWICE = 2 * GAP;
int cells[SIZE];
void setup() {
  Serial.begin(115200);
  const float shown[] = {GAP, TWICE, sizeof cells, WAIT * 1000, __LINE__};
  for (float each : shown) Serial.println(each);
}
void loop() {}
""",
    "include/config.h": """#define MODE 1
#define IS_WIDE (MODE == 2)
#if !IS_WIDE
const int GAP = 10;
#else
const float GAP = 20.5;
#define ONLY_WIDE 1
#endif
#define SIZE (2 + \\
              3)
#define WAIT 5
""",
}


@needs_zig  # its preprocessor settles the #if for either emulator
@both_emulators
def test_values_act_as_if_typed_in(tmp_path, emulator):
    constants = {"MODE": 2, "GAP": 1.75, "SIZE": 7, "WAIT": 40}
    keys = {"seconds": 0.1, "emulator": emulator, "constants": constants}
    result = tremaux.simulate(sketch(tmp_path, UNTIDY), corridor(2), "uno-sonar", **keys)
    assert result.serial.split() == ["1.75", "3.00", "14.00", "-25536.00", "7.00"]
    assert {name: (tmp_path / name).read_text() for name in UNTIDY} == UNTIDY


@needs_zig
def test_only_the_branch_that_is_compiled_counts(tmp_path):
    files = {name: text.replace("MODE 1", "MODE 2") for name, text in UNTIDY.items()}
    assert find_constant(sketch(tmp_path, files), "GAP").place == "config.h:6"
    with pytest.raises(tremaux.InputError, match=r"config.h:7\) is in code that an #if leaves out"):
        find_constant(sketch(tmp_path, UNTIDY), "ONLY_WIDE")
