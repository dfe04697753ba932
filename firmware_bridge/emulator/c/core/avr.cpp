// An ATmega328P or ATmega2560: its ports, timers, ADC, pin interrupts and watchdog.
//
// The registers are plain memory, since sketches keep pointers to them. A write is found by
// comparing them with a copy, at the next basic block.
#include <avr/wdt.h>

#include "machine.h"

namespace tremaux {
namespace {

constexpr int REGISTER_COUNT = 0x130;
alignas(8) uint8_t io[REGISTER_COUNT], known[REGISTER_COUNT];
bool registers_used, ports_watched;

// A register's name gives its address in this file.
#undef _SFR_MEM8
#undef _SFR_MEM16
#define _SFR_MEM8(address) (address)
#define _SFR_MEM16(address) (address)

struct Timer {
  int control, counter, compare, capture, mask, flags, vector;
  bool wide;
  int8_t pins[3];
};

#ifdef __AVR_ATmega2560__
// The port and bit of each pin.
constexpr char PORTS[] = "EEEEGEHHHHBBBBJJHHDDDDAAAAAAAACCCCCCCCDGGGLLLLLLLLBBBBFFFFFFFFKKKKKKKK";
constexpr char BITS[] = "0145533456456710103210012345677654321072107654321032100123456701234567";
constexpr Timer TIMERS[] = {
    {TCCR0A, TCNT0, OCR0A, 0, TIMSK0, TIFR0, TIMER0_COMPA_vect_num, false, {13, 4, -1}},
    {TCCR1A, TCNT1, OCR1A, ICR1, TIMSK1, TIFR1, TIMER1_COMPA_vect_num, true, {11, 12, -1}},
    {TCCR2A, TCNT2, OCR2A, 0, TIMSK2, TIFR2, TIMER2_COMPA_vect_num, false, {10, 9, -1}},
    {TCCR3A, TCNT3, OCR3A, ICR3, TIMSK3, TIFR3, TIMER3_COMPA_vect_num, true, {5, 2, 3}},
    {TCCR4A, TCNT4, OCR4A, ICR4, TIMSK4, TIFR4, TIMER4_COMPA_vect_num, true, {6, 7, 8}},
    {TCCR5A, TCNT5, OCR5A, ICR5, TIMSK5, TIFR5, TIMER5_COMPA_vect_num, true, {46, 45, 44}}};
constexpr int INT_PINS[] = {21, 20, 19, 18, 2, 3}, ARDUINO_INTS[] = {4, 5, 0, 1, 2, 3};
constexpr char CHANGE_PORTS[] = "BJK";
constexpr int SERVO_TIMER = 5, BANDGAP = 30;
#else
constexpr char PORTS[] = "DDDDDDDDBBBBBBCCCCCC", BITS[] = "01234567012345012345";
constexpr Timer TIMERS[] = {
    {TCCR0A, TCNT0, OCR0A, 0, TIMSK0, TIFR0, TIMER0_COMPA_vect_num, false, {6, 5, -1}},
    {TCCR1A, TCNT1, OCR1A, ICR1, TIMSK1, TIFR1, TIMER1_COMPA_vect_num, true, {9, 10, -1}},
    {TCCR2A, TCNT2, OCR2A, 0, TIMSK2, TIFR2, TIMER2_COMPA_vect_num, false, {11, 3, -1}}};
constexpr int INT_PINS[] = {2, 3}, ARDUINO_INTS[] = {0, 1};
constexpr char CHANGE_PORTS[] = "BCD";
constexpr int SERVO_TIMER = 1, BANDGAP = 14;
#endif
constexpr int TIMER_COUNT = sizeof TIMERS / sizeof *TIMERS;
constexpr int INT_COUNT = sizeof INT_PINS / sizeof *INT_PINS;

// How a timer's counter runs: it was at 0 at `origin`. Times are in CPU cycles.
struct Count {
  int64_t origin;
  uint32_t divider, top;
  bool up_and_down, pwm, clears;
  uint32_t period() const { return up_and_down ? max(1u, 2 * top) : top + 1; }
} counts[TIMER_COUNT];

int64_t cycles() { return (now - booted) * 2 / 125; }
Nanos duration(int64_t cycles) { return (cycles * 125 + 1) / 2; }

void put(int address, uint8_t value) { io[address] = known[address] = value; }
void put_bits(int address, int mask, bool on) {
  io[address] = on ? io[address] | mask : io[address] & ~mask;
  known[address] = on ? known[address] | mask : known[address] & ~mask;
}
bool written(int address, int size = 1) { return memcmp(io + address, known + address, size); }
void accept(int address, int size = 1) { memcpy(known + address, io + address, size); }
uint32_t value_of(int address, bool wide) { return io[address] | (wide ? io[address + 1] << 8 : 0); }

// The address of a port's PIN register. DDR and PORT follow it.
int port_address(char port) {
  return port <= 'G' ? 0x20 + 3 * (port - 'A') : 0x100 + 3 * (port - 'H' - (port > 'I'));
}
int port_of(int pin) { return port_address(PORTS[pin]); }
int mask_of(int pin) { return 1 << (BITS[pin] - '0'); }

void sync_ports() {
  for (int pin = 0; pin < NUM_DIGITAL_PINS; pin++) {
    int port = port_of(pin), mask = mask_of(pin);
    if (written(port) && io[port] & mask) io[port + 2] ^= mask;  // writing to PIN toggles
  }
  for (int pin = 0; pin < NUM_DIGITAL_PINS; pin++) io[port_of(pin)] = known[port_of(pin)];
  for (int pin = 0; pin < NUM_DIGITAL_PINS; pin++) {
    int port = port_of(pin), mask = mask_of(pin);
    if (!(((io[port + 1] ^ known[port + 1]) | (io[port + 2] ^ known[port + 2])) & mask)) continue;
    bool output = io[port + 1] & mask, latch = io[port + 2] & mask;
    set_pin(pin, output ? MODE_OUTPUT : latch ? MODE_PULLUP : MODE_INPUT, latch);
  }
  accept(0x20, 0x15), accept(0x100, 12);
}

uint32_t position(const Count &count, const Timer &timer) {
  if (!count.divider) return known[timer.counter] | (timer.wide ? known[timer.counter + 1] << 8 : 0);
  uint32_t tick = (cycles() - count.origin) / count.divider % count.period();
  return tick > count.top ? count.period() - tick : tick;
}

void show_counter(const Timer &timer, uint32_t value) {
  put(timer.counter, value);
  if (timer.wide) put(timer.counter + 1, value >> 8);
}

Count read_settings(int index) {
  static constexpr uint16_t DIVIDERS[2][8] = {{0, 1, 8, 64, 256, 1024},
                                              {0, 1, 8, 32, 64, 128, 256, 1024}};
  const Timer &timer = TIMERS[index];
  int b = io[timer.control + 1], mode = (io[timer.control] & 3) | (b >> 1 & (timer.wide ? 12 : 4));
  uint32_t a = value_of(timer.compare, timer.wide), capture = value_of(timer.capture, true);
  Count count = {0, DIVIDERS[index == 2][b & 7]};
  if (timer.wide) {
    const uint32_t tops[] = {0xFFFF,  255, 511,     1023, a,       255,    511,     1023,
                             capture, a,   capture, a,    capture, 0xFFFF, capture, a};
    count.top = tops[mode], count.clears = mode == 4 || mode == 12;
    count.up_and_down = (mode >= 1 && mode <= 3) || (mode >= 8 && mode <= 11);
  } else {
    count.top = mode == 2 || mode >= 5 ? a : 255, count.clears = mode == 2;
    count.up_and_down = mode == 1 || mode == 5;
  }
  count.pwm = mode && !count.clears;
  return count;
}

void plan_interrupt(const Count &count, int vector, bool enabled, uint32_t tick) {
  if (!enabled) cancel_interrupt(vector);
  if (!enabled || !count.divider || tick > count.period()) return clear_alarm(vector);
  int64_t period = int64_t(count.period()) * count.divider;
  int64_t since = cycles() - count.origin - int64_t(tick) * count.divider;
  int64_t next = cycles() + period - (since % period + period) % period;
  set_alarm(vector, booted + duration(next), duration(period));
}

void sync_timer(int index) {
  const Timer &timer = TIMERS[index];
  int width = 1 + timer.wide, channels = timer.wide ? 3 : 2;
  if (index == 0 && (io[TCCR0B] & 7) != 3) {
    warn("The sketch changes Timer0's rate, which on the board also changes millis() and delay(). "
         "Only --emulator avr shows that.");
  }
  Count &count = counts[index], old = count;
  bool moved = written(timer.counter, width);
  uint32_t at = moved ? value_of(timer.counter, timer.wide) : position(old, timer);
  count = read_settings(index);
  bool same = !moved && count.divider == old.divider && count.period() == old.period();
  count.origin = same ? old.origin : cycles() - int64_t(at) * count.divider;
  show_counter(timer, at);
  accept(timer.control, 2), accept(timer.compare, channels * width), accept(timer.mask);
  if (timer.wide) accept(timer.capture, 2);

  for (int channel = 0; channel < channels; channel++) {
    uint32_t compare = value_of(timer.compare + channel * width, timer.wide);
    if (channel < 2) {
      plan_interrupt(count, timer.vector + channel, io[timer.mask] & 2 << channel, compare + 1);
    }
    int pin = timer.pins[channel], output = io[timer.control] >> (6 - 2 * channel) & 3;
    if (pin < 0) continue;
    if (output >= 2) {
      double duty = count.pwm && count.top ? double(compare) / count.top : 0;
      set_duty(pin, output == 2 ? duty : 1 - duty);
    } else if (pins[pin].modulated) {
      stop_pwm(pin);
    }
  }
  plan_interrupt(count, timer.vector + 2, io[timer.mask] & 1 && !count.clears, count.period());
}

bool timer_written(const Timer &timer) {
  return written(timer.control, timer.wide ? 14 : 5) || written(timer.mask);
}

int sample(int channel) {
  if (channel == BANDGAP) return 1023 * 1.1 / (5 * wiring_analog(SUPPLY_PIN, now));
  if (channel >= NUM_ANALOG_INPUTS) return 0;
  double share = wiring_analog(A0 + channel, now);
  if ((io[ADMUX] >> 6) >= 2) share *= 5 / (io[ADMUX] >> 6 == 3 && A0 > 14 ? 2.56 : 1.1);
  return min(1023, int(share * 1023 + 0.5));
}

Nanos conversion_time() { return duration(13 * max(2, 1 << (io[ADCSRA] & 7))); }

int conversion_result;

void start_conversion();

void finish_conversion() {
  int value = io[ADMUX] & _BV(ADLAR) ? conversion_result << 6 : conversion_result;
  put(ADCL, value), put(ADCH, value >> 8);
  put_bits(ADCSRA, _BV(ADIF), !(io[ADCSRA] & _BV(ADIE)));
  if (io[ADCSRA] & _BV(ADIE)) raise_interrupt(ADC_vect_num);
  io[ADCSRA] & _BV(ADATE) ? start_conversion() : put_bits(ADCSRA, _BV(ADSC), false);
}

void start_conversion() {
  conversion_result = sample((io[ADMUX] & 31) + (io[ADCSRB] & 8));
  set_alarm(ADC_vect_num, now + conversion_time(), 0, finish_conversion);
}

void sync_adc() {
  bool starts = io[ADCSRA] & ~known[ADCSRA] & _BV(ADSC);
  put(ADCSRA, (io[ADCSRA] | (known[ADCSRA] & _BV(ADSC))) & ~_BV(ADIF));
  if (starts) start_conversion();
}

void sync_external_interrupts() {
  accept(EIMSK), accept(EICRA, 2);
  for (int number = 0; number < INT_COUNT; number++) {
    static constexpr uint8_t TRIGGERS[] = {FALLING, CHANGE, FALLING, RISING};
    Pin &pin = pins[INT_PINS[number]];
    bool enabled = io[EIMSK] >> number & 1;
    pin.trigger = enabled ? TRIGGERS[value_of(EICRA, true) >> 2 * number & 3] : 0;
    pin.interrupt = INT0_vect_num + number;
    enabled ? wiring_note_read(INT_PINS[number]) : cancel_interrupt(pin.interrupt);
  }
}

void bite() {
  if (!(io[WDTCSR] & _BV(WDIE))) {
    warn("The watchdog reset the board.");
    reboot();
  }
  if (io[WDTCSR] & _BV(WDE)) put_bits(WDTCSR, _BV(WDIE), false);
  raise_interrupt(WDT_vect_num);
}

void feed_watchdog() {
  put(WDTCSR, io[WDTCSR] & ~_BV(WDCE));
  Nanos period = 16 * MILLISECOND << ((io[WDTCSR] & 7) | (io[WDTCSR] >> 2 & 8));
  bool on = io[WDTCSR] & (_BV(WDE) | _BV(WDIE));
  set_alarm(WDT_vect_num, on ? now + period : NEVER, period, bite);
}

bool find_timer(int pin, int &index, int &channel) {
  for (index = 0; index < TIMER_COUNT; index++) {
    for (channel = 0; channel < 3; channel++) {
      if (TIMERS[index].pins[channel] == pin) return true;
    }
  }
  return false;
}

bool servos_attached;
uint8_t analog_reference = DEFAULT;

}  // namespace

volatile uint8_t &status_register = io[SREG];

// As the Arduino core leaves the chip: every timer in 8-bit PWM at a 64th of the clock.
void chip_boot() {
  for (int index = 0; index < TIMER_COUNT; index++) {
    io[TIMERS[index].control] = index ? 1 : 3;
    io[TIMERS[index].control + 1] = index == 2 ? 4 : 3;
    sync_timer(index);
  }
  put(ADCSRA, _BV(ADEN) | 7), put(TWBR, 72);
}

bool chip_ports_changed() {
  if (!ports_watched) return false;
  return __builtin_memcmp(io + 0x20, known + 0x20, 0x15) ||
         (NUM_DIGITAL_PINS > 20 && __builtin_memcmp(io + 0x100, known + 0x100, 12));
}

void chip_sync() {
  if (!registers_used) return;
  if (chip_ports_changed()) sync_ports();
  known[SREG] = io[SREG];
  uint64_t differences = 0;
  for (int address = 0x30; address < REGISTER_COUNT; address += 8) {
    uint64_t is, was;
    __builtin_memcpy(&is, io + address, 8), __builtin_memcpy(&was, known + address, 8);
    differences |= is ^ was;
  }
  if (!differences) return;
  if (written(ADCSRA)) sync_adc();
  for (int index = 0; index < TIMER_COUNT; index++) {
    if (timer_written(TIMERS[index])) sync_timer(index);
  }
  if (written(EIMSK) || written(EICRA, 2)) sync_external_interrupts();
  if (written(WDTCSR)) feed_watchdog();
  accept(0x35, 0x100 - 0x35), accept(0x10C, REGISTER_COUNT - 0x10C);
}

void chip_show_pin(int pin, bool level_changed) {
  if (pin >= NUM_DIGITAL_PINS) return;
  int port = port_of(pin), mask = mask_of(pin);
  put_bits(port, mask, pins[pin].level);
  put_bits(port + 1, mask, pins[pin].mode == MODE_OUTPUT);
  put_bits(port + 2, mask, pins[pin].latch);
  for (int group = 0; level_changed && io[PCICR] && group < 3; group++) {
    int enable = PORTS[pin] == 'J' ? mask << 1 : mask;
    if (PORTS[pin] == CHANGE_PORTS[group] && io[PCICR] >> group & 1 && io[PCMSK0 + group] & enable) {
      wiring_note_read(pin);
      raise_interrupt(PCINT0_vect_num + group);
    }
  }
}

// The Servo library takes a timer out of PWM mode.
void chip_servo_attached(int) {
  servos_attached = true;
  io[TIMERS[SERVO_TIMER].control] = 0, io[TIMERS[SERVO_TIMER].control + 1] = 2;
  sync_timer(SERVO_TIMER);
}

void chip_yield(Nanos until) { wait_until(until); }
void chip_preempt() {}

uint32_t twi_clock_hz() { return F_CPU / (16 + 2 * io[TWBR] * (1 << 2 * (io[TWSR] & 3))); }
void set_twi_clock_hz(uint32_t hz) { put(TWBR, (F_CPU / max(hz, 1u) - 16) / 2); }

}  // namespace tremaux

