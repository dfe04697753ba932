// Tremaux firmware for the UKMARSBOT. The host explores; this senses walls and drives cell by cell.
//
// config.h       your pins and constants: the only file that you should need to change
// pilot.h        what SENSE and MOVE do, step by step
// robot.h        the tick that runs beneath every command, and the safety checks
// motion.h       steering and turning, with axis.h for speed profiles and motor control
// sensors.h      walls from infrared readings, which correct the estimate in pose.h
// calibration.h  the verbs behind `tremaux robot calibrate`, with store.h for the EEPROM
// hardware.h     the pins
#include "calibration.h"
#include "pilot.h"

void setup() {
  store::load();
  robot::begin();
}

void loop() {
  robot::tick();
  tremaux::Command command;
  if (!robot::host.take(command)) {
    if (pilot::headingForObstacle()) robot::fail("obstacle");
  } else if (command.verb == tremaux::Verb::Sense) {
    pilot::sense();
  } else if (command.verb == tremaux::Verb::Move) {
    pilot::move(command);
  } else {
    calibration::carryOut();
  }
}
