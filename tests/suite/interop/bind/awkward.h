/* Declarations that do not go straight into Fortran. */
#ifndef AWKWARD_H
#define AWKWARD_H

#include <stdarg.h>
#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

#define SHIFTED (1 << 4 | BASE) /* Made of a later macro. */
#define BASE 3
#define ALL_BITS 0xFFFFFFFFu
#define LOWEST (-9223372036854775807LL - 1)
#define THIRD (1.0 / 3)
#define TENTH 0.1f
#define HALF 0.5L
#define WIDE_TENTH 0.1L
#define GREETING ("say \"hi\"" "\\\n\0\xe9")
#define NOWHERE ((void *)-1)
#define KEY_A 65
#define KEY_a 97
#define _HIDDEN 7
#define A_NAME_THAT_GOES_ON_FOR_LONGER_THAN_THE_SIXTY_THREE_THAT_FORTRAN_ALLOWS 8
#define PAIR 1, 2
#define OPEN {
#define NESTED OPEN
#define HERE __LINE__
#define AFTER_THE_BROKEN_ONES 'x'
#define GONE 1
#undef GONE
#define TWICE(x) (2 * (x))
static const double scale_factor = 2.5;

typedef enum { RED, GREEN = 5, /* Of grass. */ BLUE = -2 } colour;
enum flags { TOP_FLAG = 0x80000000 };
enum __attribute__((packed)) small { SMALL = 200 };
enum large { LARGE = 0x100000000 };

// A point in the plane.
typedef struct point_s {
    double x; // To the right.
    float y;
} point;

struct grid {
    char tag;
    short cells[2][3];
    point corner;
    struct { int low, high; } range;
    struct { long inner; };
    int n, N;
    bool is_set;
    double _Complex phase;
};

union number { int64_t whole; double real; };
struct tagged { int tag; union { float single; double twice; }; char last; };
struct bits { unsigned low : 3, high : 9; int after; };
struct __attribute__((packed)) wire { char kind; double value; };
struct spaced { char first; _Alignas(8) char second; double third; };
struct growing { int count; double items[]; };
struct __attribute__((aligned(64))) line { int value; };

typedef struct counter counter;
counter *counter_new(void);
int counter_next(counter *self);
void counter_open(counter **result);

struct status { int code; };
int status(struct status *status);
/* Returns the code. */

point middle(point a, point b);
void grid_fill(struct grid *grid);
void records_fill(struct tagged *, struct bits *, struct wire *, struct spaced *);
size_t size_of(int which);
double trace(const double matrix[2][3]);
double sum(int n, const double *values);
void divide(int a, int b, int *quotient, int *remainder);
int length_or_minus_one(const char *text);
int widened(unsigned char byte, uint16_t word, enum small small);
bool is_upper(char letter);
int Twin(void);
int twin(void);
int _private(int c_int, int __private);
int renamed(void) __asm__("actual_symbol");
#define friendly __mangled_friendly
int friendly(void);

typedef double (*integrand)(double x);
double at_two(integrand f);
int each(int n, int (*visit)(int index, void *data), void *data);

extern int call_count;
extern const double weights[3];
extern _Thread_local int per_thread;

static inline int plus_one(int n) { return n + 1; }
union number negated(union number number);
int bits_high(struct bits bits);
double total(int count, ...);
double total_of_list(int count, va_list list);
int unprototyped();
__int128 very_wide(void);

#endif
