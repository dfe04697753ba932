// Follows the left wall. Put your own sketch in its place, and its wiring in robot.yaml.

const int LEFT_ENABLE = 5, LEFT_FORWARD = 7, LEFT_BACK = 8;
const int RIGHT_ENABLE = 6, RIGHT_FORWARD = 9, RIGHT_BACK = 10;
const int FRONT_TRIGGER = A0, FRONT_ECHO = A1;
const int LEFT_TRIGGER = A2, LEFT_ECHO = A3;

const int CRUISE = 107;       // out of 255
const int SIDE_GAP_MM = 100;  // what the left sensor reads in the middle of a passage
const int FAR_MM = 1000;

int lastLeftMm = 0;

void setup() {
  Serial.begin(115200);
  const int outputs[] = {LEFT_ENABLE,   LEFT_FORWARD, LEFT_BACK,     RIGHT_ENABLE,
                         RIGHT_FORWARD, RIGHT_BACK,   FRONT_TRIGGER, LEFT_TRIGGER};
  for (int pin : outputs) pinMode(pin, OUTPUT);
}

void loop() {
  unsigned long began = millis();
  int frontMm = distanceMm(FRONT_TRIGGER, FRONT_ECHO);
  int leftMm = distanceMm(LEFT_TRIGGER, LEFT_ECHO);

  if (frontMm < 85) {
    Serial.println("wall ahead: turning right");
    turnRight();
    lastLeftMm = 0;
  } else if (leftMm > 220) {  // an opening: curve round the end of the wall
    drive(77, 120);
    lastLeftMm = 0;
  } else {
    int closing = lastLeftMm ? leftMm - lastLeftMm : 0;
    int steer = constrain(0.4 * (leftMm - SIDE_GAP_MM) + 3 * closing, -20, 20);
    drive(CRUISE - steer, CRUISE + steer);
    lastLeftMm = leftMm;
  }
  while (millis() - began < 60) delay(1);  // an HC-SR04 needs this long between pings
}

int distanceMm(int trigger, int echo) {
  digitalWrite(trigger, HIGH);
  delayMicroseconds(10);
  digitalWrite(trigger, LOW);
  unsigned long us = pulseIn(echo, HIGH, 7000);
  return us ? us / 5.8 : FAR_MM;
}

void turnRight() {
  stop();
  drive(CRUISE, -CRUISE);
  delay(520);
  stop();
}

void stop() {
  drive(0, 0);
  delay(200);
}

void drive(int left, int right) {
  motor(LEFT_ENABLE, LEFT_FORWARD, LEFT_BACK, left);
  motor(RIGHT_ENABLE, RIGHT_FORWARD, RIGHT_BACK, right);
}

// With both inputs low and the enable pin high, the driver brakes.
void motor(int enable, int forward, int back, int speed) {
  digitalWrite(forward, speed > 0);
  digitalWrite(back, speed < 0);
  analogWrite(enable, speed ? abs(speed) : 255);
}
