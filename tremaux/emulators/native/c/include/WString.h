#pragma once
#include <stddef.h>
#include <stdint.h>

#include "avr/pgmspace.h"

class __FlashStringHelper;
#define FPSTR(text) (reinterpret_cast<const __FlashStringHelper *>(text))
#define F(text) FPSTR(PSTR(text))

class String {
 public:
  String(const char *text = "");
  String(const char *text, unsigned size) { concat(text, size); }
  String(const __FlashStringHelper *text) : String(reinterpret_cast<const char *>(text)) {}
  String(const String &other) { concat(other); }
  String(String &&other) : text_(other.text_), size_(other.size_), room_(other.room_) {
    other.text_ = nullptr, other.size_ = other.room_ = 0;
  }
  explicit String(char letter) { concat(&letter, letter != 0); }
  explicit String(int value, int base = 10)
      : String(base == 10 ? long(value) : long(unsigned(value)), base) {}
  explicit String(long value, int base = 10);
  explicit String(long long value, int base = 10);
  explicit String(unsigned value, int base = 10) : String((unsigned long)value, base) {}
  explicit String(unsigned long value, int base = 10);
  explicit String(unsigned long long value, int base = 10);
  explicit String(double value, int places = 2);
  ~String();

  String &operator=(const String &other) {
    if (this != &other) size_ = 0, concat(other);
    return *this;
  }
  // The IDE accepts a number or a letter here, by way of its StringSumHelper.
  template <class T>
  String &operator=(const T &value) {
    return *this = static_cast<const String &>(String(value));
  }

  bool reserve(unsigned size);
  unsigned length() const { return size_; }
  bool isEmpty() const { return !size_; }
  void clear() { *this = ""; }
  const char *c_str() const { return text_ ? text_ : ""; }
  char *begin() { return text_; }
  char *end() { return text_ + size_; }
  const char *begin() const { return text_; }
  const char *end() const { return text_ + size_; }
  explicit operator bool() const { return true; }

  bool concat(const char *text, unsigned size);
  bool concat(const String &other) { return concat(other.c_str(), other.size_); }
  bool concat(const char *text) { return text && concat(text, strlen(text)); }
  bool concat(char letter) { return concat(&letter, 1); }
  template <class T>
  bool concat(const T &value) {
    return concat(static_cast<const String &>(String(value)));
  }
  template <class T>
  String &operator+=(const T &value) {
    return concat(value), *this;
  }

  int compareTo(const String &other) const;
  bool equals(const String &other) const { return !compareTo(other); }
  bool equalsIgnoreCase(const String &other) const;
  bool startsWith(const String &prefix, unsigned at = 0) const;
  bool endsWith(const String &end) const {
    return end.size_ <= size_ && startsWith(end, size_ - end.size_);
  }
  friend bool operator==(const String &a, const String &b) { return a.compareTo(b) == 0; }
  friend bool operator!=(const String &a, const String &b) { return a.compareTo(b) != 0; }
  friend bool operator==(const String &a, const char *b) { return !strcmp(a.c_str(), b ? b : ""); }
  friend bool operator!=(const String &a, const char *b) { return !(a == b); }
  friend bool operator<(const String &a, const String &b) { return a.compareTo(b) < 0; }
  friend bool operator>(const String &a, const String &b) { return a.compareTo(b) > 0; }
  friend bool operator<=(const String &a, const String &b) { return a.compareTo(b) <= 0; }
  friend bool operator>=(const String &a, const String &b) { return a.compareTo(b) >= 0; }

  char charAt(unsigned index) const { return index < size_ ? text_[index] : 0; }
  void setCharAt(unsigned index, char letter) { (*this)[index] = letter; }
  char operator[](unsigned index) const { return charAt(index); }
  char &operator[](unsigned index);
  void toCharArray(char *buffer, unsigned size, unsigned from = 0) const;
  void getBytes(unsigned char *buffer, unsigned size, unsigned from = 0) const {
    toCharArray(reinterpret_cast<char *>(buffer), size, from);
  }

  int indexOf(const String &part, unsigned from = 0) const;
  int indexOf(char letter, unsigned from = 0) const { return indexOf(String(letter), from); }
  int lastIndexOf(const String &part, unsigned from = ~0u) const;
  int lastIndexOf(char letter, unsigned from = ~0u) const {
    return lastIndexOf(String(letter), from);
  }
  String substring(unsigned from, unsigned to = ~0u) const;

  void replace(const String &old, const String &with);
  void replace(char old, char with) { replace(String(old), String(with)); }
  void remove(unsigned from, unsigned count = ~0u);
  void toLowerCase();
  void toUpperCase();
  void trim();

  int32_t toInt() const;
  float toFloat() const { return toDouble(); }
  double toDouble() const;

 private:
  char *text_ = nullptr;
  unsigned size_ = 0, room_ = 0;
};

typedef String StringSumHelper;

inline String operator+(String left, const String &right) {
  return left += right, static_cast<String &&>(left);
}

template <class T, class = decltype(String(*(T *)nullptr))>
String operator+(String left, const T &right) {
  return left += right, static_cast<String &&>(left);
}

template <class T, class = typename tremaux::If<__is_arithmetic(T), T>::Type>
String operator+(T left, const String &right) {
  return String(left) + right;
}
