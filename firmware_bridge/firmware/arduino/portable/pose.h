// Where the robot believes it is: an extended Kalman filter.
//
// x runs along the corridor and y to its left, from the centre of some cell. Odometry is the
// prediction, which makes the estimate less certain; each wall reading is a Kalman update. The
// filter also estimates three errors of the robot itself, so that it still goes straight and turns
// square where there are no walls.
#pragma once

#include "config.h"

// The fixed settings: the maze's sizes and the speeds, which calibration does not measure. As
// constants they take much less flash, so a COMPACT build ignores any that were saved.
static constexpr const Settings &fixed = COMPACT ? DEFAULTS : settings;

// From a cell's centre to the face of a wall.
inline float halfGapMm() { return (fixed.cell_mm - fixed.wall_mm) * 0.5f; }

// The filter's states. The last three are errors of the robot:
// GAIN        the fraction by which both wheels go further than odometry says
// MISMATCH    half the fraction by which the right wheel outruns the left; with a gyro, the
//             gyro's residual bias in rad/s
// TURN_SCALE  the fraction by which turns go further than odometry says
enum Index : uint8_t { X, Y, HEADING, GAIN, MISMATCH, TURN_SCALE, STATES };

// A state's variance when the robot is put down by hand, and its process noise.
struct Variance {
  float initial, per_mm, per_rad;
};

const bool TIMED = !ENCODER_CHANNELS;  // with no encoders, odometry is only a model of the motors

// Choose by what measures the robot's turns.
constexpr float turnsBy(float gyro, float timing, float encoders) {
  return HAS_GYRO ? gyro : TIMED ? timing : encoders;
}

// A line robot is never calibrated beforehand, but no wall ever brushes it aside.
const Variance VARIANCES[STATES] PROGMEM = {
#if ON_TAPE
    {50, TIMED ? 0.1 : 0.03, 2},
    {25, 0.02, 2},
    {0.003, 4e-6, turnsBy(2e-5, 1e-3, 2e-4)},
    {TIMED ? 1e-2 : 4e-4, TIMED ? 2e-7 : 1e-9, 0},
    {turnsBy(1e-6, 1e-3, 1.5e-4), turnsBy(1e-10, 1e-8, 3e-10), 0},
    {turnsBy(3e-4, 2e-3, 2e-3), 0, 0},
#else
    {TIMED ? 100 : 25, TIMED ? 0.3 : 0.03, TIMED ? 30 : 1},
    {TIMED ? 100 : 25, TIMED ? 0.03 : 0.002, TIMED ? 30 : 1},
    {0.003, turnsBy(3e-8, 4e-6, 5e-7), turnsBy(2e-5, 2e-3, 2e-4)},
    {TIMED ? 4e-3 : 5e-5, TIMED ? 2e-7 : 1e-10, 0},
    {turnsBy(1e-6, 1e-3, 1.5e-4), turnsBy(1e-10, 3e-9, 3e-10), 0},
    {turnsBy(3e-4, 2e-3, 3e-4), 0, 0},
#endif
};

class Pose {
 public:
  float state[STATES];
  float cosine, sine;  // of the heading

  float x() const { return state[X]; }
  float y() const { return state[Y]; }
  float heading() const { return state[HEADING]; }
  float variance(uint8_t index) const { return p_[index][index]; }
  void addVariance(uint8_t index, float variance) { p_[index][index] += variance; }

  // It has been put at a cell's centre by hand.
  void reset() {
    memset(this, 0, sizeof *this);
    cosine = 1;
    for (uint8_t i = 0; i < STATES; i++) p_[i][i] = pgm_read_float(&VARIANCES[i].initial);
  }

  // A spin shows only GAIN and TURN_SCALE together, so the error may all be the turn's. This makes
  // a GAIN of 0 plausible, and keeps what it knows of their sum.
  void doubtGain() {
    propagate(TURN_SCALE, GAIN, 1);
    addVariance(GAIN, state[GAIN] * state[GAIN] * 0.7f);
    propagate(TURN_SCALE, GAIN, -1);
  }

