/* The driver's functions, for two devices. Only one thread may call them at a time.

   - The host faults on device memory, and a kernel on the host's, and on another context's.
   - Modules, streams and events belong to a context, and end when it is reset.
   - Work on a stream is put off until something waits for it.
   - The fault of a kernel fails every later call in its context.

   MOCK_FAIL names a function that fails, MOCK_NO_DEVICE hides the devices, and MOCK_LOG names a file
   that gets each launch with the bytes of its parameters. */

#include "stand_in.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/mman.h>
#include <time.h>

enum { DEVICES = 2, FIRST_DEVICE = 7, MOST_ALLOCATIONS = 4096, MOST_PENDING = 64, UNWRITTEN = 0xA5 };
enum { MOST_SHARED = 99 << 10, USUAL_STACK = 1024, MOST_STACK = 512 << 10 };
static const size_t MEMORY_BYTES = (size_t)4 << 30;

static struct context {
  bool is_active;
  uint64_t id;
  enum status fault;
  size_t stack_limit;
} contexts[DEVICES];

static _Thread_local struct context *current;
static bool is_started;

static bool is_sabotaged(const char *function) {
  const char *named = getenv("MOCK_FAIL");
  return named && strstr(function, named) == function && *named;
}

#define TRY(call) do { enum status status = (call); if (status) return status; } while (0)
#define REQUIRE(condition, status) TRY((condition) ? OK : (status))
#define STARTED REQUIRE(is_started, NOT_INITIALIZED); REQUIRE(!is_sabotaged(__func__), INVALID_VALUE)
#define IN_CONTEXT STARTED; REQUIRE(current && current->is_active, INVALID_CONTEXT); TRY(current->fault)
#define ON_DEVICE(device) STARTED; REQUIRE((device) >= FIRST_DEVICE && (device) < FIRST_DEVICE + DEVICES, INVALID_DEVICE)

int cuGetErrorString(int status, const char **text) {
  switch (status) {
  case INVALID_VALUE: *text = "invalid argument"; break;
  case OUT_OF_MEMORY: *text = "out of memory"; break;
  case NO_DEVICE: *text = "no CUDA-capable device is detected"; break;
  case INVALID_DEVICE: *text = "invalid device ordinal"; break;
  case INVALID_CONTEXT: *text = "invalid device context"; break;
  case INVALID_PTX: *text = "a PTX JIT compilation failed"; break;
  case INVALID_HANDLE: *text = "invalid resource handle"; break;
  case NOT_FOUND: *text = "named symbol not found"; break;
  case NOT_READY: *text = "device not ready"; break;
  case ILLEGAL_ADDRESS: *text = "an illegal memory access was encountered"; break;
  case ASSERT: *text = "device-side assert triggered"; break;
  case STACK_ERROR: *text = "hardware stack error"; break;
  case MISALIGNED: *text = "misaligned address"; break;
  case LAUNCH_FAILED: *text = "unspecified launch failure"; break;
  default: *text = NULL;
  }
  return *text ? OK : INVALID_VALUE;
}

/* Devices. */

int cuInit(unsigned flags) {
  REQUIRE(!getenv("MOCK_NO_DEVICE"), NO_DEVICE);
  is_started = true;
  return flags ? INVALID_VALUE : OK;
}

int cuDriverGetVersion(int *version) { return *version = 12090, OK; }
int cuDeviceGetCount(int *count) { STARTED; return *count = DEVICES, OK; }
int cuDeviceGet(int *device, int ordinal) { ON_DEVICE(FIRST_DEVICE + ordinal); return *device = FIRST_DEVICE + ordinal, OK; }
int cuDeviceTotalMem_v2(size_t *bytes, int device) { ON_DEVICE(device); return *bytes = MEMORY_BYTES, OK; }

int cuDeviceGetName(char *name, int room, int device) {
  ON_DEVICE(device);
  (void)snprintf(name, room, "Stand-in %d", device - FIRST_DEVICE);
  return OK;
}

