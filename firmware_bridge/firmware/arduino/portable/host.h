// Takes orders from a computer over the serial link.
#pragma once

#include "TremauxLink.h"
#include "navigator.h"

namespace host {

class SerialBoard : public tremaux::Board {
  int read() override { return Serial.read(); }
  void write(char byte) override { Serial.write(byte); }
  uint32_t nowMs() override { return millis(); }

  void brake(bool newHost) override {
    follower::brake();
    robot::placed |= newHost;
  }

  void describe(tremaux::Text &hello) override {
    hello.add(" name=" NAME " see=").add(walls::seesAtRest(LEFT_SIDE) ? "LA" : "A");
    hello.add(walls::seesAtRest(RIGHT_SIDE) ? "R" : "");
    hello.add(" run=255 speed=").addNumber(settings.top_mm_s);
    if (HAS_BATTERY) hello.add(" mv=").addNumber(battery::smoothMv());
    if (CALIBRATION) hello.add(" calibrate");
  }
} serial;

tremaux::Link link(serial);

tremaux::Wall wall(walls::Wall seen) {
  return seen == walls::UNKNOWN ? tremaux::Wall::Unknown : tremaux::wallIf(seen);
}

// SENSE or MOVE.
void carryOut(const tremaux::Command &command) {
  using navigator::report;
  const int8_t quarters = command.side == tremaux::Side::Back ? 2 : 1 - int8_t(command.side);
  const float speed_mm_s = command.speed_mm_s ? command.speed_mm_s : settings.search_mm_s;
  const bool sensing = command.verb == tremaux::Verb::Sense;
  if (!(sensing ? navigator::sense() : navigator::move(quarters, command.cells, speed_mm_s)))
    return;
  const tremaux::Wall back = report.cells ? tremaux::Wall::Open : tremaux::Wall::Unknown;
  link.report(tremaux::Outcome(report.outcome), report.cells,
              {wall(report.left), wall(report.ahead), wall(report.right), back});
}

}  // namespace host

void commander::poll() { host::link.poll(); }
bool commander::running() { return host::link.running(); }
bool commander::wantsHalt() { return host::link.hostIsSilent(); }
void commander::fail(const char *fault) { host::link.fail(fault); }
