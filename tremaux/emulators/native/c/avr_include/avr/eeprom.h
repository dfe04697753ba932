#pragma once
#include <EEPROM.h>

inline void eeprom_read_block(void *to, const void *from, size_t size) {
  for (size_t i = 0; i < size; i++) ((uint8_t *)to)[i] = EEPROM.read((uintptr_t)from + i);
}

inline void eeprom_update_block(const void *from, void *to, size_t size) {
  for (size_t i = 0; i < size; i++) EEPROM.update((uintptr_t)to + i, ((const uint8_t *)from)[i]);
}

#define eeprom_write_block eeprom_update_block
#define eeprom_is_ready() 1
#define eeprom_busy_wait() ((void)0)
#define TREMAUX_STORED(name, Type)                                                             \
  inline Type eeprom_read_##name(const void *at) {                                             \
    Type value;                                                                                \
    return EEPROM.get((uintptr_t)at, value);                                                   \
  }                                                                                            \
  inline void eeprom_update_##name(void *at, Type value) { EEPROM.put((uintptr_t)at, value); } \
  inline void eeprom_write_##name(void *at, Type value) { EEPROM.put((uintptr_t)at, value); }
TREMAUX_STORED(byte, uint8_t);
TREMAUX_STORED(word, uint16_t);
TREMAUX_STORED(dword, uint32_t);
TREMAUX_STORED(float, float);
