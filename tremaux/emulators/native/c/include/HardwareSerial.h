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
  template <class... Rest>
  void begin(uint32_t baud = 115200, Rest...) {
    open(baud);
  }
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
  void setRx(int) {}
  void setTx(int) {}
  void setRX(int) {}
  void setTX(int) {}
  void setRxBufferSize(size_t) {}
  void setTxBufferSize(size_t) {}
  void setDebugOutput(bool) {}

 protected:
  void open(uint32_t baud);

 private:
  friend struct tremaux::Uart;
  tremaux::ByteQueue received_, sending_;
  uint64_t byte_time_ = 0, next_sent_ = 0;
};

extern HardwareSerial Serial;
#if !defined(__AVR_ATmega328P__)
extern HardwareSerial Serial1, Serial2, Serial3;
#endif
