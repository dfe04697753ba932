// The verbs that `tremaux robot calibrate` uses.
#pragma once

#include "host.h"
#include "store.h"

namespace calibration {

using host::link;
using tremaux::Text;

const int32_t MAX_PULSE_MV = 1000 * MAX_VOLTS, MAX_PULSE_MS = 500;
const uint16_t BRAKING_MS = 400;

NOINLINE void add(Text &reply, int32_t number) { reply.add(" ").addNumber(number); }

int32_t gyroMilliDeg() { return gyro::angle_rad * float(180000 / PI); }

void raw() {
  if (link.arguments()) return link.fail("args");
  if (sensors::silent()) {
    if (follower::state == follower::OFF) sensors::startBus();
    return link.fail(FAULT_SENSOR);
  }
  Text reply("OK");
  for (uint8_t role = 0; role < ROLES; role++) {
    add(reply,
        sensors::readings[role == RIGHT_FRONT && !sensors::fitted(role) ? role - 1 : role].raw);
  }
  for (int32_t count : odometry::counts) add(reply, count);
  add(reply, battery::smoothMv());
  if (HAS_GYRO) add(reply, gyroMilliDeg());
  link.finish(reply);
}

// What a sensor's raw reading is: nothing, counts of light, millimetres, or on and off.
constexpr char letter(Kind kind) {
  return kind == Kind::None ? '-' : kind == Kind::Infrared ? 'I' : kind == Kind::Switch ? 'S' : 'D';
}

// What the robot has, so that the host can choose its steps.
void parts() {
  if (link.arguments()) return link.fail("args");
  const char reply[] = {'O',
                        'K',
                        ' ',
                        '0' + ENCODER_CHANNELS,
                        ' ',
                        '0' + HAS_BATTERY,
                        ' ',
                        letter(SENSORS[0].kind),
                        letter(SENSORS[1].kind),
                        letter(SENSORS[2].kind),
                        letter(SENSORS[3].kind),
                        0};
  link.finish(reply);
}

// Drive the motors open loop, and report the counts that they made and the time taken.
void pulse() {
  int32_t mv[2], duration_ms;
  if (link.arguments() != 3 || !link.number(1, -MAX_PULSE_MV, MAX_PULSE_MV, mv[0]) ||
      !link.number(2, -MAX_PULSE_MV, MAX_PULSE_MV, mv[1]) ||
      !link.number(3, 1, MAX_PULSE_MS, duration_ms)) {
    return link.fail("args");
  }
  if (battery::isFlat()) return robot::fail(FAULT_BATTERY);
  follower::cut();
  robot::placed = true;
  follower::state = follower::PULSING;
  int32_t counted[2];
  for (uint8_t side = 0; side < 2; side++) {
    follower::volts[side] = mv[side] * 0.001f;
    counted[side] = odometry::counts[side];
  }
  const int32_t angle = HAS_GYRO ? gyroMilliDeg() : 0;
  // The motors start now, in mid-tick. Fine encoders are last read as a tick starts, so their pulse
  // is timed from now. Other robots are measured once at rest, after a whole number of ticks.
  const uint32_t began_us = ENCODER_CHANNELS && !COARSE_ENCODERS ? micros() : robot::ticked_us;
  uint16_t elapsed_ms;
  do {
    if (!robot::tick()) return;
    elapsed_ms = (robot::ticked_us - began_us + 500) / 1000;
  } while (elapsed_ms < duration_ms);
  Text reply("OK");
  for (uint8_t side = 0; side < 2; side++) add(reply, odometry::counts[side] - counted[side]);
  add(reply, elapsed_ms);
  if (HAS_GYRO) add(reply, gyroMilliDeg() - angle);
  // Brake before cutting: a driver with two inputs would coast, by a distance that varies.
  follower::volts[0] = follower::volts[1] = 0;
  for (uint16_t ms = 0; HAS_MOTOR_INPUTS && ms < BRAKING_MS; ms += TICK_MS) {
    if (!robot::tick()) return;
  }
  follower::cut();
  link.finish(reply);
}

void get() {
  const uint8_t place = store::find(link.wordAt(1));
  if (link.arguments() != 1 || place == store::COUNT) return link.fail("args");
  Text reply("OK");
  add(reply, store::at(place));
  link.finish(reply);
}

// SET, SAVE and FORGET.
void change() {
  const bool set = link.is("SET");
  if (link.arguments() != (set ? 2 : 0)) return link.fail("args");
  if (follower::state != follower::OFF && follower::state != follower::HOLDING) {
    return link.fail(FAULT_MOVING);
  }
  follower::cut();
  board::cutPower();
  robot::placed = true;
  if (set) {
    int32_t value;
    const bool valid = link.number(2, -999999, 999999, value);
    if (!valid || !store::change(store::find(link.wordAt(1)), value)) return link.fail("args");
  } else {
    if (link.is("FORGET")) store::forget();
    if (!store::save()) return link.fail(FAULT_STORAGE);
  }
  link.finish("OK");
}

// Not inlined, or its replies would take stack all the while that the robot drives.
NOINLINE void carryOut() {
  if (link.is("RAW")) return raw();
  if (link.is("PARTS")) return parts();
  if (link.is("PULSE")) return pulse();
  if (link.is("GET")) return get();
  if (link.is("SET") || link.is("SAVE") || link.is("FORGET")) return change();
  link.fail("unsupported");
}

}  // namespace calibration
