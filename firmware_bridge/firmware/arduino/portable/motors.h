// Volts into any motor wiring. Side 0 is the left, and forward is positive.
#pragma once

#include "battery.h"

namespace motors {

const uint16_t SERVO_STILL_US = 1500, SERVO_FULL_US = 500, SERVO_FRAME_MS = 18;
// What digitalWrite() and interrupts add to a servo's pulse.
const uint8_t WRITE_US = F_CPU > 20000000 ? 0 : 7;

// What a motor gets at full duty: the battery, less the driver's drop.
NOINLINE float supplyVolts() {
  const float volts = (battery::now_mv - settings.drop_mv) * 0.001f;
  return volts > 1 ? volts : 1;
}

// Every pin low, which stops a motor whichever driver is really there.
void cut() {
  for (const MotorPins &motor : MOTORS) {
    if (motor.pwm != NO_PIN) analogWrite(motor.pwm, 0);
    if (motor.dir != NO_PIN) digitalWrite(motor.dir, LOW);
    if (!HAS_MOTOR_INPUTS || motor.forward == NO_PIN) continue;
    const uint8_t inputs[] = {motor.forward, motor.back};
    for (uint8_t pin : inputs) {
      motor.pwm == NO_PIN ? analogWrite(pin, 0) : digitalWrite(pin, LOW);
    }
  }
}

// Slow decay: braking between PWM pulses, where the driver can, keeps speed linear in the volts.
void drive(uint8_t side, float volts) {
  const MotorPins &motor = MOTORS[side];
  const float mismatch = settings.mismatch_ppt * 0.0005f;
  volts *= side ? settings.right_motor / (1 - mismatch) : settings.left_motor / (1 + mismatch);
  const float duty = clamp(volts / supplyVolts(), 1);
  const uint8_t level = fabsf(duty) * 255 + 0.5f;
  const bool forward = duty >= 0;
  if (HAS_WHEEL_SERVOS && motor.servo != NO_PIN) {
    static uint32_t pulsed_ms[2];
    if (millis() - pulsed_ms[side] < SERVO_FRAME_MS) return;
    pulsed_ms[side] = millis();
    // `volatile` keeps this slow arithmetic out of the pulse, which it would lengthen on an AVR.
    const volatile uint16_t pulse_us = SERVO_STILL_US - WRITE_US + duty * SERVO_FULL_US;
    digitalWrite(motor.servo, HIGH);
    delayMicroseconds(pulse_us);
    digitalWrite(motor.servo, LOW);
  } else if (!HAS_MOTOR_INPUTS || motor.dir != NO_PIN) {
    digitalWrite(motor.dir, !forward);
    analogWrite(motor.pwm, level);
  } else if (motor.pwm == NO_PIN) {
    analogWrite(motor.forward, forward ? 255 : 255 - level);
    analogWrite(motor.back, forward ? 255 - level : 255);
  } else {
    digitalWrite(motor.forward, forward || !level);
    digitalWrite(motor.back, !forward || !level);
    analogWrite(motor.pwm, level ? level : 255);
  }
}

void begin() {
  for (const MotorPins &motor : MOTORS) {
    const uint8_t pins[] = {motor.pwm, motor.dir, motor.forward, motor.back, motor.servo};
    for (uint8_t pin : pins) {
      if (pin != NO_PIN) pinMode(pin, OUTPUT);
    }
  }
  cut();
  if (STANDBY_PIN != NO_PIN) {
    pinMode(STANDBY_PIN, OUTPUT);
    digitalWrite(STANDBY_PIN, HIGH);
  }
}

}  // namespace motors
