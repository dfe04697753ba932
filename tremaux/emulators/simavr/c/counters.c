// A stopped timer keeps its count, and goes on from there. simavr's own goes back to 0.
#include "processor.h"

// With what simavr does on a read of the count, and on a write to the register with the divider.
typedef struct {
  const AtmegaTimer *timer;
  avr_io_read_t read;
  avr_io_write_t write;
  void *read_argument, *write_argument;
} Counter;
static Counter counters[6];

static int is_running(const AtmegaTimer *timer) { return avr->data[timer->control + 1] & 7; }

static uint8_t on_read(avr_t *avr, avr_io_addr_t address, void *argument) {
  const Counter *counter = argument;
  if (!is_running(counter->timer)) return avr->data[address];
  return counter->read(avr, address, counter->read_argument);
}

static void on_control(avr_t *avr, avr_io_addr_t address, uint8_t value, void *argument) {
  const Counter *counter = argument;
  const AtmegaTimer *timer = counter->timer;
  int was_running = is_running(timer);
  uint8_t low = on_read(avr, timer->counter, argument);  // which leaves both bytes in memory
  counter->write(avr, address, value, counter->write_argument);
  if (was_running || !is_running(timer) || !atmega_value(avr->data, timer, timer->counter)) return;
  int index = AVR_DATA_TO_IO(timer->counter);
  avr->io[index].w.c(avr, timer->counter, low, avr->io[index].w.param);
}

void wire_counters(void) {
  for (int number = 0; number < chip->timer_count; number++) {
    const AtmegaTimer *timer = &chip->timers[number];
    int count = AVR_DATA_TO_IO(timer->counter), control = AVR_DATA_TO_IO(timer->control + 1);
    counters[number] = (Counter){timer, avr->io[count].r.c, avr->io[control].w.c,
                                 avr->io[count].r.param, avr->io[control].w.param};
    avr->io[count].r.c = on_read, avr->io[control].w.c = on_control;
    avr->io[count].r.param = avr->io[control].w.param = &counters[number];
  }
}
