"""Our Arduino API gives what the real core gives in simavr: each test runs on both."""

import pytest

from tests.emulators.running import SHOW, board_for, both_emulators, run, values

LANGUAGE = r"""
#include <limits.h>
int time, index;
const char NAME[] PROGMEM = "flash";
const char *const NAMES[] PROGMEM = {NAME};
enum Heading { NORTH, EAST, SOUTH };
struct Cell { int x, y; };
const unsigned long LATE = 4294967290UL;

class Counter { public: int Counter::next(int by = 1); };
int Counter::next(int by = 1) { return by + 1; }

void setup() {
  Serial.begin(115200);
  int small = INT_MAX;
  unsigned long early = LATE + 10;
  byte high = 0xFF, low = 0x38;
  SHOW(int_wraps, (int)((unsigned)small + 1));
  SHOW(elapsed, early - LATE);
  SHOW(sizes, String(sizeof(int)) + sizeof(long) + sizeof(long long) + sizeof 1L);
  SHOW(signed_word, (high << 8 | low) / 2.0);
  SHOW(binary, B1010);
  char text[40];
  strcpy_P(text, (char *)pgm_read_word(&NAMES[0]));
  SHOW(progmem, text);
  sprintf(text, "%ld %lu %03d%%", -70000L, LATE, 7);
  SHOW(sprintf, text);
  int a; long b;
  sscanf("-5 -100000", "%d %ld", &a, &b);
  SHOW(sscanf, a + b);
  SHOW(dtostrf, dtostrf(3.14159, 6, 2, text));
  String s = "  Left,right ";
  s.trim(); s.toUpperCase(); s.replace("T", "t!"); s += 1.5; s += 'x'; s.remove(0, 1);
  SHOW(string, s + s.indexOf(',') + s.substring(2, 4) + s.lastIndexOf("t!") + s.endsWith("0x"));
  SHOW(to_int, String("-12x").toInt() + String(255, HEX).length());
  Serial.print("bases="); Serial.print(-1, HEX); Serial.print(high, BIN); Serial.println(2.625, 2);
  SHOW(maths, map(300, 0, 1023, -255, 255) + constrain(9, 0, 5) + abs(-2) + round(2.5) + sq(3));
  randomSeed(7);
  SHOW(random, random(1000) + random(5, 9) * 1000);
  SHOW(other_tab, area(Cell{3, 4}) + twice(4));

  Heading heading = 1;
  heading = heading + 1;
  const char *fixed = "ab";
  char *loose = fixed;
  switch (heading) {
    case SOUTH: int n = 5; SHOW(permissive, n + turn(0) + loose[1]);
    case EAST: break;
  }
  SHOW(repeated_default, Counter().next());
}

int turn(Heading to) { return to + 1; }

void loop() {
  if (!Serial.available()) return;
  long number = Serial.parseInt();
  SHOW(parsed, number + Serial.readStringUntil('\n'));
}
"""


@both_emulators
def test_the_language_and_text_are_as_on_the_chip(emulator):
    files = {
        "sketch.ino": SHOW + '#include "Twice.H"\n' + LANGUAGE,
        "area.ino": "int area(Cell cell) { return cell.x * cell.y; }",
        "twice.h": "#include <arduino.h>\n#include <Plus.h>\nlong twice(long x);",
        "twice.cpp": '#include "twice.h"\nlong twice(long x) { return plus(x, x); }',
        "libraries/Plus/src/Plus.h": 'extern "C" long plus(long a, long b), absent();',
        "libraries/Plus/src/deep/plus.c": "long absent(); long unused() { return absent(); }\n"
        "long plus(long a, long b) { return a + b; }",
    }
    with board_for(files, emulator) as board:
        assert values(board, 0.1) == {
            "int_wraps": "-32768",
            "elapsed": "10",
            "sizes": "2484",
            "signed_word": "-100.00",
            "binary": "10",
            "progmem": "flash",
            "sprintf": "-70000 4294967290 007%",
            "sscanf": "-100005",
            "dtostrf": "  3.14",
            "string": "EFt!,RIGHt!1.50x4t!91",
            "to_int": "-10",
            "bases": "FFFFFFFF111111112.63",
            "maths": "-87",
            "random": "8649",
            "other_tab": "20",
            "permissive": "104",
            "repeated_default": "2",
        }
        assert values(board, 0.05, b"go -42 cells\n") == {"parsed": "-42 cells"}


