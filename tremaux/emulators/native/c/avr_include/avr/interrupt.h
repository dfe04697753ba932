#pragma once
#include "io.h"

#ifdef __cplusplus
extern "C" {
#endif
int tremaux_attach_vector(int vector, void (*function)(void), int nests);
#ifdef __cplusplus
}
#endif

#define sei() tremaux_interrupts(1)
#define cli() tremaux_interrupts(0)

#define ISR_BLOCK 0
#define ISR_NOBLOCK 1
#define ISR(vector, ...) TREMAUX_ISR(vector, __VA_ARGS__ + 0)
#define SIGNAL(vector) ISR(vector)
#define EMPTY_INTERRUPT(vector) \
  ISR(vector) {}
#define TREMAUX_ISR(vector, nests)                                 \
  void vector##_isr(void);                                         \
  __attribute__((constructor)) static void vector##_attach(void) { \
    tremaux_attach_vector(vector##_num, vector##_isr, nests);      \
  }                                                                \
  void vector##_isr(void)
