// What the wall sensors tell us: which walls there are, and where the robot is among them.
//
// No map is needed. Whatever a beam hits lies on the lattice of walls and posts, so the distance
// from the end of the beam to the nearest face is an error in the pose. That holds at any heading.
// A "depth" is how far past the face of the origin cell's wall a beam ends.
#pragma once

#include "odometry.h"
#include "sensors.h"

namespace walls {

using sensors::FAR_MM;
using sensors::is;

enum Wall : uint8_t { OPEN, PRESENT, UNKNOWN };

const float MIN_SQUARENESS = 0.6;  // the cosine of the most slanting hit that is of any use
const float MAX_SKEW_RAD = 0.35;   // walls are told apart only when facing along the corridor
const float DIAGONAL_SKEW_RAD = 0.1;
const float POST_VARIANCE = 25;
const int8_t MAX_VOTES = 5;

// From the nearest multiple of a cell.
NOINLINE float offLattice(float mm) {
  return mm - floorf(mm / design.cell_mm + 0.5f) * design.cell_mm;
}
NOINLINE int16_t cellAt(float mm) { return floorf(mm / design.cell_mm + 0.5f); }

// More than this is not the wall or post that we took it for.
NOINLINE float gateMm(uint8_t axis) {
  const float cell_mm = design.cell_mm;
  if (TIMED) return cell_mm * 0.3f;
  return clamp(cell_mm * 0.17f + 2 * sqrtf(pose.variance(axis)), cell_mm * 0.38f);
}

// One reading, against the faces that lie across one axis.
struct Sight {
  uint8_t role;
  float sign;      // 1 if the beam looks up the axis, -1 if down
  float from[2];   // where the sensor was
  float slope;     // how far the beam runs along the face for each mm towards it
  float spread;    // the same for half its width
  float range_mm;  // square to the face
  float depth_mm;
  float beyond_mm;  // than from a cell's centre
  float travel_mm;  // since this sensor's last reading
};

bool squaring = false;  // it stands still to take its pose from the walls around it

// Signs of being lost: how far it has driven while its readings fitted no wall, and how many walls
// in a row have ended far from any post.
int16_t misfit_mm[2];
uint8_t stray_ends = 0;
const uint8_t MAX_STRAY_ENDS = 3;

void giveUp() { stray_ends = MAX_STRAY_ENDS; }
void startAfresh() { misfit_mm[X] = misfit_mm[Y] = stray_ends = 0; }

bool lost() {
  const int16_t cell_mm = design.cell_mm;
  if (stray_ends >= MAX_STRAY_ENDS) return true;
  if (misfit_mm[X] > cell_mm || misfit_mm[Y] > 2 * cell_mm) return true;
  if (pose.variance(X) + pose.variance(Y) > uint16_t(cell_mm / 4 * (cell_mm / 3))) return true;
  return fabsf(pose.state[GAIN]) > 0.5f;
}

// Watches one side of the corridor: votes on each cell's wall, and takes a fix where one ends.
class Side {
 public:
  NOINLINE void forget() {
    votes_ = 0;
    dark_ = 0;
    edge_mm_ = post_mm_ = FAR_MM;
  }

  void shift(int16_t cells) { cell_ -= cells; }
  bool isSure(int16_t cell) const { return cell == cell_ && abs(votes_) >= SURE_VOTES; }
  Wall wall(int16_t cell) const { return cell != cell_ || !votes_ ? UNKNOWN : Wall(votes_ > 0); }

  // How far past a cell's centre the beam can land and still tell its wall from one across.
  NOINLINE static float lastClearMm(uint8_t role, float slope, float width_mm) {
    const float across_mm =
        settings.side_wall_mm * slope * (is(role, Kind::Infrared) ? 0.9f : 1.5f);
    return halfGapMm() - width_mm - (across_mm > 20 ? across_mm : 20);
  }

