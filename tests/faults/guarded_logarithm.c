#include <fenv.h>

int is_invalid(void) { return fetestexcept(FE_INVALID) != 0; }
