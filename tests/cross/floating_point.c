#include "freestanding.h"

#include <fenv.h>
#include <string.h>

typedef double _Complex Complex;

void divide(const Complex *, const Complex *, Complex *);
void enclose(double, double, int up, int down, double bounds[2]);
int guarded(float[64], int flags);

int main(void) {
  unsigned seed = 1, differences = 0;
  for (int round = 0; round < 1000; round++) {
    double parts[4];
    for (int at = 0; at < 4; at++) parts[at] = (int)(seed = seed * 69069 + 1) / 3e9;
    Complex operands[2], ours;
    memcpy(operands, parts, sizeof parts);
    divide(operands, operands + 1, &ours);
    // The C compiler calls its library for this.
    volatile Complex theirs = operands[0] / operands[1];
    differences += ours != theirs;
  }
  CHECK(differences == 0);

  float x[64];
  for (int at = 0; at < 64; at++) x[at] = (float)(at % 3 - 1);
  feclearexcept(FE_ALL_EXCEPT);
  CHECK(guarded(x, FE_INVALID | FE_DIVBYZERO) == 0 && x[1] == 0 && x[2] == 7);

  double bounds[2];
  enclose(1, 3, FE_UPWARD, FE_DOWNWARD, bounds);
  CHECK(bounds[0] == 0x1.5555555555555p-2 && bounds[1] == 0x1.5555555555556p-2);
  put('.');
  return 0;
}
