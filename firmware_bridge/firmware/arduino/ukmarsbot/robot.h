// One tick of the robot: drive, listen to the host, sense, and keep safe.
#pragma once

#include "TremauxLink.h"
#include "sensors.h"
#include "hardware.h"
#include "motion.h"

namespace robot {

const uint16_t TICK_US = 9500;  // idling ends every 1024 us, which makes this about 100 Hz
const float BATTERY_SMOOTHING_S = 0.3;  // the dip as the motors start is not a flat battery

bool placed = false;  // it has been put at a cell's centre by hand
int32_t left_count = 0, right_count = 0;
float battery_mv = 0, dt_s = 0.01;
uint32_t ticked_us = 0;
bool wasPressed = false;

class SerialBoard : public tremaux::Board {
  int read() override { return Serial.read(); }
  void write(char byte) override { Serial.write(byte); }
  uint32_t nowMs() override { return millis(); }

  void brake(bool newHost) override {
    motion::brake();
    placed |= newHost;
  }

  void describe(tremaux::Text &hello) override {
    hello.add(" name=" NAME " see=").add(sensors::seeSidesAtRest() ? "LAR" : "A");
    hello.add(" run=255 speed=").addNumber(settings.top_mm_s);
    hello.add(" mv=").addNumber(battery_mv).add(" calibrate");
  }
} board;

tremaux::Link host(board);

void fail(const char *fault) {
  motion::brake();
  host.fail(fault);
}

bool batteryIsFlat() { return battery_mv < settings.flat_mv; }

void drive() {
  motion::control(dt_s);
  const int32_t now_mv = hardware::batteryMv();
  const float per_volt = 1000.0f / max(now_mv, 1000L);
  hardware::drive(motion::left_v * per_volt * settings.left_motor,
                  motion::right_v * per_volt * settings.right_motor);
  battery_mv += dt_s / (dt_s + BATTERY_SMOOTHING_S) * (now_mv - battery_mv);
}

void listen() {
  for (host.poll(); micros() - ticked_us < TICK_US; host.poll()) hardware::idle();
  const uint32_t elapsed_us = micros() - ticked_us;
  ticked_us += elapsed_us;
  dt_s = elapsed_us * 1e-6f;
}

void sense() {
  const int32_t left_was = left_count, right_was = right_count;
  left_count = hardware::leftEncoder.count();
  right_count = hardware::rightEncoder.count();
  hardware::readBandgap();
  hardware::readLight(sensors::readings, sensors::dark);
  sensors::update(dt_s);
  // Wheels that are turned by hand tell us nothing.
  if (motion::state == motion::OFF || motion::state == motion::PULSING) return;
  const float left_mm = (left_count - left_was) * 1000.0f / settings.left_counts_m;
  const float right_mm = (right_count - right_was) * 1000.0f / settings.right_counts_m;
  const float step_mm = motion::measure(left_mm, right_mm, dt_s);
  if (motion::state == motion::DRIVING && step_mm > 0) sensors::guide(step_mm);
}

void keepSafe() {
  using namespace motion;
  const bool hung = hardware::feedWatchdog(), pressed = hardware::buttonDown();
  if (hung && state != OFF) {
    cut();
    fail("hung");
  } else if (pressed && (host.running() || !wasPressed)) {
    fail("button");
  } else if (stalled()) {
    cut();
    fail("stall");
  } else if (batteryIsFlat() && (state == DRIVING || state == TURNING || state == PULSING)) {
    fail("battery");
  } else if (sensors::dazzled() && (state == DRIVING || state == TURNING)) {
    fail("dazzled");
  }
  wasPressed = pressed;
}

// Let one tick go by. False if the command in progress has ended, and must be given up.
bool tick() {
  drive();
  listen();
  sense();
  keepSafe();
  return host.running();
}

void begin() {
  hardware::begin();
  Serial.begin(BAUD);
  hardware::batteryMv();
  delay(2);
  hardware::readBandgap();
  battery_mv = hardware::batteryMv();
}

}  // namespace robot
