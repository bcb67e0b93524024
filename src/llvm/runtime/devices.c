/* The routines for device memory that `omp_lib` declares and libomp lacks. The host is the only device. */

#include "libomp.h"

void *malloc(size_t bytes);
void free(void *memory);

enum { SUCCESS = 0, FAILURE = 1, OMP_INITIAL_DEVICE = -1 };
/* OpenMP requires at least three. */
enum { MOST_DIMENSIONS = 15 };

static int firabi_is_host(int device) { return device == OMP_INITIAL_DEVICE || device == omp_get_initial_device(); }

void *omp_target_alloc(size_t bytes, int device) { return bytes && firabi_is_host(device) ? malloc(bytes) : NULL; }

void omp_target_free(void *memory, int device) {
  if (firabi_is_host(device)) free(memory);
}

int omp_target_is_present(const void *memory, int device) {
  (void)memory;
  return firabi_is_host(device);
}

int omp_target_is_accessible(const void *memory, size_t bytes, int device) {
  (void)bytes;
  return omp_target_is_present(memory, device);
}

void *omp_get_mapped_ptr(void *memory, int device) { return firabi_is_host(device) ? memory : NULL; }

/* Memory cannot be associated with other memory of the same device. */
int omp_target_associate_ptr(const void *on_host, const void *on_device, size_t bytes, size_t offset, int device) {
  (void)on_host, (void)on_device, (void)bytes, (void)offset, (void)device;
  return FAILURE;
}

int omp_target_disassociate_ptr(const void *on_host, int device) {
  (void)on_host, (void)device;
  return FAILURE;
}

void *omp_target_memset(void *memory, int byte, size_t bytes, int device) {
  if (memory && firabi_is_host(device)) __builtin_memset(memory, byte, bytes);
  return memory;
}

int omp_target_memcpy(char *to, const char *from, size_t bytes, size_t to_offset, size_t from_offset,
                      int to_device, int from_device) {
  if (!firabi_is_host(to_device) || !firabi_is_host(from_device)) return FAILURE;
  if (bytes) __builtin_memmove(to + to_offset, from + from_offset, bytes);
  return SUCCESS;
}

/* The position in its array, whose dimensions are in C's order, of the start of a block's `row`. */
static size_t firabi_row_start(size_t row, int rank, const size_t *volume, const size_t *offsets,
                               const size_t *extents) {
  size_t start = offsets[rank - 1], stride = extents[rank - 1];
  for (int at = rank - 2; at >= 0; at--) {
    start += (offsets[at] + row % volume[at]) * stride;
    row /= volume[at];
    stride *= extents[at];
  }
  return start;
}

int omp_target_memcpy_rect(char *to, const char *from, size_t element_bytes, int rank, const size_t *volume,
                           const size_t *to_offsets, const size_t *from_offsets, const size_t *to_extents,
                           const size_t *from_extents, int to_device, int from_device) {
  if (!to && !from) return MOST_DIMENSIONS;
  if (!to || !from || rank < 1 || !firabi_is_host(to_device) || !firabi_is_host(from_device)) return FAILURE;
  size_t rows = 1;
  for (int at = 0; at < rank - 1; at++) rows *= volume[at];
  for (size_t row = 0; row < rows; row++) {
    omp_target_memcpy(to, from, volume[rank - 1] * element_bytes,
                      firabi_row_start(row, rank, volume, to_offsets, to_extents) * element_bytes,
                      firabi_row_start(row, rank, volume, from_offsets, from_extents) * element_bytes, to_device,
                      from_device);
  }
  return SUCCESS;
}

/* The asynchronous forms work at once. Waiting for all earlier tasks satisfies any dependence. */
static void firabi_await(int dependences) {
  if (dependences > 0) __kmpc_omp_taskwait(&firabi_place, __kmpc_global_thread_num(&firabi_place));
}

void *omp_target_memset_async(void *memory, int byte, size_t bytes, int device, int dependences, void *objects) {
  (void)objects;
  firabi_await(dependences);
  return omp_target_memset(memory, byte, bytes, device);
}

int omp_target_memcpy_async(char *to, const char *from, size_t bytes, size_t to_offset, size_t from_offset,
                            int to_device, int from_device, int dependences, void *objects) {
  (void)objects;
  firabi_await(dependences);
  return omp_target_memcpy(to, from, bytes, to_offset, from_offset, to_device, from_device);
}

int omp_target_memcpy_rect_async(char *to, const char *from, size_t element_bytes, int rank, const size_t *volume,
                                 const size_t *to_offsets, const size_t *from_offsets, const size_t *to_extents,
                                 const size_t *from_extents, int to_device, int from_device, int dependences,
                                 void *objects) {
  (void)objects;
  firabi_await(dependences);
  return omp_target_memcpy_rect(to, from, element_bytes, rank, volume, to_offsets, from_offsets, to_extents,
                                from_extents, to_device, from_device);
}
