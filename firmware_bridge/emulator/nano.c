// An Arduino Nano in simavr, wired as on a UKMARSBOT. Python loads this as a shared library,
// and passes a `Pins` to and fro for each few milliseconds that it runs.
#include <avr_adc.h>
#include <avr_ioport.h>
#include <avr_uart.h>
#include <sim_avr.h>
#include <stdlib.h>

enum { HZ = 16000000, SUPPLY_MV = 5000, QUEUE = 4096 };
enum { PINB = 0x23, DDRB, PORTB, PIND = 0x29, DDRD, PORTD };
enum { TCCR1A = 0x80, OCR1AL = 0x88, OCR1BL = 0x8A };

// The same as _Pins in avr_board.py.
typedef struct {
  int32_t counts[2];    // in: where the left and right encoders are to be by the end
  int32_t dark[8];      // in: A0 to A7, in counts,
  int32_t light[2][8];  // and what D11 and D12 add to each while they are high
  int32_t rail_mv;      // in: the 5 V rail, which is the converter's reference
  double duties[2];     // out: the mean on D9 and D10, negative while D7 or D8 is high
  int32_t sent_length;  // out: what the UART sent
  uint8_t sent[256];
} Pins;

typedef struct {
  avr_t *avr;
  Pins *pins;
  int32_t counts[2];
  uint8_t queue[QUEUE];
  unsigned head, tail;
  int uart_full;
  avr_cycle_count_t end;
} Nano;

static void keep_quiet(avr_t *avr, const int level, const char *format, va_list arguments) {}

static void skip_sleep(avr_t *avr, avr_cycle_count_t cycles) {}

static avr_irq_t *uart(Nano *nano, int line) {
  return avr_io_getirq(nano->avr, AVR_IOCTL_UART_GETIRQ('0'), line);
}

static void feed_uart(Nano *nano) {
  while (!nano->uart_full && nano->tail != nano->head) {
    avr_raise_irq(uart(nano, UART_IRQ_INPUT), nano->queue[nano->tail++ % QUEUE]);
  }
}

static void on_uart_ready(avr_irq_t *irq, uint32_t value, void *nano) {
  ((Nano *)nano)->uart_full = 0;
}

static void on_uart_full(avr_irq_t *irq, uint32_t value, void *nano) {
  ((Nano *)nano)->uart_full = value;
}

static void on_uart_byte(avr_irq_t *irq, uint32_t value, void *nano) {
  Pins *pins = ((Nano *)nano)->pins;
  if (pins->sent_length < (int32_t)sizeof pins->sent) pins->sent[pins->sent_length++] = value;
}

static int is_high(Nano *nano, int port, int bit) {
  return (nano->avr->data[port] & nano->avr->data[port - 1]) >> bit & 1;  // and an output
}

static void on_conversion(avr_irq_t *irq, uint32_t value, void *context) {
  Nano *nano = context;
  union {
    avr_adc_mux_t mux;
    uint32_t bits;
  } request = {.bits = value};
  if (request.mux.kind != ADC_MUX_SINGLE) return;  // simavr has its own bandgap
  int channel = request.mux.src & 7, count = nano->pins->dark[channel];
  for (int i = 0; i < 2; i++) count += is_high(nano, PORTB, 3 + i) * nano->pins->light[i][channel];
  if (count > 1023) count = 1023;
  avr_raise_irq(avr_io_getirq(nano->avr, AVR_IOCTL_ADC_GETIRQ, ADC_IRQ_ADC0 + channel),
                (count * nano->pins->rail_mv + 1022) / 1023);
}

// A and B follow a Gray code. The clock pin carries A XOR B, and changes last.
static void show_encoder(Nano *nano, int wheel) {
  int phase = nano->counts[wheel] & 3;
  avr_irq_t *port = avr_io_getirq(nano->avr, AVR_IOCTL_IOPORT_GETIRQ('D'), 0);
  avr_raise_irq(port + 4 + wheel, phase == 1 || phase == 2);
  avr_raise_irq(port + 2 + wheel, phase & 1);
}

static double duty(Nano *nano, int wheel) {
  const uint8_t *data = nano->avr->data;
  double level = is_high(nano, PORTB, 1 + wheel);
  if (data[TCCR1A] & (wheel ? 0x20 : 0x80) && data[DDRB] >> (1 + wheel) & 1) {
    level = data[wheel ? OCR1BL : OCR1AL] / 255.0;
  }
  return (wheel ? is_high(nano, PORTB, 0) : is_high(nano, PORTD, 7)) ? -level : level;
}

// A timer ends each stretch, so that a sleeping processor does not skip past it.
static avr_cycle_count_t on_due(avr_t *avr, avr_cycle_count_t when, void *nano) {
  return 0;
}