PINS = r"""
#include <EEPROM.h>
#include <Servo.h>
#include <Wire.h>
#include <avr/wdt.h>
volatile long edges;
volatile int ticks;
Servo neck;
void count() { edges += digitalRead(4) ? -1 : 1; }
ISR(TIMER2_COMPA_vect) { ticks++; }

long ping() {
  digitalWrite(11, HIGH); delayMicroseconds(10); digitalWrite(11, LOW);
  return pulseIn(A1, HIGH);
}

void setup() {
  Serial.begin(115200);
  byte boots = EEPROM.read(3);
  SHOW(eeprom, boots);
  EEPROM.write(3, 7);
  if (boots == 7) return;
  for (int pin = 5; pin <= 11; pin++) pinMode(pin, OUTPUT);
  pinMode(12, INPUT_PULLUP);
  SHOW(button, digitalRead(12));
  SHOW(ahead_mm, ping() / 5.8);
  SHOW(no_pulse, pulseIn(A1, HIGH, 3000));
  SHOW(battery, analogRead(A2));

  TCCR2A = _BV(WGM21); TCCR2B = _BV(CS22); OCR2A = 249; TIMSK2 = _BV(OCIE2A);
  delay(100);
  SHOW(ticks, ticks);
  neck.attach(3); neck.write(180);
  delay(300);
  SHOW(left_mm, ping() / 5.8);

  Wire.begin();
  Wire.beginTransmission(0x50);
  SHOW(nobody, Wire.endTransmission());
  Wire.beginTransmission(0x68); Wire.write(0x75); Wire.endTransmission(false);
  Wire.requestFrom(0x68, 1);
  SHOW(who, Wire.read());

  attachInterrupt(digitalPinToInterrupt(2), count, RISING);
  digitalWrite(7, HIGH); *portOutputRegister(digitalPinToPort(9)) |= digitalPinToBitMask(9);
  analogWrite(5, 150); analogWrite(6, 256 + 150);
  for (long seen = 0; abs(seen) < 100;) { noInterrupts(); seen = edges; interrupts(); }
  analogWrite(5, 0); analogWrite(6, 0);
  SHOW(edges, edges);
  wdt_enable(WDTO_60MS);
}
void loop() {}
"""


@both_emulators
@pytest.mark.parametrize("name", ["uno", "mega"])
def test_pins_timers_and_parts_work_as_on_the_chip(emulator, name):
    robot = {
        "board": name,
        "counts_per_mm": 4,
        "encoders": {"left": {"a": 2, "b": 4}, "right": {"a": "A3"}},
        "sensors": {
            "eye": {"kind": "ultrasonic", "at_mm": [0, 0], "trigger": 11, "echo": "A1", "servo": 3},
            "button": {"kind": "button", "pin": 12},
            "battery": {"kind": "battery", "pin": "A2", "full_scale_v": 10},
            "gyro": {"kind": "mpu6050"},
        },
        "start_error_mm": 0,
        "start_error_deg": 0,
        "lost_echoes": 0,
    }
    with board_for(SHOW + PINS, emulator, **robot) as board:
        model, seen = board.circuit.model, values(board, 1.2)
        assert model.counts()[0] >= 400
        assert [seen[key] for key in ("button", "no_pulse", "nobody", "who")] == [
            "1",
            "0",
            "2",
            "104",
        ]
        # The wall is 444 mm off, but pulseIn misses the time in which Serial sends.
        assert float(seen["ahead_mm"]) == pytest.approx(420, abs=6)
        assert float(seen["left_mm"]) == pytest.approx(144, abs=10)
        assert int(seen["battery"]) == pytest.approx(0.78 * 1023, abs=2)
        assert int(seen["ticks"]) == pytest.approx(100, abs=1)
        assert seen["edges"] == "-100"
        assert "the watchdog reset the board." in board.warnings()
        board.reset()
        assert values(board, 0.05) == {"eeprom": "7"}


@both_emulators
def test_printing_takes_its_time_at_the_baud_rate(emulator):
    with board_for(
        'void setup() { Serial.begin(9600); }\nvoid loop() { Serial.println("12345678"); }',
        emulator,
    ) as board:
        assert len(run(board, 0.5)) == pytest.approx(48, abs=5)
