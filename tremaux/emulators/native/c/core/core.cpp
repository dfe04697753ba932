// The whole core as one unit, which compiles once for each board.
#include "machine.cpp"

#include "direct.cpp"
#include "faults.cpp"
#include "pins.cpp"
#include "serial.cpp"
#include "text.cpp"
#include "wire.cpp"
#ifdef ARDUINO_ARCH_ESP32
#include "chip32.cpp"
#include "esp32.cpp"
#include "tasks.cpp"
#elif defined(__AVR__)
#include "avr.cpp"
#else
#include "chip32.cpp"
#endif
