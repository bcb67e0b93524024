/* Reports failed allocations. This file uses only `malloc`, `write` and `exit` from the C library,
 * so code that needs no Fortran runtime still links without one. */

#include "descriptor.h"

#include <stdint.h>

ptrdiff_t write(int file, const void *bytes, size_t count);
void *malloc(size_t bytes);
_Noreturn void exit(int status);
void firabi_before_error_exit(size_t is_quiet);

enum { STANDARD_ERROR = 2, MOST_DIGITS = 20, ROOM_FOR_FOOTER = 4096 };

__attribute__((noinline)) static void firabi_complain(const char *text) {
  size_t length = 0;
  while (text[length]) length++;
  write(STANDARD_ERROR, text, length);
}

/* The message has the form of the runtime's own. `file` is null if the position is not known. */
__attribute__((cold, noinline)) _Noreturn void firabi_stop(const char *message, const char *file,
                                                           size_t line) {
  firabi_before_error_exit(0);
  firabi_complain("\nfatal Fortran runtime error");
  if (file) {
    char digits[MOST_DIGITS + 1];
    char *first = &digits[MOST_DIGITS];
    for (*first = 0; line; line /= 10) *--first = (char)('0' + line % 10);
    firabi_complain("(");
    firabi_complain(file);
    firabi_complain(":");
    firabi_complain(first);
    firabi_complain(")");
  }
  firabi_complain(": ");
  firabi_complain(message);
  firabi_complain("\n");
  /* The runtime flushes its units at exit. */
  exit(1); /* NOLINT(concurrency-mt-unsafe): `stop` does the same. */
}

__attribute__((noinline)) void *firabi_allocate(size_t bytes, const char *message, const char *file,
                                                size_t line) {
  void *memory = malloc(bytes);
  if (!memory) firabi_stop(message, file, line);
  return memory;
}

/* The runtime does not check the size of an allocation for overflow. So a request that exceeds the
 * address space gets new bounds that nearly fill it, and the runtime fails as for any lack of
 * memory. That is safe: the bounds of an unallocated object mean nothing, and the size of an
 * allocated one does not overflow. */
__attribute__((noinline)) void firabi_prevent_wrapping(struct descriptor *wanted) {
  const size_t most = SIZE_MAX - ROOM_FOR_FOOTER;
  size_t bytes = wanted->element_bytes;
  /* A negative length counts as zero. */
  if (bytes == 0 || bytes > PTRDIFF_MAX) return;
  for (int at = 0; at < wanted->rank; at++) {
    ptrdiff_t extent = wanted->dimensions[at].extent;
    if (extent <= 0) return;
    if (__builtin_mul_overflow(bytes, (size_t)extent, &bytes)) bytes = SIZE_MAX;
  }
  if (bytes <= most) return;
  for (int at = 0; at < wanted->rank; at++) wanted->dimensions[at].extent = 1;
  wanted->dimensions[0].extent = (ptrdiff_t)(most / wanted->element_bytes);
}
