/* The arithmetic that flang leaves to its runtime, to libgcc or to C's complex functions, for device
 * code. The real functions that it calls come from the GPU maker's library. */

#include <stdint.h>

/* NOLINTBEGIN(bugprone-reserved-identifier,cert-dcl37-c,cert-dcl51-cpp,bugprone-macro-parentheses):
 * the names are not ours, and the arguments are types. */
#define DEFINE(real, f, kind, divide, power_name)                                                  \
  real atan2##f(real, real), cos##f(real), cosh##f(real), exp##f(real),   \
      fmod##f(real, real), hypot##f(real, real), ldexp##f(real, int), log##f(real), sin##f(real),  \
      sinh##f(real);                                                                               \
                                                                                                   \
  real _FortranAModReal##kind(real a, real p, const char *file, int line) {                        \
    (void)file, (void)line;                                                                        \
    return fmod##f(a, p);                                                                          \
  }                                                                                                \
                                                                                                   \
  real _FortranAModuloReal##kind(real a, real p, const char *file, int line) {                     \
    real rest = _FortranAModReal##kind(a, p, file, line);                                          \
    if (rest == 0) return __builtin_copysign##f(0, p);                                             \
    return (rest < 0) != (p < 0) ? rest + p : rest;                                                \
  }                                                                                                \
                                                                                                   \
  real _FortranAScale##kind(real x, int64_t by) {                                                  \
    return ldexp##f(x, by > INT16_MAX ? INT16_MAX : by < INT16_MIN ? INT16_MIN : (int)by);         \
  }                                                                                                \
                                                                                                   \
  /* Smith's method, which avoids most overflows. */                                               \
  real _Complex divide(real a, real b, real c, real d) {                                           \
    if (c == 0 && d == 0) return __builtin_complex(a / c, b / c);                                  \
    if (__builtin_fabs##f(c) >= __builtin_fabs##f(d)) {                                            \
      real ratio = d / c, scale = c + d * ratio;                                                   \
      return __builtin_complex((a + b * ratio) / scale, (b - a * ratio) / scale);                  \
    }                                                                                              \
    real ratio = c / d, scale = d + c * ratio;                                                     \
    return __builtin_complex((a * ratio + b) / scale, (b * ratio - a) / scale);                    \
  }                                                                                                \
                                                                                                   \
  real cabs##f(real _Complex z) { return hypot##f(__real__ z, __imag__ z); }                       \
                                                                                                   \
  real _Complex cexp##f(real _Complex z) {                                                         \
    real size = exp##f(__real__ z), angle = __imag__ z;                                            \
    return __builtin_complex(size * cos##f(angle), angle == 0 ? angle : size * sin##f(angle));     \
  }                                                                                                \
                                                                                                   \
  real _Complex clog##f(real _Complex z) {                                                         \
    return __builtin_complex(log##f(cabs##f(z)), atan2##f(__imag__ z, __real__ z));                \
  }                                                                                                \
                                                                                                   \
  real _Complex csqrt##f(real _Complex z) {                                                        \
    real x = __real__ z, y = __imag__ z;                                                           \
    if (x == 0 && y == 0) return __builtin_complex((real)0, y);                                    \
    real large = __builtin_elementwise_sqrt(__builtin_fabs##f(x) / 2 + cabs##f(z) / 2);            \
    real small = y / (2 * large);                                                                  \
    if (x >= 0) return __builtin_complex(large, small);                                            \
    return __builtin_complex(__builtin_fabs##f(small), __builtin_copysign##f(large, y));           \
  }                                                                                                \
                                                                                                   \
  real _Complex csin##f(real _Complex z) {                                                         \
    real x = __real__ z, y = __imag__ z;                                                           \
    return __builtin_complex(sin##f(x) * cosh##f(y), cos##f(x) * sinh##f(y));                      \
  }                                                                                                \
                                                                                                   \
  real _Complex ccos##f(real _Complex z) {                                                         \
    real x = __real__ z, y = __imag__ z;                                                           \
    return __builtin_complex(cos##f(x) * cosh##f(y), -sin##f(x) * sinh##f(y));                     \
  }                                                                                                \
                                                                                                   \
  real _Complex power_name(real _Complex base, int exponent) {                                     \
    real _Complex power = 1;                                                                       \
    for (unsigned bits = exponent < 0 ? -(unsigned)exponent : (unsigned)exponent; bits; bits /= 2) { \
      if (bits % 2) power *= base;                                                                 \
      base *= base;                                                                                \
    }                                                                                              \
    return exponent < 0 ? divide(1, 0, __real__ power, __imag__ power) : power;                    \
  }

DEFINE(float, f, 4, __divsc3, _FortranAcpowi)
DEFINE(double, , 8, __divdc3, _FortranAzpowi)
/* NOLINTEND(bugprone-reserved-identifier,cert-dcl37-c,cert-dcl51-cpp,bugprone-macro-parentheses) */

/* `atomiccas`, which gives the old value. */
#define SWAP(bits)                                                                                        \
  int##bits##_t firabi_compare_and_swap_##bits(int##bits##_t *address, int##bits##_t old, int##bits##_t new) { \
    __atomic_compare_exchange_n(address, &old, new, 0, __ATOMIC_ACQ_REL, __ATOMIC_ACQUIRE);               \
    return old;                                                                                           \
  }

SWAP(32)
SWAP(64)
