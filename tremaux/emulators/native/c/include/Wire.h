#pragma once
#include <Arduino.h>

#if defined(__AVR__) || defined(ARDUINO_ARCH_STM32)
#define BUFFER_LENGTH 32
#else
#define BUFFER_LENGTH 128
#define I2C_BUFFER_LENGTH 128
#endif
#define WIRE_HAS_END 1
#ifdef __AVR__
#define WIRE_HAS_TIMEOUT 1
#endif

// Every TwoWire is a master on the robot's one bus. Only `Wire` is held to that bus's pins.
class TwoWire : public Stream {
 public:
  constexpr TwoWire(int = 0, int = 0) {}
  bool begin(int sda = -1, int scl = -1, uint32_t hz = 0);
  bool end() { return begun_ = false, true; }
  bool setPins(int sda, int scl) { return setSDA(sda) && setSCL(scl); }
  bool setSDA(int pin, tremaux::Here = {});
  bool setSCL(int pin, tremaux::Here = {});
  void setClock(uint32_t hz);
  uint32_t getClock();

  void setWireTimeout(uint32_t us = 25000, bool = false) { timeout_us_ = us, timed_out_ = false; }
  bool getWireTimeoutFlag() { return timed_out_; }
  void clearWireTimeoutFlag() { timed_out_ = false; }
  void setTimeOut(uint16_t ms) { timeout_us_ = 1000 * ms; }
#ifdef ARDUINO_ARCH_RP2040
  void setTimeout(uint32_t ms = 25, bool = false) { timeout_us_ = 1000 * ms; }
#endif

  void beginTransmission(int address);
  uint8_t endTransmission(bool stop = true, tremaux::Here = {});
  uint8_t requestFrom(int address, int size, int stop = true, tremaux::Here = {});
  uint8_t requestFrom(int address, int size, uint32_t start, uint8_t start_size, int stop) {
    beginTransmission(address);
    while (start_size--) write(uint8_t(start >> 8 * start_size));
    endTransmission(false);
    return requestFrom(address, size, stop);
  }
  size_t write(uint8_t byte) override;
  TREMAUX_WRITE_OVERLOADS
  int available() override;
  int read() override;
  int peek() override;
  template <class Function>
  void onReceive(Function) {}
  template <class Function>
  void onRequest(Function) {}

 private:
  int transfer(bool reading, size_t size);
  uint8_t sending_[BUFFER_LENGTH] = {}, received_[BUFFER_LENGTH] = {};
  int sda_ = SDA, scl_ = SCL;
  int address_ = 0, sending_size_ = 0, received_size_ = 0, next_ = 0;
  bool begun_ = false, timed_out_ = false;
  uint32_t clock_hz_ = 100000;
#ifdef __AVR__
  uint32_t timeout_us_ = 0;
#else
  uint32_t timeout_us_ = 50000;
#endif
};

extern TwoWire Wire, Wire1;
