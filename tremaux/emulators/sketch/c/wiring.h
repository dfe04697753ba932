// The emulator's end of the wires: how a processor, native or in simavr, meets the circuit.
//
// The circuit is in Python, at the other end of stdin and stdout (see ../../child.py). Time runs
// in slices. Python sends the inputs of a slice before it starts, and hears of the outputs when it
// ends. Within a slice, only a ping, a bus transfer or an unforeseen analogue reading waits for it.
#pragma once
#include <stddef.h>
#include <stdint.h>

#ifdef __cplusplus
extern "C" {
#endif

typedef uint64_t Nanos;  // on the circuit's clock
#define NEVER UINT64_MAX

enum { PIN_COUNT = 128, NO_PIN = 255, EEPROM_BYTES = 4096 };
enum { SUPPLY_PIN = PIN_COUNT };  // reads the ADC's reference, as a share of 5 V
enum { MODE_INPUT, MODE_OUTPUT, MODE_PULLUP, MODE_PULLDOWN };
enum { I2C_HUNG = -1, I2C_NACK, I2C_ACK };

extern uint8_t wiring_eeprom[EEPROM_BYTES];
// The chip's memory, from which traced variables are read. The processor sets it.
extern const uint8_t *wiring_memory;

// What the board's pins share, from the table in robot/description/boards.py.
typedef struct {
  struct {
    uint8_t tx, rx;
  } serial[4];
  // Each counts from 1, and is 0 if the pin has none.
  uint8_t pwm_channel[PIN_COUNT], interrupt_line[PIN_COUNT];
  uint8_t sda_of_bus[PIN_COUNT], scl_of_bus[PIN_COUNT];
} Board;
extern Board wiring_board;

// Returns the time at which the processor starts.
Nanos wiring_open(void);
// When wiring_play must next be called.
Nanos wiring_due(void);
void wiring_play(Nanos now);

void wiring_mode(int pin, int mode, Nanos now);
void wiring_write(int pin, double level, Nanos now);  // 0 to 1: a level or a PWM duty
void wiring_servo(int pin, double pulse_us, Nanos now);
void wiring_tone(int pin, double hz, Nanos now);  // a square wave, or none at 0
// Bytes for a chain of LEDs, in place of their pulses.
void wiring_bitstream(int pin, const uint8_t *data, size_t size, Nanos now);
// A serial port takes its pins, or gives them back. Meanwhile their mode and level do nothing.
void wiring_serial_pin(int pin, int is_tx, int is_taken, Nanos now);
void wiring_note_read(int pin);
void wiring_note_port_read(int pin);       // read with the rest of its port, so perhaps not meant
double wiring_analog(int pin, Nanos now);  // a share of the ADC's reference
// If set, it gives an emitter's level at the instant of a reading, in place of its mean.
extern double (*wiring_emitter_level)(int pin, double mean);
// Whether a part acts on each edge of the pin, so that a mean level will not do.
int wiring_needs_edges(int pin);
// The transfers that follow are by a master on these pins. With NO_PIN it is on the main bus.
void wiring_i2c_use(int sda, int scl, Nanos now);
int wiring_i2c_write(int address, const uint8_t *data, size_t size, Nanos now);
int wiring_i2c_read(int address, uint8_t *data, size_t size, Nanos now);
typedef struct {
  uint8_t sck, mosi, miso;
  uint8_t mode;  // twice the clock's polarity, plus its phase
  uint8_t lsb_first;
  uint32_t hz;
} SpiMaster;
// With the parts whose chip select is low. `in` may be NULL or `out`. The caller takes the time.
void wiring_spi(const SpiMaster *master, const uint8_t *out, uint8_t *in, size_t size, Nanos now);
void wiring_store(int address, uint8_t value);  // in the EEPROM
// The flash also outlasts a reset. It is 0xFF wherever nothing has been written.
void wiring_read_flash(size_t address, void *bytes, size_t size);
void wiring_write_flash(size_t address, const void *bytes, size_t size);

void wiring_send(uint8_t byte);
int wiring_receive(void);  // -1 if the host has sent no more

// For programs written against tremaux.h, which have no pins.
void wiring_drive(double left, double right, Nanos now);
double wiring_sense(const char *name, Nanos now);
int32_t wiring_count(int wheel, Nanos now);

void wiring_report_ram(int bytes);
void wiring_warn(const char *text);
void wiring_withdraw(const char *text);  // a warning that is no longer true
// A warning that starts with the place and the pin's name. It is dropped if the pin is not wired.
void wiring_pin_fault(int pin, const char *text);
__attribute__((noreturn)) void wiring_restart(Nanos now);  // as a new process
__attribute__((noreturn)) void wiring_end(void);
__attribute__((noreturn)) void wiring_fail(const char *text);

// The processor supplies these.
void processor_input(int pin, int level);
void processor_slice_ends(Nanos now);
const char *processor_place(void);  // the user's file:line that is being run, or ""
void processor_hang(void);
void processor_measure_ram(void);

#ifdef __cplusplus
}
#endif
