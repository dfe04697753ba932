// The I2C master, and the EEPROM.
#include <EEPROM.h>
#include <Wire.h>

#include "machine.h"

using namespace tremaux;

TwoWire Wire, Wire1;
EEPROMClass EEPROM;

#ifdef __AVR__
namespace tremaux {
uint32_t twi_clock_hz();
void set_twi_clock_hz(uint32_t hz);
}  // namespace tremaux

void TwoWire::setClock(uint32_t hz) {
  spend();
  set_twi_clock_hz(hz);
}
uint32_t TwoWire::getClock() { return twi_clock_hz(); }
#else
void TwoWire::setClock(uint32_t hz) { clock_hz_ = constrain(hz, 1000u, 1000000u); }
uint32_t TwoWire::getClock() { return clock_hz_; }
#endif

static void check_bus_pin(const TwoWire *wire, const char *role, int pin, const uint8_t *bus_of) {
#ifdef ARDUINO_ARCH_RP2040
  int bus = wire == &Wire ? 1 : wire == &Wire1 ? 2 : 0;
  if (!bus || (pin >= 0 && pin < PIN_COUNT && bus_of[pin] == bus)) return;
  fail("%s: pin %d cannot be the %s of %s, so the Pico panics", processor_place(), pin, role,
       bus == 1 ? "Wire" : "Wire1");
#endif
}

bool TwoWire::setSDA(int pin, Here) {
  spend();
  check_bus_pin(this, "SDA", pin, wiring_board.sda_of_bus);
  return sda_ = pin, true;
}

bool TwoWire::setSCL(int pin, Here) {
  spend();
  check_bus_pin(this, "SCL", pin, wiring_board.scl_of_bus);
  return scl_ = pin, true;
}

bool TwoWire::begin(int sda, int scl, uint32_t hz) {
  spend();
  if (!IS_AVR && sda >= 0 && scl >= 0) sda_ = sda, scl_ = scl;
  begun_ = true;
  if (hz || IS_AVR) setClock(hz ? hz : 100000);
  return true;
}

// Waits as long as the transfer takes. A hung bus holds it until the timeout, if there is one.
int TwoWire::transfer(bool reading, size_t size) {
  spend(4 * CALL_TIME);
  if (!begun_) {
    warn("the sketch uses Wire before Wire.begin(), so no part answers.");
    return I2C_NACK;
  }
  Nanos limit = timeout_us_ ? now + timeout_us_ * MICROSECOND : NEVER;
  if (IS_AVR && !tremaux_interrupts_enabled()) {
    warn("%s: Wire is used %s, and %s, since it needs interrupts itself.", processor_place(),
         interrupt_depth ? "inside an interrupt" : "with interrupts off",
         timeout_us_ ? "times out" : "hangs");
    wait_until(limit);
    return timed_out_ = true, I2C_HUNG;
  }
  if (this == &Wire && !wiring_i2c_reaches(sda_, scl_)) return I2C_NACK;
  int status;
  while ((status = reading ? wiring_i2c_read(address_, received_, size, now)
                           : wiring_i2c_write(address_, sending_, size, now)) == I2C_HUNG) {
    if (now >= limit) return timed_out_ = true, status;
    wait_for_event(limit);
  }
  size_t bytes = status == I2C_ACK ? 1 + size : 1;
  wait_until(now + (9 * bytes + 2) * SECOND / getClock() + bytes * CALL_TIME);
  return status;
}

void TwoWire::beginTransmission(int address) { address_ = address & 0x7F, sending_size_ = 0; }

uint8_t TwoWire::endTransmission(bool, Here) {
  int status = transfer(false, sending_size_);
  sending_size_ = 0;
  return status == I2C_ACK ? 0 : status == I2C_NACK ? 2 : 5;
}

uint8_t TwoWire::requestFrom(int address, int size, int, Here) {
  address_ = address & 0x7F;
  size = constrain(size, 0, BUFFER_LENGTH);
  next_ = 0;
  return received_size_ = transfer(true, size) == I2C_ACK ? size : 0;
}

size_t TwoWire::write(uint8_t byte) {
  if (sending_size_ == BUFFER_LENGTH) return 0;
  sending_[sending_size_++] = byte;
  return 1;
}

int TwoWire::available() {
  spend(BLOCK_TIME);
  return received_size_ - next_;
}

int TwoWire::peek() { return available() ? received_[next_] : -1; }
int TwoWire::read() { return available() ? received_[next_++] : -1; }

// An ESP32 or a Pico edits a copy in RAM, which commit() saves.
#if defined(ARDUINO_ARCH_ESP32) || defined(ARDUINO_ARCH_RP2040)
static uint8_t copy[EEPROM_BYTES];
static int copy_size;

bool EEPROMClass::begin(size_t size) {
  spend();
  copy_size = min(size, sizeof copy);
  memcpy(copy, wiring_eeprom, copy_size);
  return true;
}

static bool in_copy(int address) {
  spend();
  if (address >= 0 && address < copy_size) return true;
  warn("the sketch uses more of the EEPROM than it asked for with EEPROM.begin().");
  return false;
}

uint8_t EEPROMClass::read(int address) { return in_copy(address) ? copy[address] : 0; }

void EEPROMClass::write(int address, uint8_t value) {
  if (in_copy(address)) copy[address] = value;
}

bool EEPROMClass::commit() {
  spend();
  for (int address = 0; address < copy_size; address++) wiring_store(address, copy[address]);
  return copy_size;
}

uint16_t EEPROMClass::length() { return copy_size; }
#elif defined(ARDUINO_ARCH_STM32)
// Every save erases a whole sector of flash, which takes an F411 about a second.
static uint8_t copy[E2END + 1];

void eeprom_buffer_fill() { spend(), memcpy(copy, wiring_eeprom, sizeof copy); }
uint8_t eeprom_buffered_read_byte(uint32_t address) { return copy[address & E2END]; }
void eeprom_buffered_write_byte(uint32_t address, uint8_t value) { copy[address & E2END] = value; }

void eeprom_buffer_flush() {
  spend();
  wait_until(now + SECOND);
  for (int address = 0; address <= E2END; address++) wiring_store(address, copy[address]);
}

bool EEPROMClass::begin(size_t) { return true; }

uint8_t EEPROMClass::read(int address) {
  eeprom_buffer_fill();
  return eeprom_buffered_read_byte(address);
}

void EEPROMClass::write(int address, uint8_t value) {
  static Nanos written_at;
  static int in_a_row;
  in_a_row = now - written_at < MILLISECOND ? in_a_row + 1 : 1;
  if (in_a_row == 5) {
    warn(
        "each byte written to an STM32's EEPROM erases its flash, which takes an F411 a second. "
        "Use eeprom_buffered_write_byte(), then one eeprom_buffer_flush().");
  }
  eeprom_buffer_fill();
  eeprom_buffered_write_byte(address, value);
  eeprom_buffer_flush();
  written_at = now;
}

bool EEPROMClass::commit() { return true; }
uint16_t EEPROMClass::length() { return E2END + 1; }
#else
static Nanos written_at;

static int ready(int address) {
  spend();
  wait_until(written_at);
  return address & E2END;
}

bool EEPROMClass::begin(size_t) { return true; }
uint8_t EEPROMClass::read(int address) { return wiring_eeprom[ready(address)]; }

void EEPROMClass::write(int address, uint8_t value) {
  wiring_store(ready(address), value);
  written_at = now + 3400 * MICROSECOND;
}

bool EEPROMClass::commit() { return true; }
uint16_t EEPROMClass::length() { return E2END + 1; }
#endif
