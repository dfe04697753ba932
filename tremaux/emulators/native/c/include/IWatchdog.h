// The STM32 core's watchdog.
#pragma once
#include <Arduino.h>

inline struct IWatchdogClass {
  void begin(uint32_t us) { tremaux::watchdog((us + 999) / 1000); }
  void reload() { tremaux::feed_watchdog(); }
} IWatchdog;
