// The ESP32 core's periodic calls.
#pragma once
#include <Arduino.h>

class Ticker {
 public:
  ~Ticker() { detach(); }
  void attach(float seconds, void (*function)()) { run(seconds * 1e6, true, function); }
  void attach_ms(uint32_t ms, void (*function)()) { run(ms * 1e3, true, function); }
  void once(float seconds, void (*function)()) { run(seconds * 1e6, false, function); }
  void once_ms(uint32_t ms, void (*function)()) { run(ms * 1e3, false, function); }
  void detach() {
    if (timer_ >= 0) tremaux_run_timer(timer_, 0, 0, nullptr, nullptr);
  }

 private:
  void run(double us, bool repeats, void (*function)()) {
    if (timer_ < 0) timer_ = tremaux_claim_timer();
    tremaux_run_timer(timer_, us + 0.5, repeats ? us + 0.5 : 0, tremaux_call_plain,
                      (void *)function);
  }
  int timer_ = -1;
};
