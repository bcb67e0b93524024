#include "freestanding.h"

#if defined(__wasm__) || defined(__loongarch__)
/* Enough of the maths library for the values below. */
long lround(double x) { return x < 0 ? x - 0.5 : x + 0.5; }
long lroundf(float x) { return lround(x); }
double round(double x) { return (long long)(x < 0 ? x - 0.5 : x + 0.5); }
float roundf(float x) { return round(x); }
#endif

void nearest(float, double, int narrow[2], long long wide[2]);

int main(void) {
  int narrow[2];
  long long wide[2];
  nearest(-2.5f, -7.5, narrow, wide);
  CHECK(narrow[0] == -3 && narrow[1] == -8);
  CHECK(wide[0] == -3 && wide[1] == -8);
  nearest(0x1p40f, -30000000000.5, narrow, wide);
  CHECK(wide[0] == 1LL << 40 && wide[1] == -30000000001LL);
  put('.');
  return 0;
}
