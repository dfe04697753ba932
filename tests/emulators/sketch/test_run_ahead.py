"""A child that runs ahead of the model must give the very run that it gives in lockstep."""

from contextlib import closing

import pytest

from tests.emulators.running import both_emulators, needs_zig
from tests.firmware_bridge.firmware.bench import corridor, described
from tremaux.process.supervisor import Child
from tremaux.programs.actions import Action
from tremaux.programs.kinds import open_program
from tremaux.runtime.referee import Referee
from tremaux.sim.physics.model import Model

SENSORS = {
    "front": {"kind": "ultrasonic", "at_mm": [80, 0], "trigger": 11, "echo": 4},
    "side": {"kind": "sharp", "at_mm": [0, 0], "deg": 90, "pin": "A0"},
    "button": {"kind": "button", "pin": 12},
    "gyro": {"kind": "mpu6050"},
}
SKETCH = r"""
#include <Wire.h>
#include <avr/wdt.h>
void setup() {
  Serial.begin(115200);
  Wire.begin();
  Wire.beginTransmission(0x68); Wire.write(0x6B); Wire.write(0); Wire.endTransmission();
  for (int pin = 5; pin <= 11; pin++) pinMode(pin, OUTPUT);
  digitalWrite(7, HIGH); digitalWrite(9, HIGH);
}
void show(long value) { Serial.print(value); Serial.print(' '); }
void loop() {
  static int turn;
  digitalWrite(11, HIGH); delayMicroseconds(10); digitalWrite(11, LOW);
  show(pulseIn(4, HIGH));
  for (int i = 0; i < 4; i++) show(analogRead(A0)), delay(turn % 9);
  Wire.beginTransmission(0x68); Wire.write(0x48); Wire.endTransmission(false);
  Wire.requestFrom(0x68, 1);
  show(Wire.read());
  for (int i = 0; i < 10; i++) show(digitalRead(12)), delay(7);
  if (turn++ == 3) pinMode(12, INPUT_PULLUP);
  analogWrite(5, 120 + turn); analogWrite(6, 130);
  int letter = Serial.read();
  if (letter == 'w') wdt_enable(WDTO_15MS);
  if (letter == 'c') delay(50), *(volatile char *)0x7000 = 1;
  Serial.println(micros());
  delay(30);
}
"""
DIRECT = r"""
#include <tremaux.h>
void setup() { Serial.begin(115200); delay(30); }
void loop() {
  tremaux_drive(0.5, 0.55);
  delay(33);
  Serial.println(tremaux_read("front"));
}
"""
BLIND = """
void setup() {
  for (int pin = 5; pin <= 10; pin++) pinMode(pin, OUTPUT);
  digitalWrite(7, HIGH); digitalWrite(9, HIGH);
  analogWrite(5, 255); analogWrite(6, 215);
}
void loop() { delay(500); }
"""


@pytest.fixture
def compare(tmp_path, monkeypatch):
    """Runs a sketch both ways. Gives its result, and the share of exchanges that are left."""
    sent, send = [], Child.send
    monkeypatch.setattr(Child, "send", lambda child, data: sent.append(send(child, data)))

    def run(emulator, actions, watchers, keys):
        sent.clear()
        model = Model(corridor(9), described(**{"base": "uno-sonar", "sensors": SENSORS, **keys}))
        with closing(open_program(tmp_path, model, emulator)) as board:
            result = Referee(model, board, 2, actions=actions, watchers=watchers).run()
        return (result.to_json(), model.chassis.pose()), len(sent)

    def compare(sketch, emulator="native", actions=(), **keys):
        (tmp_path / "sketch.ino").write_text(sketch)
        ahead, few = run(emulator, actions, [], keys)
        lockstep, many = run(emulator, actions, [lambda event: None], keys)
        assert ahead == lockstep
        return ahead[0], few / many

    return compare


@both_emulators
def test_every_kind_of_input_arrives_at_the_same_moment(compare, emulator):
    actions = [Action(at_s=0.81, press="button", for_s=0.1), Action(at_s=1.3, send="w")]
    result, share = compare(SKETCH, emulator, actions)
    assert result["seconds"] == 2 and result["serial"].count("\n") > 10
    assert share < 0.5


@needs_zig
def test_a_crash_keeps_its_time_and_what_was_printed(compare):
    result, _ = compare(SKETCH, actions=[Action(at_s=0.7, send="c")])
    assert result["outcome"] == "explorer_error" and result["serial"]


@needs_zig
def test_the_referee_sees_each_cell_and_the_first_touch_of_a_sketch_that_waits(compare):
    result, _ = compare(BLIND, sensors={})
    assert result["moves"] and result["first_touch"] and result["diagnosis"]


@needs_zig
def test_slices_that_get_shorter_are_followed(compare):
    result, share = compare(DIRECT, sensors={"front": SENSORS["front"]})
    assert result["seconds"] == 2 and share < 0.2


@needs_zig
@pytest.mark.parametrize(
    "keys",
    [
        {"encoders": {"left": {"a": 2}, "right": {"a": 3}}},
        {"sensors": SENSORS | {"button": {"kind": "switch", "at_mm": [80, 0], "pin": 12}}},
    ],
)
def test_inputs_that_follow_the_robots_movement_keep_it_in_lockstep(compare, keys):
    assert compare(SKETCH, **keys)[1] == 1
