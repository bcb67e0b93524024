#define _GNU_SOURCE
#include <fenv.h>

void round_up_and_trap(void) {
    fesetround(FE_UPWARD);
    feenableexcept(FE_DIVBYZERO | FE_INVALID);
}