// Set up what a reset undoes.
static void wire(Nano *nano) {
  uint32_t flags = 0;  // neither print what is sent nor sleep while waiting for input
  avr_ioctl(nano->avr, AVR_IOCTL_UART_SET_FLAGS('0'), &flags);
  nano->uart_full = 0;
  avr_irq_t *port = avr_io_getirq(nano->avr, AVR_IOCTL_IOPORT_GETIRQ('D'), 0);
  for (int pin = 2; pin <= 5; pin++) avr_raise_irq(port + pin, 0);
  for (int wheel = 0; wheel < 2; wheel++) show_encoder(nano, wheel);
}

Nano *nano_open(uint8_t *flash, uint32_t size, Pins *pins) {
  avr_global_logger_set(keep_quiet);
  avr_t *avr = avr_make_mcu_by_name("atmega328p");
  Nano *nano = calloc(1, sizeof *nano);
  if (!avr || !nano || avr_init(avr)) return NULL;
  nano->avr = avr;
  nano->pins = pins;
  avr->frequency = HZ;
  avr->vcc = avr->avcc = avr->aref = SUPPLY_MV;
  avr->sleep = skip_sleep;
  avr_loadcode(avr, flash, size, 0);
  avr_irq_register_notify(uart(nano, UART_IRQ_OUTPUT), on_uart_byte, nano);
  avr_irq_register_notify(uart(nano, UART_IRQ_OUT_XON), on_uart_ready, nano);
  avr_irq_register_notify(uart(nano, UART_IRQ_OUT_XOFF), on_uart_full, nano);
  avr_irq_register_notify(avr_io_getirq(avr, AVR_IOCTL_ADC_GETIRQ, ADC_IRQ_OUT_TRIGGER),
                          on_conversion, nano);
  wire(nano);
  return nano;
}

// Bytes that do not fit are lost, as on a real line.
void nano_receive(Nano *nano, const uint8_t *data, uint32_t size) {
  while (size-- && nano->head - nano->tail < QUEUE) nano->queue[nano->head++ % QUEUE] = *data++;
}

// Returns 0 if the processor has crashed.
int nano_run(Nano *nano, uint32_t microseconds) {
  avr_t *avr = nano->avr;
  Pins *pins = nano->pins;
  int32_t from[2] = {nano->counts[0], nano->counts[1]};
  int32_t by[2] = {pins->counts[0] - from[0], pins->counts[1] - from[1]};
  // Cut the time so finely that an encoder makes at most one edge in each stretch.
  int stretches = 4;
  for (int wheel = 0; wheel < 2; wheel++) {
    if (abs(by[wheel]) > stretches) stretches = abs(by[wheel]);
  }
  const avr_cycle_count_t start = nano->end, cycles = (uint64_t)microseconds * (HZ / 1000000);
  avr->vcc = avr->avcc = avr->aref = pins->rail_mv;
  pins->sent_length = 0;
  pins->duties[0] = pins->duties[1] = 0;
  for (int i = 1; i <= stretches; i++) {
    for (int wheel = 0; wheel < 2; wheel++) {
      int32_t count = from[wheel] + (int64_t)by[wheel] * i / stretches;
      if (count != nano->counts[wheel]) {
        nano->counts[wheel] = count;
        show_encoder(nano, wheel);
      }
    }
    feed_uart(nano);
    nano->end = start + cycles * i / stretches;
    if (avr->cycle < nano->end) avr_cycle_timer_register(avr, nano->end - avr->cycle, on_due, nano);
    while (avr->cycle < nano->end) {
      avr->run(avr);
      if (avr->state == cpu_Done || avr->state == cpu_Crashed) return 0;
    }
    for (int wheel = 0; wheel < 2; wheel++) pins->duties[wheel] += duty(nano, wheel) / stretches;
  }
  return 1;
}

void nano_reset(Nano *nano) {
  avr_reset(nano->avr);
  nano->end = nano->avr->cycle;
  nano->tail = nano->head;
  wire(nano);
}

// Trap the main loop in a jump to itself, as a bug would. Returns 0 if an interrupt is running.
int nano_hang(Nano *nano) {
  avr_t *avr = nano->avr;
  if (!avr->sreg[S_I]) return 0;
  avr->pc = avr->flashend - 1;
  avr->flash[avr->pc] = 0xFF;  // rjmp .-2
  avr->flash[avr->pc + 1] = 0xCF;
  avr->state = cpu_Running;
  return 1;
}

// The most RAM used so far: all but the longest stretch that was never written.
int nano_ram_used(Nano *nano) {
  int longest = 0, run = 0;
  for (int address = 0x100; address <= nano->avr->ramend; address++) {
    run = nano->avr->data[address] ? 0 : run + 1;
    if (run > longest) longest = run;
  }
  return nano->avr->ramend + 1 - 0x100 - longest;
}

void nano_close(Nano *nano) {
  avr_terminate(nano->avr);
  free(nano->avr);
  free(nano);
}