using namespace tremaux;

extern "C" {

volatile uint8_t *tremaux_register(int address) {
  registers_used = true;
  spend(0);
  if (address < 0x35 || (address >= 0x100 && address < 0x10C)) ports_watched = true;
  for (int index = 0; index < TIMER_COUNT; index++) {
    const Timer &timer = TIMERS[index];
    if (address == timer.counter) show_counter(timer, position(counts[index], timer));
  }
  look_again();
  return io + address;
}

volatile uint8_t *tremaux_input_register(int address) {
  volatile uint8_t *pointer = tremaux_register(address);
  static bool noted[REGISTER_COUNT];
  for (int pin = 0; !noted[address] && pin < NUM_DIGITAL_PINS; pin++) {
    if (port_of(pin) == address) wiring_note_port_read(pin);
  }
  noted[address] = true;
  return pointer;
}

uint8_t digitalPinToPort(uint8_t pin) { return pin < NUM_DIGITAL_PINS ? PORTS[pin] - '@' : 0; }
uint8_t digitalPinToBitMask(uint8_t pin) { return pin < NUM_DIGITAL_PINS ? mask_of(pin) : 0; }

volatile uint8_t *tremaux_port_register(uint8_t port, int offset) {
  int address = port_address('@' + constrain(port, 1, 12));
  return offset ? tremaux_register(address + offset) : tremaux_input_register(address);
}

int tremaux_attach_vector(int vector, void (*function)(), int nests) {
  handlers[vector] = plain_handler(function, nests);
  return 0;
}

void attachInterrupt(uint8_t interrupt, void (*function)(), int trigger) {
  spend();
  if (interrupt >= INT_COUNT) {
    return warn("attachInterrupt() was given a pin or number that has no interrupt on this board.");
  }
  int number = ARDUINO_INTS[interrupt], control = EICRA + number / 4, shift = 2 * (number % 4);
  handlers[INT0_vect_num + number] = plain_handler(function);
  io[control] = (io[control] & ~(3 << shift)) | (trigger & 3) << shift;
  io[EIMSK] |= 1 << number;
  sync_external_interrupts();
}

void detachInterrupt(uint8_t interrupt) {
  spend();
  if (interrupt < INT_COUNT) io[EIMSK] &= ~(1 << ARDUINO_INTS[interrupt]);
  sync_external_interrupts();
}

void analogReference(uint8_t reference) { analog_reference = reference; }

int analogRead(uint8_t pin) {
  spend(2 * CALL_TIME);
  put(ADMUX, analog_reference << 6);
  int value = sample((pin >= A0 ? pin - A0 : pin) % NUM_ANALOG_INPUTS);
  wait_until(now + conversion_time());
  return value;
}

void analogWrite(uint8_t pin, int value) {
  pinMode(pin, OUTPUT);
  int index, channel;
  if (value == 0 || value == 255) return digitalWrite(pin, value);
  if (!find_timer(pin, index, channel)) {
    warn("analogWrite() on pin %d, which has no PWM: it is only ever fully on or off.", pin);
    return digitalWrite(pin, value >= 128);
  }
  if (servos_attached && index == SERVO_TIMER) {
    warn("analogWrite() does not work on pin %d, since the Servo library has taken its timer.", pin);
  }
  spend();
  const Timer &timer = TIMERS[index];
  int compare = timer.compare + channel * (1 + timer.wide);
  io[timer.control] |= 0x80 >> 2 * channel;
  io[compare] = value;
  // In 8-bit PWM, the chip masks the high bits of what is written.
  if (timer.wide) io[compare + 1] = counts[index].top == 255 ? 0 : value >> 8;
  if (timer_written(timer)) sync_timer(index);
}

void tremaux_release_pwm(uint8_t pin) {
  int index, channel;
  if (find_timer(pin, index, channel)) put_bits(TIMERS[index].control, 0xC0 >> 2 * channel, false);
  pins[pin].modulated = false;
}

void wdt_reset() {
  spend(BLOCK_TIME);
  feed_watchdog();
}

void wdt_enable(uint8_t period) {
  io[WDTCSR] = _BV(WDE) | (period & 7) | (period & 8) << 2;
  wdt_reset();
}

void wdt_disable() {
  io[WDTCSR] = 0;
  wdt_reset();
}

}  // extern "C"
