// The I2C bus. No call waits long, and after one has failed the rest do nothing until begin().
#pragma once

#include "board.h"

#if HAS_I2C
// Wire would take 2 KB of an AVR's flash. Tremaux's native emulator has Wire, but no registers.
#if defined(__AVR__) && !defined(TREMAUX_NATIVE)
#define OWN_TWI
#else
#include <Wire.h>
#endif

namespace bus {

const uint8_t TIMEOUT_MS = 5;
const uint32_t CLOCK_HZ = 400000;

bool failed = false;

// A part that was cut off in the middle of a byte holds SDA low until it has clocked out the rest.
void freeSda() {
  pinMode(SDA_PIN, INPUT);
  for (uint8_t clocks = 0; clocks < 9 && !digitalRead(SDA_PIN); clocks++) {
    digitalWrite(SCL_PIN, LOW);
    pinMode(SCL_PIN, OUTPUT);
    delayMicroseconds(5);
    pinMode(SCL_PIN, INPUT);
    delayMicroseconds(5);
  }
}

#ifdef OWN_TWI

// Have the hardware take one step, which must end with the `expected` status.
NOINLINE void step(uint8_t flags, uint8_t expected) {
  if (failed) return;
  TWCR = _BV(TWINT) | _BV(TWEN) | flags;
  uint16_t spins = TIMEOUT_MS * (F_CPU / 8000);
  while (!(TWCR & _BV(TWINT)) && --spins) continue;
  failed = !spins || (TWSR & 0xF8) != expected;
}

void put(uint8_t byte, uint8_t expected) {
  TWDR = byte;
  step(0, expected);
}

// Send `count` bytes, then read `to_read` bytes: at most two, the high one first.
NOINLINE uint16_t transfer(uint8_t address, const uint8_t *bytes, uint8_t count, uint8_t to_read) {
  uint16_t value = 0;
  if (failed) return value;
  step(_BV(TWSTA), 0x08);
  put(address << 1, 0x18);
  while (count--) put(*bytes++, 0x28);
  if (to_read) {
    step(_BV(TWSTA), 0x10);
    put(address << 1 | 1, 0x40);
  }
  while (to_read--) {
    step(to_read ? _BV(TWEA) : 0, to_read ? 0x50 : 0x58);
    value = value << 8 | TWDR;
  }
  TWCR = _BV(TWINT) | _BV(TWEN) | _BV(TWSTO);
  for (uint8_t spins = 255; TWCR & _BV(TWSTO) && spins; spins--) continue;
  return failed ? 0 : value;
}

void begin() {
  failed = false;
  TWCR = 0;
  freeSda();
  TWSR = 0;
  TWBR = (F_CPU / CLOCK_HZ - 16) / 2;
}

#else

// Send `count` bytes, then read `to_read` bytes: at most two, the high one first.
uint16_t transfer(uint8_t address, const uint8_t *bytes, uint8_t count, uint8_t to_read) {
  uint16_t value = 0;
  if (failed) return value;
  Wire.beginTransmission(address);
  Wire.write(bytes, count);
  failed = Wire.endTransmission() || (to_read && Wire.requestFrom(address, to_read) != to_read);
  while (!failed && to_read--) value = value << 8 | Wire.read();
  return value;
}

void begin() {
  static bool begun = false;
  if (begun) Wire.end();  // to have its pins. A Pico also panics if they are set while it runs.
  begun = true;
  failed = false;
  freeSda();
#if defined(ARDUINO_ARCH_ESP32)
  Wire.begin(int(SDA_PIN), int(SCL_PIN));
  Wire.setTimeOut(TIMEOUT_MS);
#elif defined(__AVR__)
  Wire.begin();
  Wire.setWireTimeout(TIMEOUT_MS * 1000, true);
#else
  Wire.setSDA(uint32_t(SDA_PIN));
  Wire.setSCL(uint32_t(SCL_PIN));
  Wire.begin();
#ifdef ARDUINO_ARCH_RP2040
  Wire.setTimeout(TIMEOUT_MS);  // an STM32's is fixed at 100 ms
#endif
#endif
  Wire.setClock(CLOCK_HZ);
}

#endif

// A register of the VL6180X has a 16-bit number, which `wide` marks.
struct Device {
  uint8_t address;
  bool wide;

  void write(uint16_t reg, uint8_t value) const { access(reg, value, 0); }
  uint16_t read(uint16_t reg, uint8_t bytes = 1) const { return access(reg, 0, bytes); }

  NOINLINE uint16_t access(uint16_t reg, uint8_t value, uint8_t to_read) const {
    const uint8_t bytes[] = {uint8_t(reg >> 8), uint8_t(reg), value};
    return transfer(address, bytes + !wide, 1 + wide + !to_read, to_read);
  }
};

}  // namespace bus
#endif
