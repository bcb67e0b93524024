/* Allocates and copies the memory of the CUDA driver. */

#include "../elements.h"
#include "driver.h"

enum { ATTACH_GLOBAL = 1, PORTABLE = 1 };

ENTRY int firabi_cuda_try_to_allocate(void **address, size_t bytes, size_t memory) {
  /* The driver refuses to allocate no bytes. */
  if (!bytes) bytes = 1;
  firabi_cuda_enter();
  if (memory == PINNED_MEMORY) return CALL(cuMemHostAlloc, WORD(address), bytes, PORTABLE);
  if (memory == MANAGED_MEMORY) return CALL(cuMemAllocManaged, WORD(address), bytes, ATTACH_GLOBAL);
  return CALL(cuMemAlloc_v2, WORD(address), bytes);
}

ENTRY void *firabi_cuda_allocate(size_t bytes, size_t memory) {
  void *address = NULL;
  if (bytes > PTRDIFF_MAX) bytes = 0; /* An automatic array with a negative extent. */
  firabi_cuda_check("cannot allocate", firabi_cuda_try_to_allocate(&address, bytes, memory));
  return address;
}

ENTRY void firabi_cuda_free(void *address, size_t memory) {
  if (!address) return;
  firabi_cuda_enter();
  /* The driver does not promise to wait for the kernels that are still using it. */
  int status = CALL(cuCtxSynchronize, 0);
  if (!status && memory == PINNED_MEMORY) status = CALL(cuMemFreeHost, WORD(address));
  if (!status && memory != PINNED_MEMORY) status = CALL(cuMemFree_v2, WORD(address));
  /* A reset has freed the memory already. The fault of a kernel may have been reported already. */
  if (firabi_cuda_program.has_reset || status == firabi_cuda_thread.reported_fault) return;
  firabi_cuda_check("cannot deallocate", status);
}

/* The driver tells from each address which side it is on. A copy into managed memory must be over
 * before the host reads it, and the driver does not wait for every kind of copy. */
ENTRY void firabi_cuda_copy(void *to, const void *from, ptrdiff_t bytes) {
  if (bytes <= 0) return;
  firabi_cuda_enter();
  MUST(cuMemcpy, WORD(to), WORD(from), bytes);
  MUST(cuCtxSynchronize, 0);
}

/* A copy of a descriptor on the device. An absent argument stays absent. */
ENTRY void *firabi_cuda_upload(const void *from, size_t bytes) {
  if (!from) return NULL;
  void *to = firabi_cuda_allocate(bytes, DEVICE_MEMORY);
  firabi_cuda_copy(to, from, (ptrdiff_t)bytes);
  return to;
}

/* The same for an allocatable or a pointer, which FIR gives another type. */
ENTRY void *firabi_cuda_upload_variable(const void *from, size_t bytes) { return firabi_cuda_upload(from, bytes); }

/* Takes back such a descriptor, unless its kernel has failed. */
ENTRY void firabi_cuda_download_variable(void *to, const void *copy, size_t bytes) {
  if (to && !CALL(cuCtxSynchronize, 0)) firabi_cuda_copy(to, copy, (ptrdiff_t)bytes);
}

/* Where a static `managed` variable is. `slot` keeps that from its first use on. */
ENTRY void *firabi_cuda_managed(void **slot, const void *initial, size_t bytes) {
  void *first = __atomic_load_n(slot, __ATOMIC_ACQUIRE);
  if (first) return first;
  void *address = firabi_cuda_allocate(bytes, MANAGED_MEMORY);
  firabi_cuda_copy(address, initial, (ptrdiff_t)bytes);
  if (__atomic_compare_exchange_n(slot, &first, address, 0, __ATOMIC_ACQ_REL, __ATOMIC_ACQUIRE)) return address;
  firabi_cuda_free(address, MANAGED_MEMORY);
  return first;
}

/* Repeats the first `filled` bytes until there are `bytes`. */
ENTRY int firabi_cuda_repeat(char *first, size_t filled, size_t bytes) {
  int status = SUCCESS;
  for (; !status && filled < bytes; filled *= 2)
    status = CALL(cuMemcpy, WORD(first + filled), WORD(first), filled < bytes - filled ? filled : bytes - filled);
  return status;
}

/* The bytes in all elements, and in each run of elements that follow each other in memory. */
struct sizes {
  size_t total, run;
};

static struct sizes firabi_cuda_measure(const struct descriptor *data) {
  struct sizes sizes = {data->element_bytes, data->element_bytes};
  for (int at = 0; at < data->rank; at++) {
    const struct dimension *dimension = &data->dimensions[at];
    int goes_on = sizes.run == sizes.total && ((size_t)dimension->stride == sizes.total || dimension->extent == 1);
    sizes.total *= dimension->extent > 0 ? (size_t)dimension->extent : 0;
    if (goes_on) sizes.run = sizes.total;
  }
  return sizes;
}

/* Copies all elements from or to a contiguous buffer, run by run. */
ENTRY static void firabi_cuda_exchange(const struct descriptor *data, char *buffer, size_t is_written,
                                       size_t is_on_host) {
  struct sizes sizes = firabi_cuda_measure(data);
  for (size_t offset = 0; offset < sizes.total; offset += sizes.run) {
    char *scattered = element_at(data, (ptrdiff_t)(offset / data->element_bytes)), *packed = buffer + offset;
    char *to = is_written ? scattered : packed, *from = is_written ? packed : scattered;
    if (is_on_host) __builtin_memcpy(to, from, sizes.run);
    else MUST(cuMemcpy, WORD(to), WORD(from), sizes.run);
  }
}

/* Fortran's assignment, between two objects of one size or from a scalar. */
ENTRY void firabi_cuda_transfer(const struct descriptor *to, const struct descriptor *from, size_t sides) {
  static const char what[] = "an assignment to or from the device";
  struct sizes wanted = firabi_cuda_measure(to), given = firabi_cuda_measure(from);
  if (from->rank && given.total != wanted.total) firabi_cuda_fail(what, "the two sides differ in size");
  if (!wanted.total) return;
  if (!to->base || !from->base) firabi_cuda_fail(what, "one side is not allocated");
  firabi_cuda_enter();
  uintptr_t target = (uintptr_t)to->base, source = (uintptr_t)from->base;
  int is_apart = target >= source + given.total || source >= target + wanted.total;
  if (is_apart && wanted.run == wanted.total && given.run == given.total) {
    MUST(cuMemcpy, target, source, given.total);
    firabi_cuda_check(what, firabi_cuda_repeat(to->base, given.total, wanted.total));
  } else {
    char *buffer = malloc(wanted.total);
    if (!buffer) firabi_cuda_fail(what, "the host is out of memory");
    /* A copy on a stream may still be using the host's side. */
    MUST(cuCtxSynchronize, 0);
    firabi_cuda_exchange(from, buffer, 0, sides & FROM_HOST);
    for (size_t offset = given.total; offset < wanted.total; offset += given.total)
      __builtin_memcpy(buffer + offset, buffer, given.total);
    firabi_cuda_exchange(to, buffer, 1, sides & TO_HOST);
    free(buffer);
  }
  MUST(cuCtxSynchronize, 0);
}
