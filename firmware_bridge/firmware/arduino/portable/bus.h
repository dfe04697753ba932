// The I2C bus. No call waits long, and after one has failed the rest do nothing until begin().
#pragma once

#include "board.h"

#if HAS_I2C
#include <Wire.h>

namespace bus {

const uint8_t TIMEOUT_MS = 5;

bool failed = false;

// A register of the VL6180X has a 16-bit number, which `wide` marks.
struct Device {
  uint8_t address;
  bool wide;

  void write(uint16_t reg, uint8_t value) const {
    if (failed) return;
    point(reg);
    Wire.write(value);
    failed = Wire.endTransmission();
  }

  // One byte, or two with the high one first.
  uint16_t read(uint16_t reg, uint8_t bytes = 1) const {
    if (failed) return 0;
    point(reg);
    failed = Wire.endTransmission() || Wire.requestFrom(address, bytes) != bytes;
    uint16_t value = 0;
    while (!failed && bytes--) value = value << 8 | Wire.read();
    return value;
  }

  void point(uint16_t reg) const {
    Wire.beginTransmission(address);
    if (wide) Wire.write(uint8_t(reg >> 8));
    Wire.write(uint8_t(reg));
  }
};

void begin() {
  failed = false;
#if defined(ARDUINO_ARCH_ESP32)
  Wire.begin(int(SDA_PIN), int(SCL_PIN));
  Wire.setTimeOut(TIMEOUT_MS);
#elif defined(__AVR__)
  Wire.begin();
  Wire.setWireTimeout(TIMEOUT_MS * 1000, true);
#else
  static bool begun = false;  // a Pico panics if its pins are set while the bus runs
  if (!begun) {
    Wire.setSDA(SDA_PIN);
    Wire.setSCL(SCL_PIN);
  }
  begun = true;
  Wire.begin();
#ifdef ARDUINO_ARCH_RP2040
  Wire.setTimeout(TIMEOUT_MS);  // an STM32's is fixed at 100 ms
#endif
#endif
  Wire.setClock(400000);
}

}  // namespace bus
#endif