int cuDeviceGetAttribute(int *value, int attribute, int device) {
  static const int values[] = {[1] = 1024, 1024, 1024, 64, INT32_MAX, 65535, 65535, 48 << 10, 64 << 10, 32, INT32_MAX,
                               65536, 1500000, [15] = 1, 4, [31] = 1, [36] = 7000000, 256, 4 << 20, 1536, 2, 1,
                               [75] = 8, 6, [81] = 100 << 10, 65536, 1, [87] = 32, 0, 1, [97] = MOST_SHARED, [106] = 16};
  ON_DEVICE(device);
  REQUIRE(attribute > 0 && attribute < (int)(sizeof values / sizeof *values), INVALID_VALUE);
  return *value = values[attribute], OK;
}

/* Memory. */

static struct allocation {
  /* For device memory, `address` has no access and the bytes are elsewhere. */
  char *address, *bytes;
  size_t size;
  enum kind { DEVICE, MANAGED, PINNED } kind;
  struct context *context;
} allocations[MOST_ALLOCATIONS];
static int allocation_count;
static size_t bytes_in_use;

static struct allocation *allocation_at(uint64_t address) {
  for (struct allocation *it = allocations + allocation_count; it-- > allocations;)
    if (address - (uintptr_t)it->address < it->size) return it;
  return NULL;
}

char *translate(uint64_t address, size_t bytes, const struct context *context) {
  const struct allocation *found = allocation_at(address);
  if (!found || (context && found->kind == DEVICE && found->context != context)) return NULL;
  size_t offset = address - (uintptr_t)found->address;
  return bytes <= found->size - offset ? found->bytes + offset : NULL;
}

static char *map(size_t size, int access) { return mmap(NULL, size, access, MAP_PRIVATE | MAP_ANONYMOUS | MAP_NORESERVE, -1, 0); }

static enum status allocate(char **address, size_t size, enum kind kind, struct context *context) {
  REQUIRE(size, INVALID_VALUE);
  REQUIRE(size <= MEMORY_BYTES - bytes_in_use && allocation_count < MOST_ALLOCATIONS, OUT_OF_MEMORY);
  char *bytes = memset(map(size, PROT_READ | PROT_WRITE), UNWRITTEN, size < 1 << 20 ? size : 1 << 20);
  *address = kind == DEVICE ? map(size, PROT_NONE) : bytes;
  allocations[allocation_count++] = (struct allocation){*address, bytes, size, kind, context};
  bytes_in_use += size;
  return OK;
}

uint64_t allocate_on_device(size_t bytes, struct context *context) {
  char *address = NULL;
  allocate(&address, bytes, DEVICE, context);
  return (uintptr_t)address;
}

/* The addresses are never used again. */
static enum status release(const char *address, bool is_pinned) {
  struct allocation *found = allocation_at((uintptr_t)address);
  REQUIRE(found && found->address == address && is_pinned == (found->kind == PINNED), INVALID_VALUE);
  madvise(found->bytes, found->size, MADV_DONTNEED);
  mprotect(found->bytes, found->size, PROT_NONE);
  bytes_in_use -= found->size;
  *found = allocations[--allocation_count];
  return OK;
}

int cuMemAlloc_v2(char **address, size_t size) { IN_CONTEXT; return allocate(address, size, DEVICE, current); }
int cuMemHostAlloc(char **address, size_t size, unsigned flags) { IN_CONTEXT; REQUIRE(flags < 8, INVALID_VALUE); return allocate(address, size, PINNED, current); }
int cuMemAllocManaged(char **address, size_t size, unsigned flags) { IN_CONTEXT; REQUIRE(flags == 1, INVALID_VALUE); return allocate(address, size, MANAGED, current); }
int cuMemFree_v2(char *address) { IN_CONTEXT; return release(address, false); }
int cuMemFreeHost(char *address) { IN_CONTEXT; return release(address, true); }
int cuMemGetInfo_v2(size_t *unused, size_t *total) { IN_CONTEXT; return *total = MEMORY_BYTES, *unused = MEMORY_BYTES - bytes_in_use, OK; }

