// Tremaux firmware for any Arduino robot. Fill in the five functions at the top.
//
// As it stands it touches no pin: it sees no walls and only pretends to move. Flash it like this
// first and run `tremaux robot check`, to prove the link before you add motors.
#include "TremauxLink.h"

using namespace tremaux;

// Call this at least every 5 ms in each loop that waits, and return when it gives false.
bool keepGoing();

// Use this in place of delay(), during which the robot cannot hear STOP and its motors run on.
// Return when it gives false.
bool waitMs(uint32_t duration_ms);

// Give up the command for a reason of your own, such as "stall", "battery" or "button".
void fault(const char *word);

// ---- Yours ------------------------------------------------------------------------------------

const char CAPABILITIES[] = " name=skeleton see=LAR run=255";

void setUpRobot() {
  // Set the pin modes here, with the motors off.
}

// Read the sensors, as in wallIf(analogRead(A0) > 100). A side with none is Wall::Unknown.
Walls senseWalls() { return Walls{wallIf(false), wallIf(false), wallIf(false), Wall::Unknown}; }

// Turn in place to face Side::Left, Side::Right or Side::Back, and come to rest.
void turn(Side side) {
  // Start your motors here. With encoders, wait as driveOneCell() does.
  if (!waitMs(side == Side::Back ? 200 : 100)) return;
  stopMotors();
}

// Drive to the next cell's centre, and come to rest. A speed of 0 is your search speed.
void driveOneCell(uint16_t speed_mm_s) {
  (void)speed_mm_s;
  const uint32_t began = millis();
  while (keepGoing() && millis() - began < 100) {
    // Run your motors and steer here. End the loop by your encoders instead of the clock.
  }
}

// Brake at once, without waiting.
void stopMotors() {}

// ---- The rest needs no change -----------------------------------------------------------------

class SerialBoard : public Board {
  int read() override { return Serial.read(); }
  void write(char byte) override { Serial.write(byte); }
  uint32_t nowMs() override { return millis(); }
  void brake(bool) override { stopMotors(); }
  void describe(Text &hello) override { hello.add(CAPABILITIES); }
} board;

Link host(board);

bool keepGoing() {
  host.poll();
  return host.running();
}

bool waitMs(uint32_t duration_ms) {
  const uint32_t began = millis();
  while (keepGoing()) {
    if (millis() - began >= duration_ms) return true;
  }
  return false;
}

void fault(const char *word) {
  stopMotors();
  host.fail(word);
}

void carryOut(const Command &command) {
  if (command.side != Side::Ahead) turn(command.side);
  uint8_t cells = 0;
  Outcome outcome = Outcome::Done;
  while (keepGoing() && outcome == Outcome::Done && cells < command.cells) {
    if (senseWalls().ahead == Wall::Present) {
      outcome = Outcome::Blocked;
    } else if (host.hostIsSilent()) {
      outcome = Outcome::Silent;
    } else {
      driveOneCell(command.speed_mm_s);
      cells++;
    }
  }
  stopMotors();
  host.report(outcome, cells, senseWalls());
}

void setup() {
  setUpRobot();
  Serial.begin(115200);
}

void loop() {
  host.poll();
  Command command;
  if (!host.take(command)) return;
  if (command.verb == Verb::Other) {
    host.fail("unsupported");
  } else {
    carryOut(command);  // SENSE is a move with no turn and no cells
  }
}
