// In every mode, the chip sleeps until the next interrupt.
#pragma once
#include <Arduino.h>

enum {
  SLEEP_MODE_IDLE,
  SLEEP_MODE_ADC,
  SLEEP_MODE_PWR_DOWN,
  SLEEP_MODE_PWR_SAVE,
  SLEEP_MODE_STANDBY
};
#define set_sleep_mode(mode) ((void)0)
#define sleep_enable() ((void)0)
#define sleep_disable() ((void)0)
#define sleep_cpu() tremaux_sleep()
#define sleep_mode() tremaux_sleep()