  NOINLINE void see(const Sight &sight, bool correcting) {
    const float cell_mm = design.cell_mm, wall_mm = settings.side_wall_mm;
    const float to_face_mm = sight.range_mm - sight.depth_mm, width_mm = to_face_mm * sight.spread;
    const float spot_mm = sight.from[X] + to_face_mm * sight.slope,
                in_cell_mm = offLattice(spot_mm);
    if (in_cell_mm > width_mm + cell_mm * (1 / 7.0f) - halfGapMm() &&
        in_cell_mm < lastClearMm(sight.role, sight.slope, width_mm)) {
      const int16_t cell = cellAt(spot_mm);
      const int8_t vote = sight.depth_mm < 1.5f * wall_mm ? 1 : -1;
      if (cell != cell_) votes_ = 0;
      cell_ = cell;
      if (votes_ != vote * MAX_VOTES) votes_ += vote;
    }
    if (!correcting || odometry::speed_mm_s <= 0) return;

    const float past_post_mm = offLattice(spot_mm + cell_mm * 0.5f),
                half_step_mm = sight.travel_mm * 0.5f;
    const float end_mm = design.wall_mm * 0.5f + width_mm;
    if (sight.depth_mm < wall_mm) {
      // A beam that looks forward meets the walls that run across, so only a square one sees a
      // start.
      if (dark_ >= SURE_DARK && fabsf(sight.slope) < 0.2f)
        fix(sight, past_post_mm - half_step_mm + end_mm);
      dark_ = 0;
      edge_mm_ = past_post_mm + half_step_mm - end_mm;
      if (fabsf(past_post_mm) > end_mm + 14) {
        post_mm_ = FAR_MM;
      } else if (sight.depth_mm < post_mm_) {
        post_mm_ = sight.depth_mm;
      }
    } else if (sight.depth_mm > 2 * wall_mm && dark_ < LONG_DARK) {
      dark_++;
      if (dark_ == SURE_DARK && fix(sight, edge_mm_)) {
        // The nearest that the post came is as good as a wall to steer by.
        if (fabsf(post_mm_) < gateMm(Y) && !is(sight.role, Kind::Switch)) {
          pose.correct(Y, spot_mm - pose.x(), -sight.sign * post_mm_, POST_VARIANCE);
        }
        edge_mm_ = post_mm_ = FAR_MM;
        stray_ends = 0;
      } else if (dark_ == LONG_DARK && edge_mm_ != FAR_MM) {
        edge_mm_ = post_mm_ = FAR_MM;
        stray_ends++;
      }
    }
  }

 private:
  // A sonar loses an echo now and then, so one reading proves nothing.
  static const int8_t SURE_VOTES = HAS_TIME_OF_FLIGHT ? 2 : 3, SURE_DARK = HAS_SONAR ? 2 : 1;
  static const int8_t LONG_DARK = HAS_SONAR || HAS_TIME_OF_FLIGHT ? 4 : 80 / TICK_MS;

  NOINLINE static bool fix(const Sight &sight, float late_mm) {
    if (fabsf(late_mm) > gateMm(X)) return false;
    const float blur_mm = sight.travel_mm * 0.3f + halfGapMm() * sight.spread * 0.2f;
    pose.correct(X, -sight.sign * halfGapMm(), -late_mm, POST_VARIANCE + blur_mm * blur_mm);
    return true;
  }

  int16_t cell_ = 0;
  int8_t votes_ = 0, dark_ = 0;  // dark_ counts the readings since the beam left a wall
  float edge_mm_ = FAR_MM;       // how late the wall would be, if it ended after the last reading
  float post_mm_ = FAR_MM;
};

// On a diagonal a side beam slides off every post that it passes, with or without a wall.
class PostWatch {
 public:
  void forget() { late_mm_ = FAR_MM; }

  void see(const Sight &sight, uint8_t axis) {
    const uint8_t along = axis ^ 1;
    const float way = (along == X ? pose.cosine : pose.sine) > 0 ? 1 : -1;
    const float error_mm = offLattice(sight.depth_mm), near_mm = design.cell_mm / 8;
    if (sight.beyond_mm < near_mm && fabsf(error_mm) < near_mm) {
      const float spot_mm = sight.from[along] + (sight.range_mm - error_mm) * sight.slope;
      late_mm_ = offLattice(spot_mm + design.cell_mm * 0.5f) +
                 way * (sight.travel_mm * 0.35f - design.wall_mm * 0.5f);
      lever_mm_ = sight.from[axis] + sight.sign * sight.range_mm - pose.state[axis];
      return;
    }
    if (fabsf(late_mm_) < near_mm) {
      pose.correct(along, along == X ? -lever_mm_ : lever_mm_, -late_mm_, POST_VARIANCE);
    }
    forget();
  }

