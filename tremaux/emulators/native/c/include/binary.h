// B0 to B11111111: each number of up to eight binary digits.
#pragma once

#define TREMAUX_DIGITS_1(name, value) name##0 = 2 * (value), name##1 = 2 * (value) + 1,
#define TREMAUX_DIGITS_2(name, value) \
  TREMAUX_DIGITS_1(name, value)       \
  TREMAUX_DIGITS_1(name##0, 2 * (value)) TREMAUX_DIGITS_1(name##1, 2 * (value) + 1)
#define TREMAUX_DIGITS_3(name, value) \
  TREMAUX_DIGITS_1(name, value)       \
  TREMAUX_DIGITS_2(name##0, 2 * (value)) TREMAUX_DIGITS_2(name##1, 2 * (value) + 1)
#define TREMAUX_DIGITS_4(name, value) \
  TREMAUX_DIGITS_1(name, value)       \
  TREMAUX_DIGITS_3(name##0, 2 * (value)) TREMAUX_DIGITS_3(name##1, 2 * (value) + 1)
#define TREMAUX_DIGITS_5(name, value) \
  TREMAUX_DIGITS_1(name, value)       \
  TREMAUX_DIGITS_4(name##0, 2 * (value)) TREMAUX_DIGITS_4(name##1, 2 * (value) + 1)
#define TREMAUX_DIGITS_6(name, value) \
  TREMAUX_DIGITS_1(name, value)       \
  TREMAUX_DIGITS_5(name##0, 2 * (value)) TREMAUX_DIGITS_5(name##1, 2 * (value) + 1)
#define TREMAUX_DIGITS_7(name, value) \
  TREMAUX_DIGITS_1(name, value)       \
  TREMAUX_DIGITS_6(name##0, 2 * (value)) TREMAUX_DIGITS_6(name##1, 2 * (value) + 1)
#define TREMAUX_DIGITS_8(name, value) \
  TREMAUX_DIGITS_1(name, value)       \
  TREMAUX_DIGITS_7(name##0, 2 * (value)) TREMAUX_DIGITS_7(name##1, 2 * (value) + 1)
enum { TREMAUX_DIGITS_8(B, 0) };
