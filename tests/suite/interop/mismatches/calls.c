#include <ISO_Fortran_binding.h>
#include <stddef.h>

struct pair { float re, im; };
struct swapped { double weight; int count; };
struct mixed { int count; double weight; };
struct large { double x[6]; };

void by_address(int), wide_(int *), wide_value(int), assumed_length_(char *);
void short_length_(char *, int), one_letter_(char *), c_string(const char *);
void assumed_shape_(float *), described(CFI_cdesc_t *), handle(void *), record(void *);
void complex_array_(double *), complex_value(double, double);
void single_value_(), applies_(void (*)(void), float *), dropped_(void);
void large_complex_(double _Complex *, float *), text_(char *, size_t, int *);
int three_(float *, float *, float *);
double single_(void);
struct pair small_complex_(void);
struct mixed plain_record_(void);
struct large plain_large_(void);
void c_narrow(), c_reals(double, double);
long long c_sign(long long);
void integrates_(double (*)(), double *);

static double by_pointer(double *x) { return *x; }
static double by_value(double x) { return x; }

void calls(void *p, float *f, double *d, CFI_cdesc_t *descriptor) {
    int n = 1;
    char letters[4];
    by_address(n); // WRONG on all: is VALUE missing?
    wide_(&n); // WRONG on all: passed as `int *`, but received as the address of `integer(8)`
    wide_value(n); // WRONG on all but riscv64-linux: received as `integer(8), value`
    assumed_length_(letters); // WRONG on all: without the hidden length of `s`
    short_length_(letters, 4); // WRONG on all but riscv64-linux i686-linux: hidden length of `s`
    one_letter_(letters); // WRONG on i686-linux: without the hidden length of `c`
    c_string("no length");
    assumed_shape_(f); // WRONG on all: a descriptor of `real(4), dimension(:)`
    described(descriptor);
    handle(&p);
    handle(p); // WRONG on all: is VALUE missing?
    record(&(struct mixed){0});
    record(&(struct swapped){0}); // WRONG on all: an integer of 32 bits (`count`)
    complex_array_(d);
    complex_value(1, 2); // WRONG on x86_64-windows-gnu: called with 2 arguments
    single_value_(1.0f); // WRONG on all: passed as `double`
    applies_((void (*)(void))calls, NULL);
    three_(f, f, f);
    n = three_(f, f, f); // WRONG on all: returns nothing
    *d = single_(); // WRONG on all: expected to return `double`, but returns `real(4)`
    dropped_(); // WRONG on i686-linux: called for no result
    *f = small_complex_().re; // WRONG on i686-linux: it travels in eax, edx
    large_complex_(p, f); // WRONG on all but x86_64-windows-gnu: travels differently
    n = plain_record_().count; // WRONG on all but x86_64-windows-gnu: travels differently
    *d = plain_large_().x[0]; // WRONG on aarch64-linux arm64-apple-darwin i686-linux: travels differently
    integrates_(by_pointer, d);
    integrates_((double (*)())&by_value, d);
    text_(letters, sizeof letters, &n);

    c_narrow((short)n);
    c_reals(1, 2); // WRONG on x86_64-windows-gnu: called with 2 arguments
    n = c_sign(n);
    c_undeclared(f); // WRONG on all: passed as `float *`, but received as `double *`
}
