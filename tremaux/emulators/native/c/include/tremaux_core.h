// What the sketch's side of the Arduino API asks of the core, which runs on this computer.
//
// The two sides are compiled for different processors, so each type here has one size on both. A
// pointer is converted on its way through. What it points to is not.
#pragma once
#include <stdbool.h>
#include <stdint.h>

#ifdef __AVR__
typedef float tremaux_real;
#define TREMAUX_SERIAL_BUFFER 64
#else
typedef double tremaux_real;
#define TREMAUX_SERIAL_BUFFER 256
#endif

#ifdef __cplusplus
extern "C" {
#endif

__attribute__((noreturn)) void tremaux_exit(void);
__attribute__((noreturn)) void tremaux_fail(const char *cause);
void tremaux_reboot(void);
void tremaux_between_loops(void);
void tremaux_interrupts(uint8_t enabled);
uint8_t tremaux_interrupts_enabled(void);
void tremaux_wait_us(tremaux_real us);
void tremaux_sleep(void);
void tremaux_yield(void);

// As realloc(). A size of 0 frees.
void *tremaux_allocate(void *block, uint32_t size);
uint32_t tremaux_free_heap(void);

// As vsnprintf(), but without the first `skip` letters.
int32_t tremaux_format(char *text, uint32_t size, uint32_t skip, const char *format,
                       const void *arguments);
int32_t tremaux_scan(const char *text, const char *format, const void *arguments);
char *tremaux_digits(char *text, uint64_t value, uint8_t base, uint8_t ten);
char *tremaux_fixed_point(char *text, tremaux_real value, int8_t width, uint8_t places);
int64_t tremaux_parse_whole(const char *text, uint8_t base, int32_t *length);
tremaux_real tremaux_parse_real(const char *text, int32_t *length);

uint32_t tremaux_pulse_in(uint8_t pin, uint8_t level, uint32_t timeout_us, bool counts_loops);
void tremaux_tone(uint8_t pin, uint32_t hz, uint32_t ms);
void tremaux_no_tone(uint8_t pin);
// Sends bytes to a chain of LEDs, at 800 kHz.
void tremaux_bitstream(uint8_t pin, const uint8_t *bytes, uint16_t size);
bool tremaux_servo_attach(uint8_t pin);
void tremaux_servo_pulse(uint8_t pin, int32_t pulse_us);
// Counts the edges of a quadrature encoder, as a chip's pulse counter does. `a` names the counter.
void tremaux_counter_start(uint8_t a, uint8_t b);
int64_t tremaux_counter_edges(uint8_t a);

// Ports 0 to 3 are Serial to Serial3. Any other is claimed.
uint8_t tremaux_serial_claim(void);
void tremaux_serial_set_pin(uint8_t port, bool is_tx, uint8_t pin);
void tremaux_serial_open(uint8_t port, uint32_t baud);
void tremaux_serial_close(uint8_t port);
int32_t tremaux_serial_available(uint8_t port);
int32_t tremaux_serial_read(uint8_t port, bool keeps);
int32_t tremaux_serial_room(uint8_t port);
void tremaux_serial_write(uint8_t port, uint8_t byte);
void tremaux_serial_flush(uint8_t port);
void tremaux_console_write(uint8_t byte);

// Packed, as it is on an AVR.
typedef struct __attribute__((packed)) {
  uint32_t clock_hz, timeout_us;
  uint8_t number;  // 1 for Wire, 2 for Wire1, or 0
  uint8_t sda, scl;
  bool is_begun, timed_out;
} tremaux_bus;
void tremaux_i2c_set_pin(tremaux_bus *bus, bool is_sda, uint8_t pin);
void tremaux_i2c_set_clock(tremaux_bus *bus, uint32_t hz);
uint32_t tremaux_i2c_clock(tremaux_bus *bus);
// Returns what endTransmission() does.
uint8_t tremaux_i2c_transfer(tremaux_bus *bus, uint8_t address, bool reading, uint8_t *bytes,
                             uint8_t size);

typedef struct __attribute__((packed)) {
  uint32_t clock_hz;
  uint8_t sck, mosi, miso, mode;
  bool lsb_first, is_begun;
} tremaux_spi;
// `in` may be null.
void tremaux_spi_transfer(const tremaux_spi *bus, const uint8_t *out, uint8_t *in, uint32_t size);

bool tremaux_eeprom_begin(uint32_t size);
bool tremaux_eeprom_commit(void);
uint32_t tremaux_eeprom_length(void);
uint8_t tremaux_eeprom_read(int32_t address);
void tremaux_eeprom_write(int32_t address, uint8_t value);
void tremaux_flash_read(uint32_t address, void *bytes, uint32_t size);
void tremaux_flash_write(uint32_t address, const void *bytes, uint32_t size);

#ifdef __cplusplus
}
#endif
