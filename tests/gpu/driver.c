/* A stand-in for libcuda.so.1.

   It logs each launch to the file `launches`, with as many bytes of each parameter as the PTX
   declares. If it was linked with a `run_KERNEL`, that runs on one thread for each of a block's.
   Device memory can be touched only during a copy or a launch. MOCK_FAIL names a call that fails. */
#define _GNU_SOURCE
#include <dlfcn.h>
#include <pthread.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/mman.h>

enum { OK = 0, INVALID_VALUE = 1, NO_DEVICE = 100, NO_CONTEXT = 201, NOT_FOUND = 500 };
enum { POOL = 1 << 24, MAX_THREADS = 1024 };

static char *pool, context;
static size_t pool_used;
static _Thread_local void *current;

#define ENTER                                                                       \
    if (getenv("MOCK_FAIL") && !strcmp(getenv("MOCK_FAIL"), __func__)) return INVALID_VALUE; \
    if (!current) return NO_CONTEXT

static void expose(int on) { mprotect(pool, POOL, on ? PROT_READ | PROT_WRITE : PROT_NONE); }

static void *own_symbol(const char *name) {
    return dlsym(dlopen("libcuda.so.1", RTLD_NOW | RTLD_NOLOAD), name);
}

int cuGetErrorString(int status, const char **text) {
    *text = status == NO_DEVICE ? "no CUDA-capable device is detected" : "the mock refuses";
    return OK;
}

int cuInit(unsigned flags) {
    if (getenv("MOCK_NO_DEVICE")) return NO_DEVICE;
    if (!pool) pool = mmap(NULL, POOL, PROT_NONE, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);
    return flags ? INVALID_VALUE : OK;
}

int cuDeviceGet(int *device, int ordinal) { return *device = 7, ordinal ? INVALID_VALUE : OK; }
int cuDevicePrimaryCtxRetain(void **out, int device) { return *out = &context, device != 7; }
int cuCtxGetCurrent(void **out) { return *out = current, pool ? OK : INVALID_VALUE; }
int cuCtxSetCurrent(void *chosen) { return current = chosen, chosen != &context; }
int cuCtxSynchronize(void) { ENTER; return OK; }

int cuMemAlloc_v2(char **out, size_t size) {
    ENTER;
    if (size == 0 || size > POOL - pool_used) return INVALID_VALUE;
    *out = pool + pool_used;
    pool_used += (size + 255) / 256 * 256;
    return OK;
}

int cuMemAllocManaged(void **out, size_t size, unsigned flags) {
    ENTER;
    return *out = malloc(size), flags == 1 ? OK : INVALID_VALUE;
}

int cuMemFree_v2(char *address) {
    ENTER;
    if (address < pool || address >= pool + POOL) free(address);
    return OK;
}

int cuMemcpy(char *to, const char *from, size_t size) {
    ENTER;
    if (to < from + size && from < to + size) return INVALID_VALUE;
    expose(1);
    memcpy(to, from, size);
    expose(0);
    return OK;
}

int cuModuleLoadData(const char **module, const char *ptx) {
    ENTER;
    return *module = ptx, strstr(ptx, "\n.target sm_") ? OK : INVALID_VALUE;
}

/* A function is the place of its name in the PTX. */
int cuModuleGetFunction(const char **function, const char *ptx, const char *name) {
    ENTER;
    char head[256];
    snprintf(head, sizeof head, ".visible .entry %s(", name);
    const char *found = strstr(ptx, head);
    if (found) *function = found + strlen(".visible .entry ");
    return found ? OK : NOT_FOUND;
}

int cuModuleGetGlobal_v2(void **address, size_t *size, const char *ptx, const char *name) {
    ENTER;
    for (const char *line = ptx; (line = strstr(line + 1, ".visible .global "));)
        if (memmem(line, strcspn(line, ";"), name, strlen(name)))
            return *address = own_symbol(name), size ? INVALID_VALUE : OK;
    return NOT_FOUND;
}

/* For `.param .u32 name` or `.param .align 8 .b8 name[16]`. */
static size_t parameter_size(const char *declaration) {
    const char *bracket = declaration + strcspn(declaration, "[\n");
    if (*bracket == '[') return strtoul(bracket + 1, NULL, 10);
    return strtoul(declaration + strlen(".param .u"), NULL, 10) / 8;
}

static void log_parameters(FILE *log, const char *function, unsigned char **parameters) {
    const char *end = strchr(function, ')');
    for (const char *at = function; (at = strstr(at + 1, ".param ")) && at < end; parameters++) {
        for (size_t k = 0; k < parameter_size(at); k++) fprintf(log, "%02x", (*parameters)[k]);
        fputc('\n', log);
    }
}

/* What the emulated kernels call in place of NVVM's intrinsics. */
static unsigned grid[3], block[3], block_id[3];
static _Thread_local unsigned thread_id[3];
static pthread_barrier_t barrier;
_Alignas(16) char __firabi_dynamic_shared[4096];

#define REGISTER(name, axis, value)                                          \
    unsigned name##_##axis(void) __asm__("mock.read.ptx.sreg." #name "." #axis); \
    unsigned name##_##axis(void) { return value; }
#define REGISTERS(name, values) \
    REGISTER(name, x, values[0]) REGISTER(name, y, values[1]) REGISTER(name, z, values[2])
REGISTERS(tid, thread_id)
REGISTERS(ctaid, block_id)
REGISTERS(ntid, block)
REGISTERS(nctaid, grid)

void wait_for_block(int) __asm__("mock.barrier.cta.sync.aligned.all");
void wait_for_block(int number) { (void)number, pthread_barrier_wait(&barrier); }

static void (*kernel)(void *);
static void *kernel_parameters;

static void split(size_t index, const unsigned *sizes, unsigned *position) {
    for (int axis = 0; axis < 3; index /= sizes[axis++]) position[axis] = index % sizes[axis];
}

static void *run_thread(void *index) {
    split((size_t)index, block, thread_id);
    kernel(kernel_parameters);
    return NULL;
}

static void run_block(size_t count) {
    pthread_t threads[MAX_THREADS];
    pthread_barrier_init(&barrier, NULL, count);
    for (size_t k = 0; k < count; k++) pthread_create(&threads[k], NULL, run_thread, (void *)k);
    for (size_t k = 0; k < count; k++) pthread_join(threads[k], NULL);
    pthread_barrier_destroy(&barrier);
}

int cuLaunchKernel(const char *function, unsigned gx, unsigned gy, unsigned gz, unsigned bx,
                   unsigned by, unsigned bz, unsigned shared, void *stream,
                   unsigned char **parameters, void **extra) {
    ENTER;
    if (stream || extra || bx * by * bz > MAX_THREADS) return INVALID_VALUE;
    int length = strcspn(function, "(");
    FILE *log = fopen("launches", "a");
    fprintf(log, "%.*s %u,%u,%u %u,%u,%u %u\n", length, function, gx, gy, gz, bx, by, bz, shared);
    log_parameters(log, function, parameters);
    fclose(log);

    char name[256];
    snprintf(name, sizeof name, "run_%.*s", length, function);
    kernel = own_symbol(name), kernel_parameters = parameters;
    grid[0] = gx, grid[1] = gy, grid[2] = gz, block[0] = bx, block[1] = by, block[2] = bz;
    expose(1);
    for (size_t k = 0; kernel && k < gx * gy * gz; k++) {
        split(k, grid, block_id);
        run_block(bx * by * bz);
    }
    expose(0);
    return OK;
}
