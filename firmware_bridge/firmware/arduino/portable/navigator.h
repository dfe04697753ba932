// Moves from cell to cell. This is what a commander calls: sense(), move() or search(), and
// idle() between. Each function that waits returns false if the command has had to be given up.
#pragma once

#include "turns.h"

namespace navigator {

using robot::tick;
using walls::Wall;

enum Outcome : uint8_t { DONE, BLOCKED, HALTED };

// The walls of the cell where the robot ends, as it then faces.
struct Report {
  Outcome outcome;
  uint8_t cells;
  Wall left, ahead, right;
};

const uint16_t MIN_LOOK_MS = HAS_SONAR ? 200
                             : HAS_I2C ? 110
                                       : 80,
               MAX_LOOK_MS = 500, WARM_UP_MS = 3000;
const float CENTRED_MM = ENCODER_CHANNELS ? 5 : 12;
const float SQUARE_RAD = ENCODER_CHANNELS ? PI / 12 : PI / 20;

const float KNOWN_CELL_SPEED_UP = 2.5;  // times the search speed, through cells already mapped
const float LATE_MM = 6;                // a curve can still be taken this far past its start

Report report;
// Still set at the next command if this one is cut short, and begin() then finds the nearest cell.
// A COMPACT build has no flash for that, so the robot has to be put back.
bool underWay = false;

NOINLINE bool waitWhile(follower::State state) {
  while (follower::state == state) {
    if (!tick()) return false;
  }
  return true;
}

NOINLINE bool comeToRest() { return waitWhile(follower::DRIVING) && waitWhile(follower::TURNING); }

// The furthest centre, up to `limit` cells on, that lies before any wall in sight.
NOINLINE int16_t lastClearCell(int16_t limit) {
  const int16_t sixths = walls::aheadSixths();
  if (sixths == walls::NO_WALL) return limit;
  const int16_t clear = (sixths + 14) / 6 - 2;  // floor((sixths + 2) / 6), for negatives too
  return clear < limit ? clear : limit;
}

NOINLINE bool sidesAreSure(int16_t cell, bool atRest) {
#if ON_TAPE
  if (!atRest && !walls::isSure(cell)) return false;
#else
  for (uint8_t side = 0; side < 2; side++) {
    const uint8_t role = side ? RIGHT_SIDE : LEFT_SIDE;
    const bool sees = atRest ? walls::seesAtRest(role) : sensors::fitted(role);
    if (sees && !walls::sides[side].isSure(cell)) return false;
  }
#endif
  return walls::front_readings >= 3;
}

// This cell's front wall has a depth of 6 * cell sixths, and the next cell's six more.
NOINLINE void readWalls(int16_t cell) {
  report.left = walls::sides[0].wall(cell);
  report.right = walls::sides[1].wall(cell);
  report.ahead = Wall(walls::aheadSixths() <= 6 * cell + 2);
#if ON_TAPE
  if (!walls::isSure(cell)) report.ahead = walls::UNKNOWN;  // the bar is still over the finish
#endif
}

#if ON_TAPE
using walls::isFinish;

// Swing over the line, and then turn full circle. Each sensor sees both the line and the floor, and
// the filter learns how fast the motors are before it has to count cells by them.
bool calibrate() {
  const float RUN_UP_RAD = 0.6;  // so that it crosses the line at a steady speed
  const float headings_rad[] = {SWING_RAD, -SWING_RAD - RUN_UP_RAD, TWO_PI};
  const bool sawLine = walls::aheadSixths() > 0;
  sensors::startCalibration();
  for (float heading_rad : headings_rad) {
    follower::spinTo(heading_rad);
    if (!waitWhile(follower::TURNING)) return false;
  }
  face(4);
  if (TIMED && !HAS_GYRO) pose.doubtGain();
  if (!sensors::finishCalibration()) return robot::fail(FAULT_NO_LINE), false;
  if (!tick()) return false;
  if (!sawLine || walls::aheadSixths() > 0) return true;
  walls::declareLost();  // it has not come back to the line that it left
  return robot::fail(FAULT_LOST), false;
}
#else
inline bool isFinish(int16_t) { return false; }
#endif

// Stand and read the walls afresh.
NOINLINE bool look(bool squaring) {
  if (!comeToRest()) return false;
  walls::forget();
  walls::squaring = squaring;
  bool running = true;
  for (uint16_t ms = 0; running && ms < MAX_LOOK_MS; ms += TICK_MS) {
    if (ms >= MIN_LOOK_MS && sidesAreSure(0, true)) break;
    running = tick();
  }
  walls::squaring = false;
  readWalls(0);
  return running;
}

// Start a command: settle the pose, wait for the sensors, and refuse if there is a fault.
NOINLINE bool begin(bool toDrive) {
  if (!waitWhile(follower::BRAKING)) return false;
  if (HAS_I2C && sensors::silent()) sensors::startBus();
  if (robot::placed) {
    follower::cut();
    pose.reset();
    walls::clearLost();
  } else if (underWay && !COMPACT) {
    face(lroundf(pose.heading() / float(HALF_PI)));
    moveOrigin(walls::cellAt(pose.x()));
    if (CURVES) pose.state[Y] = walls::offLattice(pose.y());
  }
  robot::placed = false;
  // The walls may have changed while it stood.
  if (follower::state == follower::OFF) walls::forget();
  for (uint16_t ms = 0; ms < WARM_UP_MS && !sensors::silent(); ms += TICK_MS) {
    if (gyro::ready() &&
        (walls::front_readings >= 3 || fabsf(pose.heading()) >= walls::MAX_SKEW_RAD))
      break;
    if (!tick()) return false;
  }
  // A flat battery keeps it from driving, but not from looking.
  const char *fault = gyro::ready() ? robot::currentFault() : FAULT_SENSOR;
  if (fault && (toDrive || !battery::isFlat())) return robot::fail(fault), false;
#if ON_TAPE
  if (toDrive && !sensors::calibrated) return underWay = true, calibrate();
#endif
  return underWay = true;
}

// From a true centre, a wall ahead is a whole number of cells off. Half a cell means it is lost.
NOINLINE bool isAtCentre() {
  const int16_t sixths = walls::aheadSixths();
  if (sixths != 2 && sixths != 3) return true;
  walls::declareLost();
  robot::fail(FAULT_LOST);
  return false;
}

NOINLINE bool centre() {
  if (follower::state != follower::DRIVING && fabsf(pose.x()) > CENTRED_MM) {
    follower::driveTo(0, fixed.search_mm_s);
  }
  return waitWhile(follower::DRIVING) && isAtCentre();
}

// Correct the pose by the walls around, and then drive to the true centre.
NOINLINE bool squareUp() {
  if (!look(true) || !isAtCentre()) return false;
  follower::driveTo(0, fixed.search_mm_s);
  return comeToRest();
}

// With `speedUp` it crosses known cells faster, and slows to `speed_mm_s` to read the last.
bool drive(int16_t cells, float speed_mm_s, bool speedUp = false) {
  const float cell_mm = fixed.cell_mm;
  // This far short of a centre its front wall is well within sight.
  const float reading_mm = clamp(settings.front_wall_mm * 0.7f, cell_mm * 0.65f);
  int16_t allowed = cells, last;
  bool haveRead = false;
  while (walls::front_readings < 3) {
    if (!tick()) return false;
  }
  do {
    if (commander::wantsHalt()) {
      const float halt_mm =
          pose.x() + follower::brakingMm(follower::forward.speed_mm_s) - CENTRED_MM;
      const int16_t halt = walls::cellAt(halt_mm + cell_mm * 0.5f);
      if (halt < allowed) allowed = halt > 0 ? halt : 0;
    }
    last = lastClearCell(allowed);
    if (last < 0) last = 0;
    float top_mm_s = speed_mm_s;
    const float unread_mm = last * cell_mm - reading_mm - pose.x();
    if (CURVES && speedUp && unread_mm > 0) {
      top_mm_s = sqrtf(speed_mm_s * speed_mm_s + 2 * fixed.accel_mm_s2 * unread_mm);
      top_mm_s = clamp(clamp(top_mm_s, KNOWN_CELL_SPEED_UP * speed_mm_s), fixed.top_mm_s);
    }
#if ON_TAPE
    follower::driveTo(last * cell_mm + walls::overshootMm(last), top_mm_s);
#else
    follower::driveTo(last * cell_mm, top_mm_s);
#endif
    if (!haveRead && last == cells && pose.x() >= cells * cell_mm - reading_mm) {
      readWalls(cells);
      haveRead = sidesAreSure(cells, false);
      // To see beyond a large finish it may have left the cell, so there it first comes back.
      if (haveRead && fixed.roll_on && !isFinish(cells)) break;
    }
    if (!tick()) return false;
  } while (follower::state == follower::DRIVING);
  moveOrigin(last);
  report.cells = last;
  if (ON_TAPE) readWalls(0);  // a look at rest would see no branches
  if (last == cells) return haveRead || !walls::seesAtRest(LEFT_SIDE) || look(false);
  report.outcome = last < allowed ? BLOCKED : HALTED;
  return ON_TAPE || squareUp();
}

// Come to rest at the cell's centre, and fill in `report`. If it is there already it does not move.
bool sense() {
  const bool cutShort = !COMPACT && underWay && !robot::placed;
  report = Report();
  if (!begin(false)) return false;
  if ((cutShort || fabsf(pose.x()) > fixed.cell_mm / 8) && !centre()) return false;
  if (!look(false)) return false;
  underWay = false;
  return true;
}

// Turn on the spot by that many quarters to the left, at the cell's centre.
NOINLINE bool pivot(int8_t quarters) {
  if (!centre()) return false;
  face(quarters);
  follower::spinTo(0);
  return waitWhile(follower::TURNING);
}

// Whether it is still rolling into its cell, in time to curve out by a side that it saw open.
bool canCurve(int8_t quarters, const Turn &turn) {
  const Wall side = quarters == 1 ? report.left : quarters == -1 ? report.right : walls::UNKNOWN;
  return side == walls::OPEN && turns::fit() && !underWay && follower::state == follower::DRIVING &&
         pose.x() < turn.before_mm + LATE_MM - fixed.cell_mm * 0.5f &&
         follower::forward.speed_mm_s < 1.2f * fixed.search_mm_s;
}

// Turn by that many quarters to the left, drive that many cells, and fill in `report`. It may
// return while still rolling to the last centre, so that the next move can roll on. It turns on the
// spot unless `searching`, when it curves if it can, and speeds up through known cells.
bool move(int8_t quarters, uint8_t cells, float speed_mm_s, bool searching = false) {
  Turn turn;
  if (CURVES) turns::load(turn, 0);
  const bool curving = CURVES && searching && cells && canCurve(quarters, turn);
  report = Report();
  if (!begin(true)) return false;
  speed_mm_s = clamp(speed_mm_s, fixed.top_mm_s);
  if (curving) {
    const float turn_mm_s = clamp(turn.mm_s, speed_mm_s);
    if (!turns::lineTo(true, 0, turn.before_mm, speed_mm_s, turn_mm_s) ||
        !turns::curve(turn, quarters, false, 1, turn_mm_s, turn_mm_s)) {
      return false;
    }
    moveOrigin(-1);  // the cells are counted from the corner
  } else if (quarters) {
    if (!pivot(quarters)) return false;
  } else {
    if (!cells && !centre()) return false;
    if (follower::state != follower::DRIVING && fabsf(pose.heading()) > SQUARE_RAD) {
      follower::spinTo(0);
      if (!waitWhile(follower::TURNING)) return false;
    }
  }
  if (!(cells || ON_TAPE ? drive(cells, speed_mm_s, searching && cells > 1) : squareUp()))
    return false;
  underWay = false;
  return true;
}

bool search(int8_t quarters, uint8_t cells) {
  return move(quarters, cells, fixed.search_mm_s, true);
}

// Run a tick between commands, and brake if something comes between it and the next centre.
void idle() {
  tick();
  // A wall that was reported may yet prove nearer than it seemed, which only corrects the pose.
  const int8_t nearest = report.ahead == walls::PRESENT ? -2 : -1;
  if (follower::state == follower::DRIVING && walls::aheadSixths() < nearest)
    robot::fail(FAULT_OBSTACLE);
}

}  // namespace navigator
