// How far the robot has moved in a tick: by its encoders or a model of its motors, and its gyro.
#pragma once

#include "encoders.h"
#include "gyro.h"
#include "pose.h"

// The motor model, going forward or spinning: a first-order lag.
struct Response {
  float mm_s_v, lag_ms;
};

NOINLINE static const Response &response(bool spinning) {
  // In Settings each speed per volt is followed by its lag, so the pair can be read as a Response.
  const bool own = spinning && settings.spin_mm_s_v && settings.spin_lag_ms;
  return *reinterpret_cast<const Response *>(own ? &settings.spin_mm_s_v : &settings.motor_mm_s_v);
}

namespace odometry {

int32_t counts[2];
float wheel_mm_s[2];
float step_mm = 0, turn_rad = 0;  // in the last tick
float speed_mm_s = 0, turn_rad_s = 0;

float model_mm_s[2];  // each wheel's speed by the model
float free_mm_s[2];   // the same with no friction: the part that GAIN scales
float behind_mm[2];   // how far the model is behind a coarse encoder

// Step the motor model: split the wheels into forward and spin, lag each, and recombine them.
NOINLINE void lag(float (&mm_s)[2], const float (&volts)[2], float dt_s) {
  float axes[2];
  for (uint8_t spinning = 0; spinning < 2; spinning++) {
    const Response &r = response(spinning);
    const float sign = spinning ? -0.5f : 0.5f, was = mm_s[1] * 0.5f + mm_s[0] * sign;
    const float steady = (volts[1] * 0.5f + volts[0] * sign) * r.mm_s_v;
    axes[spinning] = was + (steady - was) * dt_s / ((r.lag_ms + TICK_MS / 2) * 0.001f);
  }
  mm_s[0] = axes[0] - axes[1];
  mm_s[1] = axes[0] + axes[1];
}

void runModel(const float (&volts)[2], float dt_s, float (&moved_mm)[2]) {
  const float friction_v = settings.friction_mv * 0.001f;
  float net_v[2], was_mm_s[2];
  bool held[2];
  for (uint8_t side = 0; side < 2; side++) {
    const float mismatch = HAS_GYRO ? 0 : side ? pose.state[MISMATCH] : -pose.state[MISMATCH];
    const float real_v = volts[side] * (ENCODER_CHANNELS ? 1 : 1 + pose.state[GAIN] + mismatch);
    const float was = was_mm_s[side] = model_mm_s[side];
    held[side] =
        fabsf(real_v) <= friction_v || (!was && fabsf(real_v) <= settings.start_mv * 0.001f);
    net_v[side] =
        held[side] && !was ? 0 : real_v - ((was ? was : real_v) > 0 ? friction_v : -friction_v);
  }
  lag(model_mm_s, net_v, dt_s);
  if (!ENCODER_CHANNELS) lag(free_mm_s, volts, dt_s);
  for (uint8_t side = 0; side < 2; side++) {
    // Friction stops a wheel, but never turns it back.
    if (held[side] && model_mm_s[side] * was_mm_s[side] <= 0) model_mm_s[side] = 0;
    moved_mm[side] = (was_mm_s[side] + model_mm_s[side]) * 0.5f * dt_s;
  }
}

// Coarse counts come too seldom to steer by, so the motor model fills in between them, and is
// pulled towards them as in a complementary filter.
void readEncoders(float (&moved_mm)[2]) {
  for (uint8_t side = 0; side < 2; side++) {
    const int32_t was = counts[side];
    const float counts_m = (&settings.left_counts_m)[side];
    counts[side] = encoders::count(side);
    const float counted_mm = (counts[side] - was) * 1000.0f / counts_m;
    if (!COARSE_ENCODERS) {
      moved_mm[side] = counted_mm;
      continue;
    }
    accumulate(behind_mm[side], counted_mm - moved_mm[side]);
    const float pull_mm = behind_mm[side] * (0.015f * TICK_MS);
    accumulate(behind_mm[side], -pull_mm);
    accumulate(moved_mm[side], pull_mm);
    if (!model_mm_s[side]) continue;
    if (model_mm_s[side] * (model_mm_s[side] + 8 * pull_mm) > 0) model_mm_s[side] += 8 * pull_mm;
    encoders::setDirection(side, model_mm_s[side] * counts_m > 0);
  }
}

// `volts` are what the motors had in this tick. Unless `tracking`, the pose stays as it is,
// because wheels that are turned by hand tell us nothing.
void update(const float (&volts)[2], float dt_s, bool tracking) {
  float moved_mm[2] = {0, 0};
  if (!ENCODER_CHANNELS || COARSE_ENCODERS) runModel(volts, dt_s, moved_mm);
  if (ENCODER_CHANNELS) readEncoders(moved_mm);
  const float per_s = 1 / dt_s, per_track = 1000 / settings.track_um;
  for (uint8_t side = 0; side < 2; side++) wheel_mm_s[side] = moved_mm[side] * per_s;
  const float rolled_mm = (moved_mm[0] + moved_mm[1]) * 0.5f;
  const bool resting = !tracking && fabsf(wheel_mm_s[0]) + fabsf(wheel_mm_s[1]) < 1;
  const float gyro_rad = gyro::update(dt_s, resting);

  step_mm = ENCODER_CHANNELS ? rolled_mm * (1 + pose.state[GAIN]) : rolled_mm;
  turn_rad = HAS_GYRO ? gyro_rad : (moved_mm[1] - moved_mm[0]) * per_track;
  turn_rad *= 1 + pose.state[TURN_SCALE];
  const float mm_per_gain =
      ENCODER_CHANNELS ? rolled_mm : (free_mm_s[0] + free_mm_s[1]) * 0.5f * dt_s;
  const float rad_per_gain = HAS_GYRO ? 0 : (free_mm_s[1] - free_mm_s[0]) * dt_s * per_track;
  const float rad_per_mismatch = HAS_GYRO ? dt_s : 2 * mm_per_gain * per_track;
  if (HAS_GYRO || !TIMED) turn_rad += pose.state[MISMATCH] * rad_per_mismatch;
  speed_mm_s = step_mm * per_s;
  turn_rad_s = turn_rad * per_s;
  if (tracking) pose.predict(step_mm, turn_rad, mm_per_gain, rad_per_gain, rad_per_mismatch);
}

}  // namespace odometry
