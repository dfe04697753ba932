// The C library as an AVR sketch knows it. The host's headers would claim names that sketches use
// for their own variables, such as `index`, `time` and `y1`.
#pragma once
#include <stddef.h>
#include <stdint.h>

#ifdef __cplusplus
extern "C" {
#endif

typedef tremaux_file FILE;
#define stdout tremaux_stdout
#define EOF (-1)
#define _FDEV_SETUP_WRITE 2
#define _FDEV_SETUP_RW 3
#define FDEV_SETUP_STREAM(put, get, flags) {put}
#define fdev_setup_stream(file, function, get, flags) \
  ((file)->put = (__typeof__((file)->put))(function))
#define fdevopen(function, get) \
  (stdout = (FILE *)malloc(sizeof(FILE)), fdev_setup_stream(stdout, function, get, 0), stdout)

#define RAND_MAX 0x7FFF
#define EXIT_SUCCESS 0
#define EXIT_FAILURE 1
void *malloc(size_t), *calloc(size_t, size_t), *realloc(void *, size_t);
void free(void *);
int(abs)(int), atoi(const char *);
long atol(const char *), labs(long), strtol(const char *, char **, int);
unsigned long strtoul(const char *, char **, int);
double atof(const char *), strtod(const char *, char **);
typedef struct {
  int quot, rem;
} div_t;
div_t div(int, int);
void *bsearch(const void *, const void *, size_t, size_t, int (*)(const void *, const void *));
void qsort(void *, size_t, size_t, int (*)(const void *, const void *));
char *dtostrf(double value, signed char width, unsigned char places, char *text);

void *memcpy(void *, const void *, size_t), *memmove(void *, const void *, size_t);
void *memset(void *, int, size_t), *memchr(const void *, int, size_t);
int memcmp(const void *, const void *, size_t);
size_t strlen(const char *), strnlen(const char *, size_t);
size_t strspn(const char *, const char *), strcspn(const char *, const char *);
char *strcpy(char *, const char *), *strncpy(char *, const char *, size_t);
char *strcat(char *, const char *), *strncat(char *, const char *, size_t);
char *strchr(const char *, int), *strrchr(const char *, int), *strstr(const char *, const char *);
char *strdup(const char *), *strpbrk(const char *, const char *);
char *strtok(char *, const char *), *strtok_r(char *, const char *, char **);
int strcmp(const char *, const char *), strncmp(const char *, const char *, size_t);
int strcasecmp(const char *, const char *), strncasecmp(const char *, const char *, size_t);

int isalnum(int), isalpha(int), isblank(int), iscntrl(int), isdigit(int), isgraph(int),
    islower(int), isprint(int), ispunct(int), isspace(int), isupper(int), isxdigit(int),
    tolower(int), toupper(int);

#define M_E 2.71828182845904523536
#define M_LN2 0.69314718055994530942
#define M_PI 3.14159265358979323846
#define M_PI_2 (M_PI / 2)
#define M_PI_4 (M_PI / 4)
#define M_1_PI (1 / M_PI)
#define M_SQRT2 1.41421356237309504880
#define M_SQRT1_2 (M_SQRT2 / 2)
#define NAN __builtin_nanf("")
#define INFINITY __builtin_inff()
#define isnan(x) __builtin_isnan((double)(x))
#define isinf(x) __builtin_isinf((double)(x))
#define isfinite(x) __builtin_isfinite((double)(x))
#define signbit(x) __builtin_signbit((double)(x))
#define TREMAUX_MATH(T, f)                                                                       \
  T sin##f(T), cos##f(T), tan##f(T), asin##f(T), acos##f(T), atan##f(T), sinh##f(T), cosh##f(T), \
      tanh##f(T), exp##f(T), log##f(T), log10##f(T), sqrt##f(T), cbrt##f(T), fabs##f(T),         \
      floor##f(T), ceil##f(T), trunc##f(T), round##f(T), atan2##f(T, T), pow##f(T, T),           \
      fmod##f(T, T), hypot##f(T, T), fmin##f(T, T), fmax##f(T, T), fdim##f(T, T),                \
      copysign##f(T, T)
TREMAUX_MATH(double, );
TREMAUX_MATH(float, f);
long lround(double), lroundf(float), lrint(double), lrintf(float);
double modf(double, double *), ldexp(double, int);
static inline double square(double x) { return x * x; }

#ifdef __cplusplus
}

inline void *operator new(size_t, void *place) noexcept { return place; }
#endif
