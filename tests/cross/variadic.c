#include "freestanding.h"

#include <stdarg.h>

void call_variadic(double sums[4]);

/* Each letter of `kinds` stands for a double, a long long or an int. */
static double add_list(const char *kinds, va_list *rest) {
  double sum = 0;
  for (; *kinds; kinds++) {
    if (*kinds == 'd') sum += va_arg(*rest, double);
    if (*kinds == 'l') sum += (double)va_arg(*rest, long long);
    if (*kinds == 'i') sum += va_arg(*rest, int);
  }
  return sum;
}

double add_up(const char *kinds, ...) {
  va_list rest;
  va_start(rest, kinds);
  double sum = add_list(kinds, &rest);
  va_end(rest);
  return sum;
}

double add_promoted(const char *kinds, ...) {
  va_list rest;
  va_start(rest, kinds);
  double sum = add_list(kinds, &rest);
  va_end(rest);
  return sum;
}

int main(void) {
  double sums[4];
  call_variadic(sums);
  CHECK(sums[0] == 320.5);
  CHECK(sums[1] == 0x1p40 + 511);
  CHECK(sums[2] == 0);
  CHECK(sums[3] == 0.25 - 100 + 1 + 'A');
  put('.');
  return 0;
}
