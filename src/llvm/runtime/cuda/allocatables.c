/* Allocatables and pointers whose data is in device, managed or pinned memory. Their descriptors
 * stay on the host, and say which allocator made the data, as those of flang's runtime do. */

#include "driver.h"

_Noreturn void firabi_stop(const char *message, const char *file, size_t line);

/* `AllocatorRegistry::Register` of flang's runtime, which takes the two functions as one struct. */
extern char firabi_allocators __asm__("_ZN7Fortran7runtime17allocatorRegistryE") __attribute__((weak));
__attribute__((weak)) void firabi_add_allocator(void *registry, int memory, void *(*allocate)(size_t),
                                                void (*deallocate)(void *)) __asm__(
    "_ZN7Fortran7runtime17AllocatorRegistry8RegisterEiNS0_11Allocator_tE");

/* The values of `stat=` that flang's runtime gives. */
enum { NOT_ALLOCATED = 11, ALREADY_ALLOCATED = 12, NO_MEMORY = 19 };
enum { ALLOCATOR_SHIFT = 1, ALLOCATOR_MASK = 7 << ALLOCATOR_SHIFT };

static void *firabi_new_pinned(size_t bytes) { return firabi_cuda_allocate(bytes, PINNED_MEMORY); }
static void *firabi_new_device(size_t bytes) { return firabi_cuda_allocate(bytes, DEVICE_MEMORY); }
static void *firabi_new_managed(size_t bytes) { return firabi_cuda_allocate(bytes, MANAGED_MEMORY); }
static void firabi_free_pinned(void *address) { firabi_cuda_free(address, PINNED_MEMORY); }
static void firabi_free_device(void *address) { firabi_cuda_free(address, DEVICE_MEMORY); }

/* flang's runtime frees the components of a record that goes out of scope. */
static void firabi_cuda_tell_runtime(void) {
  if (!firabi_add_allocator) return;
  firabi_add_allocator(&firabi_allocators, PINNED_MEMORY, firabi_new_pinned, firabi_free_pinned);
  firabi_add_allocator(&firabi_allocators, DEVICE_MEMORY, firabi_new_device, firabi_free_device);
  firabi_add_allocator(&firabi_allocators, MANAGED_MEMORY, firabi_new_managed, firabi_free_device);
}

/* A descriptor that flang has nullified does not say, and then the declaration counts. */
static size_t firabi_cuda_memory_of(const struct descriptor *variable, size_t declared) {
  size_t stated = (variable->extra & ALLOCATOR_MASK) >> ALLOCATOR_SHIFT;
  return stated ? stated : declared;
}

static void firabi_cuda_release(void *data, size_t memory) {
  if (memory == HOST_MEMORY) free(data);
  else firabi_cuda_free(data, memory);
}

/* Gives data to a descriptor that has its bounds, or says why it cannot. */
ENTRY static const char *firabi_cuda_provide(struct descriptor *variable, size_t memory) {
  size_t bytes = variable->element_bytes;
  for (int at = 0; at < variable->rank; at++) {
    struct dimension *dimension = &variable->dimensions[at];
    if (dimension->extent <= 0) *dimension = (struct dimension){.lower = 1};
    dimension->stride = (ptrdiff_t)bytes;
    if (__builtin_mul_overflow(bytes, (size_t)dimension->extent, &bytes)) bytes = SIZE_MAX;
  }
  if (bytes > PTRDIFF_MAX) return "out of memory";
  void *data = NULL;
  if (memory == HOST_MEMORY) {
    data = malloc(bytes ? bytes : 1);
    if (!data) return "out of memory";
  } else {
    int status = firabi_cuda_try_to_allocate(&data, bytes, memory);
    if (status) return firabi_cuda_describe(status);
    firabi_cuda_tell_runtime();
  }
  variable->base = data;
  variable->extra = (unsigned char)((variable->extra & ~ALLOCATOR_MASK) | memory << ALLOCATOR_SHIFT);
  return NULL;
}

