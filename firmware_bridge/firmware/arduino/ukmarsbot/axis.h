// One way to move, forward or spinning: a speed profile, and a controller that follows it.
// Both are measured in mm at the wheels, so that they share one model of the motors.
#pragma once

#include "settings.h"

const float HARD_BRAKING = 2.5;  // times the usual acceleration

inline float clamp(float value, float limit) {
  return value > limit ? limit : value < -limit ? -limit : value;
}

class Axis {
 public:
  float speed_mm_s = 0;  // what the profile asks for
  float error_mm = 0;    // how far the wheels are behind the profile

  void measure(float moved_mm, float dt_s) {
    const float behind_mm = (was_mm_s_ + speed_mm_s) * 0.5f * dt_s - moved_mm;
    error_mm += behind_mm;
    speed_error_mm_s_ = behind_mm / dt_s;
    was_mm_s_ = speed_mm_s;
  }

  void ramp(float wanted_mm_s, float accel_mm_s2, float dt_s) {
    speed_mm_s += clamp(wanted_mm_s - speed_mm_s, accel_mm_s2 * dt_s);
  }

  // Go as fast as still lets it stop in `to_go_mm`. True once it has.
  bool approach(float to_go_mm, float top_mm_s, float accel_mm_s2, float dt_s) {
    const float change_mm_s = accel_mm_s2 * dt_s, half_mm_s = change_mm_s * 0.5f;
    to_go_mm -= error_mm + speed_mm_s * dt_s * 0.5f;
    if (fabs(to_go_mm) < ARRIVED_MM && fabs(speed_mm_s) <= HARD_BRAKING * change_mm_s) {
      speed_mm_s = 0;
      return true;
    }
    const float stoppable = sqrt(2 * accel_mm_s2 * fabs(to_go_mm) + sq(half_mm_s)) - half_mm_s;
    if (fabs(speed_mm_s) > stoppable) accel_mm_s2 *= HARD_BRAKING;
    ramp(clamp(to_go_mm / dt_s, min(stoppable, top_mm_s)), accel_mm_s2, dt_s);
    return false;
  }

  // What a first-order motor needs for the profile, plus PD control of the error.
  float volts(float dt_s) const {
    float accel_mm_s2 = (speed_mm_s - was_mm_s_) / dt_s;
    accel_mm_s2 += BANDWIDTH_RAD_S * (BANDWIDTH_RAD_S * error_mm + 2 * DAMPING * speed_error_mm_s_);
    const float lag_s = settings.motor_lag_ms * 0.001f;
    const float actual_mm_s = speed_mm_s - speed_error_mm_s_;
    return (actual_mm_s + lag_s * accel_mm_s2) / settings.motor_mm_s_v;
  }

  // The speed demanded, whose sign tells which way friction acts even at a standstill.
  float demandMmS() const { return speed_mm_s + BANDWIDTH_RAD_S * error_mm; }

 private:
  static constexpr float BANDWIDTH_RAD_S = 20, DAMPING = 0.8, ARRIVED_MM = 0.3;

  float speed_error_mm_s_ = 0, was_mm_s_ = 0;
};
