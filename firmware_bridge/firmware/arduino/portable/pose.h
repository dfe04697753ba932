// Where the robot believes it is: an extended Kalman filter.
//
// x runs along the corridor and y to its left, from the centre of some cell. The wheels move the
// estimate and make it less sure; each sight of a wall pulls it back by as much as that sight
// deserves. It also learns three errors of the robot itself, and so still goes straight and turns
// square where there are no walls.
#pragma once

#include "config.h"

// The maze's sizes and the speeds, which calibration does not measure. As constants they take
// much less flash, so a compact build ignores any that were saved.
static constexpr const Settings &design = COMPACT ? DEFAULTS : settings;

// From a cell's centre to the face of a wall.
inline float halfGapMm() { return (design.cell_mm - design.wall_mm) * 0.5f; }

// GAIN is the share by which both wheels go further than we think, and MISMATCH half that by which
// the right outdoes the left. With a gyro, MISMATCH is instead what remains of its bias, in rad/s.
// TURN_SCALE is the share by which turns go further.
enum Index : uint8_t { X, Y, HEADING, GAIN, MISMATCH, TURN_SCALE, STATES };

// How unsure each state is once put down by hand, and how that grows as it drives and turns.
struct Variance {
  float at_first, per_mm, per_rad;
};

const bool TIMED = !ENCODER_CHANNELS;
const Variance VARIANCES[STATES] PROGMEM = {
    {TIMED ? 100 : 25, TIMED ? 0.3 : 0.03, TIMED ? 30 : 1},
    {TIMED ? 100 : 25, TIMED ? 0.03 : 0.002, TIMED ? 30 : 1},
    {0.003,
     HAS_GYRO ? 3e-8
     : TIMED  ? 4e-6
              : 5e-7,
     HAS_GYRO ? 2e-5
     : TIMED  ? 2e-3
              : 2e-4},
    {TIMED ? 4e-3 : 5e-5, TIMED ? 2e-7 : 1e-10, 0},
    {HAS_GYRO ? 1e-6
     : TIMED  ? 1e-3
              : 1.5e-4,
     HAS_GYRO ? 1e-10
     : TIMED  ? 3e-9
              : 3e-10,
     0},
    {TIMED && !HAS_GYRO ? 2e-3 : 3e-4, 0, 0},
};

class Pose {
 public:
  float state[STATES];
  float cosine, sine;  // of the heading

  float x() const { return state[X]; }
  float y() const { return state[Y]; }
  float heading() const { return state[HEADING]; }
  float variance(uint8_t index) const { return p_[index][index]; }

  // It has been put at a cell's centre by hand.
  void reset() {
    memset(this, 0, sizeof *this);
    cosine = 1;
    for (uint8_t i = 0; i < STATES; i++) p_[i][i] = pgm_read_float(&VARIANCES[i].at_first);
  }

  // Follow a step and a turn. The rest say how far those would change for each unit of an error.
  void advance(float step_mm, float turn_rad, float mm_per_gain, float rad_per_gain,
               float rad_per_mismatch) {
    const float was[] = {cosine, sine};
    turnBy(turn_rad);
    for (uint8_t axis = X; axis <= Y; axis++) {
      const float share = (was[axis] + (&cosine)[axis]) * 0.5f;
      accumulate(state[axis], step_mm, share);
      couple(axis, GAIN, mm_per_gain * share);
      couple(axis ^ 1, HEADING, (axis ? -step_mm : step_mm) * share);
    }
    if (!ENCODER_CHANNELS) couple(HEADING, GAIN, rad_per_gain);
    couple(HEADING, MISMATCH, rad_per_mismatch);
    couple(HEADING, TURN_SCALE, turn_rad);

    const float driven_mm = fabsf(step_mm), turned_rad = fabsf(turn_rad);
    for (uint8_t i = 0; i < STATES; i++) {
      accumulate(p_[i][i], pgm_read_float(&VARIANCES[i].per_mm), driven_mm);
      accumulate(p_[i][i], pgm_read_float(&VARIANCES[i].per_rad), turned_rad);
    }
  }

  // Take in a sight of a point that moves with x or y, and by `lever_mm` for each radian of
  // heading. `error_mm` is how much further along that axis it is than we had thought.
  NOINLINE void correct(uint8_t axis, float lever_mm, float error_mm, float noise) {
    float shared[STATES];
    for (uint8_t i = 0; i < STATES; i++) shared[i] = p_[axis][i] + lever_mm * p_[HEADING][i];
    // A sight that is very unlikely counts for less, as it may be of something else.
    const float expected = shared[axis] + lever_mm * shared[HEADING] + noise;
    const float unlikely = error_mm * error_mm * (1 / 9.0f);
    const float weight = 1 / (unlikely > expected ? (unlikely + expected) * 0.5f : expected);
    for (uint8_t i = 0; i < STATES; i++) {
      const float gain = shared[i] * weight;
      accumulate(state[i], gain, error_mm);
      for (uint8_t j = 0; j <= i; j++) p_[j][i] = p_[i][j] -= gain * shared[j];
    }
  }

  // Measure from now on against the direction that many quarter turns to the left.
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

  // The covariances follow as state `to` gains `factor` times state `from`.
  NOINLINE void couple(uint8_t to, uint8_t from, float factor) {
    float *row = p_[to];
    for (uint8_t i = 0; i < STATES; i++) accumulate(row[i], factor, p_[from][i]);
    accumulate(row[to], factor, row[from]);
    for (uint8_t i = 0; i < STATES; i++) p_[i][to] = row[i];
  }

  float p_[STATES][STATES];
};

static Pose pose;
