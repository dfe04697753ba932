// The estimated pose, relative to a cell's centre and the way it should face.
//
// This is a Kalman filter. Odometry is its prediction, and each wall reading is an update. It also
// estimates `drift`, the curve that unequal wheels drive, so that the robot still goes straight
// where there are no walls.
#pragma once

#include <Arduino.h>

class Pose {
 public:
  float along_mm = 0;
  float offset_mm = 0;    // to the left
  float heading_rad = 0;  // to the left

  // Follow the wheels, and return the turn with the drift allowed for.
  float advance(float step_mm, float turn_rad) {
    turn_rad += drift_rad_mm_ * step_mm;
    along_mm += step_mm * cos(heading_rad);
    offset_mm += step_mm * sin(heading_rad);
    heading_rad += turn_rad;

    const float distance = fabs(step_mm);
    aa_ += ALONG_PER_MM * distance;
    oo_ += step_mm * (2 * oh_ + step_mm * hh_) + OFFSET_PER_MM * distance;
    oh_ += step_mm * (hh_ + od_ + step_mm * hd_);
    od_ += step_mm * hd_;
    hh_ += step_mm * (2 * hd_ + step_mm * dd_) + HEADING_PER_MM * distance;
    hd_ += step_mm * dd_;
    dd_ += DRIFT_PER_MM * distance;
    return turn_rad;
  }

  // Measure from now on against the direction that many quarter turns to the left.
  void face(int8_t quarters) {
    for (uint8_t turns = quarters & 3; turns; turns--) {
      const float was_along_mm = along_mm, was_aa = aa_;
      along_mm = offset_mm;
      offset_mm = -was_along_mm;
      aa_ = oo_;
      oo_ = was_aa;
      oh_ = od_ = 0;
    }
    heading_rad -= quarters * HALF_PI;
    hh_ += HEADING_PER_TURN * quarters * quarters;
  }

  void correctAlong(float innovation_mm, float variance) {
    const float gain = aa_ / (aa_ + variance);
    along_mm += gain * innovation_mm;
    aa_ -= gain * aa_;
  }

  // Update with a measurement of per_mm * offset + per_rad * heading.
  void correctAcross(float per_mm, float per_rad, float seen, float variance) {
    const float o = per_mm * oo_ + per_rad * oh_;
    const float h = per_mm * oh_ + per_rad * hh_;
    const float d = per_mm * od_ + per_rad * hd_;
    const float weight = 1 / (per_mm * o + per_rad * h + variance);
    const float innovation = seen - per_mm * offset_mm - per_rad * heading_rad;
    const float gain_o = o * weight, gain_h = h * weight, gain_d = d * weight;
    offset_mm += gain_o * innovation;
    heading_rad += gain_h * innovation;
    drift_rad_mm_ += gain_d * innovation;
    oo_ -= gain_o * o;
    oh_ -= gain_o * h;
    od_ -= gain_o * d;
    hh_ -= gain_h * h;
    hd_ -= gain_h * d;
    dd_ -= gain_d * d;
  }

 private:
  // Process noise, as variance per mm driven or per quarter turn.
  static constexpr float ALONG_PER_MM = 0.03, OFFSET_PER_MM = 0.002, HEADING_PER_MM = 5e-7;
  static constexpr float DRIFT_PER_MM = 2e-13, HEADING_PER_TURN = 6e-4;

  float drift_rad_mm_ = 0;
  // The variance of along, and the covariances of offset (o), heading (h) and drift (d).
  // They begin as for a robot that has been put down by hand.
  float aa_ = 25, oo_ = 25, hh_ = 0.003, dd_ = 1e-7, oh_ = 0, od_ = 0, hd_ = 0;
};

static Pose pose;
