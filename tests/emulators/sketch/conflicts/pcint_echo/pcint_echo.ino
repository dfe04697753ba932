// Times the echo with a pin-change interrupt, and never calls digitalRead on it.
volatile unsigned long rose, width;
volatile bool up;
ISR(PCINT1_vect) {
  up = !up;
  if (up) rose = micros();
  else width = micros() - rose;
}
void setup() {
  Serial.begin(115200);
  pinMode(A0, OUTPUT);
  PCMSK1 = 1 << 1;
  PCICR = 1 << PCIE1;
}
void loop() {
  digitalWrite(A0, HIGH);
  delayMicroseconds(10);
  digitalWrite(A0, LOW);
  delay(200);
  Serial.println(width);
}