 private:
  float late_mm_ = FAR_MM, lever_mm_ = 0;  // if the beam left the post after the last reading
};

PostWatch posts[2] = {{}, {}};  // spelt out, or avr-gcc spends flash on code to fill them in
Side sides[2] = {{}, {}};
const int16_t NO_WALL = 32767;
int16_t ahead[3];   // the depths of the last three front readings, in sixths of a cell
uint8_t looks = 0;  // how many there are

// The median, which a lost echo or one wild reading does not move.
NOINLINE int16_t aheadSixths() {
  if (looks < 3) return NO_WALL;
  const int16_t a = ahead[0], b = ahead[1], c = ahead[2];
  return (a > b) != (a > c) ? a : (b > a) != (b > c) ? b : c;
}

// The view has changed.
NOINLINE void forget() {
  for (Side &side : sides) side.forget();
  for (uint8_t side = 0; DIAGONALS && side < 2; side++) posts[side].forget();
  looks = 0;
}

// The origin has moved on by that many cells.
void shift(int16_t cells) {
  for (Side &side : sides) side.shift(cells);
  for (int16_t &sixths : ahead) sixths -= sixths == NO_WALL ? 0 : 6 * cells;
}

// Of two front sensors, the one whose beam is further from the corridor's walls.
uint8_t clearerFront() {
  const bool right = pose.y() + design.cell_mm * pose.heading() > 0;
  return right && sensors::fitted(RIGHT_FRONT) ? RIGHT_FRONT : LEFT_FRONT;
}

// A wide beam reads the nearest point within it: turn it towards the face by its half angle.
inline void narrow(const WallSensor &sensor, float &square, float &along) {
  if (!HAS_SONAR) return;
  const float cosine = sensor.cone[0], sine = sensor.cone[1], aslant = fabsf(along);
  const bool within = square >= cosine;
  along = within ? 0 : (aslant * cosine - square * sine) * (along > 0 ? 1 : -1);
  square = within ? 1 : square * cosine + aslant * sine;
}

// Correct the pose by a face, unless the beam may be on one that runs the other way.
void useFace(const Sight &sight, uint8_t axis) {
  const uint8_t role = sight.role;
  const bool light = is(role, Kind::Infrared), sonar = is(role, Kind::Sonar);
  const float cell_mm = design.cell_mm, range_mm = sight.range_mm;
  const bool side = sensors::isSide(role);
  const float trusted = light ? (side ? 0.25f : 0.4f) : !sonar ? 0.8f : side ? 1.3f : 6;
  if (is(role, Kind::Switch) || sight.beyond_mm > cell_mm * trusted) return;
  const float spot_mm = sight.from[axis ^ 1] + range_mm * sight.slope;
  const float margin_mm = range_mm * sight.spread + cell_mm * (0.06f + 0.12f * fabsf(sight.slope));
  // A face that runs the other way sends a sonar no echo.
  if (!sonar && fabsf(offLattice(spot_mm)) > halfGapMm() - margin_mm) return;

  // Readings taken close together share their errors, so together they count as one.
  const float travel_mm =
      sight.travel_mm + (squaring ? 0.6f : 0.1f) * sensors::readings[role].since_ms;
  const float shared = (light ? 50 : 25) / travel_mm, error_mm = offLattice(sight.depth_mm);
  const float noise_mm = light ? 0.7f + 0.04f * range_mm : 2.5f + 0.02f * range_mm;
  const float noise = noise_mm * noise_mm * (shared > 1 ? shared : 1);
  int16_t &misfit = misfit_mm[axis];
  const int16_t whole_mm = int16_t(travel_mm) + 1;
  if (fabsf(error_mm) > gateMm(axis) + 2 * noise_mm) {
    if (misfit < int16_t(FAR_MM)) misfit += whole_mm;
    return;
  }
  misfit = misfit > whole_mm ? misfit - whole_mm : 0;
  const float lever_mm = spot_mm - pose.state[axis ^ 1];
  pose.correct(axis, axis ? lever_mm : -lever_mm, -sight.sign * error_mm, noise);
}

// Where the sensor is on the body. Calibration can move it from where the description has it.
void mounting(uint8_t role, float (&at_mm)[2]) {
  at_mm[X] = SENSORS[role].x_mm;
  at_mm[Y] = SENSORS[role].y_mm;
  if (sensors::isSide(role)) {
    accumulate(at_mm[X], settings.side_reach_mm - DEFAULTS.side_reach_mm);
  } else if (DEFAULTS.front_apart_mm) {
    at_mm[Y] *= settings.front_apart_mm / DEFAULTS.front_apart_mm;
  }
}

NOINLINE void take(uint8_t role, bool correcting) {
  const WallSensor &sensor = SENSORS[role];
  const sensors::Reading &reading = sensors::readings[role];
  const uint8_t own = sensors::isSide(role);  // the axis that it looks along when square
  Sight sight;
  sight.role = role;
  sight.spread = sensor.spread;
  sight.travel_mm = fabsf(odometry::speed_mm_s) * reading.since_ms * 0.001f;
  mounting(role, sight.from);
  const float centred_mm = (halfGapMm() - fabsf(sight.from[own])) / sensor.usual;

  // An old reading belongs to where the robot was.
  float heading[2] = {pose.cosine, pose.sine}, beam[2] = {sensor.aim[0], sensor.aim[1]};
  if (!is(role, Kind::Infrared)) {
    const float back_s = reading.age_ms * -0.001f;
    rotate(heading, {1, odometry::turn_rad_s * back_s});
    accumulate(sight.from[X], odometry::speed_mm_s, back_s);
  }
  rotate(beam, heading);
  rotate(sight.from, heading);
  for (uint8_t axis = X; axis <= Y; axis++) accumulate(sight.from[axis], pose.state[axis]);

  const bool square = fabsf(pose.heading()) < MAX_SKEW_RAD;
  for (uint8_t axis = X; axis <= Y; axis++) {
    float towards = fabsf(beam[axis]), along = beam[axis ^ 1];
    const bool watching = square && axis == own;
    if (towards < (is(role, Kind::Sonar) ? 0.85f : MIN_SQUARENESS) && !watching) continue;
    sight.sign = beam[axis] > 0 ? 1 : -1;
    sight.slope = along / towards;
    narrow(sensor, towards, along);
    sight.beyond_mm = sensors::beyondMm(role, towards);
    sight.range_mm = (centred_mm + sight.beyond_mm) * towards;
    sight.depth_mm = sight.sign * sight.from[axis] + sight.range_mm - halfGapMm();
    if (watching && own) sides[role == RIGHT_SIDE].see(sight, correcting);
    if (DIAGONALS && own && towards > 0.85f) {
      const bool slanting = fabsf(fabsf(pose.heading()) - float(PI / 4)) < DIAGONAL_SKEW_RAD;
      PostWatch &watch = posts[role == RIGHT_SIDE];
      correcting &&slanting ? watch.see(sight, axis) : watch.forget();
    }
    if (watching && role == clearerFront()) {
      ahead[2] = ahead[1];
      ahead[1] = ahead[0];
      ahead[0] = sight.beyond_mm < settings.front_wall_mm ? cellAt(6 * sight.depth_mm) : NO_WALL;
      if (looks < 3) looks++;
    }
    sight.slope = along / towards;
    if (correcting) useFace(sight, axis);
  }
}

// Take in the fresh readings. They correct the pose only while it is driving or squaring up.
void update(bool driving) {
  for (uint8_t role = 0; role < ROLES; role++) {
    if (sensors::readings[role].fresh) take(role, driving || squaring);
  }
}

// Beams that reach far ahead land on the posts when the robot is at a cell's centre.
bool seesAtRest(uint8_t role) {
  const WallSensor &sensor = SENSORS[role];
  if (!sensors::fitted(role)) return false;
  const float width_mm = (halfGapMm() - fabsf(sensor.y_mm)) * sensor.spread;
  return settings.side_reach_mm <
         Side::lastClearMm(role, sensor.aim[0] / fabsf(sensor.aim[1]), width_mm);
}

}  // namespace walls
