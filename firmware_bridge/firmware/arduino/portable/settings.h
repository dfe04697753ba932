// The whole numbers that fit the firmware to one robot, with their limits. See config.h.
#pragma once

#include "parts.h"

// The EEPROM knows a setting by its place in this list, so add new ones only at the end.
#define EACH_SETTING(X)              \
  X(left_counts_m, -200000, 200000)  \
  X(right_counts_m, -200000, 200000) \
  X(left_motor, -1, 1)               \
  X(right_motor, -1, 1)              \
  X(track_um, 20000, 250000)         \
  X(motor_mm_s_v, 50, 3000)          \
  X(motor_lag_ms, 20, 2000)          \
  X(friction_mv, 0, 3000)            \
  X(flat_mv, 0, 30000)               \
  X(left_side, 1, 1023)              \
  X(left_front, 1, 1023)             \
  X(right_front, 1, 1023)            \
  X(right_side, 1, 1023)             \
  X(side_range_mm, 10, 500)          \
  X(side_reach_mm, 0, 500)           \
  X(side_wall_mm, 5, 200)            \
  X(front_range_mm, 10, 500)         \
  X(front_apart_mm, 0, 400)          \
  X(front_wall_mm, 40, 500)          \
  X(cell_mm, 80, 400)                \
  X(wall_mm, 2, 30)                  \
  X(search_mm_s, 50, 3000)           \
  X(top_mm_s, 50, 3000)              \
  X(accel_mm_s2, 200, 10000)         \
  X(turn_deg_s, 30, 1500)            \
  X(turn_deg_s2, 200, 20000)         \
  X(roll_on, 0, 1)                   \
  X(spin_mm_s_v, 0, 3000)            \
  X(spin_lag_ms, 0, 2000)            \
  X(start_mv, 0, 6000)               \
  X(drop_mv, 0, 5000)                \
  X(battery_mv, 1000, 30000)         \
  X(mismatch_ppt, -500, 500)         \
  X(gyro_ppt, -2000, 2000)

// They are kept as floats, which hold such numbers exactly, to save converting them at each use.
struct Settings {
#define X(name, low, high) float name;
  EACH_SETTING(X)
#undef X
};

static Settings settings;
