// A bus with nothing on it. Libraries for I2C parts often include it.
#pragma once
#include <Arduino.h>

#define SPI_HAS_TRANSACTION 1
#define SPI_MODE0 0
#define SPI_MODE1 1
#define SPI_MODE2 2
#define SPI_MODE3 3
#define SPI_LSBFIRST LSBFIRST
#define SPI_MSBFIRST MSBFIRST
enum { SPI_CLOCK_DIV2, SPI_CLOCK_DIV4, SPI_CLOCK_DIV8, SPI_CLOCK_DIV16, SPI_CLOCK_DIV32 };

struct SPISettings {
  SPISettings(uint32_t = 0, int = 0, int = 0) {}
};

struct SPIClass {
  template <class... Pins>
  void begin(Pins...) {}
  void end() {}
  void beginTransaction(SPISettings) {}
  void endTransaction() {}
  void setBitOrder(int) {}
  void setDataMode(int) {}
  void setClockDivider(int) {}
  uint8_t transfer(uint8_t) { return 0; }
  uint16_t transfer16(uint16_t) { return 0; }
  void transfer(void *bytes, size_t size) { memset(bytes, 0, size); }
  void transferBytes(const uint8_t *, uint8_t *in, size_t size) { transfer(in, in ? size : 0); }
};

inline SPIClass SPI;
