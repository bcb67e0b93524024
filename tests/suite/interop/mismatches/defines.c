#include <stddef.h>

enum colour { RED, GREEN };
union number { int whole; float real; };
struct flags { unsigned low : 3, high : 20; };
struct hidden;

void c_narrow(short n) {}
void c_reals(double _Complex z) {}
unsigned long long c_sign(unsigned long long n) { return n; }
void c_undeclared(double *x) {}

void c_value(int n) {}
void c_pointer(struct hidden *h) {}
void c_handle(struct hidden *h) {}
void c_enum(enum colour c) {}
void c_union(union number n) {}
void c_real_union(union number n) {}
void c_bits(struct flags f, struct flags *g) {}
void c_callback(void (*f)(void)) {}
void c_visits(void (*f)(int)) {} // WRONG on all: `wrong_visitor` is passed as `int`
void c_counted(const char *s, int n) {}
void c_strings_(const char *a, const char *b, int a_length) {}
void c_old_(n, x) int *n; double *x; {}
void c_print(const char *format, ...) {}
void c_print_real(const char *format, ...) {}
int c_status(void) { return 0; }
static void three_(void) {}
