// The Arduino API, in simulated time.
//
// The core, which runs on this computer, includes this too. So what it defines takes no `long` or
// `double`, whose sizes differ between the two.
#pragma once
#include <ctype.h>
#include <math.h>
#include <stdbool.h>
#include <stdint.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#if defined(__cplusplus) && __has_include(<algorithm>)
#include <algorithm>
#include <cmath>
#include <functional>
#endif

#include "avr/pgmspace.h"
#include "binary.h"
#include "pins_arduino.h"

#define Arduino_h
#define HIGH 1
#define LOW 0
#define LSBFIRST 0
#define MSBFIRST 1

#ifdef ARDUINO_ARCH_ESP32
#define INPUT 1
#define OUTPUT 3
#define INPUT_PULLUP 5
#define TREMAUX_PULLDOWN 9
#define RISING 1
#define FALLING 2
#define CHANGE 3
#else
#define INPUT 0
#define OUTPUT 1
#define INPUT_PULLUP 2
#define TREMAUX_PULLDOWN 3
#define CHANGE 1
#define FALLING 2
#define RISING 3
#endif

#define PI 3.14159265358979323846
#define HALF_PI (PI / 2)
#define TWO_PI (PI * 2)
#define DEG_TO_RAD (PI / 180)
#define RAD_TO_DEG (180 / PI)
#define EULER 2.71828182845904523536
#define radians(angle) ((angle) * DEG_TO_RAD)
#define degrees(angle) ((angle) * RAD_TO_DEG)
#define sq(x) ((x) * (x))
#define constrain(x, low, high) ((x) < (low) ? (low) : (x) > (high) ? (high) : (x))

#define bit(n) (1UL << (n))
#define _BV(n) (1 << (n))
#define bitRead(value, n) (((value) >> (n)) & 1)
#define bitSet(value, n) ((value) |= bit(n))
#define bitClear(value, n) ((value) &= ~bit(n))
#define bitToggle(value, n) ((value) ^= bit(n))
#define bitWrite(value, n, on) ((on) ? bitSet(value, n) : bitClear(value, n))
#define lowByte(value) ((uint8_t)(value))
#define highByte(value) ((uint8_t)((value) >> 8))

#define interrupts() tremaux_interrupts(1)
#define noInterrupts() tremaux_interrupts(0)
#define clockCyclesPerMicrosecond() (F_CPU / 1000000L)
#define clockCyclesToMicroseconds(cycles) ((cycles) / clockCyclesPerMicrosecond())
#define microsecondsToClockCycles(us) ((us) * clockCyclesPerMicrosecond())
#define NOT_AN_INTERRUPT -1
#define _NOP() ((void)0)

typedef uint8_t byte;
typedef bool boolean;
typedef unsigned word;

#ifdef __cplusplus
extern "C" {
#endif

void pinMode(uint8_t pin, uint8_t mode);
void digitalWrite(uint8_t pin, uint8_t level);
int digitalRead(uint8_t pin);
int analogRead(uint8_t pin);
void analogReference(uint8_t reference);
void analogWrite(uint8_t pin, int value);
void shiftOut(uint8_t data, uint8_t clock, uint8_t order, uint8_t value);
uint8_t shiftIn(uint8_t data, uint8_t clock, uint8_t order);
void attachInterrupt(uint8_t interrupt, void (*function)(void), int trigger);
void detachInterrupt(uint8_t interrupt);

uint32_t millis(void);
uint32_t micros(void);
void delay(uint32_t ms);
void delayMicroseconds(unsigned us);
char *dtostrf(double value, signed char width, unsigned char places, char *text);

void tremaux_release_pwm(uint8_t pin);
#ifndef __AVR__
char *itoa(int, char *, int), *utoa(unsigned, char *, int);
char *ltoa(long, char *, int), *ultoa(unsigned long, char *, int);
#endif

static inline void yield(void) { tremaux_yield(); }

#ifdef __cplusplus
}

void setup();
void loop();

inline uint32_t pulseIn(uint8_t pin, uint8_t level, uint32_t timeout_us = 1000000) {
  return tremaux_pulse_in(pin, level, timeout_us, true);
}
inline uint32_t pulseInLong(uint8_t pin, uint8_t level, uint32_t timeout_us = 1000000) {
  return tremaux_pulse_in(pin, level, timeout_us, false);
}

inline void tone(uint8_t pin, unsigned hz, uint32_t ms = 0) { tremaux_tone(pin, hz, ms); }
inline void noTone(uint8_t pin) { tremaux_no_tone(pin); }
long map(long value, long from_low, long from_high, long low, long high);
void randomSeed(unsigned long seed);
long tremaux_random();
long tremaux_random(long limit);
long tremaux_random(long low, long limit);
#define random(...) tremaux_random(__VA_ARGS__)

inline uint16_t makeWord(uint16_t value) { return value; }
inline uint16_t makeWord(uint8_t high, uint8_t low) { return high << 8 | low; }
#define word(...) makeWord(__VA_ARGS__)

inline bool isAlpha(int c) { return isalpha(c); }
inline bool isAlphaNumeric(int c) { return isalnum(c); }
inline bool isAscii(int c) { return !(c & ~0x7F); }
inline bool isControl(int c) { return iscntrl(c); }
inline bool isDigit(int c) { return isdigit(c); }
inline bool isGraph(int c) { return isgraph(c); }
inline bool isHexadecimalDigit(int c) { return isxdigit(c); }
inline bool isLowerCase(int c) { return islower(c); }
inline bool isPrintable(int c) { return isprint(c); }
inline bool isPunct(int c) { return ispunct(c); }
inline bool isSpace(int c) { return isspace(c); }
inline bool isUpperCase(int c) { return isupper(c); }
inline bool isWhitespace(int c) { return c == ' ' || c == '\t'; }
inline int toLowerCase(int c) { return tolower(c); }
inline int toUpperCase(int c) { return toupper(c); }
#endif

#ifdef __AVR__
#include "avr/interrupt.h"
#include "util/delay.h"
#define min(a, b) ((a) < (b) ? (a) : (b))
#define max(a, b) ((a) > (b) ? (a) : (b))
#define abs(x) ((x) > 0 ? (x) : -(x))
#define round(x) ((long)((x) >= 0 ? (x) + 0.5 : (x) - 0.5))
#define DEFAULT 1
#define EXTERNAL 0
#else
#include "tremaux_chip32.h"
#endif

#if defined(__cplusplus) && !defined(TREMAUX_CORE)
#include "HardwareSerial.h"
#endif
