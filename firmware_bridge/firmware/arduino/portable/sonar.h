// HC-SR04 sensors, pinged in turn. An interrupt times each echo, wherever the pin has one.
#pragma once

#include "board.h"

#if HAS_SONAR
namespace sonar {

const uint8_t APART_MS = 18, ROUND_MS = 58;  // so that one ping's echoes die before the next
const uint8_t LISTEN_MS = 8;
// A pin with no interrupt is polled, for less time than the serial buffer takes to fill.
const uint8_t POLL_MS = 5;
const uint32_t MM_PER_US_16 = 0.343 / 2 * 65536;  // sound there and back, with 16 fraction bits
const int16_t NOT_READY = -1, NO_ECHO_MM = 4000;

volatile uint8_t echoPin = NO_PIN, edges = 0;
volatile uint16_t edge_us[2];
uint8_t role = 0;
uint16_t pinged_ms[ROLES];

// Time the echo's rise and fall. It is safe to call when the pin has not changed.
void IRAM_ATTR edge() {
  if (echoPin == NO_PIN || edges > 1 || digitalRead(echoPin) == edges) return;
  edge_us[edges] = micros();
  edges = edges + 1;
}

NOINLINE uint16_t sinceMs(uint8_t sensor) { return uint16_t(millis()) - pinged_ms[sensor]; }
uint16_t ageMs() { return sinceMs(role); }

// Millimetres from the sensor `role`, once for each ping, or else NOT_READY.
int16_t collect() {
  // A polled pin is watched only within ping(), so there is no later echo to wait for.
  if (echoPin == NO_PIN || (edges < 2 && !board::mustPoll && ageMs() < LISTEN_MS)) return NOT_READY;
  echoPin = NO_PIN;
  if (edges < 2) return edges ? NO_ECHO_MM : NOT_READY;
  return uint16_t(edge_us[1] - edge_us[0]) * MM_PER_US_16 >> 16;
}

void ping() {
  if (echoPin != NO_PIN || ageMs() < APART_MS) return;
  uint8_t next = role;
  do {
    next = (next + 1) % ROLES;
  } while (SENSORS[next].kind != Kind::Sonar);
  if (sinceMs(next) < ROUND_MS) return;
  role = next;
  pinged_ms[role] = millis();
  const WallSensor &sensor = SENSORS[role];
  if (digitalRead(sensor.pin)) return;  // it still listens for a lost echo
  pinMode(sensor.control, OUTPUT);
  digitalWrite(sensor.control, HIGH);
  delayMicroseconds(10);
  digitalWrite(sensor.control, LOW);
  if (sensor.control == sensor.pin) pinMode(sensor.pin, INPUT);
  edges = 0;
  echoPin = sensor.pin;
  while (board::mustPoll && edges < 2 && ageMs() < POLL_MS) edge();
}

void begin() {
  for (const WallSensor &sensor : SENSORS) {
    if (sensor.kind == Kind::Sonar) board::watch(sensor.pin, edge);
  }
}

}  // namespace sonar
#endif
