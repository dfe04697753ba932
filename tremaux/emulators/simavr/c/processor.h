#pragma once
#include <sim_avr.h>
#include <sim_io.h>

#include "wiring.h"

extern avr_t *avr;
Nanos now(void);
avr_io_t *peripheral(const char *kind);
void wire_twi(void);
