// The gyro is read in a timer interrupt. Wire needs interrupts, so an Uno hangs there.
#include <Wire.h>
const int LE = 5, LF = 7, LB = 8, RE = 6, RF = 9, RB = 10, TRIG = A0, ECHO = A1;

void outputs() {
  const int pins[] = {LE, LF, LB, RE, RF, RB, TRIG};
  for (int pin : pins) pinMode(pin, OUTPUT);
}

void drive(int left, int right) {
  digitalWrite(LF, left > 0);
  digitalWrite(LB, left < 0);
  analogWrite(LE, left ? abs(left) : 255);
  digitalWrite(RF, right > 0);
  digitalWrite(RB, right < 0);
  analogWrite(RE, right ? abs(right) : 255);
}

int frontMm() {
  digitalWrite(TRIG, HIGH);
  delayMicroseconds(10);
  digitalWrite(TRIG, LOW);
  unsigned long us = pulseIn(ECHO, HIGH, 12000);
  return us ? us / 5.8 : 1000;
}

int16_t rate() {
  Wire.beginTransmission(0x68);
  Wire.write(0x47);
  Wire.endTransmission(false);
  Wire.requestFrom(0x68, 2);
  int high = Wire.read();
  return high << 8 | Wire.read();
}

void wake() {
  Wire.begin();
  Wire.beginTransmission(0x68);
  Wire.write(0x6B);
  Wire.write(0);
  Wire.endTransmission();
  delay(100);
}

volatile long yaw;
ISR(TIMER1_COMPA_vect) { yaw += rate(); }

void setup() {
  outputs();
  wake();
  TCCR1A = 0;
  TCCR1B = _BV(WGM12) | _BV(CS11);
  OCR1A = 19999;
  TIMSK1 = _BV(OCIE1A);
  delay(100);
}

void loop() {
  if (frontMm() > 85) drive(110, 110);
  else drive(0, 0);
  delay(60);
}
