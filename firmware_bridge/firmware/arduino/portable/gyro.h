// The MPU6050's rate of turn, less the bias that it shows at rest.
#pragma once

#include "bus.h"

namespace gyro {

float rad_s = 0;      // anticlockwise
float angle_rad = 0;  // since power-up, for calibration

#if HAS_GYRO

const float RAD_S_PER_COUNT = PI / 180 / 16.4;
const float STILL_RAD_S = 0.03;  // a hand that carries the robot shakes it by more
const float SETTLING_S = 0.15, ENOUGH_S = 0.25, MEMORY_S = 2;
const bus::Device PART = {GYRO_ADDRESS, false};

float bias_rad_s = 0, recent_rad_s = 0, still_s = 0, averaged_s = 0;

bool ready() { return averaged_s >= ENOUGH_S; }

void begin() {
  PART.write(0x6B, 1);     // wake up
  PART.write(0x1A, 2);     // filter at 98 Hz
  PART.write(0x1B, 0x18);  // 2,000 degrees a second
}

// Returns the turn since the last call. `resting` is whether the wheels are still.
float update(float dt_s, bool resting) {
  const float raw_rad_s = int16_t(PART.read(0x47, 2)) * RAD_S_PER_COUNT, was_rad_s = rad_s;
  if (bus::failed) return 0;
  still_s = resting && fabsf(raw_rad_s - recent_rad_s) < STILL_RAD_S ? still_s + dt_s : 0;
  recent_rad_s += (raw_rad_s - recent_rad_s) * (still_s ? 0.05f : 1);
  // Once the bias is known, a steady turn by hand must not be taken for it.
  if (still_s > SETTLING_S && (!ready() || still_s > MEMORY_S || fabsf(rad_s) < STILL_RAD_S)) {
    if (averaged_s < MEMORY_S) averaged_s += dt_s;
    bias_rad_s += (raw_rad_s - bias_rad_s) * dt_s / averaged_s;
  }
  rad_s = ready() ? (raw_rad_s - bias_rad_s) * settings.gyro_ppt * 0.001f : 0;
  const float turn_rad = (was_rad_s + rad_s) * 0.5f * dt_s;
  angle_rad += turn_rad;
  return turn_rad;
}

#else

bool ready() { return true; }
void begin() {}
float update(float, bool) { return 0; }

#endif

}  // namespace gyro
