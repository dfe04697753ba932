// The pins and peripherals of the ATmega328P. No other file touches them.
#pragma once

#include <avr/sleep.h>
#include <avr/wdt.h>
#include <util/atomic.h>

#include "config.h"

namespace hardware {

const uint8_t EMITTER_US = 75;  // for a phototransistor to settle

// The change in count, indexed by the encoder's last two bits and then its new two.
const int8_t STEPS[16] = {0, 1, -1, 0, -1, 0, 0, 1, 1, 0, 0, -1, 0, -1, 1, 0};

// digitalRead() is too slow for thousands of edges a second.
class FastPin {
 public:
  explicit FastPin(uint8_t pin)
      : port_(portInputRegister(digitalPinToPort(pin))), mask_(digitalPinToBitMask(pin)) {}
  bool high() const { return *port_ & mask_; }

 private:
  volatile uint8_t *port_;
  uint8_t mask_;
};

class Encoder {
 public:
  Encoder(uint8_t clockPin, uint8_t bPin) : clock_(clockPin), b_(bPin) {}

  void edge() {
    const bool b = b_.high(), a = clock_.high() != b;
    state_ = (state_ << 2 | a << 1 | b) & 15;
    count_ += STEPS[state_];
  }

  int32_t count() const {
    int32_t count = 0;
    ATOMIC_BLOCK(ATOMIC_RESTORESTATE) { count = count_; }
    return count;
  }

 private:
  FastPin clock_, b_;
  uint8_t state_ = 0;
  volatile int32_t count_ = 0;
};

Encoder leftEncoder(LEFT_CLOCK_PIN, LEFT_B_PIN), rightEncoder(RIGHT_CLOCK_PIN, RIGHT_B_PIN);
volatile bool watchdogFired = false;

void driveMotor(uint8_t directionPin, uint8_t pwmPin, float duty) {
  digitalWrite(directionPin, duty < 0);
  analogWrite(pwmPin, int(min(fabs(duty), 1.0f) * 255 + 0.5f));
}

// Each is a share of the battery, from -1 to 1. At 0 the driver shorts the motor, which brakes it.
void drive(float leftDuty, float rightDuty) {
  driveMotor(LEFT_DIRECTION_PIN, LEFT_PWM_PIN, leftDuty);
  driveMotor(RIGHT_DIRECTION_PIN, RIGHT_PWM_PIN, rightDuty);
}

void cut() {
  digitalWrite(LEFT_PWM_PIN, LOW);
  digitalWrite(RIGHT_PWM_PIN, LOW);
  for (uint8_t pin : EMITTER_PINS) digitalWrite(pin, LOW);  // they are driven too hard to stay on
}

// Lit less dark, so that the room's light cancels out.
void readLight(int (&readings)[4], int (&dark)[4]) {
  for (uint8_t i = 0; i < 4; i++) dark[i] = analogRead(SENSOR_PINS[i]);
  for (uint8_t left = 0; left < 2; left++) {  // the side pair, then the front pair
    const uint8_t pair[] = {left, uint8_t(3 - left)};
    for (uint8_t i : pair) digitalWrite(EMITTER_PINS[i], HIGH);
    delayMicroseconds(EMITTER_US);
    for (uint8_t i : pair) {
      const int lit = analogRead(SENSOR_PINS[i]);
      readings[i] = max(lit - dark[i], 0);
    }
    for (uint8_t i : pair) digitalWrite(EMITTER_PINS[i], LOW);
  }
}

// The converter's reference is the 5 V rail, which sags with a battery below about 6.2 V and makes
// it read high. The chip's 1.1 V bandgap shows by how much. Chips differ by 10%, so its reading is
// learnt while the rail is known to be good.
const int BANDGAP_USUAL = 225, BANDGAP_MOST = 256;  // in counts, on a good rail
const int32_t RAIL_GOOD_MV = 6600;
int bandgap = BANDGAP_USUAL, goodBandgap = BANDGAP_USUAL;

int32_t batteryMv() {
  const int32_t seems_mv = analogRead(BATTERY_PIN) * BATTERY_FULL_SCALE_MV / 1023;
  ADMUX = _BV(REFS0) | 14;  // the bandgap is slow to settle, so readBandgap() converts it later
  if (seems_mv > RAIL_GOOD_MV && bandgap < BANDGAP_MOST) goodBandgap = bandgap;
  return bandgap > goodBandgap + 1 ? seems_mv * goodBandgap / bandgap : seems_mv;
}

// Call this a millisecond or more after batteryMv(), with no other conversion between them.
void readBandgap() {
  ADCSRA |= _BV(ADSC);
  loop_until_bit_is_clear(ADCSRA, ADSC);
  bandgap = ADC;
}

bool buttonDown() { return analogRead(BUTTON_PIN) > BUTTON_DOWN_ABOVE; }

// Sleep until the next interrupt, which is at most a millisecond away.
void idle() { sleep_mode(); }

// After 125 ms unfed, the watchdog's interrupt cuts the motors. Only if that cannot run does it
// reset the board, because the Nano's old bootloader never comes back from such a reset.
// Returns whether it has fired since it was last fed.
bool feedWatchdog() {
  bool fired = false;
  ATOMIC_BLOCK(ATOMIC_RESTORESTATE) {
    wdt_reset();
    fired = watchdogFired;
    watchdogFired = false;
    if (!(WDTCSR & _BV(WDIE))) {
      WDTCSR = _BV(WDCE) | _BV(WDE);
      WDTCSR = _BV(WDIE) | _BV(WDE) | WDTO_120MS;
    }
  }
  return fired;
}

void begin() {
  MCUSR = 0;
  wdt_disable();
  for (uint8_t pin : EMITTER_PINS) pinMode(pin, OUTPUT);
  pinMode(LEFT_DIRECTION_PIN, OUTPUT);
  pinMode(RIGHT_DIRECTION_PIN, OUTPUT);
  pinMode(LEFT_PWM_PIN, OUTPUT);
  pinMode(RIGHT_PWM_PIN, OUTPUT);
  TCCR1B = _BV(CS10);                            // PWM at 31 kHz, above hearing
  ADCSRA = _BV(ADEN) | _BV(ADPS2) | _BV(ADPS0);  // 26 us for a conversion
  set_sleep_mode(SLEEP_MODE_IDLE);
  leftEncoder.edge();
  rightEncoder.edge();
  attachInterrupt(digitalPinToInterrupt(LEFT_CLOCK_PIN), [] { leftEncoder.edge(); }, CHANGE);
  attachInterrupt(digitalPinToInterrupt(RIGHT_CLOCK_PIN), [] { rightEncoder.edge(); }, CHANGE);
}

}  // namespace hardware

ISR(WDT_vect) {
  hardware::cut();
  hardware::watchdogFired = true;
  wdt_disable();
}
