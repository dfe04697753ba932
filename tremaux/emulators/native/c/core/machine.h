// The native processor: a simulated clock, interrupts and pins, under the Arduino API.
//
// Each basic block of the sketch moves the clock on, and each turn of a loop calls tremaux_tick. So
// interrupts come even in a loop that calls nothing.
#pragma once
#include <Arduino.h>

#include "memory.h"
#include "wiring.h"

extern "C" Nanos tremaux_now;
extern "C" void tremaux_tick(uint32_t nanos);
inline void *operator new(size_t, void *place) noexcept { return place; }

namespace tremaux {

constexpr Nanos MICROSECOND = 1000, MILLISECOND = 1000000, SECOND = 1000000000;

#ifdef __AVR__
constexpr bool IS_AVR = true;
#else
constexpr bool IS_AVR = false;
#endif
#ifdef ARDUINO_ARCH_ESP32
constexpr bool IS_ESP32 = true;
#else
constexpr bool IS_ESP32 = false;
#endif

// What things take: roughly as on a 16 MHz AVR, or on a 32-bit chip.
constexpr Nanos BLOCK_TIME = IS_AVR ? 350 : 50;
constexpr Nanos CALL_TIME = IS_AVR ? 3000 : 800;

constexpr Nanos &now = tremaux_now;
extern Nanos booted;

// Lets an API call take its time. Call it before touching any state: it also boots the machine.
void spend(Nanos time = CALL_TIME);
void wait_until(Nanos time);
// Waits for the next edge, alarm or slice, but not past `limit`.
void wait_for_event(Nanos limit = NEVER);
// Whether anything may happen within that time.
bool is_due(Nanos time);
void note_interrupt_mask();
// Has the next basic block look at registers, alarms and pending interrupts.
void request_service();

__attribute__((format(printf, 1, 2))) void warn(const char *format, ...);
[[noreturn]] __attribute__((format(printf, 1, 2))) void fail(const char *format, ...);
[[noreturn]] void reboot();
const char *here();  // "sketch.ino:12: ", for the start of a message, or ""

// The lowest number is served first.
constexpr int INTERRUPT_COUNT = 64;
struct Handler {  // for call_sketch
  void (*function)(void *);
  void *argument;
  bool nests;
};
extern Handler handlers[INTERRUPT_COUNT];
extern volatile uint8_t &status_register;  // bit 7 lets interrupts in
extern int interrupt_depth;
extern uint32_t interrupts_served;  // a change of task counts too
extern Nanos interrupt_time;        // spent in handlers so far, those of the serial ports included
void raise_interrupt(int number);
void cancel_interrupt(int number);
inline Handler plain_handler(void (*function)(), bool nests = false) {
  return {reinterpret_cast<void (*)(void *)>(function), nullptr, nests};
}

// An alarm shares its number with the interrupt that it raises, unless it has a `callback` of its
// own.
void set_alarm(int number, Nanos at, Nanos period = 0, void (*callback)() = nullptr);
inline void clear_alarm(int number) { set_alarm(number, NEVER); }

struct Counter {
  void update();
  int a, b, phase;
  int64_t edges;
};

struct Pin {
  uint8_t mode;
  bool latch, driven, input, level, modulated;
  double duty;
  uint8_t trigger;  // RISING, FALLING, CHANGE or 0
  uint8_t interrupt;
  Counter *counter;
};
extern Pin pins[PIN_COUNT];
void set_pin(int pin, int mode, bool latch);
void set_duty(int pin, double duty);
void stop_pwm(int pin);

// What differs between the chips: avr.cpp or chip32.cpp.
void chip_boot();
void chip_sync();
bool chip_ports_changed();
void chip_show_pin(int pin, bool level_changed);
void chip_servo_attached(int pin);
void chip_tone(int pin, uint32_t hz, uint32_t ms);
void chip_no_tone(int pin);
void chip_yield(Nanos until);  // waits, letting other tasks run
void chip_preempt();

void serial_catch_up();
void serial_drain();
// On a 32-bit chip, a pin belongs to whatever set it up last.
void serial_lose_pin(int pin);

}  // namespace tremaux
