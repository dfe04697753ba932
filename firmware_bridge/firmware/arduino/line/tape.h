// What the line sensors tell us: which lines leave a cell, and where the robot is among them.
// On tape, this takes the place of walls.h: to the navigator, a side with no line is a wall.
//
// Tape lies on the lattice of the cells' centres, so no map is needed. The line under the bar gives
// y and the heading, also in mid-spin. Only landmarks give x: a branch, the line's end, or the
// finish. Each must come a whole number of cells from the last, which also teaches the Kalman
// filter the robot's true speed. One that does not means that the robot is lost.
#pragma once

#include "bar.h"
#include "lattice.h"
#include "odometry.h"

namespace walls {

using sensors::on_line;

const int16_t NO_CELL = 1000, NO_WALL = 6 * NO_CELL;
const bool IS_DIGITAL = LINE_SENSORS[ROW[0]].output == Output::Digital;
constexpr float HALF_TAPE_MM = TAPE_MM / 2, HALF_FINISH_MM = FINISH_MM / 2;
const float MARGIN_MM = 8;         // past an edge, for the sensors' spots to be clear of it
const float MAX_OFF_CELLS = 0.35;  // a landmark further from a centre could be of either cell
const float PLAUSIBLE_SIGMAS = 1.5;
const float LAG_ERROR_S = 0.08;
const float EDGE_VARIANCE = 4;
const float LINE_VARIANCE = 25;  // large, since readings in a row share their errors
// Narrow tape can lie between two sensors, and each then sees only a little of it.
const float MIN_LINE_SHARE = TAPE_MM < PITCH_MM ? 0.1 : 0.4;
// A branch is as long under a sensor as the tape is wide. The finish is longer than this.
const float MAX_BRANCH_MM = fminf(HALF_TAPE_MM + FINISH_CHORD_MM / 2, 2 * TAPE_MM + 10);
// Large finishes in neighbouring cells run together, with no edge between them.
constexpr bool FINISHES_JOIN = FINISH_CHORD_MM + 16 > DEFAULTS.cell_mm;

// A pass is a straight drive since forget(). Cells are counted from the frame's origin.
bool passing = false;
float pass_began_mm;  // where the bar then was
int16_t end_cell = NO_CELL;
int16_t finish_cell = NO_CELL, former_finish_cell = NO_CELL;  // neighbours may each have one
int16_t sure_cell = NO_CELL;  // it stays sure of this one as it backs up to the centre
float blank_mm = 0;           // how far it has driven since it last saw the line
float line_was_mm;            // where the bar had the line in the last tick, if `line_is_tracked`
bool line_is_tracked = false;
uint8_t front_readings = 0;
bool is_lost = false;
bool squaring;  // the navigator's. At rest, tape has nothing to square up to.

float barMm() { return pose.x() + BAR_MM; }

bool isFinish(int16_t cell) { return cell == finish_cell || cell == former_finish_cell; }

void noteFinish(int16_t cell) {
  if (cell != finish_cell) former_finish_cell = finish_cell;
  finish_cell = cell;
}

// In the cell where a pass begins, the bar is already beyond the branches.
bool crosses(int16_t cell) {
  return passing && pass_began_mm < cell * fixed.cell_mm - HALF_TAPE_MM;
}

NOINLINE bool couldBeOutBy(float mm) {
  return pose.variance(X) * (PLAUSIBLE_SIGMAS * PLAUSIBLE_SIGMAS) > mm * mm;
}

// Correct x by a landmark of the cell whose centre seems to be at `x_mm`. Returns that cell.
NOINLINE int16_t correctByLandmark(float x_mm) {
  const float off_mm = offLattice(x_mm), surprise = off_mm * off_mm / 4 - pose.variance(X);
  is_lost |= fabsf(off_mm) > fixed.cell_mm * MAX_OFF_CELLS;
  is_lost |= couldBeOutBy(fixed.cell_mm - fabsf(off_mm));  // at the next centre
  // A landmark is never an outlier: if it is beyond two sigma, the filter was too sure.
  if (surprise > 0) pose.addVariance(X, surprise);
  pose.correct(X, 0, -off_mm, EDGE_VARIANCE);
  return cellAt(x_mm);
}

// The sensor on one side that runs clear of the line, and so crosses only branches and the finish.
struct Side {
  uint8_t sensor;
  int16_t branch_cell;
  int16_t taped_cell;  // where it last saw tape: a branch, or the line itself, which could hide one
  float on_mm;         // how far it has been on tape
  bool sawEdge;        // it came onto that tape from the floor, and clear of the line
  bool wasWide;        // meanwhile the bar has seen more tape than one line

