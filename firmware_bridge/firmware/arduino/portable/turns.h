// Drives one turn of config.h's table: the straight that leads to it, and its curve.
#pragma once

#include "robot.h"

namespace navigator {

// Move the frame's origin that many cells along x.
NOINLINE void moveOrigin(int16_t cells) {
  const float mm = -cells * fixed.cell_mm;
  accumulate(pose.state[X], mm);
  accumulate(follower::reference[X], mm);
  walls::shift(cells);
}

// Rotate the frame, so that x points that many quarter turns to the left.
NOINLINE void face(int8_t quarters) {
  if (!quarters) return;
  pose.face(quarters);
  for (uint8_t turns = quarters & 3; turns; turns--) {
    Pose::quarterTurn(follower::reference[X], follower::reference[Y]);
  }
  accumulate(follower::reference[HEADING], -quarters, HALF_PI);
  walls::forget();
}

}  // namespace navigator

namespace turns {

using follower::segment;

const float EIGHTH_RAD = PI / 4, SQUARE_RAD = 0.1;

// The shapes were worked out for the description's cells.
inline bool fit() { return CURVES && fixed.cell_mm == DEFAULTS.cell_mm; }

NOINLINE void load(Turn &turn, uint8_t row) { memcpy_P(&turn, &TURNS[row], sizeof turn); }

// Move the frame into the next cell to the left, or with a `sign` of -1 to the right.
NOINLINE void passCorner(int8_t sign) {
  navigator::face(sign);
  navigator::moveOrigin(1);
}

// Follow the segment until this much of it is left.
NOINLINE bool followUntil(float left_mm) {
  while (follower::state == follower::DRIVING &&
         (!segment.end_mm_s || follower::to_go_mm > left_mm)) {
    // There may be no centre to halt at, so it slows to a halt along its path.
    if (commander::wantsHalt()) segment.top_mm_s = 0;
    if (!segment.top_mm_s && !follower::forward.speed_mm_s) robot::fail(FAULT_UNHEARD);
    const bool square = !segment.turn_rad && fabsf(pose.heading()) < SQUARE_RAD;
    if (square && walls::aheadSixths() < -3) robot::fail(FAULT_OBSTACLE);
    if (!robot::tick()) return false;
  }
  return true;
}

// Return a tick or two before the segment ends, because steering looks that far ahead.
NOINLINE bool finish() {
  return followUntil(segment.end_mm_s * ((1 + follower::LATE_TICKS) * TICK_US * 1e-6f));
}

// Drive straight, at that many eighths of a turn to the left, to `beyond_mm` past the origin. With
// `edge`, measure from the middle of the edge by which the origin's cell is entered.
NOINLINE bool lineTo(bool edge, int8_t eighths, float beyond_mm, float top_mm_s, float end_mm_s) {
  follower::startAt(edge ? fixed.cell_mm * -0.5f : 0, 0, DIAGONALS ? eighths * EIGHTH_RAD : 0);
  follower::follow({beyond_mm, top_mm_s, end_mm_s, 0});
  follower::updateCrossTrack();
  return finish();
}

// The origin moves on halfway round, so that wall ends correct the pose going in and coming out.
NOINLINE bool curve(const Turn &turn, int8_t sign, bool fromCentre, uint8_t corners, float top_mm_s,
                    float end_mm_s) {
  const float turn_rad = sign * turn.eighths * EIGHTH_RAD;
  follower::follow({turn.curve_mm, top_mm_s, end_mm_s, turn_rad});
  if (!followUntil(turn.curve_mm * 0.5f)) return false;
  navigator::moveOrigin(fromCentre);
  while (corners--) passCorner(sign);
  return finish();
}

}  // namespace turns
