// Digital pins, time and arithmetic: the part of the Arduino API that is the same on every chip.
#include <Servo.h>

#include "machine.h"

using namespace tremaux;

namespace {

bool exists(int pin) {
  if (pin < NUM_DIGITAL_PINS) return true;
  // Libraries pass -1 for a pin that is not connected.
  if (pin != 255) warn("the sketch uses pin %d, which is no digital pin on this board.", pin);
  return false;
}

bool wait_for_level(int pin, bool level, Nanos limit) {
  while (pins[pin].level != level) {
    if (now >= limit) return false;
    wait_for_event(limit);
  }
  return true;
}

uint32_t random_state = 1;

// Park and Miller's generator, which is also avr-libc's.
int32_t next_random() {
  random_state = uint64_t(random_state ? random_state : 123459876) * 16807 % 2147483647;
  return random_state;
}

}  // namespace

extern "C" {

void pinMode(uint8_t pin, uint8_t mode) {
  spend();
  if (IS_AVR && pin >= NUM_DIGITAL_PINS && pin < A0 + NUM_ANALOG_INPUTS) return;  // A6 and A7
  if (!exists(pin)) return;
  // As on an AVR, any mode that is not an input is an output.
  int kind = mode == INPUT                         ? MODE_INPUT
             : mode == INPUT_PULLUP                ? MODE_PULLUP
             : mode == TREMAUX_PULLDOWN && !IS_AVR ? MODE_PULLDOWN
                                                   : MODE_OUTPUT;
  if (!IS_AVR) pins[pin].modulated = false, serial_lose_pin(pin);
  set_pin(pin, kind, IS_AVR && kind != MODE_OUTPUT ? kind == MODE_PULLUP : pins[pin].latch);
}

void digitalWrite(uint8_t pin, uint8_t level) {
  spend();
  if (!exists(pin)) return;
  int mode = pins[pin].mode;
  if (IS_AVR && mode != MODE_OUTPUT) mode = level ? MODE_PULLUP : MODE_INPUT;
  if (pins[pin].modulated) tremaux_release_pwm(pin);
  set_pin(pin, mode, level);
}

int digitalRead(uint8_t pin) {
  spend();
  if (!exists(pin)) return LOW;
  if (pins[pin].mode != MODE_OUTPUT) wiring_note_read(pin);
  return pins[pin].level;
}

uint32_t tremaux_pulse_in(uint8_t pin, uint8_t level, uint32_t timeout_us, bool counts_loops) {
  spend();
  if (!exists(pin)) return 0;
  wiring_note_read(pin);
  Nanos limit = now + timeout_us * MICROSECOND;
  if (!wait_for_level(pin, !level, limit) || !wait_for_level(pin, level, limit)) return 0;
  serial_catch_up();
  Nanos start = now, interrupted = interrupt_time;
  if (!wait_for_level(pin, !level, limit)) return 0;
  serial_catch_up();
  // An AVR counts the turns of a loop, and so misses the time that interrupts take. The one behind
  // millis() takes a 180th of it.
  Nanos width = now - start, missed = interrupt_time - interrupted + width / 180;
  return (IS_AVR && counts_loops ? width - min(missed, width) : width) / MICROSECOND;
}

void shiftOut(uint8_t data, uint8_t clock, uint8_t order, uint8_t value) {
  for (int i = 0; i < 8; i++) {
    digitalWrite(data, value >> (order == LSBFIRST ? i : 7 - i) & 1);
    digitalWrite(clock, HIGH);
    digitalWrite(clock, LOW);
  }
}

uint8_t shiftIn(uint8_t data, uint8_t clock, uint8_t order) {
  uint8_t value = 0;
  for (int i = 0; i < 8; i++) {
    digitalWrite(clock, HIGH);
    value |= digitalRead(data) << (order == LSBFIRST ? i : 7 - i);
    digitalWrite(clock, LOW);
  }
  return value;
}

uint32_t millis() {
  spend(IS_AVR ? CALL_TIME / 2 : CALL_TIME);
  return (now - booted) / MILLISECOND;
}

uint32_t micros() {
  spend();
  return (now - booted) / MICROSECOND & (IS_AVR ? ~3u : ~0u);
}

void delay(uint32_t ms) {
  spend();
  chip_yield(now + ms * MILLISECOND);
}

void delayMicroseconds(uint32_t us) {
  spend(0);
  wait_until(now + (IS_AVR ? uint16_t(us) : us) * MICROSECOND);
}

void tremaux_wait_us(double us) {
  spend(0);
  if (us > 0) wait_until(now + Nanos(us * MICROSECOND));
}

// The core's own timer wakes an AVR about every millisecond.
void tremaux_sleep() {
  spend(0);
  constexpr Nanos TICK = 1024 * MICROSECOND;
  Nanos limit = now + TICK - (now - booted) % TICK;
  for (uint32_t served = interrupts_served; now < limit && served == interrupts_served;) {
    wait_for_event(limit);
  }
}

void tremaux_between_loops() {
  now += CALL_TIME / 2;
  spend(0);
}

int tremaux_rand() { return next_random() & (IS_AVR ? 0x7FFF : 0x7FFFFFFF); }
void tremaux_srand(uint32_t seed) { random_state = seed; }

}  // extern "C"