  // The prediction step. The last three arguments are its Jacobian: how the step and the turn
  // would change for each unit of GAIN and MISMATCH.
  void predict(float step_mm, float turn_rad, float mm_per_gain, float rad_per_gain,
               float rad_per_mismatch) {
    const float was[] = {cosine, sine};
    turnBy(turn_rad);
    for (uint8_t axis = X; axis <= Y; axis++) {
      const float share = (was[axis] + (&cosine)[axis]) * 0.5f;
      accumulate(state[axis], step_mm, share);
      propagate(axis, GAIN, mm_per_gain * share);
      propagate(axis ^ 1, HEADING, (axis ? -step_mm : step_mm) * share);
    }
    if (!ENCODER_CHANNELS) propagate(HEADING, GAIN, rad_per_gain);
    propagate(HEADING, MISMATCH, rad_per_mismatch);
    propagate(HEADING, TURN_SCALE, turn_rad);

    const float driven_mm = fabsf(step_mm), turned_rad = fabsf(turn_rad);
    for (uint8_t i = 0; i < STATES; i++) {
      accumulate(p_[i][i], pgm_read_float(&VARIANCES[i].per_mm), driven_mm);
      accumulate(p_[i][i], pgm_read_float(&VARIANCES[i].per_rad), turned_rad);
    }
  }

  // The update step, for a measured point that moves with x or y, and by `lever_mm` for each radian
  // of heading. The innovation is how much further along that axis the point is than predicted.
  NOINLINE void correct(uint8_t axis, float lever_mm, float innovation_mm, float noise) {
    float ph[STATES];  // the covariance P, times the measurement's Jacobian H
    for (uint8_t i = 0; i < STATES; i++) ph[i] = p_[axis][i] + lever_mm * p_[HEADING][i];
    // An innovation of over three sigma may be an outlier, so its variance is inflated.
    const float variance = ph[axis] + lever_mm * ph[HEADING] + noise;
    const float outlier = innovation_mm * innovation_mm * (1 / 9.0f);
    const float weight = 1 / (outlier > variance ? (outlier + variance) * 0.5f : variance);
    for (uint8_t i = 0; i < STATES; i++) {
      const float gain = ph[i] * weight;
      accumulate(state[i], gain, innovation_mm);
      for (uint8_t j = 0; j <= i; j++) p_[j][i] = p_[i][j] -= gain * ph[j];
    }
  }

  // Rotate the frame, so that x points that many quarter turns to the left.
  void face(int8_t quarters) {
    for (uint8_t turns = quarters & 3; turns; turns--) {
      quarterTurn(state[X], state[Y]);
      for (uint8_t i = 0; i < STATES; i++) quarterTurn(p_[X][i], p_[Y][i]);
      for (uint8_t i = 0; i < STATES; i++) quarterTurn(p_[i][X], p_[i][Y]);
    }
    turnBy(-quarters * float(HALF_PI));
  }

  NOINLINE static void quarterTurn(float &x, float &y) {
    const float was_x = x;
    x = y;
    y = -was_x;
  }

 private:
  NOINLINE void turnBy(float turn_rad) {
    accumulate(state[HEADING], turn_rad);
    cosine = cosf(state[HEADING]);
    sine = sinf(state[HEADING]);
  }

  // P = F P F', for an F that adds `factor` times state `from` to state `to`.
  NOINLINE void propagate(uint8_t to, uint8_t from, float factor) {
    float *row = p_[to];
    for (uint8_t i = 0; i < STATES; i++) accumulate(row[i], factor, p_[from][i]);
    accumulate(row[to], factor, row[from]);
    for (uint8_t i = 0; i < STATES; i++) p_[i][to] = row[i];
  }

  float p_[STATES][STATES];
};

static Pose pose;
