#include <stdio.h>

extern float tolerance; // FINDS variable-type: is `float` here, but `real(8)` elsewhere
extern double weights[4]; // FINDS variable-type: has 32 bytes, but 24
extern double samples[];
extern unsigned Count;
extern struct { float x, y; } origin;
extern struct { float x; int y; } corner; // FINDS variable-type: an integer of 32 bits (`y`) at byte 4
extern int absent, never_used; // FINDS undefined-symbol: `absent`

extern struct { float x; int i; } with_c_; // FINDS common-layout: in COMMON /with_c/
extern struct { double wide; int j; } padded_;
extern struct { float low, high; } limits_;

void uncalled_(float *); // FINDS argument-type: passed as `float *`
void fill3_(const double *), update_(int *), by_value(int, double *), buffer(int *);
void letter_(char *), named_(char *, int), pair(double, double), reads(int *);

struct secret { double x; void *next; };
void never_called(int n) {}
void c_three(double x[3]) {}
void c_private(struct secret *p) {}
void c_narrow(int n) {}
void c_print(const char *format, ...) {}

void calls(double *pointer) {
    static const double table[3];
    double two[2], four[4];
    char name[6];
    int n = absent;
    fill3_(two); // FINDS short-array: is given only 2
    fill3_(table); // FINDS constant-argument: is given a constant
    fill3_(pointer);
    update_(&n);
    by_value(2, four);
    by_value(3, four); // FINDS short-array: has 6 elements in this call
    buffer(&n); // FINDS reused-storage: takes it as bytes
    letter_(name); // FINDS omitted-length: nothing reads or overwrites it
    named_(name, 6); // FINDS integer-width: the hidden length of `name`
    pair(1, 2); // FINDS regrouped-arguments: every value arrives
    reads(&n); // FINDS undefined-symbol: is `reads_` meant?
    puts("from a system header");
}