int32_t tremaux_random() { return next_random(); }
int32_t tremaux_random(int32_t limit) { return limit ? next_random() % limit : 0; }

int32_t tremaux_random(int32_t low, int32_t limit) {
  return low < limit ? low + tremaux_random(limit - low) : low;
}

void randomSeed(uint32_t seed) {
  if (seed) random_state = seed;
}

int32_t map(int32_t value, int32_t from_low, int32_t from_high, int32_t low, int32_t high) {
  if (from_low == from_high) return -1;
  int32_t scaled = (int64_t(value) - from_low) * (int64_t(high) - low);
  return int64_t(scaled) / (int64_t(from_high) - from_low) + low;
}

void tone(uint8_t pin, uint32_t hz, uint32_t ms, Here) {
  spend(0);
  chip_tone(pin, hz, ms);
  pinMode(pin, OUTPUT);
}

void noTone(uint8_t pin) {
  spend(0);
  chip_no_tone(pin);
  digitalWrite(pin, LOW);
}

uint8_t Servo::attach(int pin, int min_us, int max_us, Here) {
  pinMode(pin, OUTPUT);
  if (pin < 0 || pin >= NUM_DIGITAL_PINS) return INVALID_SERVO;
  pin_ = pin, min_us_ = min_us, max_us_ = max_us;
  chip_servo_attached(pin);
  wiring_servo(pin, pulse_us_, now);
  return IS_AVR ? 0 : 1;
}

void Servo::detach() {
  spend();
  if (attached()) wiring_servo(pin_, 0, now);
  pin_ = -1;
}

void Servo::writeMicroseconds(int pulse_us) {
  spend();
  pulse_us = constrain(pulse_us, min_us_, max_us_);
  if (attached() && pulse_us != pulse_us_) wiring_servo(pin_, pulse_us, now);
  pulse_us_ = pulse_us;
}

void Counter::watch(int a, int b) {
  spend();
  a_ = a, b_ = b;
  for (int pin : (int[]){a, b}) {
    if (pin < 0 || !exists(pin)) return;
    pins[pin].counter = this;
    wiring_note_read(pin);
  }
  update();
  edges_ = 0;
}

void Counter::update() {
  bool a = pins[a_].level, b = b_ >= 0 && b_ < PIN_COUNT && pins[b_].level;
  int phase = 2 * a + (a != b), turn = (phase - phase_) & 3;
  edges_ += (turn == 1) - (turn == 3);
  phase_ = phase;
}

int64_t Counter::edges() {
  spend();
  return edges_;
}

Counter::~Counter() {
  for (Pin &pin : pins) {
    if (pin.counter == this) pin.counter = nullptr;
  }
}
