#pragma once
#include "io.h"

enum {
  WDTO_15MS,
  WDTO_30MS,
  WDTO_60MS,
  WDTO_120MS,
  WDTO_250MS,
  WDTO_500MS,
  WDTO_1S,
  WDTO_2S,
  WDTO_4S,
  WDTO_8S
};

#ifdef __cplusplus
extern "C" {
#endif
void wdt_enable(uint8_t period);
void wdt_reset(void);
void wdt_disable(void);
#ifdef __cplusplus
}
#endif
