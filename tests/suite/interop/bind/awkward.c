#include "awkward.h"

#include <string.h>

struct counter { int value; };
static counter only;

int call_count = 11;
const double weights[3] = {1, 2, 4};
_Thread_local int per_thread = 12;

counter *counter_new(void) { return &only; }
int counter_next(counter *self) { return ++self->value; }
void counter_open(counter **result) { *result = &only; }
int status(struct status *status) { return status->code; }
point middle(point a, point b) { return (point){(a.x + b.x) / 2, (a.y + b.y) / 2}; }

void grid_fill(struct grid *grid) {
    *grid = (struct grid){'t', {{1, 2, 3}, {4, 5, 6}}, {7, 8}, {9, 10}, {11}, 12, 13, true, 14};
}

void records_fill(struct tagged *tagged, struct bits *bits, struct wire *wire, struct spaced *spaced) {
    *tagged = (struct tagged){.tag = 1, .twice = 2.5, .last = 'z'};
    *bits = (struct bits){1, 300, 4};
    *wire = (struct wire){'w', 6.5};
    *spaced = (struct spaced){'a', 'b', 7.5};
}

size_t size_of(int which) {
    const size_t sizes[] = {sizeof(struct grid), sizeof(union number), sizeof(struct tagged),
                            sizeof(struct bits), sizeof(struct wire),  sizeof(struct spaced),
                            sizeof(struct growing)};
    return sizes[which];
}

double trace(const double matrix[2][3]) { return matrix[0][0] + matrix[1][1]; }

double sum(int n, const double *values) {
    double result = 0;
    for (int i = 0; i < n; i++) {
        result += values[i];
    }
    return result;
}

void divide(int a, int b, int *quotient, int *remainder) {
    *quotient = a / b;
    *remainder = a % b;
}

int length_or_minus_one(const char *text) { return text ? (int)strlen(text) : -1; }
int widened(unsigned char byte, uint16_t word, enum small small) { return byte + word + small; }
bool is_upper(char letter) { return letter < 'a'; }
int Twin(void) { return 1; }
int twin(void) { return 2; }
int _private(int c_int, int __private) { return c_int - __private; }
int renamed(void) { return 3; }
int friendly(void) { return 4; }
double at_two(integrand f) { return f(2); }

int each(int n, int (*visit)(int index, void *data), void *data) {
    int result = 0;
    for (int i = 0; i < n; i++) {
        result += visit(i, data);
    }
    return result;
}

union number negated(union number number) { return (union number){.real = -number.real}; }
int bits_high(struct bits bits) { return bits.high; }

double total(int count, ...) {
    va_list list;
    va_start(list, count);
    double result = 0;
    for (int i = 0; i < count; i++) {
        result += va_arg(list, double);
    }
    va_end(list);
    return result;
}
