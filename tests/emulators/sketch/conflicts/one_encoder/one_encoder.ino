// Only the left wheel has an encoder. It turns, so the count should rise.
volatile long ticks = 0;
void onTick() { ticks++; }
void setup() {
  Serial.begin(115200);
  attachInterrupt(digitalPinToInterrupt(2), onTick, FALLING);
  pinMode(7, OUTPUT);
  pinMode(10, OUTPUT);
  digitalWrite(7, HIGH);
  digitalWrite(10, HIGH);
  analogWrite(5, 150);
  analogWrite(6, 150);
}
void loop() {
  delay(500);
  Serial.println(ticks);
}
