// A stopwatch on Timer1: start it, wait 2 ms, stop it, then read it. At /64 that is about 500.
void setup() {
  Serial.begin(115200);
  TCCR1A = 0;
  TCCR1B = 0;
  TCNT1 = 0;
  TCCR1B = 3;
  delayMicroseconds(2000);
  unsigned running = TCNT1;
  TCCR1B = 0;
  unsigned stopped = TCNT1;
  Serial.print(running);
  Serial.print(' ');
  Serial.println(stopped);
}
void loop() {}
