// One axis of motion, forward or spin: a trapezoidal speed profile, followed by feed-forward and
// PD control. Both axes are measured in mm at the wheels, so that they share one motor model.
#pragma once

#include "odometry.h"

const float HARD_BRAKING = 2.5;  // times the usual acceleration

// Emergency braking stays within the tyres' grip, because a skid would spoil the odometry.
inline float hardMmS2(float usual_mm_s2) {
  const float hard_mm_s2 = HARD_BRAKING * usual_mm_s2;
  return CURVES && usual_mm_s2 < GRIP_MM_S2 ? clamp(hard_mm_s2, GRIP_MM_S2) : hard_mm_s2;
}

class Axis {
 public:
  float speed_mm_s = 0;  // what the profile asks for
  float error_mm = 0;    // how far the wheels are behind the profile

  // Update the tracking error. The wheels are expected to lag the profile by `late_ticks`.
  NOINLINE void measure(float moved_mm, float dt_s, float late_ticks = 0) {
    const float mean_mm_s = was_mm_s_ + (speed_mm_s - was_mm_s_) * (0.5f - late_ticks);
    const float behind_mm = mean_mm_s * dt_s - moved_mm;
    accumulate(error_mm, behind_mm);
    accumulate(speed_error_mm_s_, behind_mm / dt_s - speed_error_mm_s_, SMOOTHING);
    was_mm_s_ = speed_mm_s;
  }

  NOINLINE void ramp(float wanted_mm_s, float accel_mm_s2, float dt_s) {
    accumulate(speed_mm_s, clamp(wanted_mm_s - speed_mm_s, accel_mm_s2 * dt_s));
  }

  // Ramp to the highest speed from which it can still stop in `to_go_mm`. True once stopped.
  NOINLINE bool approach(float to_go_mm, float top_mm_s, float accel_mm_s2, float dt_s) {
    const float change_mm_s = accel_mm_s2 * dt_s, half_mm_s = change_mm_s * 0.5f;
    to_go_mm -= error_mm + speed_mm_s * dt_s * 0.5f;
    if (fabsf(to_go_mm) < ARRIVED_MM && fabsf(speed_mm_s) <= HARD_BRAKING * change_mm_s) {
      speed_mm_s = 0;
      return true;
    }
    float limit_mm_s = sqrtf(2 * accel_mm_s2 * fabsf(to_go_mm) + half_mm_s * half_mm_s) - half_mm_s;
    if (fabsf(speed_mm_s) > limit_mm_s) accel_mm_s2 = hardMmS2(accel_mm_s2);
    if (limit_mm_s > top_mm_s) limit_mm_s = top_mm_s;
    ramp(clamp(to_go_mm / dt_s, limit_mm_s), accel_mm_s2, dt_s);
    return false;
  }

  // The profile's acceleration as feed-forward, plus PD control of the tracking error.
  NOINLINE float accelMmS2(bool spinning, float dt_s) const {
    const float rad_s = CURVES && HAS_GYRO && spinning ? GYRO_BANDWIDTH_RAD_S : BANDWIDTH_RAD_S;
    return (speed_mm_s - was_mm_s_) / dt_s +
           rad_s * (rad_s * error_mm + 2 * DAMPING * speed_error_mm_s_);
  }

  // Invert the first-order motor model: the volts for this acceleration at the present speed.
  NOINLINE float volts(bool spinning, float accel_mm_s2) const {
    const Response &motor = response(spinning);
    return (speed_mm_s - speed_error_mm_s_ + motor.lag_ms * 0.001f * accel_mm_s2) / motor.mm_s_v;
  }

  // Its sign tells which way friction must be overcome, even at a standstill.
  NOINLINE float demandMmS() const { return speed_mm_s + BANDWIDTH_RAD_S * error_mm; }

 private:
  static constexpr float BANDWIDTH_RAD_S = COARSE_ENCODERS ? 12 : TICK_US < 5000 ? 40 : 20;
  static constexpr float GYRO_BANDWIDTH_RAD_S = 20;  // a gyro lags, so more would oscillate
  static constexpr float DAMPING = 0.8, SMOOTHING = 0.6;
  // Without fine encoders a tighter tolerance would only make it hunt around the target.
  static constexpr float ARRIVED_MM = ENCODER_CHANNELS && !COARSE_ENCODERS ? 0.3 : 1.5;

  float speed_error_mm_s_ = 0, was_mm_s_ = 0;
};
