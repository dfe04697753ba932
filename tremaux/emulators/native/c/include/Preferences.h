// The ESP32's store of named values. They last until the board is reset.
#pragma once
#include <Arduino.h>

class Preferences {
 public:
  bool begin(const char *space, bool = false, const char * = nullptr) {
    return space_ = space, true;
  }
  void end() {}
  bool isKey(const char *key) { return *find(key); }
  bool remove(const char *key) { return drop(find(key)); }
  bool clear() {
    for (Entry **link = &entries_; *link;)
      (*link)->space == space_ ? (void)drop(link) : (void)(link = &(*link)->next);
    return true;
  }

  size_t putBytes(const char *key, const void *bytes, size_t size) {
    remove(key);
    entries_ = new Entry{space_, key, String((const char *)bytes, size), entries_};
    return size;
  }
  size_t getBytesLength(const char *key) { return getString(key).length(); }
  size_t getBytes(const char *key, void *bytes, size_t room) {
    String value = getString(key);
    return value.length() > room ? 0
                                 : (memcpy(bytes, value.c_str(), value.length()), value.length());
  }
  size_t putString(const char *key, const String &text) {
    return putBytes(key, text.c_str(), text.length());
  }
  String getString(const char *key, const String &fallback = "") {
    return isKey(key) ? (*find(key))->value : fallback;
  }

#define TREMAUX_PREFERENCE(Name, Type)                                                          \
  size_t put##Name(const char *key, Type value) { return putBytes(key, &value, sizeof value); } \
  Type get##Name(const char *key, Type value = 0) {                                             \
    return getBytes(key, &value, sizeof value), value;                                          \
  }
  TREMAUX_PREFERENCE(Bool, bool);
  TREMAUX_PREFERENCE(Char, int8_t);
  TREMAUX_PREFERENCE(UChar, uint8_t);
  TREMAUX_PREFERENCE(Short, int16_t);
  TREMAUX_PREFERENCE(UShort, uint16_t);
  TREMAUX_PREFERENCE(Int, int32_t);
  TREMAUX_PREFERENCE(UInt, uint32_t);
  TREMAUX_PREFERENCE(Long, int32_t);
  TREMAUX_PREFERENCE(ULong, uint32_t);
  TREMAUX_PREFERENCE(Float, float);
  TREMAUX_PREFERENCE(Double, double);

 private:
  struct Entry {
    String space, key, value;
    Entry *next;
  };

  Entry **find(const char *key) {
    Entry **link = &entries_;
    while (*link && ((*link)->space != space_ || (*link)->key != key)) link = &(*link)->next;
    return link;
  }
  static bool drop(Entry **link) {
    Entry *entry = *link;
    if (entry) *link = entry->next, delete entry;
    return entry;
  }

  static inline Entry *entries_;
  String space_;
};
