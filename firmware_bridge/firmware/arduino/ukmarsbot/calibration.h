// The verbs that `tremaux robot calibrate` uses.
#pragma once

#include "robot.h"
#include "store.h"

namespace calibration {

using robot::host;
using tremaux::Text;

const int32_t MAX_PULSE_MV = 1000 * motion::MAX_VOLTS, MAX_PULSE_MS = 500;

void raw() {
  if (host.arguments()) return host.fail("args");
  Text reply("OK ");
  for (int reading : sensors::readings) reply.addNumber(reading).add(" ");
  reply.addNumber(robot::left_count).add(" ").addNumber(robot::right_count).add(" ");
  host.finish(reply.addNumber(robot::battery_mv));
}

// Drive the motors blind, and report the counts that they made and the time taken.
void pulse() {
  int32_t left_mv, right_mv, duration_ms;
  if (host.arguments() != 3 || !host.number(1, -MAX_PULSE_MV, MAX_PULSE_MV, left_mv) ||
      !host.number(2, -MAX_PULSE_MV, MAX_PULSE_MV, right_mv) ||
      !host.number(3, 1, MAX_PULSE_MS, duration_ms)) {
    return host.fail("args");
  }
  if (robot::batteryIsFlat()) return robot::fail("battery");
  motion::cut();
  robot::placed = true;
  motion::state = motion::PULSING;
  motion::left_v = left_mv * 0.001f;
  motion::right_v = right_mv * 0.001f;
  const int32_t left = robot::left_count, right = robot::right_count;
  float elapsed_ms = 0;
  for (; elapsed_ms < duration_ms; elapsed_ms += 1000 * robot::dt_s) {
    if (!robot::tick()) return;
  }
  motion::cut();
  Text reply("OK ");
  reply.addNumber(robot::left_count - left).add(" ").addNumber(robot::right_count - right);
  host.finish(reply.add(" ").addNumber(lround(elapsed_ms)));
}

void get() {
  const uint8_t place = store::find(host.wordAt(1));
  if (host.arguments() != 1 || place == store::COUNT) return host.fail("args");
  host.finish(Text("OK ").addNumber(store::at(place)));
}

// SET, SAVE and FORGET.
void change() {
  const bool set = host.is("SET");
  if (host.arguments() != (set ? 2 : 0)) return host.fail("args");
  if (motion::state != motion::OFF && motion::state != motion::HOLDING) return host.fail("moving");
  motion::cut();
  hardware::cut();
  robot::placed = true;
  if (set) {
    int32_t value;
    const bool valid = host.number(2, -999999, 999999, value);
    if (!valid || !store::change(store::find(host.wordAt(1)), value)) return host.fail("args");
  } else {
    if (host.is("FORGET")) store::forget();
    store::save();
    hardware::feedWatchdog();
  }
  host.finish("OK");
}

// Not inlined, or its replies would take stack all the while that the robot drives.
__attribute__((noinline)) void carryOut() {
  if (host.is("RAW")) return raw();
  if (host.is("PULSE")) return pulse();
  if (host.is("GET")) return get();
  if (host.is("SET") || host.is("SAVE") || host.is("FORGET")) return change();
  host.fail("unsupported");
}

}  // namespace calibration
