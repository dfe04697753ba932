// In place of PJRC's library, which is written in AVR assembly. No edge is ever missed.
#pragma once
#include <Arduino.h>

class Encoder {
 public:
  Encoder(uint8_t a, uint8_t b) : a_(a) {
    pinMode(a, INPUT_PULLUP), pinMode(b, INPUT_PULLUP);
    tremaux_counter_start(a, b);
  }
  int32_t read() { return tremaux_counter_edges(a_) + offset_; }
  void write(int32_t count) { offset_ = count - tremaux_counter_edges(a_); }
  int32_t readAndReset() {
    int32_t count = read();
    return offset_ -= count, count;
  }

 private:
  uint8_t a_;
  int32_t offset_ = 0;
};
