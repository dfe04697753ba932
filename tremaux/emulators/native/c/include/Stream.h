#pragma once
#include <string.h>

#include "WString.h"

#define DEC 10
#define HEX 16
#define OCT 8
#define BIN 2

class Print;

class Printable {
 public:
  virtual size_t printTo(Print &out) const = 0;
};

class Print {
 public:
  virtual size_t write(uint8_t byte) = 0;
  virtual size_t write(const uint8_t *bytes, size_t size);
  size_t write(const char *bytes, size_t size) { return write((const uint8_t *)bytes, size); }
  size_t write(const char *text) { return text ? write(text, strlen(text)) : 0; }
  virtual int availableForWrite() { return 0; }
  virtual void flush() {}
  int getWriteError() { return write_error_; }
  void clearWriteError() { write_error_ = 0; }

  size_t print(const char *text) { return write(text); }
  size_t print(const __FlashStringHelper *text) { return write((const char *)text); }
  size_t print(const String &text) { return write(text.c_str(), text.length()); }
  size_t print(const Printable &thing) { return thing.printTo(*this); }
  size_t print(char letter) { return write(uint8_t(letter)); }
  size_t print(int value, int base = DEC) { return print(long(value), base); }
  size_t print(long value, int base = DEC);
  size_t print(long long value, int base = DEC);
  size_t print(unsigned value, int base = DEC) { return print((unsigned long)value, base); }
  size_t print(unsigned long value, int base = DEC);
  size_t print(unsigned long long value, int base = DEC);
  size_t print(double value, int places = 2);

  size_t println() { return write("\r\n"); }
  size_t println(const char *text) { return end_line(print(text)); }
  size_t println(const __FlashStringHelper *text) { return end_line(print(text)); }
  size_t println(const String &text) { return end_line(print(text)); }
  size_t println(const Printable &thing) { return end_line(print(thing)); }
  size_t println(char letter) { return end_line(print(letter)); }
  size_t println(int value, int base = DEC) { return end_line(print(value, base)); }
  size_t println(long value, int base = DEC) { return end_line(print(value, base)); }
  size_t println(long long value, int base = DEC) { return end_line(print(value, base)); }
  size_t println(unsigned value, int base = DEC) { return end_line(print(value, base)); }
  size_t println(unsigned long value, int base = DEC) { return end_line(print(value, base)); }
  size_t println(unsigned long long value, int base = DEC) { return end_line(print(value, base)); }
  size_t println(double value, int places = 2) { return end_line(print(value, places)); }

  size_t printf(const char *format, ...);

 protected:
  void setWriteError(int error = 1) { write_error_ = error; }

 private:
  size_t end_line(size_t size) { return size + println(); }
  int write_error_ = 0;
};

enum LookaheadMode { SKIP_ALL, SKIP_NONE, SKIP_WHITESPACE };

class Stream : public Print {
 public:
  virtual int available() = 0;
  virtual int read() = 0;
  virtual int peek() = 0;

  void setTimeout(uint32_t ms) { _timeout = ms; }
  uint32_t getTimeout() { return _timeout; }
  bool find(const String &target) { return findUntil(target, ""); }
  bool find(const char *target, size_t size) { return find(String(target, size)); }
  bool find(char target) { return find(String(target)); }
  bool findUntil(const String &target, const String &terminator);
  int32_t parseInt(LookaheadMode skip = SKIP_ALL, char ignore = 1) {
    return readNumber(false, skip, ignore).toInt();
  }
  float parseFloat(LookaheadMode skip = SKIP_ALL, char ignore = 1) {
    return readNumber(true, skip, ignore).toFloat();
  }
  size_t readBytes(void *buffer, size_t size) { return readUntil(-1, buffer, size); }
  size_t readBytesUntil(char end, void *buffer, size_t size) {
    return readUntil(uint8_t(end), buffer, size);
  }
  String readString() { return readUntil(-1); }
  String readStringUntil(char end) { return readUntil(uint8_t(end)); }

 protected:
  int timedRead();
  int timedPeek();
  uint32_t _timeout = 1000;

 private:
  String readNumber(bool fraction, LookaheadMode skip, char ignore);
  size_t readUntil(int terminator, void *buffer, size_t size);
  String readUntil(int terminator);
};

// Any number may be written as a byte.
#define TREMAUX_WRITE_OVERLOADS                                          \
  using Print::write;                                                    \
  template <class T>                                                     \
  typename tremaux::If<__is_arithmetic(T), size_t>::Type write(T byte) { \
    return write(uint8_t(byte));                                         \
  }
