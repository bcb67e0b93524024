/* Loads modules of PTX, keeps their imports up to date, and launches their kernels.
 * `passes/src/gpu/handles.rs` writes the data that is declared here. */

#include "driver.h"

int pthread_mutex_lock(void *mutex);
int pthread_mutex_unlock(void *mutex);
int memcmp(const void *one, const void *other, size_t bytes);
int snprintf(char *text, size_t room, const char *format, ...);
int fflush(void *stream);
char *getenv(const char *name);
long strtol(const char *text, char **end, int base);
void firabi_flush_output(void);

/* Defined if any part of the program asks for the last error. */
extern const char firabi_cuda_errors_are_asked_for __attribute__((weak));

enum { JIT_ERROR_LOG_BUFFER = 5, JIT_ERROR_LOG_BUFFER_SIZE_BYTES = 6, LOG_BYTES = 4096 };
enum { LOCAL_SIZE_BYTES = 3, MAX_DYNAMIC_SHARED_SIZE_BYTES = 8, LIMIT_STACK_SIZE = 0 };
enum { USUAL_ARRAY_BYTES = 8192, MOST_STACK_BYTES = 512 << 10, ROOM_FOR_CALLS = 1024 };

enum { DESCRIPTOR, DEVICE_ADDRESS, MANAGED_ADDRESS, ARRAY_LIMIT };

/* A variable of the device's code whose value only the host knows. */
struct import {
  size_t kind;
  const char *name;
  /* The host's descriptor, a handle, or a managed variable's initial value. */
  const void *source;
  size_t source_bytes;
  void **managed_slot;
};

struct imports {
  size_t count;
  struct import list[];
};

/* Objects of release 1 have only `lock` and `first`, and zeros between them. */
struct module {
  char lock[48];
  const struct imports *imports;
  struct loaded *loaded;
  /* The module that was loaded first, which is the only one that release 1 knows. */
  void *first;
};

/* Leads to a kernel or a device variable. */
struct handle {
  struct module *module;
  const char *image, *name;
  /* Only a kernel has these, and only if its module has `imports`. */
  struct needs {
    size_t prints, automatic_arrays;
  } needs;
};

static size_t firabi_cuda_import_bytes(const struct import *import) {
  return import->kind == DESCRIPTOR ? import->source_bytes : sizeof(size_t);
}

/* Only the second way of loading can say what is wrong. */
static void *firabi_cuda_load(const char *image) {
  void *module = NULL;
  if (!CALL(cuModuleLoadData, WORD(&module), WORD(image))) return module;
  char log[LOG_BYTES] = "", why[LOG_BYTES];
  int options[] = {JIT_ERROR_LOG_BUFFER, JIT_ERROR_LOG_BUFFER_SIZE_BYTES};
  intptr_t values[] = {WORD(log), LOG_BYTES - 1};
  int status = CALL(cuModuleLoadDataEx, WORD(&module), WORD(image), 2, WORD(options), WORD(values));
  if (!status) return module;
  (void)snprintf(why, sizeof why, "%s%s%s", firabi_cuda_describe(status), *log ? "\n" : "", log);
  firabi_cuda_fail("cannot load the device code", why);
}

static struct loaded *firabi_cuda_add(const struct handle *handle, void *context, uint64_t id) {
  struct module *module = handle->module;
  size_t bytes = sizeof(struct loaded);
  for (size_t at = 0; module->imports && at < module->imports->count; at++)
    bytes += firabi_cuda_import_bytes(&module->imports->list[at]);
  struct loaded *loaded = calloc(1, bytes);
  if (!loaded) firabi_cuda_fail(handle->name, "the host is out of memory");
  /* Code of release 1 may have loaded it, and set its variables. */
  loaded->module = module->first && !module->loaded ? module->first : firabi_cuda_load(handle->image);
  if (!module->first) module->first = loaded->module;
  loaded->context = context;
  loaded->context_id = id;
  loaded->next_of_module = module->loaded;
  loaded->next_of_program = __atomic_exchange_n(&firabi_cuda_program.loaded, loaded, __ATOMIC_ACQ_REL);
  return module->loaded = loaded;
}

