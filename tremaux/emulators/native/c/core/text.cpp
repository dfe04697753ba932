// String, Print and Stream, and the C library's formatting as a chip with a 32-bit long does it.
#include "machine.h"

using namespace tremaux;

namespace {

constexpr unsigned MAX_STRING = IS_AVR ? (NUM_DIGITAL_PINS > 20 ? 8192 : 2048) : 100000;

char *digits(uint64_t value, bool negative, char *text, int base, char ten = 'a') {
  if (base < 2 || base > 36) base = 10;
  char reversed[64], *end = text;
  int count = 0;
  do {
    int digit = value % base;
    reversed[count++] = digit < 10 ? '0' + digit : ten + digit - 10;
  } while (value /= base);
  if (negative) *end++ = '-';
  while (count) *end++ = reversed[--count];
  *end = 0;
  return text;
}

// Rewrites a format for the host's C library: `l` means 32 bits, and so does a plain int.
String host_format(const char *format, bool scanning) {
  String host;
  while (*format) {
    host += *format;
    if (*format++ != '%') continue;
    while (*format && strchr("0123456789.*-+ #", *format)) host += *format++;
    bool is_long = *format == 'l' && format[1] && strchr("diuxXo", format[1]);
    if (is_long) format++;
    if (!is_long && scanning && tremaux_int_bits == 16 && *format && strchr("diuxXo", *format)) {
      host += 'h';
    }
    if (*format) host += *format == 'S' ? 's' : *format, format++;
  }
  return host;
}

int print_formatted(void (*put)(uint8_t, void *), void *to, const char *format, va_list arguments) {
  char text[1024];
  int size = tremaux_vsnprintf(text, sizeof text, format, arguments);
  for (int i = 0; i < size && text[i]; i++) put(text[i], to);
  return size;
}

}  // namespace

#define WITH_ARGUMENTS(last, call) \
  va_list arguments;               \
  va_start(arguments, last);       \
  int result = call;               \
  va_end(arguments);               \
  return result

extern "C" {

char *tremaux_ltoa(int32_t value, char *text, int base) {
  bool negative = value < 0 && base == 10;
  return digits(negative ? -int64_t(value) : uint32_t(value), negative, text, base);
}

char *tremaux_ultoa(uint32_t value, char *text, int base) {
  return digits(value, false, text, base);
}

char *dtostrf(double value, signed char width, unsigned char places, char *text) {
  sprintf(text, "%*.*f", width, places, value);
  return text;
}

int tremaux_vsnprintf(char *text, size_t size, const char *format, va_list arguments) {
  spend(10 * CALL_TIME);
  String host = host_format(format, false);
  for (const char *at = format; IS_AVR && (at = strchr(at, '%')); at += *at != 0) {
    at += 1 + strspn(at + 1, "0123456789.*-+ #l");
    if (*at == 'f') warn("on an AVR, printf and sprintf print ? for %%f. Use dtostrf().");
  }
  return vsnprintf(text, size, host.c_str(), arguments);
}

int tremaux_vsprintf(char *text, const char *format, va_list arguments) {
  return tremaux_vsnprintf(text, 1 << 16, format, arguments);
}

int tremaux_snprintf(char *text, size_t size, const char *format, ...) {
  WITH_ARGUMENTS(format, tremaux_vsnprintf(text, size, format, arguments));
}

int tremaux_sprintf(char *text, const char *format, ...) {
  WITH_ARGUMENTS(format, tremaux_vsprintf(text, format, arguments));
}

int tremaux_sscanf(const char *text, const char *format, ...) {
  WITH_ARGUMENTS(format, vsscanf(text, host_format(format, true).c_str(), arguments));
}

tremaux_file *tremaux_stdout;

// On an AVR, stdout leads nowhere until the sketch gives it a function.
int tremaux_putchar(int byte) {
  if (!IS_AVR) console_write(byte);
  if (IS_AVR && tremaux_stdout && tremaux_stdout->put) tremaux_stdout->put(byte, tremaux_stdout);
  return byte;
}

int tremaux_puts(const char *text) {
  while (*text) tremaux_putchar(*text++);
  return tremaux_putchar('\n');
}

int tremaux_vprintf(const char *format, va_list arguments) {
  auto put = [](uint8_t byte, void *) { tremaux_putchar(byte); };
  return print_formatted(put, nullptr, format, arguments);
}

int tremaux_printf(const char *format, ...) {
  WITH_ARGUMENTS(format, tremaux_vprintf(format, arguments));
}

}  // extern "C"

