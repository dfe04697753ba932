#pragma once
#include <Arduino.h>

#define MIN_PULSE_WIDTH 544
#define MAX_PULSE_WIDTH 2400
#define DEFAULT_PULSE_WIDTH 1500
#define INVALID_SERVO 255

class Servo {
 public:
  uint8_t attach(int pin, int min_us = MIN_PULSE_WIDTH, int max_us = MAX_PULSE_WIDTH);
  void detach();
  bool attached() { return pin_ >= 0; }
  void write(int value) {  // degrees, or microseconds
    bool degrees = value < MIN_PULSE_WIDTH;
    writeMicroseconds(degrees ? map(constrain(value, 0, 180), 0, 180, min_us_, max_us_) : value);
  }
  void writeMicroseconds(int pulse_us);
  int read() { return map(pulse_us_ + 1, min_us_, max_us_, 0, 180); }
  int readMicroseconds() { return pulse_us_; }
  void setPeriodHertz(int) {}

 private:
  int pin_ = -1, pulse_us_ = DEFAULT_PULSE_WIDTH;
  int min_us_ = MIN_PULSE_WIDTH, max_us_ = MAX_PULSE_WIDTH;
};

#ifdef ARDUINO_ARCH_ESP32
struct ESP32PWM {
  static void allocateTimer(int) {}
};
#endif
