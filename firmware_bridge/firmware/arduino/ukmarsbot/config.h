// Your robot's pins and constants. These suit a UKMARSBOT with an Arduino Nano.
#pragma once

#include "settings.h"

#define NAME "ukmarsbot"  // at most 20 letters, digits and dashes
const uint32_t BAUD = 115200;

// 0 for the four-sensor "advanced" wall sensor board, 1 for the three-sensor "basic" one.
#define BASIC_SENSOR_BOARD 0

// Each encoder's clock pin carries A XOR B, and must be D2 or D3.
const uint8_t LEFT_CLOCK_PIN = 2, LEFT_B_PIN = 4;
const uint8_t RIGHT_CLOCK_PIN = 3, RIGHT_B_PIN = 5;
const uint8_t LEFT_DIRECTION_PIN = 7, LEFT_PWM_PIN = 9;
const uint8_t RIGHT_DIRECTION_PIN = 8, RIGHT_PWM_PIN = 10;

// In the order left side, left front, right front, right side.
#if BASIC_SENSOR_BOARD
const uint8_t SENSOR_PINS[4] = {A2, A1, A1, A0};
const uint8_t EMITTER_PINS[4] = {12, 12, 12, 12};
#else
const uint8_t SENSOR_PINS[4] = {A2, A3, A0, A1};
const uint8_t EMITTER_PINS[4] = {12, 11, 11, 12};
#endif

const uint8_t BUTTON_PIN = A6;
const int BUTTON_DOWN_ABOVE = 800;  // the DIP switches share this pin, and read lower
const uint8_t BATTERY_PIN = A7;
const int32_t BATTERY_FULL_SCALE_MV = 10000;

// What `tremaux robot calibrate` saves in the EEPROM overrides these. Keep their order.
constexpr Settings DEFAULTS PROGMEM = {
    .left_counts_m = -3845,  // encoder counts per metre; negative if it counts down going forward
    .right_counts_m = 3845,
    .left_motor = 1,  // -1 if the motor runs backwards
    .right_motor = -1,
    .track_um = 77400,    // between the wheels
    .motor_mm_s_v = 475,  // steady speed per volt
    .motor_lag_ms = 190,  // time to reach 63% of that speed
    .friction_mv = 340,   // what it takes to keep a wheel just turning
    .flat_mv = 6000,      // below this the robot will not drive
    .left_side = 180,     // each sensor's reading of a wall from a cell's centre
    .left_front = 400,
    .right_front = 400,
    .right_side = 180,
    .side_range_mm = 77,   // a side wall this much further off reads a quarter as much
    .side_reach_mm = 57,   // how far ahead of the axle the side beams meet the walls
    .side_wall_mm = 40,    // it steers by a side wall that seems up to this much too far off
    .front_range_mm = 47,  // a front wall this much further off reads a quarter as much
    .front_apart_mm = BASIC_SENSOR_BOARD ? 0 : 48,  // between the front sensors
    .front_wall_mm = 170,  // it sees a front wall from this far before its cell's centre
    .cell_mm = 180,
    .wall_mm = 12,
    .search_mm_s = 400,
    .top_mm_s = 800,
    .accel_mm_s2 = 2000,
    .turn_deg_s = 360,
    .turn_deg_s2 = 3600,
    .roll_on = 1,  // 0 comes to rest before each report
};
