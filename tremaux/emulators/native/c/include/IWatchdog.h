// The STM32 core's watchdog.
#pragma once
#include <Arduino.h>

inline struct IWatchdogClass {
  void begin(uint32_t us) { tremaux_watchdog((us + 999) / 1000); }
  void reload() { tremaux_feed_watchdog(); }
} IWatchdog;
