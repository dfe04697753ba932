// In place of PJRC's library, which is written in AVR assembly. No edge is ever missed.
#pragma once
#include <Arduino.h>

class Encoder {
 public:
  Encoder(uint8_t a, uint8_t b) {
    pinMode(a, INPUT_PULLUP), pinMode(b, INPUT_PULLUP);
    counter_.watch(a, b);
  }
  int32_t read() { return counter_.edges() + offset_; }
  void write(int32_t count) { offset_ = count - counter_.edges(); }
  int32_t readAndReset() {
    int32_t count = read();
    return offset_ -= count, count;
  }

 private:
  tremaux::Counter counter_;
  int32_t offset_ = 0;
};
