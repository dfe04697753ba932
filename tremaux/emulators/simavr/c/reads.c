// Finds which pins a program reads. The chip only ever reads a whole port.
#include <string.h>

#include "processor.h"

int opcode_at(avr_flashaddr_t address) {
  return address < avr->flashend ? avr->flash[address] | avr->flash[address + 1] << 8 : 0;
}

// Which bits of a port the program is reading, told from how it tests them. 0 if that is not plain.
static int tested_bits(void) {
  int load = opcode_at(avr->pc), loaded = load >> 4 & 31;
  if ((load & 0xFD00) == 0x9900) return 1 << (load & 7);                // SBIC, SBIS
  int test = opcode_at(avr->pc + ((load & 0xFE0F) == 0x9000 ? 4 : 2));  // LDS has two words
  int first = test >> 4 & 31, second = (test & 15) | (test >> 5 & 16);
  if ((test & 0xFC00) == 0x2000 && (first == loaded) != (second == loaded)) {  // AND
    return avr->data[first == loaded ? second : first];
  }
  if ((test & 0xF000) == 0x7000 && (first | 16) == loaded) {  // ANDI
    return (test >> 4 & 0xF0) | (test & 15);
  }
  return (test & 0xFC08) == 0xFC00 && first == loaded ? 1 << (test & 7) : 0;  // SBRC, SBRS
}

// What simavr does on a read of a port, and the pin of each of its bits.
typedef struct {
  avr_io_read_t read;
  void *argument;
  int8_t pins[8];
  int was_read;
} Port;
static Port ports['L' + 1];

static uint8_t on_port_read(avr_t *avr, avr_io_addr_t address, void *argument) {
  Port *port = argument;
  int bits = tested_bits(),
      pin = bits && !(bits & (bits - 1)) ? port->pins[__builtin_ctz(bits)] : -1;
  if (pin >= 0) {
    if (!(avr->data[address + 1] & bits)) wiring_note_read(pin);
  } else if (!port->was_read) {
    port->was_read = 1;
    for (int bit = 0; bit < 8; bit++) {
      if (port->pins[bit] >= 0) wiring_note_port_read(port->pins[bit]);
    }
  }
  return port->read(avr, address, port->argument);
}

void watch_port_reads(int pin) {
  Port *port = &ports[(int)chip->ports[pin]];
  int index = AVR_DATA_TO_IO(atmega_port(chip->ports[pin]));
  if (!port->read) {
    *port = (Port){avr->io[index].r.c, avr->io[index].r.param};
    memset(port->pins, -1, sizeof port->pins);
    avr->io[index].r.c = on_port_read, avr->io[index].r.param = port;
  }
  port->pins[chip->bits[pin] - '0'] = pin;
}
