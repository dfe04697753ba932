#pragma once
#include <Arduino.h>

class SoftwareSerial : public HardwareSerial {
 public:
  SoftwareSerial(int = -1, int = -1, bool = false) {}
  ~SoftwareSerial() { end(); }
  // It times each bit in a loop, with interrupts off.
  size_t write(uint8_t byte) override {
    uint8_t enabled = tremaux_interrupts_enabled();
    noInterrupts();
    HardwareSerial::write(byte);
    flush();
    tremaux_interrupts(enabled);
    return 1;
  }
  TREMAUX_WRITE_OVERLOADS
  bool listen() { return true; }
  bool isListening() { return true; }
  bool stopListening() { return true; }
  bool overflow() { return false; }
};
