// Comes before every file of a native build. It declares what rewrite.py puts into the user's code.
#pragma once
#include <stdarg.h>
#include <stddef.h>
#include <stdint.h>

#undef INT64_C
#undef UINT64_C
#define INT64_C(value) value##LL
#define UINT64_C(value) value##ULL

#ifdef __cplusplus
extern "C" {
#endif

// An AVR's FILE.
typedef struct tremaux_file {
  int (*put)(char, struct tremaux_file *);
} tremaux_file;
extern tremaux_file *tremaux_stdout;
extern const int tremaux_int_bits;

int tremaux_printf(const char *format, ...);
int tremaux_vprintf(const char *format, va_list arguments);
int tremaux_sprintf(char *text, const char *format, ...);
int tremaux_vsprintf(char *text, const char *format, va_list arguments);
int tremaux_snprintf(char *text, size_t size, const char *format, ...);
int tremaux_vsnprintf(char *text, size_t size, const char *format, va_list arguments);
int tremaux_sscanf(const char *text, const char *format, ...);
int tremaux_puts(const char *text);
int tremaux_putchar(int byte);
char *tremaux_ltoa(int32_t value, char *text, int base);
char *tremaux_ultoa(uint32_t value, char *text, int base);
int tremaux_rand(void);
void tremaux_srand(uint32_t seed);
__attribute__((noreturn)) void tremaux_exit(int status);
__attribute__((noreturn)) void tremaux_abort(void);
__attribute__((noreturn)) void tremaux_assert_failed(const char *file, int line);
void tremaux_reboot(void);
void tremaux_between_loops(void);

#ifdef __cplusplus
}

namespace tremaux {

#ifdef __AVR__
typedef uint16_t Unsigned;
typedef float Double;
#else
typedef uint32_t Unsigned;
typedef double Double;
#endif

template <bool, class>
struct If {};
template <class T>
struct If<true, T> {
  typedef T Type;
};

// Stands for the 8 in `high << 8`. On an AVR that has 16 bits, so a high byte's top bit is a sign.
enum Eight { EIGHT = 8 };
enum EightAfterRead { EIGHT_AFTER_READ = 8 };

template <class T>
constexpr typename If<__is_integral(T) && sizeof(T) <= 2 && !__is_same(T, uint16_t), int16_t>::Type
operator<<(T value, Eight) {
  return int16_t(unsigned(value) << 8);
}

template <class T>
constexpr typename If<__is_integral(T) && sizeof(T) <= 4, int16_t>::Type operator<<(
    T value, EightAfterRead) {
  return int16_t(unsigned(value) << 8);
}

// Converts to anything, as the Arduino IDE's -fpermissive lets a value do.
struct Loose {
  intptr_t bits;
  template <class T>
  operator T() const {
    return (T)bits;
  }
};

template <class T>
Loose loose(T value) {
  return {(intptr_t)value};
}

}  // namespace tremaux

// -fpermissive also allows `heading += 1` on an enum.
#define TREMAUX_ENUM_ASSIGNMENT(assign, op)                               \
  template <class E, class = typename tremaux::If<__is_enum(E), E>::Type, \
            class = decltype(E() + 0)>                                    \
  E &operator assign(E &left, int right) {                                \
    return left = E(left op right);                                       \
  }
TREMAUX_ENUM_ASSIGNMENT(+=, +);
TREMAUX_ENUM_ASSIGNMENT(-=, -);
TREMAUX_ENUM_ASSIGNMENT(%=, %);
TREMAUX_ENUM_ASSIGNMENT(|=, |);
TREMAUX_ENUM_ASSIGNMENT(&=, &);
TREMAUX_ENUM_ASSIGNMENT(^=, ^);
#endif