static enum status copy(char *to, char *from, size_t size) {
  char *sides[] = {to, from};
  REQUIRE(to && from && (to >= from + size || from >= to + size), INVALID_VALUE);
  for (int at = 0; at < 2; at++)
    if (allocation_at((uintptr_t)sides[at])) sides[at] = translate((uintptr_t)sides[at], size, NULL);
  REQUIRE(sides[0] && sides[1], INVALID_VALUE);
  memcpy(sides[0], sides[1], size);
  return OK;
}

/* Streams and events. All pending work is done in the order in which it was asked for. */

struct handle {
  uint64_t context_id;
  /* Of an event, or zero until it is recorded. */
  double milliseconds;
};

static struct work {
  struct context *context;
  /* One of a launch, a copy and an event. */
  struct launch launch;
  char *to, *from;
  size_t size;
  struct handle *event;
} pending[MOST_PENDING];
static int pending_count;

static enum status finish(void) {
  for (struct work *it = pending; it < pending + pending_count; free(it++->launch.parameters)) {
    struct timespec now;
    clock_gettime(CLOCK_MONOTONIC, &now);
    if (it->context->fault) continue;
    if (it->event) it->event->milliseconds = (double)now.tv_sec * 1e3 + (double)now.tv_nsec / 1e6;
    else it->context->fault = it->launch.kernel ? run_launch(&it->launch) : copy(it->to, it->from, it->size);
  }
  pending_count = 0;
  return current->fault;
}

static void put_off(struct work work) {
  if (pending_count == MOST_PENDING) finish();
  work.context = current;
  pending[pending_count++] = work;
}

#define OWN(handle) REQUIRE((handle) && (handle)->context_id == current->id, INVALID_HANDLE)
#define OWN_STREAM(stream) REQUIRE(!(stream) || (stream)->context_id == current->id, INVALID_HANDLE)

static enum status create(struct handle **handle) {
  *handle = calloc(1, sizeof **handle);
  return (*handle)->context_id = current->id, OK;
}

int cuStreamCreate(struct handle **stream, unsigned flags) { IN_CONTEXT; REQUIRE(flags < 2, INVALID_VALUE); return create(stream); }
int cuStreamDestroy_v2(struct handle *stream) { IN_CONTEXT; REQUIRE(stream && stream->context_id, INVALID_HANDLE); return stream->context_id = 0, OK; }
int cuStreamSynchronize(struct handle *stream) { IN_CONTEXT; OWN_STREAM(stream); return finish(); }
int cuStreamWaitEvent(struct handle *stream, struct handle *event, unsigned flags) { IN_CONTEXT; OWN_STREAM(stream); return event && !flags ? OK : INVALID_VALUE; }

/* The work is found to be done when it is next asked about. */
static enum status query(void) { return pending_count ? (finish(), NOT_READY) : OK; }
int cuStreamQuery(struct handle *stream) { IN_CONTEXT; OWN_STREAM(stream); return query(); }

int cuEventCreate(struct handle **event, unsigned flags) { IN_CONTEXT; REQUIRE(flags < 8, INVALID_VALUE); return create(event); }
int cuEventDestroy_v2(struct handle *event) { IN_CONTEXT; REQUIRE(event && event->context_id, INVALID_HANDLE); return event->context_id = 0, OK; }
int cuEventQuery(struct handle *event) { IN_CONTEXT; OWN(event); return query(); }
int cuEventSynchronize(struct handle *event) { IN_CONTEXT; OWN(event); return finish(); }

int cuEventRecord(struct handle *event, struct handle *stream) {
  IN_CONTEXT; OWN(event); OWN_STREAM(stream);
  event->milliseconds = -1;
  return put_off((struct work){.event = event}), OK;
}

int cuEventElapsedTime(float *milliseconds, struct handle *start, struct handle *end) {
  IN_CONTEXT; OWN(start); OWN(end);
  REQUIRE(start->milliseconds && end->milliseconds, INVALID_HANDLE);
  REQUIRE(start->milliseconds > 0 && end->milliseconds > 0, NOT_READY);
  return *milliseconds = (float)(end->milliseconds - start->milliseconds), OK;
}

