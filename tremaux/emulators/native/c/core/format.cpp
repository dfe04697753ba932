// Numbers to text and back, for arguments that have the chip's sizes.
#include "machine.h"

using namespace tremaux;

namespace {

constexpr int INT_BYTES = IS_AVR ? 2 : 4, MAX_TEXT = 4096;

// What follows a call's `...`, in the chip's memory.
struct Arguments {
  uint32_t next;

  template <class T>
  T take(int size = sizeof(T)) {
    T value = 0;
    if (!IS_AVR) next = (next + size - 1) & -size;
    memcpy(&value, tremaux_memory + next, size);
    return next += size, value;
  }
  int64_t whole(int size) {
    return int64_t(take<uint64_t>(size) << (64 - 8 * size)) >> (64 - 8 * size);
  }
  char *pointer() { return static_cast<char *>(tremaux_pointer(take<uint32_t>(INT_BYTES))); }
};

// Reads past a length such as `l`, and gives the size of a whole number that has it.
int read_length(const char *&format) {
  int longs = 0, shorts = 0;
  for (; *format && strchr("hlLzjt", *format); format++) {
    longs += *format == 'j' ? 2 : *format == 'l', shorts += *format == 'h';
  }
  return longs ? 4 * min(longs, 2) : shorts ? (shorts > 1 ? 1 : 2) : INT_BYTES;
}

// Formats the one conversion that starts after a %, with this computer's snprintf.
int convert(char *text, int room, const char *&format, Arguments &arguments) {
  char host[64] = "%", *end = host + 1;
  for (; *format && strchr("0123456789.*-+ #", *format) && end < host + 40; format++) {
    end += *format == '*' ? snprintf(end, 12, "%d", int(arguments.whole(INT_BYTES)))
                          : (*end = *format, 1);
  }
  int size = read_length(format), unused = 64 - 8 * size;
  char kind = *format ? *format++ : '%';
  if (strchr("diuxXop", kind)) {
    uint64_t bits = arguments.take<uint64_t>(max(size, INT_BYTES)) << unused;
    snprintf(end, 4, "ll%c", kind == 'p' ? 'x' : kind);
    return snprintf(text, room, host,
                    strchr("di", kind) ? int64_t(bits) >> unused : bits >> unused);
  }
  if (strchr("fFeEgG", kind)) {
    double value = arguments.take<tremaux_real>();
    if (!IS_AVR) return *end = kind, snprintf(text, room, host, value);
    warn("%son an AVR, printf and sprintf print ? for %%f. Use dtostrf().", here());
    return snprintf(text, room, "%*s", atoi(host + 1), "?");
  }
  if (kind == 'c') return *end = kind, snprintf(text, room, host, int(arguments.whole(INT_BYTES)));
  if (kind != 's' && kind != 'S') return snprintf(text, room, "%c", kind);
  const char *string = arguments.pointer();
  return *end = 's', snprintf(text, room, host, string ? string : "(null)");
}

// Scans the one conversion that starts after a %. Returns how many letters it took, or -1.
int scan(const char *text, const char *&format, char *to) {
  char host[128] = "%", *end = host + 1, unwanted[MAX_TEXT];
  while (isdigit(*format) && end < host + 9) *end++ = *format++;
  const char *length = format;
  int size = read_length(format), taken = -1;
  const char *last = *format == '[' && format[1] ? strchr(format + 2, ']') : format;
  if (!*format || !last || last - format > 100) return -1;
  bool is_whole = strchr("diuxXo", *format), is_real = strchr("feg", *format);
  snprintf(end, 110, "%s%.*s%%n",
           is_whole  ? "ll"
           : is_real ? "l"
                     : "",
           int(last + 1 - format), format);
  format = last + 1;
  if (!to) to = unwanted;
  if (!is_whole && !is_real) return sscanf(text, host, to, &taken), taken;
  union {
    long long whole;
    double real;
  } value;
  if (sscanf(text, host, &value, &taken) < 1) return -1;
  float narrow = value.real;
  bool is_narrow = is_real && (IS_AVR || *length != 'l');
  is_narrow ? memcpy(to, &narrow, 4) : memcpy(to, &value, is_real ? 8 : size);
  return taken;
}

}  // namespace

extern "C" {

int32_t tremaux_format(char *text, uint32_t size, uint32_t skip, const char *format,
                       const void *rest) {
  spend(skip ? 0 : 10 * CALL_TIME);
  Arguments arguments = {tremaux_address(rest)};
  char whole[MAX_TEXT];
  uint32_t length = 0;
  while (*format && length < MAX_TEXT - 1) {
    if ((whole[length] = *format++) != '%') {
      length++;
    } else {
      int added = convert(whole + length, MAX_TEXT - length, format, arguments);
      length += max(0, added);
    }
  }
  length = min(length, MAX_TEXT - 1u), skip = min(skip, length);
  if (size) {
    size = min(size - 1, length - skip);
    memcpy(text, whole + skip, size), text[size] = 0;
  }
  return length;
}

int32_t tremaux_scan(const char *text, const char *format, const void *rest) {
  spend(10 * CALL_TIME);
  Arguments arguments = {tremaux_address(rest)};
  const char *start = text;
  int count = 0;
  while (*format) {
    char letter = *format++;
    if (isspace(letter)) {
      while (isspace(*text)) text++;
    } else if (letter != '%' || *format == '%') {
      format += letter == '%';
      if (*text != letter) break;
      text++;
    } else if (*format == 'n') {
      int32_t offset = text - start;
      format++, memcpy(arguments.pointer(), &offset, INT_BYTES);
    } else {
      bool is_wanted = *format != '*';
      format += !is_wanted;
      int taken = scan(text, format, is_wanted ? arguments.pointer() : nullptr);
      if (taken < 0) return count || *text ? count : -1;
      text += taken, count += is_wanted;
    }
  }
  return count;
}

char *tremaux_digits(char *text, uint64_t value, uint8_t base, uint8_t ten) {
  if (base < 2 || base > 36) base = 10;
  char reversed[64];
  int count = 0;
  do {
    int digit = value % base;
    reversed[count++] = digit < 10 ? '0' + digit : ten + digit - 10;
  } while (value /= base);
  for (int i = 0; i < count; i++) text[i] = reversed[count - 1 - i];
  text[count] = 0;
  spend((IS_AVR ? 13 * CALL_TIME : BLOCK_TIME) * count);
  return text;
}

char *tremaux_fixed_point(char *text, tremaux_real value, int8_t width, uint8_t places) {
  snprintf(text, MAX_TEXT, "%*.*f", width, places, value);
  return text;
}

int64_t tremaux_parse_whole(const char *text, uint8_t base, int32_t *length) {
  char *end;
  int64_t value = strtoll(text, &end, base);
  int32_t taken = end - text;
  return memcpy(length, &taken, sizeof taken), value;
}

tremaux_real tremaux_parse_real(const char *text, int32_t *length) {
  char *end;
  double value = strtod(text, &end);
  int32_t taken = end - text;
  return memcpy(length, &taken, sizeof taken), value;
}

}  // extern "C"