String::~String() { free(text_); }

bool String::reserve(unsigned size) {
  if (text_ && size <= room_) return true;
  if (size > MAX_STRING) {
    warn("a String grew larger than the board's memory.");
    return false;
  }
  room_ = size + size / 2;
  text_ = static_cast<char *>(realloc(text_, room_ + 1));
  if (!text_) fail("it ran out of memory");
  text_[size_] = 0;
  return true;
}

bool String::concat(const char *text, unsigned size) {
  if (!text) return false;
  bool own = text_ && text >= text_ && text <= text_ + size_;
  size_t offset = own ? text - text_ : 0;
  if (!reserve(size_ + size)) return false;
  memmove(text_ + size_, own ? text_ + offset : text, size);
  text_[size_ += size] = 0;
  return true;
}

String::String(const char *text) { concat(text, text ? strlen(text) : 0); }

String::String(long long value, int base) {
  char text[66];
  bool negative = value < 0 && base == 10;
  uint64_t bits = value < 0 && value >= INT32_MIN ? uint32_t(value) : value;
  *this = digits(negative ? -uint64_t(value) : bits, negative, text, base);
}

String::String(unsigned long long value, int base) {
  char text[66];
  *this = digits(value, false, text, base);
}

String::String(double value, int places) {
  char text[400];
  *this = dtostrf(value, places + 2, constrain(places, 0, 20), text);
}

int String::compareTo(const String &other) const { return strcmp(c_str(), other.c_str()); }

bool String::equalsIgnoreCase(const String &other) const {
  String mine = *this, theirs = other;
  mine.toLowerCase(), theirs.toLowerCase();
  return mine == theirs;
}

bool String::startsWith(const String &prefix, unsigned at) const {
  return at + prefix.size_ <= size_ && !strncmp(c_str() + at, prefix.c_str(), prefix.size_);
}

char &String::operator[](unsigned index) {
  static char outside;
  return index < size_ ? text_[index] : outside = 0;
}

void String::toCharArray(char *buffer, unsigned size, unsigned from) const {
  if (buffer && size) snprintf(buffer, size, "%s", c_str() + min(from, size_));
}

int String::indexOf(const String &part, unsigned from) const {
  const char *found = from < size_ ? strstr(text_ + from, part.c_str()) : nullptr;
  return found ? found - text_ : -1;
}

int String::lastIndexOf(const String &part, unsigned from) const {
  for (int at = int(min(from, size_ - 1)); size_ && at >= 0; at--) {
    if (startsWith(part, at)) return at;
  }
  return -1;
}

String String::substring(unsigned from, unsigned to) const {
  if (from > to) return substring(to, from);
  return from < size_ ? String(text_ + from, min(to, size_) - from) : String();
}

void String::replace(const String &old, const String &with) {
  String result;
  unsigned from = 0;
  for (int at; old.size_ && (at = indexOf(old, from)) >= 0; from = at + old.size_) {
    result += substring(from, at) + with;
  }
  *this = result + substring(from);
}

void String::remove(unsigned from, unsigned count) {
  if (from < size_) *this = substring(0, from) + substring(from + min(count, size_ - from));
}

void String::toLowerCase() {
  for (char &letter : *this) letter = tolower(uint8_t(letter));
}

