// The MPU6050's rate of turn, less the bias that it shows at rest.
#pragma once

#include "bus.h"

namespace gyro {

float rad_s = 0;      // anticlockwise
float angle_rad = 0;  // since power-up, for calibration

#if HAS_GYRO

const float RAD_S_PER_COUNT = PI / 180 / 16.4;
const int16_t STILL_COUNTS = 28;  // a hand that carries the robot shakes it by more
// The bias is a running average of the readings at rest, which starts after SETTLING_MS.
const uint16_t SETTLING_MS = 150, MIN_AVERAGE_MS = 250, MAX_AVERAGE_MS = 2000;
const bus::Device PART = {GYRO_ADDRESS, false};

float bias = 0;
int16_t steady = 0;  // the first reading of this spell at rest
uint16_t still_ms = 0, averaged_ms = 0;

bool ready() { return averaged_ms >= MIN_AVERAGE_MS; }

void begin() {
  PART.write(0x6B, 1);     // wake up
  PART.write(0x1A, 2);     // filter at 98 Hz
  PART.write(0x1B, 0x18);  // 2,000 degrees a second
}

// Returns the turn since the last call. `resting` is whether the wheels are still.
float update(float dt_s, bool resting) {
  const int16_t raw = PART.read(0x47, 2);
  if (bus::failed) return 0;
  if (!resting || uint16_t(raw - steady + STILL_COUNTS) > 2 * STILL_COUNTS) {
    steady = raw;
    still_ms = 0;
  } else if (still_ms <= MAX_AVERAGE_MS) {
    still_ms += TICK_MS;
  }
  // Once the bias is known, a steady turn by hand must not be taken for it.
  const float counts = raw - bias, was_rad_s = rad_s;
  if (still_ms > (ready() && fabsf(counts) > STILL_COUNTS ? MAX_AVERAGE_MS : SETTLING_MS)) {
    if (averaged_ms < MAX_AVERAGE_MS) averaged_ms += TICK_MS;
    accumulate(bias, counts / averaged_ms, TICK_MS);
  }
  rad_s = ready() ? counts * settings.gyro_ppt * (RAD_S_PER_COUNT / 1000) : 0;
  const float turn_rad = (was_rad_s + rad_s) * 0.5f * dt_s;
  accumulate(angle_rad, turn_rad);
  return turn_rad;
}

#else

bool ready() { return true; }
void begin() {}
float update(float, bool) { return 0; }

#endif

}  // namespace gyro
