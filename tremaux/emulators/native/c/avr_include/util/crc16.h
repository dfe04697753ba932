#pragma once
#include <stdint.h>

static inline uint16_t tremaux_crc_low_first(uint16_t crc, uint8_t byte, uint16_t polynomial) {
  crc ^= byte;
  for (int i = 0; i < 8; i++) crc = crc & 1 ? crc >> 1 ^ polynomial : crc >> 1;
  return crc;
}

static inline uint16_t _crc_xmodem_update(uint16_t crc, uint8_t byte) {
  crc ^= byte << 8;
  for (int i = 0; i < 8; i++) crc = crc & 0x8000 ? crc << 1 ^ 0x1021 : crc << 1;
  return crc;
}

#define _crc16_update(crc, byte) tremaux_crc_low_first(crc, byte, 0xA001)
#define _crc_ccitt_update(crc, byte) tremaux_crc_low_first(crc, byte, 0x8408)
