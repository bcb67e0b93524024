/* The array assignments that flang leaves to its runtime, on NVIDIA's GPUs. The two sides have one type
 * with no allocatable components, and nothing is reallocated. */

#include "../elements.h"

#include <stdint.h>

void *malloc(size_t bytes);
void free(void *memory);
_Noreturn void firabi_device_stop(const char *message);

/* The device's heap is small and slow. */
enum { BYTES_ON_STACK = 128 };

/* The lowest address in an array that has elements, and the one past the highest. */
struct span {
  uintptr_t start, end;
};

static struct span firabi_span(const struct descriptor *array) {
  struct span span = {(uintptr_t)array->base, (uintptr_t)array->base + array->element_bytes};
  for (int at = 0; at < array->rank; at++) {
    ptrdiff_t reach = (array->dimensions[at].extent - 1) * array->dimensions[at].stride;
    *(reach < 0 ? &span.start : &span.end) += (uintptr_t)reach;
  }
  return span;
}

__attribute__((noinline)) void firabi_device_assign(const struct descriptor *to, const struct descriptor *from) {
  const ptrdiff_t count = element_count(to), bytes = (ptrdiff_t)to->element_bytes;
  if (from->rank && element_count(from) != count) firabi_device_stop("the sides of an assignment differ in size");
  const struct span written = firabi_span(to), read = firabi_span(from);
  if (written.end <= read.start || read.end <= written.start) {
    for (ptrdiff_t at = 0; at < count; at++) __builtin_memcpy(element_at(to, at), element_at(from, at), bytes);
    return;
  }
  char small[BYTES_ON_STACK], *copy = count * bytes <= BYTES_ON_STACK ? small : malloc(count * bytes);
  if (!copy) firabi_device_stop("the device's heap has no room for the copy that an assignment needs");
  for (ptrdiff_t at = 0; at < count; at++) __builtin_memcpy(copy + at * bytes, element_at(from, at), bytes);
  for (ptrdiff_t at = 0; at < count; at++) __builtin_memcpy(element_at(to, at), copy + at * bytes, bytes);
  if (copy != small) free(copy);
}
