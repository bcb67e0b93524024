/* Loads the CUDA driver, calls it, and gives each thread a context. */

#include "driver.h"

void *dlopen(const char *file, int mode);
void *dlsym(void *library, const char *name);
const char *dlerror(void);
int dprintf(int file, const char *format, ...);
_Noreturn void exit(int status);

enum { RTLD_NOW = 2, STANDARD_ERROR = 2 };

/* Each integer or address has a register or a stack word of its own on every supported host, so
 * spare arguments do no harm. */
typedef int entry_point(intptr_t, intptr_t, intptr_t, intptr_t, intptr_t, intptr_t, intptr_t,
                        intptr_t, intptr_t, intptr_t, intptr_t);

static void *firabi_cuda_library(void) {
  static void *kept;
  void *library = __atomic_load_n(&kept, __ATOMIC_ACQUIRE);
  if (library) return library;
  library = dlopen("libcuda.so.1", RTLD_NOW);
  __atomic_store_n(&kept, library, __ATOMIC_RELEASE);
  return library;
}

ENTRY int firabi_cuda_call(const char *name, const intptr_t *a) {
  void *library = firabi_cuda_library();
  if (!library) return INSUFFICIENT_DRIVER;
  entry_point *function = (entry_point *)dlsym(library, name);
  if (!function) return NEEDS_NEWER_DRIVER;
  return function(a[0], a[1], a[2], a[3], a[4], a[5], a[6], a[7], a[8], a[9], a[10]);
}

ENTRY const char *firabi_cuda_describe(int status) {
  const char *text = NULL;
  if (status == SUCCESS) return "no error";
  if (status == INVALID_CONFIGURATION) return "invalid configuration argument";
  if (status == INSUFFICIENT_DRIVER) return "the CUDA driver cannot be loaded";
  if (status == NEEDS_NEWER_DRIVER) return "the CUDA driver is too old for this call";
  return CALL(cuGetErrorString, status, WORD(&text)) || !text ? "unrecognized error code" : text;
}

ENTRY _Noreturn void firabi_cuda_fail(const char *what, const char *why) {
  dprintf(STANDARD_ERROR, "GPU error: %s: %s\n", what, why);
  exit(1); /* NOLINT(concurrency-mt-unsafe): `stop` does the same. */
}

ENTRY void firabi_cuda_check(const char *what, int status) {
  if (status) firabi_cuda_fail(what, firabi_cuda_describe(status));
}

ENTRY int firabi_cuda_start(void) { return CALL(cuInit, 0); }

/* Makes a device's primary context current, which is the one that CUDA C uses too. */
ENTRY int firabi_cuda_select(int ordinal) {
  int device = 0;
  void *context = NULL;
  int status = CALL(cuDeviceGet, WORD(&device), ordinal);
  if (!status) status = CALL(cuDevicePrimaryCtxRetain, WORD(&context), device);
  return status ? status : CALL(cuCtxSetCurrent, WORD(context));
}

/* A thread that has no context gets the first device. */
ENTRY int firabi_cuda_try_to_enter(void) {
  void *context = NULL;
  int status = firabi_cuda_start();
  if (!status) status = CALL(cuCtxGetCurrent, WORD(&context));
  return status || context ? status : firabi_cuda_select(0);
}

ENTRY void firabi_cuda_enter(void) {
  /* NOLINTNEXTLINE(concurrency-mt-unsafe): glibc keeps the message for each thread. */
  if (!firabi_cuda_library()) firabi_cuda_fail("cannot load the CUDA driver", dlerror());
  firabi_cuda_check("cuInit", firabi_cuda_start());
  firabi_cuda_check("cannot make a context", firabi_cuda_try_to_enter());
}
