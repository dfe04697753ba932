// Runs the firmware's policy for test_policy.py. A line of input is the limits, the number of legs
// and each leg. A line of output is the tally's seconds, the next percent, and the next kind of leg
// when away, when home with no verified route, and when home with one.
#include <stdio.h>

#include "policy.h"

using namespace policy;

int main() {
  for (unsigned max_runs, limit_s, legs; scanf("%u %u %u", &max_runs, &limit_s, &legs) == 3;) {
    Tally tally = Tally();
    for (Leg leg; legs--; count(tally, leg)) {
      for (size_t at = 0; at < sizeof leg; at++) {
        if (scanf("%2hhx", reinterpret_cast<uint8_t *>(&leg) + at) != 1) return 1;
      }
    }
    const uint8_t percent = nextPercent(tally, max_runs, limit_s);
    printf("%d %d %d %d %d\n", tally.seconds, percent, nextLeg(percent, false, false),
           nextLeg(percent, true, false), nextLeg(percent, true, true));
  }
}
