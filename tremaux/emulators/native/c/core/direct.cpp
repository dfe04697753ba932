// The calls of tremaux.h, which reach the robot without pins.
#include <tremaux.h>

#include "machine.h"

using namespace tremaux;

constexpr int TICK_INTERRUPT = INTERRUPT_COUNT - 1;

void tremaux_drive(float left, float right) {
  spend();
  wiring_drive(left, right, now);
}

float tremaux_read(const char *name) {
  spend(10 * MICROSECOND);
  return wiring_sense(name ? name : "", now);
}

int32_t tremaux_left_count() { return spend(), wiring_count(0, now); }
int32_t tremaux_right_count() { return spend(), wiring_count(1, now); }
uint32_t tremaux_micros() { return micros(); }
void tremaux_sleep_us(uint32_t microseconds) { tremaux_wait_us(microseconds); }

void tremaux_every_us(uint32_t period_us, void (*tick)()) {
  spend();
  Nanos period = max(period_us, 1u) * MICROSECOND;
  handlers[TICK_INTERRUPT] = plain_handler(tick);
  set_alarm(TICK_INTERRUPT, tick ? now + period : NEVER, period);
}
