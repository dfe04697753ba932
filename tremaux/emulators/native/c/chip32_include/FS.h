// A file system in flash, which starts empty. A file is kept once it is flushed or closed.
#pragma once
#include "tremaux_flash.h"
#include "tremaux_idle.h"

#define FILE_READ "r"
#define FILE_WRITE "w"
#define FILE_APPEND "a"

namespace fs {

enum SeekMode { SeekSet, SeekCur, SeekEnd };

struct Entry {
  String path, bytes;
  Entry *next;
};
inline Entry *entries;
// The files take the sketch's heap here, so there is less room for them than on a board.
constexpr size_t TOTAL_BYTES = 64 << 10;

inline size_t used_bytes() {
  size_t used = 0;
  for (Entry *each = entries; each; each = each->next) used += each->bytes.length();
  return used;
}

inline bool is_mounted;

inline void mount() {
  TremauxPartition flash(TremauxPartition::FILES);
  for (Entry entry{}; flash.read(entry.path) && flash.read(entry.bytes);) {
    entry.next = entries, entries = new Entry(entry);
  }
  is_mounted = true;
}

inline void save() {
  if (!is_mounted) return;
  TremauxPartition flash(TremauxPartition::FILES);
  for (Entry *each = entries; each; each = each->next) {
    if (each->path.length()) flash.write(each->path), flash.write(each->bytes);
  }
  flash.end();
}

class File : public Stream {
 public:
  File() { setTimeout(0); }
  File(Entry *entry, size_t at, bool is_writable, bool is_folder = false) : File() {
    entry_ = entry, at_ = at, is_writable_ = is_writable, is_folder_ = is_folder;
  }
  File(const File &) = default;
  File &operator=(const File &) = default;
  ~File() { flush(); }
  operator bool() const { return entry_ || is_folder_; }
  void flush() override {
    if (is_writable_) save();
  }
  void close() { flush(), *this = File(); }
  size_t size() const { return entry_ ? entry_->bytes.length() : 0; }
  size_t position() const { return at_; }
  const char *path() const { return entry_ && !is_folder_ ? entry_->path.c_str() : "/"; }
  const char *name() const { return strrchr(path(), '/') ? strrchr(path(), '/') + 1 : path(); }
  bool seek(size_t to, SeekMode mode = SeekSet) {
    to += mode == SeekCur ? at_ : mode == SeekEnd ? size() : 0;
    return to <= size() && (at_ = to, true);
  }
  int available() override { return at_ < size() ? size() - at_ : 0; }
  int peek() override { return available() ? uint8_t(entry_->bytes[at_]) : -1; }
  int read() override { return available() ? uint8_t(entry_->bytes[at_++]) : -1; }
  size_t read(uint8_t *bytes, size_t size) { return readBytes(bytes, size); }
  size_t write(uint8_t byte) override {
    if (!is_writable_ || used_bytes() >= TOTAL_BYTES) return 0;
    if (available()) return entry_->bytes[at_++] = byte, 1;
    entry_->bytes.reserve((size() | 255) + 1);
    return entry_->bytes.concat(char(byte)) && ++at_;
  }
  TREMAUX_WRITE_OVERLOADS

  bool isDirectory() const { return is_folder_; }
  File openNextFile() {
    while (is_folder_ && entry_) {
      Entry *entry = entry_;
      entry_ = entry->next;
      if (entry->path.length()) return File(entry, 0, false);
    }
    return File();
  }

 private:
  Entry *entry_ = nullptr;
  size_t at_ = 0;
  bool is_writable_ = false, is_folder_ = false;
};

class FS {
 public:
  constexpr explicit FS(bool is_present = true) : is_present_(is_present) {}
  template <class... Any>
  bool begin(const Any &...) {
    if (is_present_ && !is_mounted) mount();
    return is_present_;
  }
  File open(const String &path, const char *mode = FILE_READ, bool = false) {
    if (!is_present_) return File();
    if (path == "/") return File(entries, 0, false, true);
    Entry *entry = find(path);
    if (*mode == 'r') return entry ? File(entry, 0, mode[1] == '+') : File();
    if (!entry) entry = entries = new Entry{path, "", entries};
    if (*mode == 'w') entry->bytes = "";
    return File(entry, entry->bytes.length(), true);
  }
  bool exists(const String &path) { return find(path); }
  // The entry stays, with no name, since a File may still point to it.
  bool remove(const String &path) {
    Entry *entry = find(path);
    return entry && (entry->path = entry->bytes = "", save(), true);
  }
  bool rename(const String &from, const String &to) {
    Entry *entry = find(from);
    return entry && (from == to || (remove(to), entry->path = to, save(), true));
  }
  bool format() {
    for (Entry *each = entries; each; each = each->next) remove(each->path);
    return is_present_;
  }
  TREMAUX_RETURN(true, end, mkdir, rmdir)
  TREMAUX_RETURN(+TOTAL_BYTES, totalBytes)
  TREMAUX_RETURN(used_bytes(), usedBytes)
  TREMAUX_RETURN(0, cardType, cardSize)

 private:
  Entry *find(const String &path) {
    Entry *entry = is_present_ && path.length() ? entries : nullptr;
    while (entry && entry->path != path) entry = entry->next;
    return entry;
  }
  bool is_present_;
};

}  // namespace fs

using fs::File, fs::FS, fs::SeekCur, fs::SeekEnd, fs::SeekMode, fs::SeekSet;
inline FS SPIFFS, LittleFS, FFat;
