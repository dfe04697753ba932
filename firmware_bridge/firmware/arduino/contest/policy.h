// Which leg of a contest to drive next, and how fast. It touches no hardware, and a test holds it
// to the decisions of robot/contest/policy.py.
#pragma once

#include <stdint.h>

namespace policy {

enum Kind : uint8_t { END, SEARCH, RETURN, SPEED_RUN, OVER, UNDER_WAY = 8 };
enum Outcome : uint8_t { RESET, DONE, FAULT, MISMATCH, NO_ROUTE, STOPPED };

// As the record stores it.
struct Leg {
  uint8_t kind, outcome, percent, runs;
  uint16_t centiseconds, moves;
};

const uint8_t FIRST_PERCENT = 70, STEP_PERCENT = 15, MIN_PERCENT = 20, MIN_GAIN_PERCENT = 4;
const uint8_t BACK_OFF_PERCENT = 70;  // of a failed run's speed, if no slower run has finished
const uint8_t LEG_GAP_S = 3, HANDLING_S = 15;  // estimates, for the time between legs

// What the legs so far add up to. After a reset it is rebuilt from the record.
struct Tally {
  uint16_t seconds;
  uint8_t runs;
  uint8_t good_percent, failed_percent;  // of the latest speed runs that finished and that failed
};

inline void count(Tally &tally, const Leg &leg) {
  tally.seconds += leg.centiseconds / 100 + (leg.outcome == DONE ? LEG_GAP_S : HANDLING_S);
  tally.runs += leg.runs;
  if (leg.kind != SPEED_RUN) return;
  (leg.outcome == DONE ? tally.good_percent : tally.failed_percent) = leg.percent;
}

// The share of full speed for the next run, or 0 if there is to be none.
inline uint8_t nextPercent(const Tally &tally, uint8_t max_runs, uint16_t time_limit_s) {
  if (tally.runs >= max_runs || tally.seconds >= time_limit_s) return 0;
  const uint8_t good = tally.good_percent, failed = tally.failed_percent;
  uint8_t next = good ? good + STEP_PERCENT : FIRST_PERCENT;
  if (failed) {
    next = good ? (good + failed) / 2 : uint16_t(failed * BACK_OFF_PERCENT) / 100;
  } else if (max_runs - tally.runs < 3) {  // too few runs are left for the slower steps
    const uint8_t lowest = 100 - STEP_PERCENT * (max_runs - tally.runs - 1);
    if (next < lowest) next = lowest;
  }
  if (next > 100) next = 100;
  return next < good + MIN_GAIN_PERCENT || next < MIN_PERCENT ? 0 : next;
}

// `percent` is from nextPercent(). A stored route is verified by driving it in a search.
inline Kind nextLeg(uint8_t percent, bool home, bool has_verified_route) {
  return !home ? RETURN : !percent ? OVER : has_verified_route ? SPEED_RUN : SEARCH;
}

}  // namespace policy
