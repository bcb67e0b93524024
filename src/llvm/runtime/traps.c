/* `-ffpe-trap`. A new thread inherits the modes of the one that creates it. */

#include "reports.h"

/* x86's `femode_t`. */
struct modes {
  uint16_t x87, reserved;
  uint32_t sse;
};

enum { X87_IGNORES_DENORMALS = 0x2, SSE_IGNORES_DENORMALS = 0x100 };

int feenableexcept(int exceptions);
int fegetmode(struct modes *modes);
int fesetmode(const struct modes *modes);

void firabi_trap(size_t exceptions) {
  if (feenableexcept((int)exceptions) < 0) {
    (void)fprintf(stderr, "warning: -ffpe-trap has no effect, because this processor cannot trap\n");
  }
}

/* Only for x86. C has no name for this exception. */
void firabi_trap_denormals(void) {
  struct modes modes;
  fegetmode(&modes);
  modes.x87 &= ~X87_IGNORES_DENORMALS;
  modes.sse &= ~SSE_IGNORES_DENORMALS;
  fesetmode(&modes);
}
