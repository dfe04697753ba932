#pragma once
#include <Arduino.h>

#ifndef sbi
#define sbi(name, n) ((name) |= _BV(n))
#endif
#ifndef cbi
#define cbi(name, n) ((name) &= ~_BV(n))
#endif
