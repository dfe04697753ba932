// One tick of the robot: drive, wait, sense, and keep safe.
#pragma once

#include "follower.h"
#include "walls.h"

// Whoever gives the orders defines these: host.h does, for a computer on a serial link.
namespace commander {
void poll();                   // called every few ms, also while moving. It must not wait.
bool running();                // false once the order in progress has to be given up
bool wantsHalt();              // at the next cell centre that it can brake for
void fail(const char *fault);  // the robot is braking for this reason, so end the order
}  // namespace commander

void board::cutPower() {
  motors::cut();
  for (uint8_t role = 0; role < ROLES; role++) sensors::emitters(role, false);
}

void board::checkEdges() {
  encoders::checkEdges();
#if HAS_SONAR
  sonar::edge();
#endif
}

namespace robot {

bool placed = true;  // it has been put at a cell's centre by hand
float dt_s = TICK_US * 1e-6f;
uint32_t ticked_us = 0;
bool wasPressed = false;

NOINLINE void fail(const char *fault) {
  follower::brake();
  commander::fail(fault);
}

// What keeps it from driving now, if anything does.
NOINLINE const char *obstacleToDriving() {
  if (battery::isFlat()) return "battery";
  if (sensors::dazzled()) return "dazzled";
  if (sensors::silent()) return "sensor";
  return !placed && walls::lost() ? "lost" : nullptr;
}

void drive() {
  follower::control(dt_s);
  battery::update();
  if (follower::state == follower::OFF) return motors::cut();
  for (uint8_t side = 0; side < 2; side++) motors::drive(side, follower::volts[side]);
}

void wait() {
  const uint32_t wait_us = TICK_US - board::NAP_OVERRUN_US;
  uint32_t elapsed_us;
  sensors::ping();
  for (commander::poll(); (elapsed_us = micros() - ticked_us) < wait_us; commander::poll()) {
    board::nap(wait_us - elapsed_us);
  }
  ticked_us += elapsed_us;
  dt_s = elapsed_us * 1e-6f;
}

void sense() {
  battery::checkReference();
  const bool tracking = follower::tracking();
  odometry::update(follower::volts, dt_s, tracking);
  sensors::read();
  if (tracking) follower::measure(dt_s);
  walls::update(follower::state == follower::DRIVING);
}

void keepSafe() {
  using namespace follower;
  const bool hung = board::hung, pressed = sensors::buttonDown();
  board::hung = false;
  board::feedGuard();
  const char *fault = obstacleToDriving();
  if (hung && state != OFF) {
    cut();
    fail("hung");
  } else if (pressed && (commander::running() || !wasPressed)) {
    fail("button");
  } else if (fault && (moving() || (state == PULSING && battery::isFlat()))) {
    fail(fault);
  } else if (stalled()) {
    cut();
    fail("stall");
  }
#if HAS_GYRO
  if (bus::failed && tracking()) cut();  // it cannot steer as it brakes
#endif
  wasPressed = pressed;
}

// Let one tick go by. False if the order in progress has ended, and must be given up.
NOINLINE bool tick() {
  drive();
  wait();
  sense();
  keepSafe();
  return commander::running();
}

void begin() {
  board::begin();
  motors::begin();
  encoders::begin();
  sensors::begin();
  battery::begin();
  pose.reset();
  ticked_us = micros();
}

}  // namespace robot
