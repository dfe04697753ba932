// Tremaux firmware for a two-wheeled maze robot. The host thinks; this senses walls and drives.
//
// config.h       your robot, from its description: the only file that differs between robots
// host.h         orders from the serial link, with calibration.h and store.h for its settings
// runner.h       speed runs: a list of motions, without stopping
// navigator.h    sensing a cell, and moving from cell to cell, with turns.h for curves
// robot.h        the tick that runs beneath every order, and the safety checks
// follower.h     follows straights, curves and spins, with axis.h for speed and motor control
// pose.h         where the robot is: moved by odometry.h, and corrected by walls.h
// sensors.h      millimetres from any wall sensor, with sonar.h, time_of_flight.h and gyro.h
// motors.h       volts into any motor wiring, with encoders.h and battery.h
// board.h        what differs between processors
#include "calibration.h"

void setup() {
  store::load();
  Serial.begin(BAUD);
  robot::begin();
}

void loop() {
  navigator::idle();
  tremaux::Command command;
  if (!host::link.take(command)) return;
  if (command.verb != tremaux::Verb::Other) {
    host::carryOut(command);
  } else if (host::carryOutCurves()) {
    return;
  } else if (CALIBRATION) {
    calibration::carryOut();
  } else {
    host::link.fail("unsupported");
  }
}
