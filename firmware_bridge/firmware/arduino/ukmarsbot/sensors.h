// Turns infrared readings into walls, and into corrections of the pose.
//
// A "gap" is how much further off a wall is than it would be from a cell's centre. Light falls
// with the square of distance, so a gap is range * (sqrt(reading at the centre / reading) - 1).
#pragma once

#include "TremauxLink.h"
#include "pose.h"
#include "settings.h"

namespace sensors {

const float SMOOTHING_S = 0.02;
const float CORRELATION_MM = 40;  // readings within this much travel share their errors
const float WALL_VARIANCE = 9, POST_VARIANCE = 25, SQUARE_VARIANCE = 0.002;
const float MAX_INNOVATION_MM = 35;  // a reading further from the prediction is an outlier
const float MAX_SKEW_RAD = 0.35;
const float NEAR_FRONT_MM = 50;
const float FAR_MM = 999;
const int FULL_SCALE = 1023;
const float GLARE_S = 0.1;  // anything briefer is a camera's flash, or a timing gate

float gapMm(float reading, int32_t centred, int32_t range_mm) {
  return range_mm * (sqrt(centred / max(reading, 0.1f)) - 1);
}

class SideSensor {
 public:
  float level = 0;

  // `sign` is 1 on the left and -1 on the right.
  SideSensor(const int32_t &centred, int8_t sign) : centred_(centred), sign_(sign) {}

  void forget() { lit_at_mm_ = post_gap_mm_ = FAR_MM; }

  // Midway between the gaps at which guide() takes the beam to be on a wall, and off it.
  bool seesWall() const {
    return gapMm(level, centred_, settings.side_range_mm) < 1.5f * settings.side_wall_mm;
  }

  // Steer by the middle of a wall, and take a fix from each post that ends one.
  void guide(int reading, float step_mm) {
    const float gap_mm = gapMm(reading, centred_, settings.side_range_mm);
    if (gap_mm < settings.side_wall_mm) {
      // Where the beam lands, measured from the nearest post.
      const float cell_mm = settings.cell_mm, half_mm = cell_mm * 0.5f;
      float spot_mm = pose.along_mm + settings.side_reach_mm - sign_ * pose.heading_rad * half_mm;
      spot_mm -= floor(spot_mm / cell_mm) * cell_mm + half_mm;
      lit_at_mm_ = spot_mm + step_mm * 0.5f;
      // Just before a post, the beam may be on a wall that runs across.
      if (spot_mm <= -45 || spot_mm >= 15) {
        post_gap_mm_ = FAR_MM;
        steer(gap_mm, WALL_VARIANCE * CORRELATION_MM / step_mm);
      } else if (spot_mm > -20) {
        post_gap_mm_ = min(post_gap_mm_, gap_mm);
      }
    } else if (gap_mm > 2 * settings.side_wall_mm) {
      const float innovation_mm = settings.wall_mm * 0.5f - lit_at_mm_;
      if (fabs(innovation_mm) < MAX_INNOVATION_MM) {
        pose.correctAlong(innovation_mm, POST_VARIANCE);
        steer(post_gap_mm_, POST_VARIANCE);
      }
      forget();
    }
  }

 private:
  void steer(float gap_mm, float variance) {
    const float reach_mm = settings.side_reach_mm, seen_mm = -sign_ * gap_mm;
    if (fabs(seen_mm - pose.offset_mm - reach_mm * pose.heading_rad) < MAX_INNOVATION_MM) {
      pose.correctAcross(1, reach_mm, seen_mm, variance);
    }
  }

  const int32_t &centred_;
  const int8_t sign_;
  float lit_at_mm_ = FAR_MM, post_gap_mm_ = FAR_MM;
};

int readings[4], dark[4];  // left side, left front, right front, right side
SideSensor left(settings.left_side, 1), right(settings.right_side, -1);
float front_level = 0, front_gap_mm = FAR_MM, glare_s = GLARE_S;

// In glare a sensor has no range left for the light from a wall, and sees an opening.
bool inGlare(uint8_t sensor, int centred) { return FULL_SCALE - dark[sensor] < centred * 3 / 4; }

bool dazzled() { return glare_s >= GLARE_S; }

// Call this when `readings` are fresh.
void update(float dt_s) {
  const float share = dt_s / (dt_s + SMOOTHING_S);
  left.level += share * (readings[0] - left.level);
  front_level += share * (readings[1] + readings[2] - front_level);
  right.level += share * (readings[3] - right.level);
  front_gap_mm =
      gapMm(front_level, settings.left_front + settings.right_front, settings.front_range_mm);
  const bool glare = inGlare(0, settings.left_side) || inGlare(1, settings.left_front) ||
                     inGlare(2, settings.right_front) || inGlare(3, settings.right_side);
  glare_s = glare ? glare_s + dt_s : 0;
}

bool seeWallAhead() { return front_gap_mm < settings.front_wall_mm; }

// Beams that reach far ahead land on the posts when the robot is at a cell's centre.
bool seeSidesAtRest() {
  return settings.side_reach_mm <= (settings.cell_mm - settings.wall_mm) / 2 - 20;
}

// Of the cell whose centre is `to_go_mm` ahead. Its front wall has that gap, and the next cell's
// has a cell more, so the threshold lies midway between the two.
tremaux::Walls walls(bool sides, bool cameFromBehind, float to_go_mm = 0) {
  using tremaux::Wall;
  using tremaux::wallIf;
  const bool ahead = seeWallAhead() && front_gap_mm < to_go_mm + settings.cell_mm / 2;
  return {sides ? wallIf(left.seesWall()) : Wall::Unknown, wallIf(ahead),
          sides ? wallIf(right.seesWall()) : Wall::Unknown,
          cameFromBehind ? Wall::Open : Wall::Unknown};
}

// Take distance and heading from a wall that is close ahead.
void squareUp(float weight) {
  if (front_gap_mm > NEAR_FRONT_MM) return;
  const float left_mm = gapMm(readings[1], settings.left_front, settings.front_range_mm);
  const float right_mm = gapMm(readings[2], settings.right_front, settings.front_range_mm);
  const float wall_mm = pose.along_mm + (left_mm + right_mm) * 0.5f;
  const float innovation_mm = lround(wall_mm / settings.cell_mm) * settings.cell_mm - wall_mm;
  if (fabs(innovation_mm) >= MAX_INNOVATION_MM) return;
  pose.correctAlong(innovation_mm, WALL_VARIANCE / 4 / weight);
  if (settings.front_apart_mm) {
    const float heading_rad = (left_mm - right_mm) / settings.front_apart_mm;
    pose.correctAcross(0, 1, heading_rad, SQUARE_VARIANCE / weight);
  }
}

// Correct the pose after a step forward.
void guide(float step_mm) {
  if (fabs(pose.heading_rad) >= MAX_SKEW_RAD) return;
  left.guide(readings[0], step_mm);
  right.guide(readings[3], step_mm);
  squareUp(step_mm * (1 / CORRELATION_MM));
}

}  // namespace sensors