  float xMm() const { return pose.x() + LINE_SENSORS[sensor].x_mm; }
  bool isUndecided() const { return sawEdge && wasWide && on_mm < MAX_BRANCH_MM; }

  NOINLINE void update(float step_mm, bool barIsWide) {
    const float y_mm = pose.y() + BAR_MM * pose.sine + LINE_SENSORS[sensor].y_mm;
    if (on_line[sensor] > (on_mm ? 0.4f : 0.5f)) {
      if (fabsf(offLattice(xMm())) < fixed.cell_mm * 0.3f) taped_cell = cellAt(xMm());
      if (!wasWide && fabsf(y_mm) < HALF_TAPE_MM + 2) sawEdge = false;  // it has strayed
      wasWide |= barIsWide || sensor < ROW[0] || sensor > ROW[1];
      on_mm += step_mm;
      return;
    }
    if (isUndecided() && fabsf(on_mm - TAPE_MM) < TAPE_MM * 0.3f + step_mm + 1) {
      branch_cell = correctByLandmark(xMm() - (on_mm + step_mm) * 0.5f);
    }
    on_mm = 0;
    sawEdge = true, wasWide = false;
  }

  // The finish hides its branches.
  Wall wall(int16_t cell) const {
    if (cell == branch_cell) return OPEN;
    return crosses(cell) && !isFinish(cell) && cell != taped_cell ? PRESENT : UNKNOWN;
  }
} sides[2];

// How far both sides have been on tape.
float wideMm() { return fminf(sides[0].on_mm, sides[1].on_mm); }

void watchForFinish() {
  float centre_mm = FINISH_CHORD_MM / 2;
  bool sawEdges = true;
  if (wideMm() < MAX_BRANCH_MM) return;
  // A robot that is lifted, or has left the maze, may see what looks like a finish with no end.
  is_lost |= !FINISHES_JOIN && wideMm() > FINISH_MM * 1.4f;
  for (const Side &side : sides) {
    accumulate(centre_mm, side.xMm() - side.on_mm, 0.5f);
    sawEdges &= side.sawEdge;
  }
  if (sawEdges) noteFinish(correctByLandmark(centre_mm));
  if (fabsf(offLattice(barMm())) < HALF_TAPE_MM) noteFinish(cellAt(barMm()));
  sides[0].sawEdge = sides[1].sawEdge = false;
}

void watchForEnd(float step_mm, bool seesLine) {
  blank_mm = seesLine ? 0 : blank_mm + step_mm;
  if (end_cell != NO_CELL || blank_mm < MARGIN_MM) return;
  const float edge_mm = barMm() - blank_mm;
  const bool ofFinish =
      fabsf(edge_mm - HALF_FINISH_MM - finish_cell * fixed.cell_mm) < fixed.cell_mm * 0.2f;
  end_cell = correctByLandmark(edge_mm - (ofFinish ? HALF_FINISH_MM : HALF_TAPE_MM));
}

// Whether the finish lies under this point.
bool isOnFinish(float x_mm, float y_mm) {
  const float reach_mm = HALF_FINISH_MM + MARGIN_MM / 2;
  return fabsf(x_mm - finish_cell * fixed.cell_mm) < reach_mm && fabsf(y_mm) < reach_mm;
}

// Correct the pose by the middle of the line under the bar. `sum` is that of the row's shares.
void correctByLine(float sum, bool wasTracked) {
  float at_mm[2] = {0, 0}, leftmost_mm = -1000, rightmost_mm = 0;
  for (uint8_t i = ROW[0]; i <= ROW[1]; i++) {
    const LineSensor &sensor = LINE_SENSORS[i];
    if (!on_line[i]) continue;
    accumulate(at_mm[X], on_line[i], sensor.x_mm);
    accumulate(at_mm[Y], on_line[i], sensor.y_mm);
    if (on_line[i] > 0.3f) leftmost_mm = fmaxf(leftmost_mm, rightmost_mm = sensor.y_mm);
  }
  if (leftmost_mm - rightmost_mm > TAPE_MM + MARGIN_MM / 2) return;  // more than one line
  at_mm[X] /= sum;
  // At an end of the bar, the rest of the tape's width lies beyond it.
  const float unseen = TAPE_MM / PITCH_MM - sum;
  const bool atRight = on_line[ROW[1]] > on_line[ROW[0]];
  const uint8_t end = ROW[atRight];
  if (unseen > 0 && on_line[end] > 0.3f) {
    const float beyond_mm = PITCH_MM * (1 + unseen) * (atRight ? -0.5f : 0.5f);
    accumulate(at_mm[Y], unseen, LINE_SENSORS[end].y_mm + beyond_mm);
    sum += unseen;
  }
  at_mm[Y] /= sum;

  // Digital sensors read the same while the line is within `slack_mm` of there. But as the reading
  // changes, the line is at the edge of that range.
  float slack_mm = IS_DIGITAL ? fabsf(PITCH_MM - fabsf(TAPE_MM - sum * PITCH_MM)) / 2 : 0;
  const float moved_mm = at_mm[Y] - line_was_mm;
  const bool atEdge = IS_DIGITAL && wasTracked && moved_mm;
  line_was_mm = at_mm[Y];
  line_is_tracked = true;
  if (atEdge) at_mm[Y] -= copysignf(slack_mm, moved_mm), slack_mm = 0;

  rotate(at_mm, {pose.cosine, pose.sine});
  const uint8_t across = fabsf(at_mm[X]) > fabsf(at_mm[Y]) ? Y : X, along = across ^ 1;
  const float lever_mm = across == Y ? at_mm[X] : -at_mm[Y];
  for (uint8_t axis = X; axis <= Y; axis++) accumulate(at_mm[axis], pose.state[axis]);
  const bool atJunction = fabsf(offLattice(at_mm[along])) < HALF_TAPE_MM + MARGIN_MM / 2;
  if (atJunction || isOnFinish(at_mm[X], at_mm[Y])) return;
  const float off_mm = offLattice(at_mm[across]);
  if (fabsf(off_mm) < slack_mm) return;
  pose.correct(across, lever_mm, -off_mm, atEdge ? EDGE_VARIANCE : LINE_VARIANCE);
}

// The model of the motors is least right as their speed changes. Unless the filter allows for that,
// it takes a slow start for a slow motor. So it expects as much error as a slower model would show.
void allowForLag() {
  static float slow_rad_s, slow_mm_s;
  const float error_rad_s = odometry::turn_rad_s - slow_rad_s;
  const float error_mm_s = odometry::speed_mm_s - slow_mm_s;
  const float tick_s = TICK_US * 1e-6f;
  accumulate(slow_rad_s, error_rad_s, tick_s / LAG_ERROR_S);
  accumulate(slow_mm_s, error_mm_s, tick_s / LAG_ERROR_S);
  if (!HAS_GYRO) pose.addVariance(HEADING, error_rad_s * error_rad_s * tick_s * LAG_ERROR_S);
  pose.addVariance(X, error_mm_s * error_mm_s * tick_s * LAG_ERROR_S * 0.25f);
}

// Process the readings. They correct the pose only while it is `tracking`, and not being carried.
void update(bool driving, bool tracking) {
  if (TIMED && tracking) allowForLag();
  const float step_mm = odometry::step_mm;
  float sum = 0;
  for (uint8_t i = ROW[0]; i <= ROW[1]; i++) sum += on_line[i];
  const bool seesLine = sum > MIN_LINE_SHARE;
  front_readings = fabsf(pose.heading()) > MAX_SKEW_RAD ? 0 : front_readings + (front_readings < 3);

  if (driving && !passing) pass_began_mm = barMm();
  passing |= driving;
  if (!passing) {
    end_cell = seesLine ? NO_CELL : 0;
  } else if (driving && step_mm > 0) {
    for (Side &side : sides) side.update(step_mm, sum * PITCH_MM > TAPE_MM + 0.4f * PITCH_MM);
    watchForFinish();
    watchForEnd(step_mm, seesLine);
  } else if (step_mm < 0) {  // what it backs over, it has already counted
    for (Side &side : sides) side.on_mm = 0, side.sawEdge = false;
    blank_mm = 0;
  }

  const bool wasTracked = line_is_tracked;
  line_is_tracked = false;
  const bool moving = tracking && (step_mm || odometry::turn_rad);
  const bool pastEnd = passing && end_cell != NO_CELL;
  if (seesLine && moving && !pastEnd && !sides[0].isUndecided() && !sides[1].isUndecided()) {
    correctByLine(sum, wasTracked);
  }
}

// How far past a cell's centre the bar must go to have seen all that is there. Where it has met
// nothing, that is as far as a landmark might yet be.
NOINLINE float lookToMm(int16_t cell) {
  const float error_mm = clamp(3 * sqrtf(pose.variance(X)), fixed.cell_mm * MAX_OFF_CELLS);
  if (isFinish(cell)) return HALF_FINISH_MM + (end_cell == cell ? 0 : fmaxf(error_mm, MARGIN_MM));
  if (!crosses(cell)) return HALF_TAPE_MM + MARGIN_MM;
  const bool met = end_cell == cell || sides[0].branch_cell == cell || sides[1].branch_cell == cell;
  return HALF_TAPE_MM + MARGIN_MM + SETBACK_MM + (met ? 0 : error_mm);
}

NOINLINE bool isSure(int16_t cell) {
  const bool ended = end_cell <= cell;
  if (ended && !crosses(cell)) return true;
  const bool farEnough = barMm() - cell * fixed.cell_mm >= lookToMm(cell);
  const bool undecided = sides[0].isUndecided() || sides[1].isUndecided() || (blank_mm && !ended) ||
                         (!FINISHES_JOIN && isFinish(cell) && wideMm());
  if (farEnough && !undecided && front_readings >= 3) sure_cell = cell;
  return cell == sure_cell;
}

// How far past a cell's centre to aim, so that it does not halt before it is sure of that cell.
float overshootMm(int16_t cell) {
  if (isSure(cell)) return 0;
  const float now_mm = pose.x() - cell * fixed.cell_mm;
  is_lost |= now_mm > HALF_FINISH_MM + fixed.cell_mm * 0.5f;  // or it would creep for ever
  return fmaxf(fmaxf(lookToMm(cell) - BAR_MM, now_mm), 0) + MARGIN_MM;
}

// In sixths of a cell, as walls.h gives it.
int16_t aheadSixths() { return 6 * end_cell; }

bool seesAtRest(uint8_t) { return false; }

NOINLINE void forget() {
  passing = false;
  end_cell = sure_cell = NO_CELL;
  finish_cell = isFinish(0) ? 0 : NO_CELL;
  former_finish_cell = NO_CELL;
  blank_mm = front_readings = 0;
  for (uint8_t side = 0; side < 2; side++) {
    sides[side] = {BRANCH_SENSORS[side], NO_CELL, NO_CELL, 0, false, false};
  }
}

// The frame's origin has moved that many cells along x.
void shift(int16_t cells) {
  accumulate(pass_began_mm, -cells, fixed.cell_mm);
  const auto renumber = [cells](int16_t &cell) { cell -= cell == NO_CELL ? 0 : cells; };
  renumber(end_cell);
  renumber(finish_cell);
  renumber(former_finish_cell);
  renumber(sure_cell);
  for (Side &side : sides) renumber(side.branch_cell), renumber(side.taped_cell);
}

// Besides a landmark out of place: the line has ended short of the cell that it is bound for, or it
// has gone too far without a landmark to count the cells.
bool lost() { return is_lost |= end_cell < 0 || couldBeOutBy(fixed.cell_mm); }

void declareLost() { is_lost = true; }

// It has been put down by hand, perhaps on another floor.
void clearLost() {
  is_lost = false;
  finish_cell = former_finish_cell = NO_CELL;
  forget();
  sensors::startCalibration();
}

}  // namespace walls