/* A module belongs to the context that loaded it, so each context gets its own, on first use. */
ENTRY static struct loaded *firabi_cuda_open(const struct handle *handle) {
  void *context = NULL;
  uint64_t id = 0;
  firabi_cuda_enter();
  MUST(cuCtxGetCurrent, WORD(&context));
  /* Before CUDA 12 this fails, and the address must do. */
  CALL(cuCtxGetId, WORD(context), WORD(&id));
  pthread_mutex_lock(handle->module->lock);
  struct loaded *loaded = handle->module->loaded;
  while (loaded && (loaded->context != context || loaded->context_id != id)) loaded = loaded->next_of_module;
  if (!loaded) loaded = firabi_cuda_add(handle, context, id);
  pthread_mutex_unlock(handle->module->lock);
  return loaded;
}

static void *firabi_cuda_find(const struct loaded *loaded, const char *name) {
  void *address = NULL;
  firabi_cuda_check(name, CALL(cuModuleGetGlobal_v2, WORD(&address), 0, WORD(loaded->module), WORD(name)));
  return address;
}

/* Where a device variable is, in the current context. */
ENTRY void *firabi_cuda_address(const struct handle *variable) {
  return firabi_cuda_find(firabi_cuda_open(variable), variable->name);
}

/* The most bytes that an automatic array of device code may have. */
static size_t firabi_cuda_array_limit(void) {
  static const char name[] = "FIRABI_GPU_ARRAY_BYTES";
  char *end = NULL, *text = getenv(name); /* NOLINT(concurrency-mt-unsafe): Fortran cannot set one. */
  if (!text || !*text) return USUAL_ARRAY_BYTES;
  long bytes = strtol(text, &end, 10);
  if (*end || bytes < 0 || bytes > MOST_STACK_BYTES) firabi_cuda_fail(name, "it must be a number up to 524288");
  return (size_t)bytes;
}

/* Copies the imports that have changed since the last launch. */
static void firabi_cuda_import(struct module *module, struct loaded *loaded) {
  char *known = loaded->imported;
  for (size_t at = 0; at < module->imports->count; at++) {
    const struct import *import = &module->imports->list[at];
    size_t word = 0, bytes = firabi_cuda_import_bytes(import);
    if (import->kind == DEVICE_ADDRESS) word = (size_t)firabi_cuda_address(import->source);
    if (import->kind == MANAGED_ADDRESS)
      word = (size_t)firabi_cuda_managed(import->managed_slot, import->source, import->source_bytes);
    if (import->kind == ARRAY_LIMIT) word = firabi_cuda_array_limit();
    const void *value = import->kind == DESCRIPTOR ? import->source : &word;
    pthread_mutex_lock(module->lock);
    if (loaded->has_imported <= at || memcmp(known, value, bytes) != 0) {
      /* An earlier kernel may still be reading the old value. */
      MUST(cuCtxSynchronize, 0);
      firabi_cuda_copy(firabi_cuda_find(loaded, import->name), value, (ptrdiff_t)bytes);
      __builtin_memcpy(known, value, bytes);
      if (loaded->has_imported == at) loaded->has_imported++;
    }
    pthread_mutex_unlock(module->lock);
    known += bytes;
  }
}

/* The driver makes room for the frames whose size it knows, but not for automatic arrays. */
static void firabi_cuda_raise_stack(void *function, size_t arrays) {
  int frames = 0;
  size_t present = 0;
  MUST(cuFuncGetAttribute, WORD(&frames), LOCAL_SIZE_BYTES, WORD(function));
  MUST(cuCtxGetLimit, WORD(&present), LIMIT_STACK_SIZE);
  size_t needed = (size_t)frames + ROOM_FOR_CALLS + arrays * firabi_cuda_array_limit();
  if (needed <= present) return;
  firabi_cuda_check("no room on the stack for automatic arrays, whose limit is FIRABI_GPU_ARRAY_BYTES",
                    CALL(cuCtxSetLimit, LIMIT_STACK_SIZE, needed));
}

