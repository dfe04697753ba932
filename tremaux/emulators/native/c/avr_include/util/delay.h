#pragma once

#define _delay_us(us) tremaux_wait_us(us)
#define _delay_ms(ms) tremaux_wait_us(1000.0 * (ms))
