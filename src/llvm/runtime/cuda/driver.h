/* What the host's support code for GPUs shares. It runs only on 64-bit little-endian Linux. The
 * names and numbers are those of NVIDIA's `cuda.h`. */

#ifndef FIRABI_CUDA_DRIVER_H
#define FIRABI_CUDA_DRIVER_H

#include "../descriptor.h"

#include <stdint.h>

/* The CUDA runtime's numbers, which are also the driver's where both have the error. */
enum {
  SUCCESS = 0,
  INVALID_VALUE = 1,
  INVALID_CONFIGURATION = 9,
  INSUFFICIENT_DRIVER = 35,
  NEEDS_NEWER_DRIVER = 36,
  NOT_READY = 600,
};

/* Where data is allocated, as flang's runtime numbers its allocators. */
enum memory { HOST_MEMORY, PINNED_MEMORY, DEVICE_MEMORY, MANAGED_MEMORY };

/* Which sides of a transfer the host can reach without the driver. */
enum { TO_HOST = 1, FROM_HOST = 2 };

/* A module of PTX in one context. */
struct loaded {
  struct loaded *next_of_module, *next_of_program;
  /* Null once the context has been reset. */
  void *context;
  /* A new context may get the address of a destroyed one, but not its ID. */
  uint64_t context_id;
  void *module;
  /* How many of its imports have been given values, and the latest of those. */
  size_t has_imported;
  char imported[];
};

/* Each object has its own copy of this code, so what a program has only once is in weak variables,
 * which the passes define with room for eight words. Objects of different releases meet here, so
 * members may only be added. */
extern struct {
  struct loaded *loaded;
  size_t has_reset;
} firabi_cuda_program;

extern _Thread_local struct {
  intptr_t last_error;
  /* What `cudafor` last reported, other than success. */
  intptr_t reported_fault;
  /* For the next launch only. */
  void *stream;
} firabi_cuda_thread;

/* Calls a function of the driver, and gives its status. */
#define CALL(name, ...) firabi_cuda_call(#name, (const intptr_t[MOST_ARGUMENTS]){__VA_ARGS__})
/* The same, and stops the program if it fails. */
#define MUST(name, ...) firabi_cuda_check(#name, CALL(name, __VA_ARGS__))
#define WORD(value) ((intptr_t)(value))
enum { MOST_ARGUMENTS = 11 };

int firabi_cuda_call(const char *name, const intptr_t *arguments);
const char *firabi_cuda_describe(int status);
_Noreturn void firabi_cuda_fail(const char *what, const char *why);
void firabi_cuda_check(const char *what, int status);
int firabi_cuda_start(void);
int firabi_cuda_select(int ordinal);
int firabi_cuda_try_to_enter(void);
void firabi_cuda_enter(void);

int firabi_cuda_try_to_allocate(void **address, size_t bytes, size_t memory);
void *firabi_cuda_allocate(size_t bytes, size_t memory);
void firabi_cuda_free(void *address, size_t memory);
void firabi_cuda_copy(void *to, const void *from, ptrdiff_t bytes);
void *firabi_cuda_managed(void **slot, const void *initial, size_t bytes);
void firabi_cuda_transfer(const struct descriptor *to, const struct descriptor *from, size_t sides);
int firabi_cuda_repeat(char *first, size_t filled, size_t bytes);

void *malloc(size_t bytes);
void *calloc(size_t count, size_t bytes);
void free(void *memory);
size_t strlen(const char *text);

/* Callers are everywhere, and beside the driver a call costs nothing. */
#define ENTRY __attribute__((noinline))

/* Writes a Fortran string. */
static inline void pad_with_blanks(char *to, size_t room, const char *text) {
  size_t length = strlen(text);
  __builtin_memset(to, ' ', room);
  __builtin_memcpy(to, text, length < room ? length : room);
}

#endif
