#pragma once
#include "Stream.h"

#ifdef __AVR__
#define SERIAL_RX_BUFFER_SIZE 64
#else
#define SERIAL_RX_BUFFER_SIZE 256
#endif
#define SERIAL_TX_BUFFER_SIZE SERIAL_RX_BUFFER_SIZE
#define SERIAL_8N1 6

namespace tremaux {

struct Uart;
void console_write(uint8_t byte);

class ByteQueue {
 public:
  int size() const { return uint8_t(head_ - tail_); }
  uint8_t front() const { return bytes_[tail_]; }
  uint8_t pop() { return bytes_[tail_++]; }
  void push(uint8_t byte) { bytes_[head_++] = byte; }

 private:
  uint8_t bytes_[256] = {}, head_ = 0, tail_ = 0;
};

}  // namespace tremaux

class HardwareSerial : public Stream {
 public:
  constexpr HardwareSerial(int = 0, int = 0) {}
  void begin(uint32_t baud = 115200, uint32_t = 0, int rx = -1, int tx = -1, bool = false,
             uint32_t = 0, uint32_t = 0, tremaux::Here = {});
  void end();
  int available() override;
  int peek() override;
  int read() override;
  int availableForWrite() override;
  void flush() override;
  size_t write(uint8_t byte) override;
  TREMAUX_WRITE_OVERLOADS
  operator bool() const { return true; }
  bool opened() const { return byte_time_; }
  void setRx(int pin) { rx_ = uint8_t(pin); }
  void setTx(int pin) { tx_ = uint8_t(pin); }
  void setRX(int pin) { setRx(pin); }
  void setTX(int pin) { setTx(pin); }
  void setRxBufferSize(size_t) {}
  void setTxBufferSize(size_t) {}
  void setDebugOutput(bool) {}

 private:
  friend struct tremaux::Uart;
  tremaux::ByteQueue received_, sending_;
  uint64_t byte_time_ = 0, next_sent_ = 0;
  int16_t tx_ = -1, rx_ = -1;  // the board's own, until they are set
  bool lost_tx_ = false, lost_rx_ = false;
};

extern HardwareSerial Serial;
#if !defined(__AVR_ATmega328P__)
extern HardwareSerial Serial1, Serial2, Serial3;
#endif
