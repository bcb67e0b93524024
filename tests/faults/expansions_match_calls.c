// Runs each kernel of the Fortran half and the routine that it stands for, and compares them.
#include <complex.h>
#include <fenv.h>
#include <math.h>
#include <stdbool.h>
#include <stdint.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

enum { ELEMENTS = 24, KERNELS = 15, MASKED_KERNELS = 6, ROUNDS = 3000 };

void in_double(int, const double *, const bool *, double complex *);
void in_single(int, const float *, const bool *, float complex *);
double norm2_double(const double *);
float norm2_single(const float *);
double complex __divdc3(double, double, double, double), _FortranAzpowi(double complex, int);
float complex __divsc3(float, float, float, float), _FortranAcpowi(float complex, int);
double __powidf2(double, int);
float __powisf2(float, int);

static double sample(int exponents) {
    static const double special[] = {0, 0, 1, 0.5, 2.5, 0x1.fffffffffffffp-2, 0x1p52 + 1, 0x1p-140,
                                     0x1p-1050, 0x1p23 + 1, INFINITY, NAN};
    double size = lrand48() % 3 ? ldexp(drand48(), (int)lrand48() % (2 * exponents) - exponents)
                                : special[lrand48() % (sizeof special / sizeof *special)];
    return lrand48() % 2 ? size : -size;
}

// The calls go through volatile pointers, or the C compiler would have expansions of its own.
#define THROUGH(function) ({ __typeof__(function) *volatile pointer = function; pointer; })
#define AS(real, integer, value) ((union { integer bits; real number; }){value}.number)
#define SAME(a, b) (isnan(a) ? isnan(b) : (a) == (b) && !signbit(a) == !signbit(b))

#define CHECKER(name, real, integer, f, make, divide, power, real_power, norm2)                    \
    static __attribute__((noipa)) real complex name##_expected(int which, const real *x) {         \
        integer bits[2];                                                                           \
        memcpy(bits, x, sizeof bits);                                                              \
        const integer infinity = (union { real number; integer bits; }){INFINITY}.bits;            \
        const integer sign = (union { real number; integer bits; }){-0.0}.bits;                    \
        const bool is_nan = (bits[0] & ~sign) > infinity;                                          \
        switch (which) {                                                                           \
        case 0: return divide(x[0], x[1], x[2], x[3]);                                             \
        case 1: return power(make(x[0], x[1]), 2);                                                 \
        case 2: return power(make(x[0], x[1]), 7);                                                 \
        case 3: return power(make(x[0], x[1]), -2);                                                \
        case 4: return norm2(x);                                                                   \
        case 5: return real_power(x[0], -11);                                                      \
        case 6:                                                                                    \
            for (volatile int at = 0; at < 4; at++)                                                \
                if (x[at] == x[1]) return at + 1;                                                  \
            return 0;                                                                              \
        case 7: return THROUGH(round##f)(x[0]);                                                    \
        case 8: return THROUGH(trunc##f)(x[0]);                                                    \
        case 9: return AS(real, integer, THROUGH(lround##f)(x[0]));                                \
        case 10: return real_power(x[0], 7);                                                       \
        case 11: return THROUGH(pow##f)(x[0], 0.75);                                               \
        case 12:                                                                                   \
            return is_nan + 2 * ((bits[0] & ~sign) < infinity) + 4 * (bits[0] < 0 && !is_nan) +    \
                   8 * (is_nan || (bits[1] & ~sign) > infinity) + 16 * (bits[0] == infinity);      \
        case 13: return AS(real, integer, THROUGH(floor##f)(x[0]));                                \
        default: return AS(real, integer, THROUGH(ceil##f)(x[0]));                                 \
        }                                                                                          \
    }                                                                                              \
                                                                                                   \
    static int name##_differs(int which, int round, int exponents) {                               \
        real x[4] = {sample(exponents), sample(exponents), sample(exponents), sample(exponents)};  \
        if (which >= 13 && !(fabs(x[0]) < (sizeof(real) == 4 ? 1e9 : 1e18))) return 0;             \
        if (which == 12 && round % 4 == 0) x[round / 4 % 2] = __builtin_nans##f("");               \
        const bool is_masked_off = which < MASKED_KERNELS && round % 5 == 0;                       \
        bool mask[ELEMENTS];                                                                       \
        memset(mask, !is_masked_off, sizeof mask);                                                 \
        real complex y[ELEMENTS] = {0};                                                            \
        feclearexcept(FE_ALL_EXCEPT);                                                              \
        const real complex expected = is_masked_off ? 0 : name##_expected(which, x);               \
        const int expected_flags = fetestexcept(FE_ALL_EXCEPT);                                    \
        feclearexcept(FE_ALL_EXCEPT);                                                              \
        in_##name(which, x, mask, y);                                                              \
        const int flags = fetestexcept(FE_ALL_EXCEPT);                                             \
        const bool is_integer = which == 9 || which >= 13;                                         \
        /* The runtime's complex power has some exceptions from lanes that it does not use. */     \
        const int optional = which == 1 || which == 2 ? expected_flags : 0;                        \
        if ((flags | optional) == expected_flags &&                                                \
            (is_integer ? !memcmp(y, &expected, sizeof(real))                                      \
                        : SAME(creal##f(*y), creal##f(expected)) &&                                \
                              SAME(cimag##f(*y), cimag##f(expected))))                             \
            return 0;                                                                              \
        fprintf(stderr, #name " %d of %a %a %a %a: %a %a with flags %x, not %a %a with %x\n",      \
                which, x[0], x[1], x[2], x[3], creal(*y), cimag(*y), flags, creal(expected),       \
                cimag(expected), expected_flags);                                                  \
        return 1;                                                                                  \
    }

CHECKER(double, double, int64_t, , __builtin_complex, __divdc3, _FortranAzpowi, __powidf2, norm2_double)
CHECKER(single, float, int32_t, f, __builtin_complex, __divsc3, _FortranAcpowi, __powisf2, norm2_single)

int count_differences(void) {
    static const int spreads[] = {4, 60, 330, 1020};
    int count = 0;
    for (int round = 0; round < ROUNDS; round++) {
        const int spread = spreads[round / 20 % 4];
        for (int which = 0; which < KERNELS; which++)
            count += double_differs(which, round, spread) + single_differs(which, round, spread / 8 + 3);
    }
    return count;
}
