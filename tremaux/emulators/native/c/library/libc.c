// The part of the C library that depends on the chip's pointers, memory or serial port. The rest,
// such as strcmp() and sinf(), is this computer's own.
#include <Arduino.h>

// A va_list holds one pointer, to the next argument.
#define NEXT(arguments) (*(void **)&(arguments))
#define WITH_ARGUMENTS(last, call) \
  va_list arguments;               \
  va_start(arguments, last);       \
  int result = call;               \
  va_end(arguments);               \
  return result

void *malloc(size_t size) { return tremaux_allocate(NULL, size ? size : 1); }
void *realloc(void *block, size_t size) { return tremaux_allocate(block, size); }
void free(void *block) { tremaux_allocate(block, 0); }

void *calloc(size_t count, size_t size) {
  void *block = malloc(count * size);
  return block ? memset(block, 0, count * size) : NULL;
}

char *strdup(const char *text) {
  char *copy = malloc(strlen(text) + 1);
  return copy ? strcpy(copy, text) : NULL;
}

char *strtok_r(char *text, const char *separators, char **rest) {
  if (!text && !(text = *rest)) return NULL;
  text += strspn(text, separators);
  *rest = text + strcspn(text, separators);
  if (**rest) *(*rest)++ = 0;
  return *text ? text : NULL;
}

char *strsep(char **rest, const char *separators) {
  char *text = *rest;
  if (text && (*rest = strpbrk(text, separators))) *(*rest)++ = 0;
  return text;
}

size_t strlcpy(char *to, const char *from, size_t size) {
  if (size) *to = 0, strncat(to, from, size - 1);
  return strlen(from);
}

size_t strlcat(char *to, const char *from, size_t size) {
  size_t used = strnlen(to, size);
  return used + strlcpy(to + used, from, size - used);
}

char *strupr(char *text) {
  for (char *at = text; *at; at++) *at = toupper(*at);
  return text;
}

char *strlwr(char *text) {
  for (char *at = text; *at; at++) *at = tolower(*at);
  return text;
}

void exit(int status) { tremaux_exit(); }
void abort(void) { tremaux_fail("it called abort()"); }

long long strtoll(const char *text, char **end, int base) {
  int32_t length;
  long long value = tremaux_parse_whole(text, base, &length);
  if (end) *end = (char *)text + length;
  return value;
}

long strtol(const char *text, char **end, int base) {
  long long value = strtoll(text, end, base);
  return constrain(value, INT32_MIN, INT32_MAX);
}

unsigned long strtoul(const char *text, char **end, int base) { return strtoll(text, end, base); }
unsigned long long strtoull(const char *text, char **end, int base) {
  return strtoll(text, end, base);
}
long atol(const char *text) { return strtoll(text, NULL, 10); }

double strtod(const char *text, char **end) {
  int32_t length;
  double value = tremaux_parse_real(text, &length);
  if (end) *end = (char *)text + length;
  return value;
}

float strtof(const char *text, char **end) { return strtod(text, end); }
double atof(const char *text) { return strtod(text, NULL); }
int(abs)(int value) { return value < 0 ? -value : value; }
long labs(long value) { return value < 0 ? -value : value; }
div_t div(int a, int b) { return (div_t){a / b, a % b}; }

char *ultoa(unsigned long value, char *text, int base) {
  return tremaux_digits(text, value, base, 'a');
}
char *utoa(unsigned value, char *text, int base) { return ultoa(value, text, base); }

char *ltoa(long value, char *text, int base) {
  if (value >= 0 || base != 10) return ultoa(value, text, base);
  *text = '-';
  return ultoa(-(unsigned long)value, text + 1, base) - 1;
}

char *itoa(int value, char *text, int base) {
  return base == 10 ? ltoa(value, text, base) : utoa(value, text, base);
}

char *dtostrf(double value, signed char width, unsigned char places, char *text) {
  return tremaux_fixed_point(text, value, width, places);
}

typedef int (*Compare)(const void *, const void *);

// Shell's sort, which needs no stack.
void qsort(void *items, size_t count, size_t size, Compare compare) {
  for (size_t gap = count / 2; gap; gap /= 2) {
    for (size_t next = gap; next < count; next++) {
      for (size_t at = next; at >= gap; at -= gap) {
        char *right = (char *)items + at * size, *left = right - gap * size;
        if (compare(left, right) <= 0) break;
        for (size_t i = 0; i < size; i++) {
          char kept = left[i];
          left[i] = right[i], right[i] = kept;
        }
      }
    }
  }
}

void *bsearch(const void *key, const void *items, size_t count, size_t size, Compare compare) {
  for (size_t low = 0; low < count;) {
    size_t middle = low + (count - low) / 2;
    char *item = (char *)items + middle * size;
    int order = compare(key, item);
    if (!order) return item;
    order < 0 ? (count = middle) : (low = middle + 1);
  }
  return NULL;
}

int vsnprintf(char *text, size_t size, const char *format, va_list arguments) {
  return tremaux_format(text, size, 0, format, NEXT(arguments));
}

int vsprintf(char *text, const char *format, va_list arguments) {
  return vsnprintf(text, INT16_MAX, format, arguments);
}

int snprintf(char *text, size_t size, const char *format, ...) {
  WITH_ARGUMENTS(format, vsnprintf(text, size, format, arguments));
}

int sprintf(char *text, const char *format, ...) {
  WITH_ARGUMENTS(format, vsprintf(text, format, arguments));
}

int sscanf(const char *text, const char *format, ...) {
  WITH_ARGUMENTS(format, tremaux_scan(text, format, NEXT(arguments)));
}

#ifdef __AVR__
// It leads nowhere until the sketch gives it a function.
FILE *stdout;

int fputc(int byte, FILE *file) {
  if (file && file->put) file->put(byte, file);
  return byte;
}
#else
FILE *const stdout = NULL, *const stderr = NULL;

int fputc(int byte, FILE *file) { return tremaux_console_write(byte), byte; }
int putc(int byte, FILE *file) { return fputc(byte, file); }

int *__errno_location(void) {
  static int number;
  return &number;
}
#endif

int fflush(FILE *file) { return 0; }
int putchar(int byte) { return fputc(byte, stdout); }

int fputs(const char *text, FILE *file) {
  while (*text) fputc(*text++, file);
  return 0;
}

int puts(const char *text) { return fputs(text, stdout), putchar('\n'); }

int vfprintf(FILE *file, const char *format, va_list arguments) {
  char part[24];
  int size = 1;
  for (int done = 0; done < size; done += sizeof part - 1) {
    size = tremaux_format(part, sizeof part, done, format, NEXT(arguments));
    fputs(part, file);
  }
  return size;
}

int vprintf(const char *format, va_list arguments) { return vfprintf(stdout, format, arguments); }
int printf(const char *format, ...) { WITH_ARGUMENTS(format, vprintf(format, arguments)); }

int fprintf(FILE *file, const char *format, ...) {
  WITH_ARGUMENTS(format, vfprintf(file, format, arguments));
}
