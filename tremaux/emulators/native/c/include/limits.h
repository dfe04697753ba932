// The board's limits, which go with the types that rewrite.py narrows.
#pragma once
#include_next <limits.h>

#undef LONG_MAX
#undef LONG_MIN
#undef ULONG_MAX
#define LONG_MAX 2147483647
#define LONG_MIN (-LONG_MAX - 1)
#define ULONG_MAX 4294967295U

#ifdef __AVR__
#undef INT_MAX
#undef INT_MIN
#undef UINT_MAX
#define INT_MAX 32767
#define INT_MIN (-INT_MAX - 1)
#define UINT_MAX 65535U
#endif