/* A kernel may have more than 48 KiB of shared memory only if it asks. */
static int firabi_cuda_raise_shared(void *function, ptrdiff_t bytes) {
  int present = 0;
  int status = CALL(cuFuncGetAttribute, WORD(&present), MAX_DYNAMIC_SHARED_SIZE_BYTES, WORD(function));
  if (status || bytes <= present) return status;
  return CALL(cuFuncSetAttribute, WORD(function), MAX_DYNAMIC_SHARED_SIZE_BYTES, bytes);
}

ENTRY void firabi_cuda_choose_stream(void *stream) { firabi_cuda_thread.stream = stream; }

/* A program that never asks for errors would go on with wrong results. */
static void firabi_cuda_launch_failed(const char *name, int status, const char *why) {
  if (!&firabi_cuda_errors_are_asked_for) firabi_cuda_fail(name, why ? why : firabi_cuda_describe(status));
  firabi_cuda_thread.last_error = firabi_cuda_thread.reported_fault = status;
}

/* Waits for the kernel unless it is on a stream, so that a fault in it is reported under its name. */
ENTRY void firabi_cuda_launch(const struct handle *kernel, ptrdiff_t grid_x, ptrdiff_t grid_y, ptrdiff_t grid_z,
                              ptrdiff_t block_x, ptrdiff_t block_y, ptrdiff_t block_z, ptrdiff_t shared,
                              void **parameters) {
  void *function = NULL, *stream = firabi_cuda_thread.stream;
  firabi_cuda_thread.stream = NULL;
  /* The driver takes each size in 32 bits. */
  if ((size_t)(grid_x | grid_y | grid_z | block_x | block_y | block_z | shared) > INT32_MAX) {
    firabi_cuda_launch_failed(kernel->name, INVALID_CONFIGURATION, "a size of its launch is negative or too large");
    return;
  }
  if (!grid_x || !grid_y || !grid_z) return;
  struct loaded *loaded = firabi_cuda_open(kernel);
  firabi_cuda_check(kernel->name, CALL(cuModuleGetFunction, WORD(&function), WORD(loaded->module), WORD(kernel->name)));
  struct needs needs = {0};
  if (kernel->module->imports) {
    needs = kernel->needs;
    firabi_cuda_import(kernel->module, loaded);
  }
  if (needs.automatic_arrays) firabi_cuda_raise_stack(function, needs.automatic_arrays);
  /* The driver prints through C's buffer, and the host through Fortran's. */
  if (needs.prints) firabi_flush_output();
  int status = shared ? firabi_cuda_raise_shared(function, shared) : SUCCESS;
  if (status) {
    firabi_cuda_launch_failed(kernel->name, status, "the GPU does not have so much shared memory");
    return;
  }
  status = CALL(cuLaunchKernel, WORD(function), grid_x, grid_y, grid_z, block_x, block_y, block_z, shared,
                WORD(stream), WORD(parameters));
  if (status == INVALID_VALUE) status = INVALID_CONFIGURATION;
  if (!status && (!stream || needs.prints)) status = CALL(cuCtxSynchronize, 0);
  if (needs.prints) (void)fflush(NULL);
  if (status) firabi_cuda_launch_failed(kernel->name, status, NULL);
}

/* The partial results of a reduction, once the kernel has ended. The caller frees them. */
ENTRY void *firabi_cuda_collect(void *partial, size_t bytes) {
  void *results = malloc(bytes ? bytes : 1);
  if (!results) firabi_cuda_fail("a reduction", "the host is out of memory");
  MUST(cuCtxSynchronize, 0);
  firabi_cuda_copy(results, partial, (ptrdiff_t)bytes);
  firabi_cuda_free(partial, DEVICE_MEMORY);
  return results;
}
