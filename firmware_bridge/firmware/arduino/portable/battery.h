// The battery's voltage. With no divider to read it on, we go by the battery_mv setting.
#pragma once

#include "board.h"

namespace battery {

const int16_t SMOOTHING_MS = 300;  // the dip as the motors start is not a flat battery
const uint8_t SMOOTHING_TICKS = SMOOTHING_MS / TICK_MS;

uint16_t now_mv = 0;
uint32_t sum_mv = 0;

#if defined(__AVR__) && HAS_BATTERY

// The ADC's reference is the 5 V rail, which sags with a battery below about 6.2 V and makes
// it read high. The chip's 1.1 V bandgap shows by how much. Chips differ by 10%, so its reading is
// learnt while the rail is known to be good.
const uint16_t TYPICAL_BANDGAP = 225, MAX_BANDGAP = 256;  // in counts, on a good rail
const uint16_t RAIL_GOOD_MV = 6600;
uint16_t bandgap = TYPICAL_BANDGAP, goodBandgap = TYPICAL_BANDGAP;

uint16_t read() {
  const uint32_t uncorrected_mv = uint16_t(analogRead(BATTERY_PIN)) * BATTERY_FULL_SCALE_MV / 1023;
#ifdef MUX5  // select the bandgap now, so that it has settled for checkReference()
  ADCSRB &= ~_BV(MUX5);
  ADMUX = _BV(REFS0) | 30;
#else
  ADMUX = _BV(REFS0) | 14;
#endif
  if (uncorrected_mv > RAIL_GOOD_MV && bandgap < MAX_BANDGAP) goodBandgap = bandgap;
  return bandgap > goodBandgap + 1 ? uncorrected_mv * goodBandgap / bandgap : uncorrected_mv;
}

// The bandgap is slow to settle. Call this a while after update(), with no conversion between.
void checkReference() {
  ADCSRA |= _BV(ADSC);
  loop_until_bit_is_clear(ADCSRA, ADSC);
  bandgap = ADC;
}

#else

uint16_t read() {
  if (!HAS_BATTERY) return settings.battery_mv;
  return board::readAnalog(BATTERY_PIN) * BATTERY_FULL_SCALE_MV / 1023;
}

void checkReference() {}

#endif

uint16_t smoothMv() { return HAS_BATTERY ? sum_mv / SMOOTHING_TICKS : now_mv; }

NOINLINE void update() {
  now_mv = read();
  if (HAS_BATTERY) sum_mv = sum_mv - smoothMv() + now_mv;
}

bool isFlat() { return HAS_BATTERY && smoothMv() < uint16_t(settings.flat_mv); }

void begin() {
  update();
  if (!HAS_BATTERY) return;
  delayMicroseconds(2000);
  checkReference();
  update();
  sum_mv = uint32_t(now_mv) * SMOOTHING_TICKS;
}

}  // namespace battery
