#pragma once
#include <Arduino.h>

#ifndef E2END
#define E2END 1023
#endif

class EEPROMClass {
 public:
  struct Cell {
    EEPROMClass &eeprom;
    int address;
    operator uint8_t() const { return eeprom.read(address); }
    Cell &operator=(uint8_t value) { return eeprom.write(address, value), *this; }
    Cell &operator=(const Cell &other) { return *this = uint8_t(other); }
    Cell &operator+=(int by) { return *this = *this + by; }
    Cell &operator-=(int by) { return *this = *this - by; }
    Cell &operator|=(int bits) { return *this = *this | bits; }
    Cell &operator&=(int bits) { return *this = *this & bits; }
    void update(uint8_t value) { eeprom.update(address, value); }
  };

  bool begin(size_t size = 0) { return tremaux_eeprom_begin(size); }
  bool commit() { return tremaux_eeprom_commit(); }
  void end() { commit(); }
  uint16_t length() { return tremaux_eeprom_length(); }
  uint8_t read(int address) { return tremaux_eeprom_read(address); }
  void write(int address, uint8_t value) { tremaux_eeprom_write(address, value); }
  void update(int address, uint8_t value) {
    if (read(address) != value) write(address, value);
  }
  Cell operator[](int address) { return {*this, address}; }

  template <class T>
  T &get(int address, T &value) {
    for (size_t i = 0; i < sizeof value; i++) ((uint8_t *)&value)[i] = read(address + i);
    return value;
  }
  template <class T>
  const T &put(int address, const T &value) {
    for (size_t i = 0; i < sizeof value; i++) update(address + i, ((const uint8_t *)&value)[i]);
    return value;
  }

#ifdef ARDUINO_ARCH_ESP32
#define TREMAUX_STORED(Name, Type) \
  Type read##Name(int address) {   \
    Type value;                    \
    return get(address, value);    \
  }                                \
  size_t write##Name(int address, Type value) { return sizeof put(address, value); }
  TREMAUX_STORED(Byte, uint8_t);
  TREMAUX_STORED(Bool, bool);
  TREMAUX_STORED(Short, int16_t);
  TREMAUX_STORED(UShort, uint16_t);
  TREMAUX_STORED(Int, int32_t);
  TREMAUX_STORED(UInt, uint32_t);
  TREMAUX_STORED(Long, int32_t);
  TREMAUX_STORED(ULong, uint32_t);
  TREMAUX_STORED(Float, float);
#endif
};

extern EEPROMClass EEPROM;

#ifdef ARDUINO_ARCH_STM32
extern "C" {
void eeprom_buffer_fill();
void eeprom_buffer_flush();
uint8_t eeprom_buffered_read_byte(uint32_t address);
void eeprom_buffered_write_byte(uint32_t address, uint8_t value);
}
#endif
