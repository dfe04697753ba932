// The VL53L0X and VL6180X, ranging continuously. They all boot at one address, so each is woken
// in turn by its XSHUT pin and given its own.
#pragma once

#include "bus.h"

#if HAS_TIME_OF_FLIGHT
namespace time_of_flight {

const uint8_t BOOT_ADDRESS = 0x29, FIRST_ADDRESS = 0x30, BOOT_MS = 2;
const int16_t NOT_READY = -1, NO_TARGET_MM = 8190;
const uint8_t RANGE_VALID = 11;  // with any other status, a VL53L0X may give a few mm for no wall

bool handles(const WallSensor &sensor) {
  return sensor.kind == Kind::Vl53l0x || sensor.kind == Kind::Vl6180x;
}

// A reading's latency: half of the time that the sensor takes to range.
uint8_t ageMs(Kind kind) { return kind == Kind::Vl53l0x ? 16 : 6; }

bus::Device device(uint8_t role) {
  return {uint8_t(FIRST_ADDRESS + role), SENSORS[role].kind == Kind::Vl6180x};
}

// Registers and their values: ST's tuning, which sets the 33 ms for a reading. 0xFF picks a page.
const uint16_t TUNING[] PROGMEM = {
    0xFF01, 0x0000, 0xFF00, 0x0900, 0x1000, 0x1100, 0x2401, 0x25FF, 0x7500, 0xFF01, 0x4E2C, 0x4800,
    0x3020, 0xFF00, 0x3009, 0x5400, 0x3104, 0x3203, 0x4083, 0x4625, 0x6000, 0x2700, 0x5006, 0x5100,
    0x5296, 0x5608, 0x5730, 0x6100, 0x6200, 0x6400, 0x6500, 0x66A0, 0xFF01, 0x2232, 0x4714, 0x49FF,
    0x4A00, 0xFF00, 0x7A0A, 0x7B00, 0x7821, 0xFF01, 0x2334, 0x4200, 0x44FF, 0x4526, 0x4605, 0x4040,
    0x0E06, 0x201A, 0x4340, 0xFF00, 0x3403, 0x3544, 0xFF01, 0x3104, 0x4B09, 0x4C05, 0x4D04, 0xFF00,
    0x4400, 0x4520, 0x4708, 0x4828, 0x6700, 0x7004, 0x7101, 0x72FE, 0x7600, 0x7700, 0xFF01, 0x0D01,
    0xFF00, 0x8001, 0x01F8, 0xFF01, 0x8E01, 0x0001, 0xFF00, 0x8000};

void startVl53l0x(bus::Device part) {
  if (part.read(0xC0) != 0xEE) bus::failed = true;
  part.write(0x89, part.read(0x89) | 1);  // 2.8 V on its pins
  part.write(0x88, 0);
  for (const uint16_t &entry : TUNING) {
    const uint16_t pair = pgm_read_word(&entry);
    part.write(pair >> 8, pair);
  }
  part.write(0x0A, 4);  // flag each new reading
  part.write(0x0B, 1);
  for (uint8_t step = 1; step <= 2; step++) {  // calibrate its detectors' voltage, then their phase
    part.write(0x01, step);
    part.write(0x00, step == 1 ? 0x41 : 0x01);
    for (uint8_t waited_ms = 0; !bus::failed && !(part.read(0x13) & 7); waited_ms++) {
      if (waited_ms > 50) bus::failed = true;
      board::feedWatchdog();
      delay(1);
    }
    part.write(0x0B, 1);
    part.write(0x00, 0);
  }
  part.write(0x01, 0xE8);
  part.write(0x00, 2);  // range back to back
}

void startVl6180x(bus::Device part) {
  if (part.read(0x000) != 0xB4) bus::failed = true;
  part.write(0x014, 4);   // flag each new reading
  part.write(0x01B, 1);   // every 20 ms,
  part.write(0x01C, 12);  // giving up on a target after 12
  part.write(0x016, 0);
  if (!(part.read(0x018) & 2)) part.write(0x018, 3);
}

void wake(uint8_t role) {
  const WallSensor &sensor = SENSORS[role];
  if (sensor.control != NO_PIN) pinMode(sensor.control, INPUT);  // release XSHUT, to its pull-up
  delay(BOOT_MS);
  const bus::Device part = device(role), booted = {BOOT_ADDRESS, part.wide};
  if (bus::failed) return;
  booted.write(part.wide ? 0x212 : 0x8A, part.address);
  if (sensor.control == NO_PIN) bus::failed = false;  // it may have been moved before a reboot
  part.wide ? startVl6180x(part) : startVl53l0x(part);
}

void begin() {
  for (const WallSensor &sensor : SENSORS) {
    if (!handles(sensor) || sensor.control == NO_PIN) continue;
    digitalWrite(sensor.control, LOW);
    pinMode(sensor.control, OUTPUT);
  }
  for (uint8_t pin : IDLE_XSHUT_PINS) {
    if (pin != NO_PIN) pinMode(pin, OUTPUT);
  }
  // A sensor with no XSHUT pin is awake already, so it must leave the boot address first.
  for (uint8_t switched = 0; switched < 2; switched++) {
    for (uint8_t role = 0; role < ROLES; role++) {
      if (handles(SENSORS[role]) && (SENSORS[role].control != NO_PIN) == switched) wake(role);
    }
  }
}

// Millimetres, or NOT_READY.
int16_t read(uint8_t role) {
  const bus::Device part = device(role);
  if (!(part.read(part.wide ? 0x04F : 0x13) & 7)) return NOT_READY;
  uint16_t mm = part.wide ? part.read(0x062) : part.read(0x1E, 2);
  const bool valid = part.wide ? mm != 255 : (part.read(0x14) >> 3 & 15) == RANGE_VALID;
  if (mm > NO_TARGET_MM || !valid) mm = NO_TARGET_MM;
  part.write(part.wide ? 0x015 : 0x0B, 1);
  return bus::failed ? NOT_READY : mm;
}

}  // namespace time_of_flight
#endif
