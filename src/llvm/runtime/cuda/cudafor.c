/* The procedures of the module `cudafor`, whose interfaces are in `src/flang/modules/cudafor.f90`.
 * Each gives a status, and none stops the program. */

#include "driver.h"

enum { NAME_BYTES = 256, MEMORYTYPE_UNIFIED = 4 };

ENTRY static int firabi_cudafor_note(int status) {
  if (status && status != NOT_READY) firabi_cuda_thread.last_error = firabi_cuda_thread.reported_fault = status;
  return status;
}

ENTRY static int firabi_cudafor_call(const char *name, const intptr_t *arguments) {
  int status = firabi_cuda_try_to_enter();
  return firabi_cudafor_note(status ? status : firabi_cuda_call(name, arguments));
}

/* Calls the driver in the thread's context, and keeps an error for `cudaGetLastError`. */
#define IN_CONTEXT(name, ...) firabi_cudafor_call(#name, (const intptr_t[MOST_ARGUMENTS]){__VA_ARGS__})

/* An integer of any kind. An absent one is zero. */
ENTRY static intptr_t firabi_cudafor_number(const struct descriptor *integer) {
  if (!integer) return 0;
  const void *at = integer->base;
  switch (integer->element_bytes) {
  case 1: return *(const int8_t *)at;
  case 2: return *(const int16_t *)at;
  case 4: return *(const int32_t *)at;
  default: return *(const int64_t *)at;
  }
}

#define NUMBER firabi_cudafor_number
typedef const struct descriptor *any;

/* Errors. */

int firabi_cudafor_peek_at_last_error(void) { return (int)firabi_cuda_thread.last_error; }

int firabi_cudafor_get_last_error(void) {
  int status = firabi_cudafor_peek_at_last_error();
  firabi_cuda_thread.last_error = SUCCESS;
  return status;
}

void firabi_cudafor_error_string(char *text, size_t room, const int *status) __asm__("_QMcudaforPcudageterrorstring");
void firabi_cudafor_error_string(char *text, size_t room, const int *status) {
  pad_with_blanks(text, room, firabi_cuda_describe(*status));
}

/* Devices. */

int firabi_cudafor_driver_version(int *version) {
  *version = 0;
  int status = CALL(cuDriverGetVersion, WORD(version));
  return firabi_cudafor_note(status == INSUFFICIENT_DRIVER ? SUCCESS : status);
}

int firabi_cudafor_device_count(int *count) {
  *count = 0;
  int status = firabi_cuda_start();
  return firabi_cudafor_note(status ? status : CALL(cuDeviceGetCount, WORD(count)));
}

int firabi_cudafor_set_device(int ordinal) {
  int status = firabi_cuda_start();
  return firabi_cudafor_note(status ? status : firabi_cuda_select(ordinal));
}

int firabi_cudafor_get_device(int *ordinal) {
  int current = 0, device = 0, status = IN_CONTEXT(cuCtxGetDevice, WORD(&current));
  for (*ordinal = 0; !status; ++*ordinal) {
    status = CALL(cuDeviceGet, WORD(&device), *ordinal);
    if (!status && device == current) break;
  }
  return firabi_cudafor_note(status);
}

int firabi_cudafor_synchronize(void) { return IN_CONTEXT(cuCtxSynchronize, 0); }

int firabi_cudafor_reset(void) {
  void *context = NULL;
  int device = 0, status = IN_CONTEXT(cuCtxGetDevice, WORD(&device));
  if (!status) status = CALL(cuCtxGetCurrent, WORD(&context));
  if (!status) status = CALL(cuDevicePrimaryCtxReset_v2, device);
  if (status) return firabi_cudafor_note(status);
  firabi_cuda_program.has_reset = 1;
  for (struct loaded *it = firabi_cuda_program.loaded; it; it = it->next_of_program)
    if (it->context == context) it->context = NULL;
  /* The context is inactive until it is retained again. */
  firabi_cuda_thread.last_error = SUCCESS;
  return firabi_cudafor_note(CALL(cuDevicePrimaryCtxRetain, WORD(&context), device));
}

/* The `CU_DEVICE_ATTRIBUTE`s behind the components of `cudaDeviceProp`, in their order. */
static const unsigned char firabi_cudafor_sizes[] = {8, 11, 9, 81, 97};
static const unsigned char firabi_cudafor_numbers[] = {12, 10, 1,  2,  3,  4,  5,  6,  7,  13, 75, 76, 15,
                                                       16, 17, 18, 19, 20, 31, 32, 33, 34, 50, 35, 40, 41,
                                                       36, 37, 38, 39, 78, 82, 83, 84, 87, 88, 89, 95, 106};

struct properties {
  char name[NAME_BYTES];
  size_t total_memory, sizes[sizeof firabi_cudafor_sizes];
  int numbers[sizeof firabi_cudafor_numbers];
};

/* Zero, for an attribute that this driver does not have. */
ENTRY static int firabi_cudafor_attribute(int attribute, int device) {
  int value = 0;
  return CALL(cuDeviceGetAttribute, WORD(&value), attribute, device) ? 0 : value;
}

