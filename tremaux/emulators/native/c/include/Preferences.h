// The ESP32's store of named values.
#pragma once
#include "tremaux_flash.h"

class Preferences {
 public:
  bool begin(const char *space, bool = false, const char * = nullptr) {
    if (!is_loaded_) load();
    return space_ = space, true;
  }
  void end() {}
  bool isKey(const char *key) { return *find(key); }
  bool remove(const char *key) { return drop(find(key)) && (save(), true); }
  bool clear() {
    for (Entry **link = &entries_; *link;)
      (*link)->space == space_ ? (void)drop(link) : (void)(link = &(*link)->next);
    return save(), true;
  }

  size_t putBytes(const char *key, const void *bytes, size_t size) {
    drop(find(key));
    entries_ = new Entry{space_, key, String((const char *)bytes, size), entries_};
    return save(), size;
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

  static void load() {
    TremauxPartition flash(TremauxPartition::PREFERENCES);
    for (Entry e{}; flash.read(e.space) && flash.read(e.key) && flash.read(e.value);) {
      e.next = entries_, entries_ = new Entry(e);
    }
    is_loaded_ = true;
  }
  static void save() {
    if (!is_loaded_) return;  // as on the chip, nothing is kept before begin()
    TremauxPartition flash(TremauxPartition::PREFERENCES);
    for (Entry *each = entries_; each; each = each->next) {
      flash.write(each->space), flash.write(each->key), flash.write(each->value);
    }
    flash.end();
  }

  static inline Entry *entries_;
  static inline bool is_loaded_;
  String space_;
};
