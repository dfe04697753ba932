// A Servo library for the real chip, for computers whose Arduino packages have none. It takes the
// timer that the usual one takes, and pulses each servo in turn.
#include <Servo.h>

#ifdef __AVR_ATmega2560__
#define TIMER(before, after) before##5##after
#else
#define TIMER(before, after) before##1##after
#endif

namespace {

constexpr uint8_t SLOTS = 8;
constexpr uint16_t SLOT_TICKS = 5000;  // of half a microsecond, so that all take 20 ms

struct Slot {
  Servo *servo;
  uint8_t pin;
  uint16_t ticks;
};
volatile Slot slots[SLOTS];

volatile Slot *slot_of(Servo *servo) {
  for (volatile Slot &slot : slots) {
    if (slot.servo == servo) return &slot;
  }
  return nullptr;
}

}  // namespace

ISR(TIMER(TIMER, _COMPA_vect)) {
  static uint8_t index, pin;
  static uint16_t pulse;
  if (pulse) {
    digitalWrite(pin, LOW);
    TIMER(OCR, A) = SLOT_TICKS - pulse, pulse = 0;
    return;
  }
  volatile Slot &slot = slots[index++ % SLOTS];
  if (slot.servo) digitalWrite(pin = slot.pin, HIGH), pulse = slot.ticks;
  TIMER(OCR, A) = pulse ? pulse : SLOT_TICKS;
}

uint8_t Servo::attach(int pin, int min_us, int max_us) {
  volatile Slot *slot = attached() ? slot_of(this) : slot_of(nullptr);
  if (!slot) return INVALID_SERVO;
  pinMode(pin, OUTPUT);
  slot->pin = pin_ = pin, slot->ticks = 2 * pulse_us_, slot->servo = this;
  min_us_ = min_us, max_us_ = max_us;
  if (!TIMER(TIMSK, )) {
    TIMER(TCCR, A) = 0, TIMER(TCCR, B) = _BV(WGM12) | _BV(CS11);
    TIMER(OCR, A) = SLOT_TICKS, TIMER(TCNT, ) = 0, TIMER(TIMSK, ) = _BV(OCIE1A);
  }
  return slot - slots;
}

void Servo::detach() {
  if (attached()) slot_of(this)->servo = nullptr;
  pin_ = -1;
}

void Servo::writeMicroseconds(int pulse_us) {
  pulse_us_ = constrain(pulse_us, min_us_, min(max_us_, 2450));
  uint8_t status = SREG;
  cli();
  if (attached()) slot_of(this)->ticks = 2 * pulse_us_;
  SREG = status;
}