/* How a statement reports its failure. */
struct statement {
  size_t has_stat;
  const struct descriptor *message;
  const char *file;
  size_t line;
};

ENTRY static int firabi_cuda_refuse(const struct statement *statement, int stat, const char *why) {
  if (!statement->has_stat) firabi_stop(why, statement->file, statement->line);
  const struct descriptor *message = statement->message;
  if (message) pad_with_blanks(message->base, message->element_bytes, why);
  return stat;
}

/* `source` gives the elements their values, unless it is null. */
ENTRY int firabi_cuda_allocate_variable(struct descriptor *variable, size_t memory, const struct descriptor *source,
                                        size_t has_stat, const struct descriptor *message, const char *file,
                                        size_t line) {
  const struct statement statement = {has_stat, message, file, line};
  if (variable->base && variable->attribute == CFI_ATTRIBUTE_ALLOCATABLE)
    return firabi_cuda_refuse(&statement, ALREADY_ALLOCATED, "The object is already allocated");
  const char *why = firabi_cuda_provide(variable, firabi_cuda_memory_of(variable, memory));
  if (why) return firabi_cuda_refuse(&statement, NO_MEMORY, why);
  if (source) firabi_cuda_transfer(variable, source, 0);
  return SUCCESS;
}

ENTRY int firabi_cuda_deallocate_variable(struct descriptor *variable, size_t memory, size_t has_stat,
                                          const struct descriptor *message, const char *file, size_t line) {
  const struct statement statement = {has_stat, message, file, line};
  if (!variable->base) return firabi_cuda_refuse(&statement, NOT_ALLOCATED, "The object is not allocated");
  firabi_cuda_release(variable->base, firabi_cuda_memory_of(variable, memory));
  variable->base = NULL;
  return SUCCESS;
}

/* Assigns to an allocatable that is unallocated or has another shape. Otherwise it does nothing, and
 * gives zero. */
ENTRY int firabi_cuda_reallocate(struct descriptor *to, size_t memory, const struct descriptor *from, size_t sides) {
  static const char what[] = "an assignment to an allocatable";
  int fits = to->base != NULL;
  for (int at = 0; at < from->rank; at++) fits &= to->dimensions[at].extent == from->dimensions[at].extent;
  if (fits) return 0;
  if (from->rank != to->rank) firabi_cuda_fail(what, "it is not allocated, and a scalar gives it no shape");
  /* The source may be a part of the old data. */
  void *old = to->base;
  memory = firabi_cuda_memory_of(to, memory);
  for (int at = 0; at < from->rank; at++) to->dimensions[at] = from->dimensions[at];
  const char *why = firabi_cuda_provide(to, memory);
  if (why) firabi_cuda_fail(what, why);
  firabi_cuda_transfer(to, from, sides);
  firabi_cuda_release(old, memory);
  return 1;
}

/* A contiguous copy on the device of an actual argument that is there. */
ENTRY void firabi_cuda_copy_in(struct descriptor *copy, const struct descriptor *actual) {
  *copy = *actual;
  copy->attribute = CFI_ATTRIBUTE_ALLOCATABLE;
  copy->extra &= ~HAS_ADDENDUM;
  for (int at = 0; at < actual->rank; at++) copy->dimensions[at] = actual->dimensions[at];
  const char *why = firabi_cuda_provide(copy, DEVICE_MEMORY);
  if (why) firabi_cuda_fail("cannot copy an argument", why);
  firabi_cuda_transfer(copy, actual, 0);
}

/* `actual` is null for `intent(in)`. */
ENTRY void firabi_cuda_copy_out(const struct descriptor *actual, const struct descriptor *copy) {
  /* A kernel on a stream may still be writing to the copy. */
  MUST(cuCtxSynchronize, 0);
  if (actual) firabi_cuda_transfer(actual, copy, 0);
  firabi_cuda_free(copy->base, DEVICE_MEMORY);
}
