// Flash takes no RAM, but any pointer can read it.
#pragma once
#include <stdint.h>
#include <string.h>

#ifdef __AVR__
#define PROGMEM __attribute__((section(".progmem")))
#define PSTR(text)                                     \
  (__extension__({                                     \
    static const char tremaux_text[] PROGMEM = (text); \
    &tremaux_text[0];                                  \
  }))
#else
#define PROGMEM
#define PSTR(text) (text)
#endif
#define PGM_P const char *
#define PGM_VOID_P const void *

#define pgm_read_byte(address) (*(const uint8_t *)(address))
#define pgm_read_dword(address) (*(const uint32_t *)(address))
#define pgm_read_float(address) (*(const float *)(address))
#define pgm_read_ptr(address) (*(void *const *)(address))
#define pgm_read_word(address) (*(const uint16_t *)(address))
#define pgm_read_byte_near pgm_read_byte
#define pgm_read_word_near pgm_read_word
#define pgm_read_dword_near pgm_read_dword
#define pgm_read_float_near pgm_read_float
#define pgm_read_ptr_near pgm_read_ptr

#define memcmp_P memcmp
#define memcpy_P memcpy
#define strcasecmp_P strcasecmp
#define strcat_P strcat
#define strchr_P strchr
#define strcmp_P strcmp
#define strcpy_P strcpy
#define strlen_P strlen
#define strncmp_P strncmp
#define strncpy_P strncpy
#define strstr_P strstr
#define printf_P printf
#define sprintf_P sprintf
#define snprintf_P snprintf
#define vsnprintf_P vsnprintf
