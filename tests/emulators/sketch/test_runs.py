"""A whole sketch in a maze."""

from importlib.resources import files

import pytest

import tremaux
from tests.emulators.running import needs_zig
from tests.firmware_bridge.firmware.bench import needs_avr

KIT = files("tremaux.configs") / "starter" / "sketch"
pytestmark = needs_zig


def simulate(**keywords):
    maze = tremaux.generate_maze("contest", size=6, seed=2)
    model = str(KIT / "robot.yaml")
    return tremaux.simulate(str(KIT / "wall_follower"), maze, model=model, seconds=12, **keywords)


def test_a_seed_repeats_a_run_exactly():
    first, second, other = [], [], []
    for seed, events in (1, first), (1, second), (2, other):
        simulate(seed=seed, watchers=[events.append])
    assert first[:-1] == second[:-1] != other[:-1]


@needs_avr
def test_both_emulators_take_the_same_path():
    native, avr = simulate(), simulate(emulator="avr")
    assert len(native.path) > 4
    assert avr.path == native.path


def test_a_sketch_that_floods_its_serial_port_still_ends(tmp_path):
    sketch = tmp_path / "flood.ino"
    sketch.write_text(
        'void setup() { Serial.begin(2000000); for (;;) Serial.print("x"); } void loop() {}'
    )
    result = tremaux.simulate(
        str(sketch), tremaux.generate_maze("contest", size=6), model="uno-sonar", seconds=6
    )
    assert result.outcome == "timeout"
    assert len(result.serial) == pytest.approx(500_000, rel=0.01)


def test_parts_that_are_used_through_tremaux_h_are_not_called_unread(tmp_path):
    (tmp_path / "main.c").write_text(
        '#include "tremaux.h"\nint main(void) { tremaux_drive(0.5f, 0.5f); tremaux_read("front");'
        "tremaux_left_count(); tremaux_right_count(); tremaux_sleep_us(100000); }"
    )
    result = tremaux.simulate(tmp_path, tremaux.generate_maze("contest", size=6), "tof-gyro")
    assert result.warnings == [f"the sensor {n} was never read." for n in ("left", "right", "gyro")]


@needs_avr
def test_an_echo_that_is_timed_by_a_pin_change_interrupt_counts_as_read(tmp_path):
    (sketch := tmp_path / "echo.ino").write_text(
        "ISR(PCINT1_vect) {}\n"
        "void setup() { pinMode(A0, OUTPUT); PCMSK1 = 1 << 1; PCICR = 1 << PCIE1; }\n"
        "void loop() { digitalWrite(A0, HIGH); delay(1); digitalWrite(A0, LOW); delay(50); }\n"
    )
    maze = tremaux.generate_maze("contest", size=6)
    result = tremaux.simulate(sketch, maze, "uno-sonar", seconds=0.1, emulator="avr")
    assert not [warning for warning in result.warnings if "front" in warning]
