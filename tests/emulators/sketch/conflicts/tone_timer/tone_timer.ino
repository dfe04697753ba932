// The speed is set once on pins 3 and 11. The beep then takes Timer2, and their PWM ends.
const int LE = 3, LF = 7, LB = 8, RE = 11, RF = 9, RB = 10, TRIG = A0, ECHO = A1;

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

void setup() {
  outputs();
  analogWrite(LE, 110);
  analogWrite(RE, 110);
  tone(4, 2000, 200);
  delay(500);
}

void loop() {
  bool clear = frontMm() > 85;
  digitalWrite(LF, clear);
  digitalWrite(RF, clear);
  delay(60);
}
