#pragma once
#include <avr/interrupt.h>

static inline void tremaux_leave_block(const uint8_t *enabled) { tremaux_interrupts(*enabled); }

#define ATOMIC_RESTORESTATE tremaux_interrupts_enabled()
#define ATOMIC_FORCEON 1
#define NONATOMIC_RESTORESTATE tremaux_interrupts_enabled()
#define NONATOMIC_FORCEOFF 0
#define TREMAUX_BLOCK(inside, after)                                                \
  for (uint8_t tremaux_after __attribute__((cleanup(tremaux_leave_block))) = after, \
                             tremaux_once = (tremaux_interrupts(inside), 1);        \
       tremaux_once; tremaux_once = 0)
#define ATOMIC_BLOCK(after) TREMAUX_BLOCK(0, after)
#define NONATOMIC_BLOCK(after) TREMAUX_BLOCK(1, after)
