// The flash, in which a project keeps its map. A write only clears bits, and an erase sets them.
#include "device.h"

namespace tremaux::cube {
namespace {

constexpr uint32_t KB = 1024;

class Flash : public DeviceWith<FLASH_TypeDef> {
 public:
  Flash() : DeviceWith(FLASH_R_BASE) { r.CR = FLASH_CR_LOCK; }

  void power_up(uint32_t size) { wiring_read_flash(0, bytes_, size_ = size); }

  void program(uint32_t offset, uint32_t size, uint32_t value) {
    if (offset + size > size_)
      return refuse(FLASH_SR_WRPERR, "it writes past the end of the flash");
    if (!(r.CR & FLASH_CR_PG)) return refuse(FLASH_SR_PGSERR, LOCKED);
    uint32_t old = 0, given = value & UINT32_MAX >> (32 - 8 * size);
    memcpy(&old, bytes_ + offset, size);
    bool needs_erase = family == TREMAUX_F2_F4 ? given & ~old : given && !is_blank(offset, size);
    const char *not_erased = "it writes to flash that it has not erased";
    if (needs_erase && family != TREMAUX_F2_F4) return refuse(FLASH_SR_PGPERR, not_erased);
    if (needs_erase) warn("%s%s, so a wrong value is kept.", here(), not_erased);
    old &= given;
    memcpy(bytes_ + offset, &old, size);
    wiring_write_flash(offset, bytes_ + offset, size);
    stall((family == TREMAUX_F1 ? 26 * size : family == TREMAUX_L4 ? 41 : 16) * MICROSECOND);
  }

  void write(uint32_t offset, uint32_t value) override {
    switch (offset) {
      case AT(FLASH_TypeDef, KEYR):
        if (r.KEYR == FLASH_KEY1 && value == FLASH_KEY2) r.CR &= ~FLASH_CR_LOCK;
        break;
      case AT(FLASH_TypeDef, SR): value = r.SR & ~value; break;
      case AT(FLASH_TypeDef, CR):
        if (r.CR & FLASH_CR_LOCK)
          return value & FLASH_CR_STRT ? refuse(FLASH_SR_PGSERR, LOCKED) : void();
        if (value & FLASH_CR_STRT) erase(value);
        value &= ~FLASH_CR_STRT;
    }
    Device::write(offset, value);
  }

 private:
  static constexpr const char *LOCKED = "it changes the flash before HAL_FLASH_Unlock()";

  bool is_blank(uint32_t offset, uint32_t size) const {
    while (size && bytes_[offset] == 0xFF) offset++, size--;
    return !size;
  }

  void refuse(uint32_t error, const char *mistake) {
    r.SR |= error;
    warn("%s%s, which fails.", here(), mistake);
  }

  void erase(uint32_t control) {
    uint32_t start, size = family == TREMAUX_F1 && size_ <= 128 * KB ? KB : 2 * KB, ms = 22;
    if (family == TREMAUX_F1) {
      start = (r.AR - FLASH_BASE) & -size;
    } else if (family == TREMAUX_L4) {
      start = field(control, FLASH_CR_PNB) * size + (control & FLASH_CR_BKER ? size_ / 2 : 0);
    } else {  // four sectors of 16 KB, one of 64, and the rest of 128
      uint32_t sector = field(control, FLASH_CR_SNB);
      size = (sector < 4 ? 16 : sector == 4 ? 64 : 128) * KB;
      start = sector < 4 ? sector * size : sector == 4 ? size : (sector - 4) * size;
      ms = sector < 4 ? 250 : sector == 4 ? 550 : 1000;
    }
    if (!start || control & FLASH_CR_MER)
      fail("%sit erases the flash that holds its own code", here());
    if (start >= size_) return refuse(FLASH_SR_WRPERR, "it erases past the end of the flash");
    memset(bytes_ + start, 0xFF, size);
    wiring_write_flash(start, bytes_ + start, size);
    stall(ms * MILLISECOND);
  }

  uint8_t *const bytes_ = tremaux_memory + FLASH_BASE;
  uint32_t size_ = 0;
} flash;

// `cause` is its flag in RCC->CSR, which the circuit's EEPROM carries through the reset.
[[noreturn]] void reset_chip(uint32_t cause) {
  wiring_store(0, cause >> 24);
  reboot();
}

}  // namespace
}  // namespace tremaux::cube