void String::toUpperCase() {
  for (char &letter : *this) letter = toupper(uint8_t(letter));
}

void String::trim() {
  unsigned from = 0, to = size_;
  while (from < to && isspace(uint8_t(text_[from]))) from++;
  while (to > from && isspace(uint8_t(text_[to - 1]))) to--;
  *this = substring(from, to);
}

int32_t String::toInt() const { return strtoll(c_str(), nullptr, 10); }
double String::toDouble() const { return atof(c_str()); }

size_t Print::write(const uint8_t *bytes, size_t size) {
  size_t done = 0;
  while (done < size && write(bytes[done])) done++;
  return done;
}

size_t Print::print(long long value, int base) {
  if (value >= 0) return print(static_cast<unsigned long long>(value), base);
  if (base == 10) return print('-') + print(-static_cast<unsigned long long>(value), base);
  return print(value >= INT32_MIN ? uint32_t(value) : static_cast<unsigned long long>(value), base);
}

size_t Print::print(unsigned long long value, int base) {
  if (!base) return write(uint8_t(value));
  char text[66];
  spend(13 * CALL_TIME * strlen(digits(value, false, text, base, 'A')));
  return write(text);
}

size_t Print::print(double wide, int places) {
  Double value = wide;
  if (isnan(value)) return print("nan");
  if (isinf(value)) return print("inf");
  if (fabs(value) > 4294967040.0) return print("ovf");
  size_t size = value < 0 ? print('-') : 0;
  // Halves round up, where printf would round them to even.
  value = fabs(value) + 0.5 / pow(10, uint8_t(places));
  size += print(uint32_t(value));
  if (places > 0) size += print('.');
  for (int i = 0; i < places; i++) {
    value = (value - floor(value)) * 10;
    size += print(int(value));
  }
  return size;
}

size_t Print::tremaux_printf(const char *format, ...) {
  auto put = [](uint8_t byte, void *to) { static_cast<Print *>(to)->write(byte); };
  WITH_ARGUMENTS(format, print_formatted(put, this, format, arguments));
}

int Stream::timedPeek() {
  for (Nanos limit = now + _timeout * MILLISECOND; peek() < 0 && now < limit;) {
    wait_for_event(min(limit, now + 100 * MICROSECOND));
  }
  return peek();
}

int Stream::timedRead() { return timedPeek() < 0 ? -1 : read(); }

bool Stream::findUntil(const String &target, const String &terminator) {
  String seen;
  for (int byte; !seen.endsWith(target);) {
    if ((byte = timedRead()) < 0) return false;
    seen = seen.substring(seen.length() > 256) + char(byte);
    if (terminator.length() && seen.endsWith(terminator)) return seen.endsWith(target);
  }
  return true;
}

String Stream::readNumber(bool fraction, LookaheadMode lookahead, char ignore) {
  int byte;
  while ((byte = timedPeek()) >= 0 && !isdigit(byte) && byte != '-' && !(fraction && byte == '.')) {
    if (lookahead == SKIP_NONE || (lookahead == SKIP_WHITESPACE && !isspace(byte))) return "";
    read();
  }
  String number;
  for (; byte >= 0; read(), byte = timedPeek()) {
    if (byte == ignore) continue;
    bool point = fraction && byte == '.' && number.indexOf('.') < 0;
    if (!isdigit(byte) && !point && !(byte == '-' && !number.length())) break;
    number += char(byte);
  }
  return number;
}

size_t Stream::readUntil(int terminator, void *buffer, size_t size) {
  size_t count = 0;
  for (int byte; count < size && (byte = timedRead()) >= 0 && byte != terminator;) {
    static_cast<char *>(buffer)[count++] = byte;
  }
  return count;
}

String Stream::readUntil(int terminator) {
  String text;
  for (int byte; (byte = timedRead()) >= 0 && byte != terminator;) text += char(byte);
  return text;
}
