/* The simulated robot, for C or C++ that was written for a vendor's SDK and not for Arduino.
 *
 * Put these calls behind your own motor, sensor and clock functions, write a main(), and run the
 * folder with `tremaux sim`. printf goes to the run's serial output. When main() returns, the
 * motors are cut.
 */
#ifndef TREMAUX_H
#define TREMAUX_H
#include <stdint.h>

#ifdef __cplusplus
extern "C" {
#endif

/* Sets each motor's duty, from -1 to 1. Forward is positive, and 0 brakes. */
void tremaux_drive(float left, float right);

/* Reads the sensor that has this name in the robot description: mm for a range, degrees a second
 * for a gyro, raw counts for an infrared pair, 0 or 1 for a switch or button. */
float tremaux_read(const char *name);

/* The encoders' counts since the start. Forward is positive. */
int32_t tremaux_left_count(void);
int32_t tremaux_right_count(void);

/* The simulated clock, which wraps after 71 minutes. It also runs while your code does. */
uint32_t tremaux_micros(void);
void tremaux_sleep_us(uint32_t microseconds);

/* Calls `tick` at this period, as a timer interrupt would. A null `tick` stops the calls. */
void tremaux_every_us(uint32_t period_us, void (*tick)(void));

#ifdef __cplusplus
}
#endif
#endif