int cuMemcpy(char *to, char *from, size_t size) { IN_CONTEXT; TRY(finish()); return copy(to, from, size); }

/* The driver does not put off a copy of the host's ordinary memory. */
int cuMemcpyAsync(char *to, char *from, size_t size, struct handle *stream) {
  IN_CONTEXT; OWN_STREAM(stream);
  if (!translate((uintptr_t)to, size, NULL) || !translate((uintptr_t)from, size, NULL)) return cuMemcpy(to, from, size);
  return put_off((struct work){.to = to, .from = from, .size = size}), OK;
}

/* `CUDA_MEMCPY2D`, as 16 words. */
int cuMemcpy2DUnaligned_v2(char *const *words) {
  enum { FROM = 0, TO = 7, TYPE = 2, ADDRESS = 4, PITCH = 6, WIDTH = 14, HEIGHT = 15, UNIFIED = 4 };
  const size_t *sizes = (const size_t *)words;
  IN_CONTEXT;
  for (const size_t *side = sizes; side <= sizes + TO; side += TO)
    REQUIRE((int)side[TYPE] == UNIFIED && side[PITCH] >= sizes[WIDTH], INVALID_VALUE);
  for (size_t row = 0; row < sizes[HEIGHT]; row++)
    TRY(cuMemcpy(words[TO + ADDRESS] + row * sizes[TO + PITCH], words[FROM + ADDRESS] + row * sizes[FROM + PITCH], sizes[WIDTH]));
  return OK;
}

/* Contexts. */

int cuDevicePrimaryCtxRetain(struct context **context, int device) {
  static uint64_t latest_id;
  ON_DEVICE(device);
  *context = &contexts[device - FIRST_DEVICE];
  if (!(*context)->is_active) **context = (struct context){true, ++latest_id, OK, USUAL_STACK};
  return OK;
}

int cuDevicePrimaryCtxReset_v2(int device) {
  ON_DEVICE(device);
  struct context *context = &contexts[device - FIRST_DEVICE];
  finish();
  for (int at = allocation_count; at--;)
    if (allocations[at].context == context) release(allocations[at].address, allocations[at].kind == PINNED);
  return context->is_active = false, OK;
}

int cuCtxGetCurrent(struct context **context) { STARTED; return *context = current, OK; }
int cuCtxSetCurrent(struct context *context) { STARTED; return current = context, OK; }
int cuCtxGetId(struct context *context, uint64_t *id) { STARTED; return *id = context->id, OK; }
int cuCtxGetDevice(int *device) { STARTED; REQUIRE(current, INVALID_CONTEXT); return *device = FIRST_DEVICE + (int)(current - contexts), OK; }
int cuCtxSynchronize(void) { IN_CONTEXT; return finish(); }
int cuCtxGetLimit(size_t *value, int limit) { IN_CONTEXT; REQUIRE(limit == 0, INVALID_VALUE); return *value = current->stack_limit, OK; }
int cuCtxSetLimit(int limit, size_t value) { IN_CONTEXT; REQUIRE(limit == 0 && value <= MOST_STACK, INVALID_VALUE); return current->stack_limit = value, OK; }

/* Modules and launches. */

int cuModuleLoadDataEx(struct module **module, const char *ptx, unsigned count, const int *options, char **values) {
  enum { ERROR_LOG_BUFFER = 5, ERROR_LOG_BUFFER_SIZE_BYTES = 6 };
  char *log = NULL;
  size_t room = 0;
  for (unsigned at = 0; at < count; at++) {
    if (options[at] == ERROR_LOG_BUFFER) log = values[at];
    if (options[at] == ERROR_LOG_BUFFER_SIZE_BYTES) room = (unsigned)(uintptr_t)values[at];
  }
  if (is_sabotaged(__func__)) ptx = "sabotage";
  REQUIRE(current && current->is_active, INVALID_CONTEXT);
  REQUIRE((*module = parse_module(ptx, current, log, log ? room : 0)), INVALID_PTX);
  return (*module)->context_id = current->id, OK;
}

