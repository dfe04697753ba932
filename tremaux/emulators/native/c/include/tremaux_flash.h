// Carries a list of strings through a reset, in a partition of the flash.
#pragma once
#include <Arduino.h>

// Each string follows its length. Blank flash, in place of a length, ends the list.
class TremauxPartition {
 public:
  static constexpr uint32_t PREFERENCES = 0, FILES = 1 << 20;

  explicit TremauxPartition(uint32_t address) : at_(address) {}

  bool read(String &text) {
    uint32_t size;
    take(&size, sizeof size);
    if (size == BLANK) return false;
    text = "";
    text.reserve(size);
    for (char part[64]; size;) {
      const uint32_t count = size < sizeof part ? size : sizeof part;
      take(part, count), text.concat(part, count), size -= count;
    }
    return true;
  }

  void write(const String &text) {
    const uint32_t size = text.length();
    put(&size, sizeof size), put(text.c_str(), size);
  }

  void end() { put(&BLANK, sizeof BLANK); }

 private:
  static constexpr uint32_t BLANK = 0xFFFFFFFF;

  void take(void *bytes, uint32_t size) { tremaux_flash_read(at_, bytes, size), at_ += size; }
  void put(const void *bytes, uint32_t size) { tremaux_flash_write(at_, bytes, size), at_ += size; }

  uint32_t at_;
};
