// The C library as an AVR sketch knows it. What library/libc.c does not define is this computer's.
#pragma once
#include <stddef.h>
#include <stdint.h>

#ifdef __cplusplus
extern "C" {
#endif

typedef struct tremaux_file {
  int (*put)(char, struct tremaux_file *);
} FILE;
extern FILE *stdout;
#define stderr stdout
int printf(const char *, ...), vprintf(const char *, va_list);
int fprintf(FILE *, const char *, ...), vfprintf(FILE *, const char *, va_list);
int sprintf(char *, const char *, ...), vsprintf(char *, const char *, va_list);
int snprintf(char *, size_t, const char *, ...), vsnprintf(char *, size_t, const char *, va_list);
int sscanf(const char *, const char *, ...);
int puts(const char *), fputs(const char *, FILE *), putchar(int), fputc(int, FILE *);
int fflush(FILE *);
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
__attribute__((noreturn)) void exit(int), abort(void);
int rand(void);
void srand(unsigned);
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
char *itoa(int, char *, int), *utoa(unsigned, char *, int);
char *ltoa(long, char *, int), *ultoa(unsigned long, char *, int);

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
char *strsep(char **, const char *), *strupr(char *), *strlwr(char *);
size_t strlcpy(char *, const char *, size_t), strlcat(char *, const char *, size_t);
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
// A double is a float here.
#define TREMAUX_MATH(Result, name, ...) \
  Result(name)(__VA_ARGS__) __asm__(#name "f"), name##f(__VA_ARGS__)
TREMAUX_MATH(double, sin, double);
TREMAUX_MATH(double, cos, double);
TREMAUX_MATH(double, tan, double);
TREMAUX_MATH(double, asin, double);
TREMAUX_MATH(double, acos, double);
TREMAUX_MATH(double, atan, double);
TREMAUX_MATH(double, sinh, double);
TREMAUX_MATH(double, cosh, double);
TREMAUX_MATH(double, tanh, double);
TREMAUX_MATH(double, exp, double);
TREMAUX_MATH(double, log, double);
TREMAUX_MATH(double, log10, double);
TREMAUX_MATH(double, sqrt, double);
TREMAUX_MATH(double, cbrt, double);
TREMAUX_MATH(double, fabs, double);
TREMAUX_MATH(double, floor, double);
TREMAUX_MATH(double, ceil, double);
TREMAUX_MATH(double, trunc, double);
TREMAUX_MATH(double, round, double);
TREMAUX_MATH(double, atan2, double, double);
TREMAUX_MATH(double, pow, double, double);
TREMAUX_MATH(double, fmod, double, double);
TREMAUX_MATH(double, hypot, double, double);
TREMAUX_MATH(double, fmin, double, double);
TREMAUX_MATH(double, fmax, double, double);
TREMAUX_MATH(double, fdim, double, double);
TREMAUX_MATH(double, copysign, double, double);
TREMAUX_MATH(double, modf, double, double *);
TREMAUX_MATH(double, ldexp, double, int);
TREMAUX_MATH(long, lround, double);
TREMAUX_MATH(long, lrint, double);
static inline double square(double x) { return x * x; }

#ifdef __cplusplus
}

inline void *operator new(size_t, void *place) noexcept { return place; }
#endif
