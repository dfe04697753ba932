#pragma once
#include <Arduino.h>

class SoftwareSerial : public HardwareSerial {
 public:
  SoftwareSerial(int = -1, int = -1, bool = false) {}
  ~SoftwareSerial() { end(); }
  size_t write(uint8_t byte) override;
  TREMAUX_WRITE_OVERLOADS
  bool listen() { return true; }
  bool isListening() { return true; }
  bool stopListening() { return true; }
  bool overflow() { return false; }
};
