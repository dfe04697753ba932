// HC-SR04 sensors, pinged in turn. An interrupt times each echo, so nothing waits for it.
#pragma once

#include "board.h"

#if HAS_SONAR
namespace sonar {

const uint8_t APART_MS = 18, ROUND_MS = 58;  // so that one ping's echoes die before the next
const uint16_t LISTEN_US = 8000;
const int16_t NOT_READY = -1, NO_ECHO_MM = 4000;

volatile uint8_t echoPin = NO_PIN, edges = 0;
volatile uint32_t edge_us[2];
uint8_t role = 0;
uint32_t pinged_us = 0, last_ms[ROLES];

// It does nothing if the echo pin has not changed.
void IRAM_ATTR edge() {
  if (echoPin == NO_PIN || edges > 1 || digitalRead(echoPin) == edges) return;
  edge_us[edges] = micros();
  edges = edges + 1;
}

float ageS() { return (micros() - pinged_us) * 1e-6f; }

// Millimetres from the sensor `role`, once for each ping, or else NOT_READY.
int16_t collect() {
  if (echoPin == NO_PIN || (edges < 2 && micros() - pinged_us < LISTEN_US)) return NOT_READY;
  echoPin = NO_PIN;
  if (edges < 2) return edges ? NO_ECHO_MM : NOT_READY;
  return (edge_us[1] - edge_us[0]) * 343 / 2000;
}

void ping() {
  if (echoPin != NO_PIN || millis() - last_ms[role] < APART_MS) return;
  uint8_t next = role;
  do {
    next = (next + 1) % ROLES;
  } while (SENSORS[next].kind != Kind::Sonar);
  if (millis() - last_ms[next] < ROUND_MS) return;
  role = next;
  last_ms[role] = millis();
  const WallSensor &sensor = SENSORS[role];
  if (digitalRead(sensor.pin)) return;  // it still listens for a lost echo
  pinMode(sensor.control, OUTPUT);
  digitalWrite(sensor.control, HIGH);
  delayMicroseconds(10);
  digitalWrite(sensor.control, LOW);
  if (sensor.control == sensor.pin) pinMode(sensor.pin, INPUT);
  pinged_us = micros();
  edges = 0;
  echoPin = sensor.pin;
}

void begin() {
  for (const WallSensor &sensor : SENSORS) {
    if (sensor.kind == Kind::Sonar) board::watch(sensor.pin, edge);
  }
}

}  // namespace sonar
#endif
