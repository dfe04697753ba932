// The serial port, for the record and a few words.
#pragma once

#include "config.h"

namespace console {

// The Serial object would take a kilobyte of flash and a tenth of the RAM.
#if !HAS_LINK && defined(__AVR__) && !defined(TREMAUX_NATIVE)

void begin() {
  UCSR0A = _BV(U2X0);
  UBRR0 = (F_CPU / 4 / BAUD - 1) / 2;
  UCSR0B = _BV(RXEN0) | _BV(TXEN0);
}

NOINLINE void write(char letter) {
  UDR0 = letter;
  while (!(UCSR0A & _BV(UDRE0))) continue;
}

bool takes(char wanted) { return UCSR0A & _BV(RXC0) && UDR0 == wanted; }

#else

void begin() { Serial.begin(BAUD); }
void write(char letter) { Serial.write(letter); }

// Whether that has come. Anything else is left for the link, if there is one.
bool takes(char wanted) {
  return (!HAS_LINK || Serial.peek() == wanted) && Serial.read() == wanted;
}

#endif

NOINLINE void write(const char *text) {
  while (*text) write(*text++);
}

}  // namespace console
