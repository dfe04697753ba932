// Where an Arduino's pins and timers are in its chip's registers. Both emulators use this.
#pragma once
#include <stdint.h>

typedef struct {
  int control, counter, compare, capture, mask;  // addresses; only a 16-bit timer has `capture`
  int8_t pins[3];                                // of its outputs A, B and C
} AtmegaTimer;

typedef struct {
  int pin_count, first_analog, timer_count;
  const char *ports, *bits;  // of each pin
  AtmegaTimer timers[6];
  int interrupt_count;
  int8_t interrupt_pins[6];  // of INT0 and the rest
  int sda, scl;
} Atmega;

static const Atmega ATMEGA328P = {20,
                                  14,
                                  3,
                                  "DDDDDDDDBBBBBBCCCCCC",
                                  "01234567012345012345",
                                  {{0x44, 0x46, 0x47, 0, 0x6E, {6, 5, -1}},
                                   {0x80, 0x84, 0x88, 0x86, 0x6F, {9, 10, -1}},
                                   {0xB0, 0xB2, 0xB3, 0, 0x70, {11, 3, -1}}},
                                  2,
                                  {2, 3},
                                  18,
                                  19};

static const Atmega ATMEGA2560 = {
    70,
    54,
    6,
    "EEEEGEHHHHBBBBJJHHDDDDAAAAAAAACCCCCCCCDGGGLLLLLLLLBBBBFFFFFFFFKKKKKKKK",
    "0145533456456710103210012345677654321072107654321032100123456701234567",
    {{0x44, 0x46, 0x47, 0, 0x6E, {13, 4, -1}},
     {0x80, 0x84, 0x88, 0x86, 0x6F, {11, 12, -1}},
     {0xB0, 0xB2, 0xB3, 0, 0x70, {10, 9, -1}},
     {0x90, 0x94, 0x98, 0x96, 0x71, {5, 2, 3}},
     {0xA0, 0xA4, 0xA8, 0xA6, 0x72, {6, 7, 8}},
     {0x120, 0x124, 0x128, 0x126, 0x73, {46, 45, 44}}},
    6,
    {21, 20, 19, 18, 2, 3},
    20,
    21};

// The address of a port's PIN register. DDR and PORT follow it.
static inline int atmega_port(char port) {
  return port <= 'G' ? 0x20 + 3 * (port - 'A') : 0x100 + 3 * (port - 'H' - (port > 'I'));
}

static inline int atmega_width(const AtmegaTimer *timer) { return timer->capture ? 2 : 1; }

static inline uint32_t atmega_value(const uint8_t *io, const AtmegaTimer *timer, int address) {
  return io[address] | (timer->capture ? io[address + 1] << 8 : 0);
}

static inline uint32_t atmega_compare(const uint8_t *io, const AtmegaTimer *timer, int channel) {
  return atmega_value(io, timer, timer->compare + channel * atmega_width(timer));
}

typedef struct {
  uint32_t divider, top;  // a divider of 0 stops it
  int up_and_down, clears, pwm;
  uint32_t compare_mask;  // a fixed top masks what is written to a compare register
} Waveform;

static inline Waveform atmega_waveform(const uint8_t *io, const AtmegaTimer *timer) {
  static const uint16_t DIVIDERS[2][8] = {{0, 1, 8, 64, 256, 1024},
                                          {0, 1, 8, 32, 64, 128, 256, 1024}};
  int b = io[timer->control + 1];
  int mode = (io[timer->control] & 3) | (b >> 1 & (timer->capture ? 12 : 4));
  uint32_t a = atmega_compare(io, timer, 0), c = atmega_value(io, timer, timer->capture);
  Waveform wave = {DIVIDERS[timer->control == 0xB0][b & 7], 0, 0, 0, 0, 0xFFFF};
  if (timer->capture) {
    const uint32_t tops[] = {0xFFFF, 255, 511, 1023, a, 255,    511, 1023,
                             c,      a,   c,   a,    c, 0xFFFF, c,   a};
    wave.top = tops[mode], wave.clears = mode == 4 || mode == 12;
    if (mode < 8 && mode & 3) wave.compare_mask = wave.top;
    wave.up_and_down = (mode >= 1 && mode <= 3) || (mode >= 8 && mode <= 11);
  } else {
    wave.top = mode == 2 || mode >= 5 ? a : 255, wave.clears = mode == 2;
    wave.up_and_down = mode == 1 || mode == 5;
  }
  wave.pwm = mode && !wave.clears;
  return wave;
}

// The mean level of a timer's output, or -1 if the timer leaves the pin to its port.
static inline double atmega_duty(const uint8_t *io, const AtmegaTimer *timer, int channel) {
  int output = io[timer->control] >> (6 - 2 * channel) & 3;
  if (output < 2) return -1;
  Waveform wave = atmega_waveform(io, timer);
  uint32_t compare = atmega_compare(io, timer, channel) & wave.compare_mask;
  double duty = !wave.pwm || !wave.top ? 0 : compare < wave.top ? (double)compare / wave.top : 1;
  // A stopped timer leaves its output as it was.
  if (!wave.divider && duty > 0) duty = atmega_value(io, timer, timer->counter) <= compare;
  return output == 2 ? duty : 1 - duty;
}
