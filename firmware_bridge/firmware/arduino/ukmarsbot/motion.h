// Closed-loop driving: along a corridor's centre line, on the spot, and to a halt.
#pragma once

#include "axis.h"
#include "pose.h"

namespace motion {

// PULSING drives the motors blind, for calibration.
enum State : uint8_t { OFF, DRIVING, TURNING, BRAKING, HOLDING, PULSING };

const float MAX_VOLTS = 6;
const float HOLD_S = 0.15;
const float STALL_MM = 25;
const float CREEP_MM_S = 30;
// It aims at the centre line this far ahead, and takes a quarter of that to come round.
const float AIM_MM = 140;
const float MAX_AIM_RAD = 0.2;

State state = OFF;
Axis forward, spin;
float target_mm = 0, top_mm_s = 0, held_s = 0;
float left_v = 0, right_v = 0;

void driveTo(float along_mm, float speed_mm_s) {
  state = DRIVING;
  target_mm = along_mm;
  top_mm_s = speed_mm_s;
}

// Spin until the pose's heading is 0.
void turn() { state = TURNING; }

void cut() {
  state = OFF;
  forward = spin = Axis();
  left_v = right_v = 0;
}

void brake() {
  if (state == OFF || state == PULSING) {
    cut();
  } else {
    state = BRAKING;
  }
}

// Measure from now on from a cell centre further along.
void moveOrigin(float distance_mm) {
  pose.along_mm -= distance_mm;
  target_mm -= distance_mm;
}

float brakingMm() { return sq(forward.speed_mm_s) / (2 * settings.accel_mm_s2); }

bool stalled() { return fabs(forward.error_mm) + fabs(spin.error_mm) > STALL_MM; }

// Take in the wheels' travel, and return the step forward.
float measure(float left_mm, float right_mm, float dt_s) {
  const float track_mm = settings.track_um * 0.001f, step_mm = (left_mm + right_mm) * 0.5f;
  const float turn_rad = pose.advance(step_mm, (right_mm - left_mm) / track_mm);
  forward.measure(step_mm, dt_s);
  spin.measure(turn_rad * track_mm * 0.5f, dt_s);
  return step_mm;
}

void plan(float dt_s) {
  const float radius_mm = settings.track_um * 0.0005f, accel = settings.accel_mm_s2;
  const float spin_accel = radians(settings.turn_deg_s2) * radius_mm;
  held_s = state == HOLDING ? held_s + dt_s : 0;
  if (state == DRIVING) {
    const float to_go_mm = target_mm - pose.along_mm;
    // Towards the end it aims straight ahead, to stop square.
    float aim_rad = clamp(-pose.offset_mm * (1 / AIM_MM), MAX_AIM_RAD);
    aim_rad *= constrain(to_go_mm * (2 / AIM_MM), 0.0f, 1.0f);
    const float to_turn_mm = (aim_rad - pose.heading_rad) * radius_mm - spin.error_mm;
    spin.ramp(to_turn_mm * fabs(forward.speed_mm_s) * (4 / AIM_MM), spin_accel, dt_s);
    if (forward.approach(to_go_mm, top_mm_s, accel, dt_s)) state = TURNING;
  } else if (state == TURNING) {
    const float spin_mm_s = radians(settings.turn_deg_s) * radius_mm;
    if (spin.approach(-pose.heading_rad * radius_mm, spin_mm_s, spin_accel, dt_s)) state = HOLDING;
  } else if (state == BRAKING) {
    forward.ramp(0, HARD_BRAKING * accel, dt_s);
    spin.ramp(0, HARD_BRAKING * spin_accel, dt_s);
    if (forward.speed_mm_s == 0 && spin.speed_mm_s == 0) state = HOLDING;
  } else if (held_s > HOLD_S) {
    cut();
  }
}

// Work out left_v and right_v.
void control(float dt_s) {
  if (state == OFF || state == PULSING) return;
  plan(dt_s);
  if (state == OFF) return;
  const float spin_v = clamp(spin.volts(dt_s), MAX_VOLTS);
  const float forward_v = clamp(forward.volts(dt_s), MAX_VOLTS - fabs(spin_v));  // steering first
  const float friction_v = settings.friction_mv * 0.001f;
  const float ahead = forward.demandMmS() * (1 / CREEP_MM_S);
  const float around = spin.demandMmS() * (1 / CREEP_MM_S);
  left_v = forward_v - spin_v + friction_v * clamp(ahead - around, 1);
  right_v = forward_v + spin_v + friction_v * clamp(ahead + around, 1);
}

}  // namespace motion
