// Counts from encoders with two channels or one. A whole cycle is always four counts.
#pragma once

#include "board.h"

namespace encoders {

#if ENCODER_CHANNELS

class Encoder {
 public:
  volatile int8_t direction = 1;  // one channel has no direction, so odometry.h supplies it

  explicit Encoder(const EncoderPins &pins)
      : a_(pins.a), b_(ENCODER_CHANNELS == 2 ? pins.b : pins.a), aIsXor_(pins.aIsXor) {}

  // Decode the Gray code into a phase of 0 to 3. It is safe to call when no pin has changed.
  IN_HANDLER void edge() {
    const bool b = b_.high();
    const bool odd = ENCODER_CHANNELS == 2 && (aIsXor_ ? a_.high() : a_.high() != b);
    const uint8_t phase = (odd != b) << 1 | odd, step = (phase - phase_) & 3;
    phase_ = phase;
    if (ENCODER_CHANNELS == 2 && step & 1) count_ = count_ + (step == 1 ? 1 : -1);
    if (ENCODER_CHANNELS == 1 && step) count_ = count_ + 2 * direction;
  }

  int32_t count() const {
    noInterrupts();
    const int32_t count = count_;
    interrupts();
    return count;
  }

  void begin(const EncoderPins &pins, void (*handler)()) {
    const uint8_t mode = pins.aIsXor ? INPUT : INPUT_PULLUP;  // a bare sensor may only pull down
    pinMode(pins.a, mode);
    if (ENCODER_CHANNELS == 2) pinMode(pins.b, mode);
    edge();
    count_ = 0;
    board::watch(pins.a, handler);
    if (ENCODER_CHANNELS == 2 && !pins.aIsXor) board::watch(pins.b, handler);
  }

 private:
  board::FastPin a_, b_;
  const bool aIsXor_;
  uint8_t phase_ = 0;
  volatile int32_t count_ = 0;
};

Encoder both[2] = {Encoder(ENCODERS[0]), Encoder(ENCODERS[1])};

void IRAM_ATTR leftEdge() { both[0].edge(); }
void IRAM_ATTR rightEdge() { both[1].edge(); }

void checkEdges() {
  leftEdge();
  rightEdge();
}

int32_t count(uint8_t side) { return both[side].count(); }
void setDirection(uint8_t side, bool up) { both[side].direction = up ? 1 : -1; }

void begin() {
  both[0].begin(ENCODERS[0], leftEdge);
  both[1].begin(ENCODERS[1], rightEdge);
}

#else

void checkEdges() {}
int32_t count(uint8_t) { return 0; }
void setDirection(uint8_t, bool) {}
void begin() {}

#endif

}  // namespace encoders
