// millis(), micros() and the delays.
//
// An AVR or an STM32 counts time in an interrupt. While interrupts are off, one tick waits for
// them, and the rest are lost.
#include "machine.h"

using namespace tremaux;

namespace {

#if defined(__AVR__) || defined(ARDUINO_ARCH_STM32)
constexpr bool COUNTS_TICKS = true;
#else
constexpr bool COUNTS_TICKS = false;
#endif
constexpr Nanos TICK = (IS_AVR ? 1024 : 1000) * MICROSECOND;
// Libraries that time bits lose a few, and do no harm.
constexpr Nanos MAX_LOST_AT_ONCE = 8 * TICK, MAX_LOST = 50 * TICK;

bool is_masked;
Nanos masked_at, lost;
Site *masked_by, *lost_by;

Nanos uptime() { return now - booted; }
Nanos ticks_missed() { return is_masked ? uptime() / TICK - masked_at / TICK : 0; }

void warn_if_stalled(const char *function) {
  static bool warned;
  if (warned) return;
  if (ticks_missed() > 1) {
    warn("%s%s does not work %s, since it needs interrupts itself.", here(), function,
         interrupt_depth ? "inside an interrupt" : "with interrupts off");
  } else if (lost_by) {
    warn("%s: interrupts are off for so long that millis() and micros() lose time.",
         lost_by->place);
  }
  warned = ticks_missed() > 1 || lost_by;
}

uint32_t counted_us() {
  Nanos missed = ticks_missed();
  return (uptime() - lost - (missed ? missed - 1 : 0) * TICK) / MICROSECOND & (IS_AVR ? ~3u : ~0u);
}

}  // namespace

void tremaux::note_interrupt_mask() {
  if (!COUNTS_TICKS || is_masked == !(status_register & 0x80)) return;
  if (Nanos missed = ticks_missed(); missed > 1) {
    Nanos gap = (missed - 1) * TICK;
    lost += gap;
    if (gap > MAX_LOST_AT_ONCE || (lost > MAX_LOST && lost > uptime() / 10)) {
      lost_by = interrupt_depth ? tremaux_site : masked_by;
    }
  }
  is_masked = !is_masked, masked_at = uptime(), masked_by = tremaux_site;
}

extern "C" {

uint32_t millis() {
  spend(IS_AVR ? CALL_TIME / 2 : CALL_TIME);
  warn_if_stalled("millis()");
  return ((ticks_missed() ? (masked_at / TICK + 1) * TICK - 1 : uptime()) - lost) / MILLISECOND;
}

uint32_t micros() {
  spend();
  warn_if_stalled("micros()");
  return counted_us();
}

void delay(uint32_t ms) {
  spend();
  if (!is_masked) return chip_yield(now + ms * MILLISECOND);
  // An AVR's waits on micros(), whose step back looks like a long time. An STM32's never ends.
  for (uint32_t start = counted_us(); ms; warn_if_stalled("delay()")) {
    wait_until(now + 4 * MICROSECOND);
    while (IS_AVR && ms && counted_us() - start >= 1000) ms--, start += 1000;
  }
}

void delayMicroseconds(unsigned us) {
  spend(0);
  wait_until(now + (IS_AVR ? uint16_t(us) : us) * MICROSECOND);
}

void tremaux_wait_us(tremaux_real us) {
  spend(0);
  if (us > 0) wait_until(now + Nanos(us * double(MICROSECOND)));
}

// The core's own timer wakes an AVR about every millisecond.
void tremaux_sleep() {
  spend(0);
  Nanos limit = now + TICK - uptime() % TICK;
  for (uint32_t served = interrupts_served; now < limit && served == interrupts_served;) {
    wait_for_event(limit);
  }
}

}  // extern "C"
