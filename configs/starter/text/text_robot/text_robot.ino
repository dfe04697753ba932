// Answers the commands in tremaux.yaml: S senses, F drives a cell, L and R turn, X stops.
// With no encoders it times its moves, and takes its line from the walls.

const int LEFT_ENABLE = 5, LEFT_FORWARD = 7, LEFT_BACK = 8;
const int RIGHT_ENABLE = 6, RIGHT_FORWARD = 9, RIGHT_BACK = 10;
const int FRONT = A0, LEFT = A2, RIGHT = A4;  // each trigger, with its echo on the next pin

// Tune these on your own robot.
const int CRUISE = 107;  // out of 255
const int CELL_MS = 1830, TURN_MS = 615;
const int SIDE_MM = 99, FRONT_MM = 64;  // what the sensors read in the middle of a cell

const int WALL_MM = 200, FAR_MM = 999;

void setup() {
  Serial.begin(9600);
  const int outputs[] = {LEFT_ENABLE, LEFT_FORWARD, LEFT_BACK, RIGHT_ENABLE, RIGHT_FORWARD,
                         RIGHT_BACK,  FRONT,        LEFT,      RIGHT};
  for (int pin : outputs) pinMode(pin, OUTPUT);
}

void loop() {
  switch (Serial.read()) {
    case 'S': return sense();
    case 'F': forward(); return finish();
    case 'L': turn(-1); return finish();
    case 'R': turn(1); return finish();
    case 'X': Serial.println("STOPPED");
  }
}

void sense() {
  Serial.print(nearestMm(LEFT) / 10);
  Serial.print(',');
  Serial.print(nearestMm(FRONT) / 10);
  Serial.print(',');
  Serial.println(nearestMm(RIGHT) / 10);
}

void forward() {
  unsigned long began = millis();
  int lastOffMm = FAR_MM;
  while (!toldToStop()) {
    // A wall ahead marks the end of the move better than the clock does.
    int frontMm = distanceMm(FRONT);
    if (frontMm < WALL_MM ? frontMm < FRONT_MM + 25 : millis() - began > CELL_MS) return;
    int offMm = offCentreMm(), steer = 0;
    if (offMm != FAR_MM && lastOffMm != FAR_MM) {
      steer = constrain(0.4 * offMm + 3 * (offMm - lastOffMm), -20, 20);
    }
    lastOffMm = offMm;
    drive(CRUISE - steer, CRUISE + steer);
  }
}

// How far it is to the right of the middle, or FAR_MM with no wall beside it.
int offCentreMm() {
  int leftMm = distanceMm(LEFT), rightMm = distanceMm(RIGHT);
  if (min(leftMm, rightMm) > WALL_MM) return FAR_MM;
  return leftMm < rightMm ? leftMm - SIDE_MM : SIDE_MM - rightMm;
}

void turn(int way) {
  drive(way * CRUISE, -way * CRUISE);
  for (unsigned long began = millis(); millis() - began < TURN_MS && !toldToStop();) delay(1);
}

bool toldToStop() { return Serial.peek() == 'X'; }

// The reply comes only once the robot is at rest.
void finish() {
  drive(0, 0);
  delay(300);
  if (!toldToStop()) Serial.println("OK");
}

// An echo is lost now and then, which would read as an opening.
int nearestMm(int trigger) {
  int firstMm = distanceMm(trigger);
  delay(40);
  int secondMm = distanceMm(trigger);
  return min(firstMm, secondMm);
}

int distanceMm(int trigger) {
  unsigned long began = millis();
  digitalWrite(trigger, HIGH);
  delayMicroseconds(10);
  digitalWrite(trigger, LOW);
  unsigned long us = pulseIn(trigger + 1, HIGH, 7000);
  while (millis() - began < 20) delay(1);  // an HC-SR04 needs 60 ms between its own pings
  return us ? us / 5.8 : FAR_MM;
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