int cuModuleLoadData(struct module **module, const char *ptx) { IN_CONTEXT; return cuModuleLoadDataEx(module, ptx, 0, NULL, NULL); }

int cuModuleGetFunction(struct function **function, struct module *module, const char *name) {
  IN_CONTEXT; OWN(module);
  for (*function = module->functions; *function; *function = (*function)->next)
    if ((*function)->is_kernel && strcmp((*function)->name, name) == 0) return OK;
  return NOT_FOUND;
}

int cuModuleGetGlobal_v2(uint64_t *address, size_t *size, struct module *module, const char *name) {
  IN_CONTEXT; OWN(module); REQUIRE(!size, INVALID_VALUE);
  for (const struct symbol *it = module->symbols; it < module->symbols + module->symbol_count; it++)
    if (it->is_visible && strcmp(it->name, name) == 0) return *address = it->operand.value, OK;
  return NOT_FOUND;
}

enum { LOCAL_SIZE_BYTES = 3, MAX_DYNAMIC_SHARED_SIZE_BYTES = 8 };

int cuFuncGetAttribute(int *value, int attribute, struct function *function) {
  IN_CONTEXT; OWN(function->module);
  REQUIRE(attribute == LOCAL_SIZE_BYTES || attribute == MAX_DYNAMIC_SHARED_SIZE_BYTES, INVALID_VALUE);
  return *value = (int)(attribute == LOCAL_SIZE_BYTES ? function->frame_bytes : function->most_dynamic_shared), OK;
}

int cuFuncSetAttribute(struct function *function, int attribute, int value) {
  IN_CONTEXT; OWN(function->module);
  REQUIRE(attribute == MAX_DYNAMIC_SHARED_SIZE_BYTES && value >= 0 && value <= MOST_SHARED, INVALID_VALUE);
  return function->most_dynamic_shared = value, OK;
}

static void log_launch(const struct launch *it) {
  const char *path = getenv("MOCK_LOG");
  FILE *log = path ? fopen(path, "a") : NULL;
  if (!log) return;
  (void)fprintf(log, "%s %u,%u,%u %u,%u,%u %zu\n", it->kernel->name, it->grid[0], it->grid[1], it->grid[2],
                it->block[0], it->block[1], it->block[2], it->shared_bytes);
  for (const struct operand *own = it->kernel->parameters; own < it->kernel->parameters + it->kernel->parameter_count; own++) {
    for (int at = 0; at < own->offset; at++) (void)fprintf(log, "%02x", (unsigned char)it->parameters[own->value + at]);
    (void)fputc('\n', log);
  }
  (void)fclose(log);
}

int cuLaunchKernel(struct function *kernel, unsigned gx, unsigned gy, unsigned gz, unsigned bx, unsigned by, unsigned bz,
                   unsigned shared, struct handle *stream, void **parameters, void **extra) {
  IN_CONTEXT; OWN(kernel->module); OWN_STREAM(stream);
  REQUIRE(gx && gy && gz && gx <= INT32_MAX && gy <= 65535 && gz <= 65535, INVALID_VALUE);
  REQUIRE(bx && by && bz && bx <= 1024 && by <= 1024 && bz <= 64 && bx * by * bz <= 1024, INVALID_VALUE);
  REQUIRE(shared <= kernel->most_dynamic_shared && !extra, INVALID_VALUE);
  struct launch launch = {kernel, {gx, gy, gz}, {bx, by, bz}, shared, current->stack_limit, calloc(kernel->parameter_bytes + 1, 1)};
  for (int at = 0; at < kernel->parameter_count; at++)
    memcpy(launch.parameters + kernel->parameters[at].value, parameters[at], kernel->parameters[at].offset);
  log_launch(&launch);
  return put_off((struct work){.launch = launch}), OK;
}
