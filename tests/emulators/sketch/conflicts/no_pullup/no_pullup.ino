// The button goes to ground and its pin has no pull-up, so it floats.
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

void setup() {
  Serial.begin(115200);
  outputs();
  pinMode(12, INPUT);
  while (digitalRead(12) == HIGH) {}
  Serial.println(millis());
}

void loop() {
  if (frontMm() > 85) drive(110, 110);
  else drive(0, 0);
  delay(60);
}
