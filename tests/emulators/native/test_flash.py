"""What a sketch keeps in flash outlasts a reset, as when a contest's robot is put back."""

from tests.emulators.running import board_for, needs_zig, values

pytestmark = needs_zig

SKETCH = r"""
#include <LittleFS.h>
#include <Preferences.h>
#define SHOW(name, value) (Serial.print(#name "="), Serial.println(value))
void setup() {
  Serial.begin(115200);
  Preferences kept;
  kept.begin("mouse");
  int boots = kept.getInt("boots") + 1;
  uint8_t map[6000] = {};
  kept.getBytes("map", map, sizeof map);
  SHOW(boots, boots), SHOW(cell, map[5999]), SHOW(first, kept.isKey("first"));
  map[5999] = 7 * boots;
  kept.putInt("boots", boots), kept.putBytes("map", map, sizeof map);
  if (boots == 1) kept.putBool("first", true);
  if (boots == 2) kept.remove("first");

  LittleFS.begin();
  SHOW(log, LittleFS.open("/log").readString() + "."), SHOW(old, LittleFS.exists("/old"));
  if (boots == 1) LittleFS.open("/old", FILE_WRITE).close();
  if (boots == 2) LittleFS.remove("/old");
  File log = LittleFS.open("/log", FILE_APPEND);
  log.print(boots);  // it is closed as it goes out of scope
}
void loop() { delay(100); }
"""


def test_preferences_and_files_outlast_a_reset():
    with board_for(SKETCH, base="tof-gyro") as board:
        for boot in (
            ("1", "0", "0", ".", "0"),
            ("2", "7", "1", "1.", "1"),
            ("3", "14", "0", "12.", "0"),
        ):
            assert tuple(values(board, 0.2).values()) == boot
            board.reset()
