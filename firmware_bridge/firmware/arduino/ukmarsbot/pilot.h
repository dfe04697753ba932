// SENSE and MOVE. Each function that waits returns false if the command has to be given up.
#pragma once

#include "robot.h"

namespace pilot {

using robot::host;
using robot::tick;
using tremaux::Outcome;

const int8_t QUARTERS_LEFT[] = {1, 0, -1, 2};  // for left, ahead, right and back
const uint8_t LOOK_TICKS = 8;
const float CENTRED_MM = 5;
const float PAST_POST_MM = 44;  // how far along a side wall the beam is when we trust what it says

bool underWay = false;  // still set at the next command if this one is cut short

bool waitWhile(motion::State state) {
  while (motion::state == state) {
    if (!tick()) return false;
  }
  return true;
}

bool comeToRest() { return waitWhile(motion::DRIVING) && waitWhile(motion::TURNING); }

// The furthest centre, up to `limit` cells on, that lies before any wall in sight.
int lastClearCell(int limit) {
  if (!sensors::seeWallAhead()) return limit;
  const int clear = floor((pose.along_mm + sensors::front_gap_mm) / settings.cell_mm + 1 / 3.0f);
  return min(limit, clear);
}

// Whether something has come between the robot and the centre that it is rolling to.
bool headingForObstacle() { return motion::state == motion::DRIVING && lastClearCell(0) < 0; }

bool begin() {
  if (!waitWhile(motion::BRAKING)) return false;
  if (robot::placed) {
    motion::cut();
    pose = Pose();
  } else if (underWay) {
    pose.face(lround(pose.heading_rad / HALF_PI));
    motion::moveOrigin(lround(pose.along_mm / settings.cell_mm) * settings.cell_mm);
  }
  robot::placed = false;
  underWay = true;
  return motion::state != motion::OFF || tick();  // the view may have changed while it stood
}

bool centre() {
  if (motion::state != motion::DRIVING && fabs(pose.along_mm) > CENTRED_MM) {
    motion::driveTo(0, settings.search_mm_s);
  }
  return waitWhile(motion::DRIVING);
}

bool squareUp() {
  if (!comeToRest()) return false;
  for (uint8_t i = 0; i < LOOK_TICKS; i++) {
    if (!tick()) return false;
    sensors::squareUp(1.0f / LOOK_TICKS);
  }
  motion::driveTo(0, settings.search_mm_s);
  return comeToRest();
}

void reportAtRest(Outcome outcome, uint8_t cells) {
  underWay = false;
  host.report(outcome, cells, sensors::walls(sensors::seeSidesAtRest(), cells));
}

void drive(int cells, float speed_mm_s) {
  const float cell_mm = settings.cell_mm;
  // This far short of a centre, read that cell's walls.
  float reading_mm = (cell_mm - settings.wall_mm) / 2 - PAST_POST_MM + settings.side_reach_mm;
  reading_mm = min(reading_mm, 0.7f * cell_mm);
  tremaux::Walls walls;
  bool haveRead = false;
  int allowed = cells, last;
  do {
    if (host.hostIsSilent()) {
      const int halt = ceil((pose.along_mm + motion::brakingMm() - CENTRED_MM) / cell_mm);
      allowed = constrain(halt, 0, allowed);
    }
    last = lastClearCell(allowed);
    last = max(last, 0);
    motion::driveTo(last * cell_mm, speed_mm_s);
    if (!haveRead && last == cells && pose.along_mm >= cells * cell_mm - reading_mm) {
      haveRead = true;
      walls = sensors::walls(true, true, cells * cell_mm - pose.along_mm);
      if (settings.roll_on) break;
    }
    if (!tick()) return;
  } while (motion::state == motion::DRIVING);
  motion::moveOrigin(last * cell_mm);
  if (last == cells) {
    underWay = false;
    host.report(Outcome::Done, cells, haveRead ? walls : sensors::walls(false, true));
  } else if (squareUp()) {
    reportAtRest(last < allowed ? Outcome::Blocked : Outcome::Silent, last);
  }
}

// A robot that is already at rest at a centre does not stir.
void sense() {
  const bool cutShort = underWay && !robot::placed;
  if (sensors::dazzled()) return robot::fail("dazzled");
  if (!begin()) return;
  if ((cutShort || fabs(pose.along_mm) > settings.cell_mm / 8) && !centre()) return;
  if (!comeToRest()) return;
  for (uint8_t i = 0; i < LOOK_TICKS; i++) {
    if (!tick()) return;
  }
  reportAtRest(Outcome::Done, 0);
}

void move(const tremaux::Command &command) {
  const int8_t quarters = QUARTERS_LEFT[uint8_t(command.side)];
  if (robot::batteryIsFlat()) return robot::fail("battery");
  if (sensors::dazzled()) return robot::fail("dazzled");
  if (!begin()) return;
  if (quarters || !command.cells) {
    if (!centre()) return;
    pose.face(quarters);
    sensors::left.forget();
    sensors::right.forget();
  }
  if (quarters || fabs(pose.heading_rad) > PI / 12) {
    motion::turn();
    if (!waitWhile(motion::TURNING)) return;
  }
  if (command.cells) {
    const int32_t speed_mm_s = command.speed_mm_s ? command.speed_mm_s : settings.search_mm_s;
    drive(command.cells, min(speed_mm_s, settings.top_mm_s));
  } else if (squareUp()) {
    reportAtRest(Outcome::Done, 0);
  }
}

}  // namespace pilot