int firabi_cudafor_properties(struct properties *properties, int ordinal) {
  char name[NAME_BYTES] = "";
  int device = 0, status = firabi_cuda_start();
  if (!status) status = CALL(cuDeviceGet, WORD(&device), ordinal);
  if (!status) status = CALL(cuDeviceGetName, WORD(name), NAME_BYTES - 1, device);
  if (!status) status = CALL(cuDeviceTotalMem_v2, WORD(&properties->total_memory), device);
  if (status) return firabi_cudafor_note(status);
  pad_with_blanks(properties->name, NAME_BYTES, name);
  for (size_t at = 0; at < sizeof firabi_cudafor_sizes; at++)
    properties->sizes[at] = (size_t)firabi_cudafor_attribute(firabi_cudafor_sizes[at], device);
  for (size_t at = 0; at < sizeof firabi_cudafor_numbers; at++)
    properties->numbers[at] = firabi_cudafor_attribute(firabi_cudafor_numbers[at], device);
  return SUCCESS;
}

/* Memory. Counts are in elements, and the driver tells the direction from the addresses. */

int firabi_cudafor_memory_info(size_t *unused, size_t *total) {
  return IN_CONTEXT(cuMemGetInfo_v2, WORD(unused), WORD(total));
}

/* A stream may stand in the place of the direction, which is a default integer. */
static intptr_t firabi_cudafor_stream(any direction, any stream) {
  return NUMBER(!stream && direction && direction->element_bytes == sizeof(void *) ? direction : stream);
}

int firabi_cudafor_copy_async(any to, any from, any count, any direction, any stream) {
  intptr_t bytes = NUMBER(count) * (intptr_t)to->element_bytes;
  if (bytes < 0 || to->element_bytes != from->element_bytes) return firabi_cudafor_note(INVALID_VALUE);
  if (!bytes) return SUCCESS;
  return IN_CONTEXT(cuMemcpyAsync, WORD(to->base), WORD(from->base), bytes, firabi_cudafor_stream(direction, stream));
}

int firabi_cudafor_copy(any to, any from, any count, __attribute__((unused)) any direction) {
  int status = firabi_cudafor_copy_async(to, from, count, NULL, NULL);
  return status ? status : firabi_cudafor_synchronize();
}

/* One side of a `CUDA_MEMCPY2D`. */
struct side {
  size_t x, y;
  int memory_type;
  void *host, *device, *array;
  size_t pitch;
};

int firabi_cudafor_copy_2d(any to, any to_pitch, any from, any from_pitch, any width, any height,
                           __attribute__((unused)) any direction) {
  size_t element = to->element_bytes;
  const struct {
    struct side from, to;
    size_t width, height;
  } copy = {{.memory_type = MEMORYTYPE_UNIFIED, .device = from->base, .pitch = NUMBER(from_pitch) * element},
            {.memory_type = MEMORYTYPE_UNIFIED, .device = to->base, .pitch = NUMBER(to_pitch) * element},
            NUMBER(width) * element,
            NUMBER(height)};
  if (element != from->element_bytes) return firabi_cudafor_note(INVALID_VALUE);
  int status = IN_CONTEXT(cuMemcpy2DUnaligned_v2, WORD(&copy));
  return status ? status : firabi_cudafor_synchronize();
}

int firabi_cudafor_set(any to, any value, any count) {
  intptr_t element = (intptr_t)to->element_bytes, bytes = NUMBER(count) * element;
  if (bytes < 0 || value->element_bytes != to->element_bytes) return firabi_cudafor_note(INVALID_VALUE);
  if (!bytes) return SUCCESS;
  int status = IN_CONTEXT(cuMemcpy, WORD(to->base), WORD(value->base), element);
  if (!status) status = firabi_cudafor_note(firabi_cuda_repeat(to->base, element, bytes));
  return status ? status : firabi_cudafor_synchronize();
}

/* Streams and events. */

int firabi_cudafor_stream_create_with_flags(void **stream, int flags) {
  return IN_CONTEXT(cuStreamCreate, WORD(stream), flags);
}

int firabi_cudafor_stream_create(void **stream) { return firabi_cudafor_stream_create_with_flags(stream, 0); }
int firabi_cudafor_stream_destroy(any stream) { return IN_CONTEXT(cuStreamDestroy_v2, NUMBER(stream)); }
int firabi_cudafor_stream_query(any stream) { return IN_CONTEXT(cuStreamQuery, NUMBER(stream)); }
int firabi_cudafor_stream_synchronize(any stream) { return IN_CONTEXT(cuStreamSynchronize, NUMBER(stream)); }

int firabi_cudafor_stream_wait(any stream, void *const *event, any flags) {
  return IN_CONTEXT(cuStreamWaitEvent, NUMBER(stream), WORD(*event), NUMBER(flags));
}

int firabi_cudafor_event_create_with_flags(void **event, int flags) {
  return IN_CONTEXT(cuEventCreate, WORD(event), flags);
}

int firabi_cudafor_event_create(void **event) { return firabi_cudafor_event_create_with_flags(event, 0); }
int firabi_cudafor_event_destroy(void *const *event) { return IN_CONTEXT(cuEventDestroy_v2, WORD(*event)); }
int firabi_cudafor_event_query(void *const *event) { return IN_CONTEXT(cuEventQuery, WORD(*event)); }
int firabi_cudafor_event_synchronize(void *const *event) { return IN_CONTEXT(cuEventSynchronize, WORD(*event)); }

int firabi_cudafor_event_record(void *const *event, any stream) {
  return IN_CONTEXT(cuEventRecord, WORD(*event), NUMBER(stream));
}

int firabi_cudafor_event_time(float *milliseconds, void *const *start, void *const *end) {
  return IN_CONTEXT(cuEventElapsedTime, WORD(milliseconds), WORD(*start), WORD(*end));
}
