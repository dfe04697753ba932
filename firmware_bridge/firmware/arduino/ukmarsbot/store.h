// Settings by name, and in the EEPROM. Only those that were changed are saved, so that the rest
// still follow config.h.
//
// The EEPROM holds 'T', the format's version and a count; that many records of a setting's place
// and its 32-bit value; and a CRC of all that.
#pragma once

#include <EEPROM.h>
#include <avr/wdt.h>

#include "TremauxLink.h"
#include "config.h"

namespace store {

struct Limits {
  char name[16];
  int32_t low, high;
};

const Limits LIMITS[] PROGMEM = {
#define X(name, low, high) {#name, low, high},
    EACH_SETTING(X)
#undef X
};
const uint8_t COUNT = sizeof LIMITS / sizeof *LIMITS;
const uint8_t NEVER_ZERO = 4;  // the first few, which give directions
const uint8_t VERSION = 1, HEADER_BYTES = 3, RECORD_BYTES = 5;

#define X(name, low, high) \
  static_assert(low <= DEFAULTS.name && DEFAULTS.name <= high, #name " in config.h is out of range");
EACH_SETTING(X)
#undef X
static_assert(DEFAULTS.left_counts_m && DEFAULTS.right_counts_m && DEFAULTS.left_motor &&
                  DEFAULTS.right_motor,
              "the counts and motor directions in config.h must not be 0");

bool changed[COUNT];

int32_t &at(uint8_t place) { return reinterpret_cast<int32_t *>(&settings)[place]; }

// COUNT if there is no such setting.
uint8_t find(const char *name) {
  uint8_t place = 0;
  while (place < COUNT && strcmp_P(name, LIMITS[place].name)) place++;
  return place;
}

bool change(uint8_t place, int32_t value) {
  if (place >= COUNT || (place < NEVER_ZERO && !value)) return false;
  Limits limits;
  memcpy_P(&limits, &LIMITS[place], sizeof limits);
  if (value < limits.low || value > limits.high) return false;
  at(place) = value;
  changed[place] = true;
  return true;
}

void forget() {
  memcpy_P(&settings, &DEFAULTS, sizeof settings);
  memset(changed, 0, sizeof changed);
}

uint16_t crcBefore(int end) {
  uint16_t crc = 0xFFFF;
  for (int address = 0; address < end; address++) crc = tremaux::crc16(crc, EEPROM.read(address));
  return crc;
}

void load() {
  forget();
  const int end = HEADER_BYTES + RECORD_BYTES * EEPROM.read(2);
  uint16_t crc;
  if (EEPROM.read(0) != 'T' || EEPROM.read(1) != VERSION || end > E2END - 1) return;
  if (EEPROM.get(end, crc) != crcBefore(end)) return;
  for (int address = HEADER_BYTES; address < end; address += RECORD_BYTES) {
    int32_t value;
    change(EEPROM.read(address), EEPROM.get(address + 1, value));
  }
}

void save() {
  int end = HEADER_BYTES;
  for (uint8_t place = 0; place < COUNT; place++) {
    if (!changed[place]) continue;
    wdt_reset();  // each byte takes 3 ms
    EEPROM.update(end, place);
    EEPROM.put(end + 1, at(place));
    end += RECORD_BYTES;
  }
  EEPROM.update(0, 'T');
  EEPROM.update(1, VERSION);
  EEPROM.update(2, (end - HEADER_BYTES) / RECORD_BYTES);
  EEPROM.put(end, crcBefore(end));
}

}  // namespace store
