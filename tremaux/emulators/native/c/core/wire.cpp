// The I2C master, the EEPROM and the flash.
#include <EEPROM.h>

#include "machine.h"

using namespace tremaux;

#ifdef __AVR__
namespace tremaux {
uint32_t twi_clock_hz();
void set_twi_clock_hz(uint32_t hz);
}  // namespace tremaux

void tremaux_i2c_set_clock(tremaux_bus *, uint32_t hz) {
  spend();
  set_twi_clock_hz(hz);
}
uint32_t tremaux_i2c_clock(tremaux_bus *) { return twi_clock_hz(); }
#else
void tremaux_i2c_set_clock(tremaux_bus *bus, uint32_t hz) {
  bus->clock_hz = constrain(hz, 1000u, 1000000u);
}
uint32_t tremaux_i2c_clock(tremaux_bus *bus) { return bus->clock_hz; }
#endif

void tremaux_i2c_set_pin(tremaux_bus *bus, bool is_sda, uint8_t pin) {
  spend();
#ifdef ARDUINO_ARCH_RP2040
  const uint8_t *bus_of = is_sda ? wiring_board.sda_of_bus : wiring_board.scl_of_bus;
  if (bus->number && (pin >= PIN_COUNT || bus_of[pin] != bus->number)) {
    fail("%spin %d cannot be the %s of %s, so the Pico panics", here(), pin, is_sda ? "SDA" : "SCL",
         bus->number == 1 ? "Wire" : "Wire1");
  }
#endif
  (is_sda ? bus->sda : bus->scl) = pin;
}

// Waits as long as the transfer takes. A hung bus holds it until the timeout, if there is one.
static int transfer(tremaux_bus &bus, int address, bool reading, uint8_t *data, size_t size) {
  spend(4 * CALL_TIME);
  if (!bus.is_begun) {
    warn("the sketch uses Wire before Wire.begin(), so no part answers.");
    return I2C_NACK;
  }
  Nanos limit = bus.timeout_us ? now + bus.timeout_us * MICROSECOND : NEVER;
  if (IS_AVR && !tremaux_interrupts_enabled()) {
    warn("%s: Wire is used %s, and %s, since it needs interrupts itself.", processor_place(),
         interrupt_depth ? "inside an interrupt" : "with interrupts off",
         bus.timeout_us ? "times out" : "hangs");
    wait_until(limit);
    return bus.timed_out = true, I2C_HUNG;
  }
  wiring_i2c_use(bus.sda, bus.scl, now);
  int status;
  while ((status = reading ? wiring_i2c_read(address, data, size, now)
                           : wiring_i2c_write(address, data, size, now)) == I2C_HUNG) {
    if (now >= limit) return bus.timed_out = true, status;
    wait_for_event(limit);
  }
  size_t bytes = status == I2C_ACK ? 1 + size : 1;
  wait_until(now + (9 * bytes + 2) * SECOND / tremaux_i2c_clock(&bus) + bytes * CALL_TIME);
  return status;
}

uint8_t tremaux_i2c_transfer(tremaux_bus *bus, uint8_t address, bool reading, uint8_t *bytes,
                             uint8_t size) {
  int status = transfer(*bus, address & 0x7F, reading, bytes, size);
  return status == I2C_ACK ? 0 : status == I2C_NACK ? 2 : 5;
}

void tremaux_flash_read(uint32_t address, void *bytes, uint32_t size) {
  spend(), wiring_read_flash(address, bytes, size);
}

void tremaux_flash_write(uint32_t address, const void *bytes, uint32_t size) {
  spend(), wiring_write_flash(address, bytes, size);
}

// An ESP32 or a Pico edits a copy in RAM, which commit() saves.
#if defined(ARDUINO_ARCH_ESP32) || defined(ARDUINO_ARCH_RP2040)
static uint8_t copy[EEPROM_BYTES];
static int copy_size;

bool tremaux_eeprom_begin(uint32_t size) {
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

uint8_t tremaux_eeprom_read(int32_t address) { return in_copy(address) ? copy[address] : 0; }

void tremaux_eeprom_write(int32_t address, uint8_t value) {
  if (in_copy(address)) copy[address] = value;
}

bool tremaux_eeprom_commit() {
  spend();
  for (int address = 0; address < copy_size; address++) wiring_store(address, copy[address]);
  return copy_size;
}

uint32_t tremaux_eeprom_length() { return copy_size; }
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

bool tremaux_eeprom_begin(uint32_t) { return true; }

uint8_t tremaux_eeprom_read(int32_t address) {
  eeprom_buffer_fill();
  return eeprom_buffered_read_byte(address);
}

void tremaux_eeprom_write(int32_t address, uint8_t value) {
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

bool tremaux_eeprom_commit() { return true; }
uint32_t tremaux_eeprom_length() { return E2END + 1; }
#else
static Nanos written_at;

static int ready(int address) {
  spend();
  wait_until(written_at);
  return unsigned(address) % (E2END + 1);
}

bool tremaux_eeprom_begin(uint32_t) { return true; }
uint8_t tremaux_eeprom_read(int32_t address) { return wiring_eeprom[ready(address)]; }

void tremaux_eeprom_write(int32_t address, uint8_t value) {
  wiring_store(ready(address), value);
  written_at = now + (IS_AVR ? 3400 : 20) * MICROSECOND;
}

bool tremaux_eeprom_commit() { return true; }
uint32_t tremaux_eeprom_length() { return E2END + 1; }
#endif
