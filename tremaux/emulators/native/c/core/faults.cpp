// What the compiler's checks call, and what C++ needs of a library, so that most sketches link
// without libc++, which takes minutes to build.
#include "machine.h"

using namespace tremaux;

namespace {

// Each check's data starts with its place in the source.
struct Place {
  const char *file;
  uint32_t line, column;
};

void *allocate(size_t size) {
  void *memory = calloc(1, size ? size : 1);
  if (!memory) fail("it ran out of memory");
  return memory;
}

}  // namespace

extern "C" {

// The chip carries on, so this does too.
void __ubsan_handle_out_of_bounds(Place *place, uintptr_t) {
  static const Place *reported[5];
  static int count;
  for (const Place *known : reported) {
    if (known == place) return;
  }
  // A place lies among the sketch's variables, so an earlier overrun may have spoilt it.
  bool is_spoilt =
      llabs(intptr_t(place->file) - intptr_t(place)) > 1 << 22 || place->line > 1 << 20;
  if (count == 5 || is_spoilt) return;
  reported[count++] = place;
  warn("%s:%u: an index is outside its array. The board would use other memory than is used here.",
       place->file, place->line);
}

void __ubsan_handle_divrem_overflow(Place *place, uintptr_t, uintptr_t) {
  fail("%s:%u divides a whole number by zero%s", place->file, place->line,
       IS_AVR ? ". An AVR carries on with a wrong result: --emulator avr shows what follows" : "");
}

void __ubsan_handle_type_mismatch_v1(Place *place, uintptr_t) {
  fail("%s:%u uses a null pointer", place->file, place->line);
}

void __cxa_pure_virtual() { fail("it called a pure virtual function"); }

void tremaux_assert_failed(const char *file, int line) { fail("%s:%d: assert failed", file, line); }

void tremaux_abort() { fail("it called abort()"); }

}  // extern "C"

void *operator new(size_t size) { return allocate(size); }
void *operator new[](size_t size) { return allocate(size); }
void operator delete(void *memory) noexcept { free(memory); }
void operator delete[](void *memory) noexcept { free(memory); }
void operator delete(void *memory, size_t) noexcept { free(memory); }
void operator delete[](void *memory, size_t) noexcept { free(memory); }
