// Speed runs: drives a list of the planner's motions without stopping.
#pragma once

#include "navigator.h"

namespace runner {

// A motion is one byte. A turn to the right is one more than the same to the left.
enum Code : uint8_t {
  PIVOT_180 = 3,
  PIVOT_90 = 4,
  SMALL_90 = 6,
  LONG_90 = 8,
  TURN_180 = 10,
  IN_45 = 12,
  OUT_45 = 14,
  IN_135 = 16,
  OUT_135 = 18,
  DIAGONAL_90 = 20,
  STRAIGHT = 64,   // plus its half cells
  DIAGONAL = 128,  // plus its cells
};
const uint8_t MAX_STEPS = 63;

inline uint8_t rowOf(uint8_t motion) { return (motion - PIVOT_90) / 2; }
inline int8_t signOf(uint8_t motion) { return motion & 1 ? -1 : 1; }

// Where it is between motions: at a cell's centre or on its edge, and its heading from the
// corridor, in eighths of a turn to the left.
struct Stance {
  bool edge;
  int8_t eighths;

  // How many quarter turns the frame makes during this turn.
  uint8_t corners(const Turn &turn) const { return turn.eighths + (eighths != 0) > 2 ? 2 : 1; }

  void take(uint8_t motion, const Turn &turn) {
    eighths += signOf(motion) * (turn.eighths - 2 * corners(turn));
    edge = eighths || rowOf(motion) == rowOf(SMALL_90);
  }
};

// Whether this build has these motions, and each begins where the last ends, from centre to centre.
bool drivable(const uint8_t *motions, uint8_t count) {
  Stance at = {false, 0};
  while (count--) {
    const uint8_t motion = *motions++, kind = motion & ~1;
    if (motion >= STRAIGHT) {
      if (motion > DIAGONAL + MAX_STEPS || (motion >= DIAGONAL) != (at.eighths != 0)) return false;
      if (motion & 1) at = {at.eighths || !at.edge, int8_t(-at.eighths)};
    } else if (motion < SMALL_90) {
      if (motion < PIVOT_180 || at.edge) return false;
    } else {
      const bool slant = kind == OUT_45 || kind >= OUT_135;
      if (!turns::fit() || kind > (DIAGONALS ? DIAGONAL_90 : TURN_180)) return false;
      if (at.edge != (slant || kind == SMALL_90) || at.eighths != slant * signOf(motion)) {
        return false;
      }
      Turn turn;
      turns::load(turn, rowOf(motion));
      at.take(motion, turn);
    }
  }
  return !at.edge;
}

// The fastest that it may go `mm` before a motion begins, and still slow for all that follow.
NOINLINE float maxMmS(const uint8_t *next, const uint8_t *end, float mm, float share) {
  const float twice_accel = 2 * fixed.accel_mm_s2;
  float limit = float(STRAIGHT_MM_S) * STRAIGHT_MM_S;  // squared, as `turn_mm_s` is below
  for (; twice_accel * mm < limit; next++) {
    if (next == end || *next < SMALL_90) {
      limit = twice_accel * mm;
    } else if (*next >= STRAIGHT) {
      const float step = DIAGONALS && *next >= DIAGONAL ? 0.7071f : 0.5f;
      accumulate(mm, *next & MAX_STEPS, step * fixed.cell_mm);
    } else {
      Turn turn;
      turns::load(turn, rowOf(*next));
      accumulate(mm, turn.before_mm);
      const float turn_mm_s = share * turn.mm_s;
      limit = clamp(turn_mm_s * turn_mm_s + twice_accel * mm, limit);
      accumulate(mm, turn.curve_mm * CURVE_ACCEL + turn.after_mm);
    }
  }
  return sqrtf(limit);
}

// Drive from one cell's centre to another's, and fill in the walls of the navigator's report.
// `share` scales every speed. Like a move, it may return while still rolling to the last centre.
bool run(const uint8_t *motions, uint8_t count, float share, float limit_mm_s = STRAIGHT_MM_S) {
  using namespace navigator;
  report = Report();
  if (!begin(true)) return false;
  const float top_mm_s = clamp(clamp(share * STRAIGHT_MM_S, limit_mm_s), fixed.top_mm_s);
  Stance at = {false, 0};
  for (const uint8_t *next = motions, *end = motions + count; next != end; next++) {
    const uint8_t motion = *next;
    if (DIAGONALS && motion >= DIAGONAL) {
      for (uint8_t cells = motion & MAX_STEPS; cells; cells--, at.eighths = -at.eighths) {
        turns::passCorner(at.eighths);
      }
    } else if (motion >= STRAIGHT) {
      const uint8_t halves = (motion & MAX_STEPS) + !at.edge;
      moveOrigin(halves / 2);
      at.edge = !(halves & 1);
    } else if (motion < SMALL_90) {
      if (next != motions && !turns::lineTo(false, 0, 0, top_mm_s, 0)) return false;
      if (!pivot(motion == PIVOT_180 ? 2 : signOf(motion))) return false;
    } else if (CURVES) {
      Turn turn;
      turns::load(turn, rowOf(motion));
      const float line_mm_s = at.eighths ? clamp(share * DIAGONAL_MM_S, top_mm_s) : top_mm_s;
      const float turn_mm_s = clamp(share * turn.mm_s, top_mm_s);
      const float in_mm_s = clamp(maxMmS(next, end, -turn.before_mm, share), turn_mm_s);
      const float out_mm_s = clamp(maxMmS(next + 1, end, turn.after_mm, share), turn_mm_s);
      if (!turns::lineTo(at.edge, at.eighths, turn.before_mm, line_mm_s, in_mm_s) ||
          !turns::curve(turn, signOf(motion), !at.edge, at.corners(turn), turn_mm_s, out_mm_s)) {
        return false;
      }
      at.take(motion, turn);
    }
  }
  // From the last passage on it is an ordinary move, which reads the cell's walls.
  const float last_mm = fixed.cell_mm * -0.6f;
  const float last_mm_s = sqrtf(-2 * fixed.accel_mm_s2 * last_mm);
  if (CURVES && !turns::lineTo(false, 0, last_mm, top_mm_s, last_mm_s)) return false;
  if (!drive(0, top_mm_s)) return false;
  underWay = false;
  return true;
}

}  // namespace runner
