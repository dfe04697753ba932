// In place of the library of this name, which programs the ESP32's pulse counters.
#pragma once
#include <Arduino.h>

enum puType { up, down, none, UP = up, DOWN = down, NONE = none };

class ESP32Encoder {
 public:
  static inline puType useInternalWeakPullResistors;
  void attachFullQuad(int a, int b) { attach(a, b, 0); }
  void attachHalfQuad(int a, int b) { attach(a, b, 1); }
  void attachSingleEdge(int a, int b) { attach(a, b, 2); }
  int64_t getCount() { return (paused_ ? 0 : counted()) + offset_; }
  void setCount(int64_t count) { offset_ += count - getCount(); }
  int64_t clearCount() { return setCount(0), 0; }
  int64_t pauseCount() { return pause(true), 0; }
  int64_t resumeCount() { return pause(false), 0; }
  void setFilter(uint16_t) {}

 private:
  void attach(int a, int b, int shift) { tremaux_counter_start(a_ = a, b), shift_ = shift; }
  int64_t counted() { return tremaux_counter_edges(a_) >> shift_; }
  void pause(bool paused) {
    int64_t count = getCount();
    paused_ = paused;
    setCount(count);
  }

  uint8_t a_ = 255;
  int64_t offset_ = 0;
  int shift_ = 0;
  bool paused_ = false;
};
