// String, Print and Stream.
#include <Arduino.h>

namespace {

template <class Whole>
size_t print_whole(Print &out, Whole value, int base) {
  char text[8 * sizeof value + 1];
  return base ? out.write(tremaux_digits(text, value, base, 'A')) : out.write(uint8_t(value));
}

template <class Whole>
void add_whole(String &to, Whole value, bool is_negative, int base) {
  char text[8 * sizeof value + 2];
  text[0] = '-';
  tremaux_digits(text + is_negative, is_negative ? -value : value, base, 'a');
  to.concat(text, strlen(text));
}

}  // namespace

String::~String() { free(text_); }

// With no room to spare, as on the board, where that is what breaks up the heap.
bool String::reserve(unsigned size) {
  if (text_ && size <= room_) return true;
  char *grown = static_cast<char *>(realloc(text_, size + 1));
  if (!grown) return false;
  text_ = grown, room_ = size, text_[size_] = 0;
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

String::String(long value, int base) {
  add_whole<unsigned long>(*this, value, value < 0 && base == 10, base);
}

String::String(long long value, int base) {
  add_whole<unsigned long long>(*this, value, value < 0 && base == 10, base);
}

String::String(unsigned long value, int base) { add_whole(*this, value, false, base); }
String::String(unsigned long long value, int base) { add_whole(*this, value, false, base); }

String::String(double value, int places) {
  char text[sizeof value == 4 ? 52 : 324];
  dtostrf(value, places + 2, constrain(places, 0, 10), text);
  concat(text, strlen(text));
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
  if (!buffer || !size) return;
  unsigned count = from < size_ ? min(size - 1, size_ - from) : 0;
  memcpy(buffer, c_str() + from, count);
  buffer[count] = 0;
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
  if (from >= size_) return;
  count = min(count, size_ - from), size_ -= count;
  memmove(text_ + from, text_ + from + count, size_ - from + 1);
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
  remove(to), remove(0, from);
}

int32_t String::toInt() const { return atol(c_str()); }
double String::toDouble() const { return atof(c_str()); }

size_t Print::write(const uint8_t *bytes, size_t size) {
  size_t done = 0;
  while (done < size && write(bytes[done])) done++;
  return done;
}

size_t Print::print(long value, int base) {
  if (value >= 0 || base != 10) return print(static_cast<unsigned long>(value), base);
  return print('-') + print(-static_cast<unsigned long>(value));
}

size_t Print::print(long long value, int base) {
  if (value >= 0 || base != 10) return print(static_cast<unsigned long long>(value), base);
  return print('-') + print(-static_cast<unsigned long long>(value));
}

size_t Print::print(unsigned long value, int base) { return print_whole(*this, value, base); }
size_t Print::print(unsigned long long value, int base) { return print_whole(*this, value, base); }

// Digit by digit in the board's own arithmetic, so that the last ones are the board's too.
size_t Print::print(double value, int places) {
  if (isnan(value)) return print(F("nan"));
  if (isinf(value)) return print(F("inf"));
  if (value > 4294967040.0 || value < -4294967040.0) return print(F("ovf"));
  size_t size = value < 0 ? print('-') : 0;
  double half = 0.5;
  for (uint8_t place = 0; place < uint8_t(places); place++) half /= 10;
  value = (value < 0 ? -value : value) + half;
  for (int place = 0; place <= uint8_t(places); place++) {
    unsigned long whole = value;
    if (place == 1) size += print('.');
    size += print(whole);
    value = (value - whole) * 10;
  }
  return size;
}

size_t Print::printf(const char *format, ...) {
  va_list arguments;
  va_start(arguments, format);
  char part[32];
  size_t done = 0;
  for (size_t size = 1; done < size;) {
    size = tremaux_format(part, sizeof part, done, format, *reinterpret_cast<void **>(&arguments));
    size_t length = min(size - done, sizeof part - 1);
    write(part, length), done += length;
  }
  va_end(arguments);
  return done;
}

int Stream::timedPeek() {
  for (uint32_t start = millis(); peek() < 0 && millis() - start < _timeout;) tremaux_wait_us(50);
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
