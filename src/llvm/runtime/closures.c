/* Closures: gives an internal procedure and its host link one plain code address, with no memory
 * that is both writable and executable. docs/closures.md describes the design.
 *
 * The same code serves every target of one pointer width. What differs is in `firabi_platform`,
 * which platform.rs defines. */

#include <stdatomic.h>
#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

/* The thunks and passes/src/lower/closures.rs know this layout. */
struct closure {
  void *link;
  void *target;
  /* The function pointer that callers receive. */
  void *code;
  /* The next closure of the same invocation of the host. */
  struct closure *next;
  _Atomic uintptr_t is_taken;
  /* For ABIs whose function pointers lead to an entry point, a TOC and a link. */
  void *descriptor[3];
};

/* How to get memory for code. `map` and `seal` stop the program if they fail. */
struct memory {
  /* Writable memory, filled with zeros. */
  void *(*map)(size_t bytes);
  /* Makes that memory executable and no longer writable. It may move. */
  char *(*seal)(char *code, size_t bytes);
  void (*unmap)(void *start, size_t bytes);
};

extern const struct platform {
  const struct memory *memory;
  /* The target's value of `MAP_ANONYMOUS`. */
  size_t map_anonymous;
  /* Machine code that calls the closure whose address is stored in it at the offset `closure_at`.
   * Its size is zero on ABIs that use a function descriptor instead. */
  const char *thunk;
  size_t thunk_bytes;
  size_t closure_at;
} firabi_platform;

/* An array of closures, with a thunk for each. A block is never freed once other threads can see
 * it. */
struct block {
  /* The base-2 logarithm of the number of closures. */
  size_t order;
  /* Changes after a collision, so that searches do not keep probing the same taken closures. */
  _Atomic uintptr_t salt;
  char *thunks;
  struct closure closures[];
};

enum { FIRST_ORDER = 8, PROBES = 32, WORD_BITS = 8 * sizeof(uintptr_t) };

/* Each block is twice the size of the last, so the older ones are not worth searching. */
static struct block *_Atomic firabi_newest_block;

static bool firabi_try_to_take(struct closure *closure) {
  /* Loading before the exchange leaves a taken closure's cache line with its owner. */
  return !atomic_load_explicit(&closure->is_taken, memory_order_relaxed) &&
         !atomic_exchange_explicit(&closure->is_taken, 1, memory_order_acquire);
}

static void firabi_release(struct closure *closure) {
  atomic_store_explicit(&closure->is_taken, 0, memory_order_release);
}

static void firabi_copy(char *to, const void *from, size_t bytes) {
  for (size_t at = 0; at < bytes; at++) to[at] = ((const char *)from)[at];
}

/* Replaces `full` as the newest block, unless another thread does so first. */
static void firabi_grow(struct block *full) {
  const struct platform *platform = &firabi_platform;
  size_t order = full ? full->order + 1 : FIRST_ORDER;
  size_t bytes = sizeof(struct block) + (sizeof(struct closure) << order);
  size_t code_bytes = platform->thunk_bytes << order;
  struct block *block = platform->memory->map(bytes);
  block->order = order;
  if (code_bytes) {
    char *code = platform->memory->map(code_bytes);
    struct closure *closure = block->closures;
    for (size_t at = 0; at < code_bytes; at += platform->thunk_bytes, closure++) {
      firabi_copy(code + at, platform->thunk, platform->thunk_bytes);
      firabi_copy(code + at + platform->closure_at, (const void *)&closure, sizeof(void *));
    }
    block->thunks = platform->memory->seal(code, code_bytes);
  }
  if (!atomic_compare_exchange_strong(&firabi_newest_block, &full, block)) {
    if (code_bytes) platform->memory->unmap(block->thunks, code_bytes);
    platform->memory->unmap(block, bytes);
  }
}

/* Probes at random, so that threads seldom contend and a full block is detected in constant
 * time. */
static struct closure *firabi_probe(struct block *block, uintptr_t seed) {
  const uintptr_t golden_ratio = 0x9E3779B97F4A7C15ULL >> (64 - WORD_BITS);
  uintptr_t hash = seed + atomic_load_explicit(&block->salt, memory_order_relaxed);
  for (int probe = 0; probe < PROBES; probe++) {
    hash = (hash + 1) * golden_ratio;
    struct closure *closure = &block->closures[hash >> (WORD_BITS - block->order)];
    if (firabi_try_to_take(closure)) return closure;
    atomic_store_explicit(&block->salt, hash, memory_order_relaxed);
  }
  return NULL;
}

__attribute__((noinline)) static struct closure *firabi_take_from_block(void *link, void *target) {
  for (;;) {
    struct block *block = atomic_load_explicit(&firabi_newest_block, memory_order_acquire);
    struct closure *closure =
        block ? firabi_probe(block, (uintptr_t)link ^ (uintptr_t)target) : NULL;
    if (!closure) {
      firabi_grow(block);
    } else if (firabi_platform.thunk_bytes) {
      size_t index = (size_t)(closure - block->closures);
      closure->code = block->thunks + (index * firabi_platform.thunk_bytes);
      return closure;
    } else {
      closure->descriptor[0] = ((void **)target)[0];
      closure->descriptor[1] = ((void **)target)[1];
      closure->descriptor[2] = link;
      closure->code = (void *)closure->descriptor;
      return closure;
    }
  }
}

/* Returns a code address that calls `target` with `link`. It is valid until `list` is closed.
 * `fixed` points to `count` closures whose code is already in the object. Several threads may share
 * one list, since the internal procedures of one invocation may run on several threads. */
__attribute__((noinline)) void *firabi_open_closure(struct closure *_Atomic *list, void *link,
                                                    void *target, struct closure *fixed,
                                                    size_t count) {
  struct closure *first = atomic_load_explicit(list, memory_order_acquire);
  struct closure *made = NULL;
  do {
    for (struct closure *known = first; known; known = known->next) {
      if (known->target != target || known->link != link) continue;
      if (made) firabi_release(made);
      return known->code;
    }
    for (size_t at = 0; !made && at < count; at++) {
      if (firabi_try_to_take(&fixed[at])) made = &fixed[at];
    }
    if (!made) made = firabi_take_from_block(link, target);
    made->link = link;
    made->target = target;
    made->next = first;
  } while (!atomic_compare_exchange_strong(list, &first, made));
  return made->code;
}

/* Called when the host returns. By then no other thread may use its closures. */
void firabi_close_closures(struct closure **list) {
  for (struct closure *closure = *list; closure;) {
    struct closure *next = closure->next;
    firabi_release(closure);
    closure = next;
  }
}

/* No system header suits every target, so the C library's functions are declared here. */

void perror(const char *message);
_Noreturn void abort(void);

static _Noreturn void firabi_give_up(void) {
  perror("Fortran runtime error: cannot make code to call an internal procedure");
  abort();
}

/* Unix. The offset of `mmap` is one word or two, perhaps after a word of padding. */

void *mmap(void *start, size_t bytes, int access, int flags, int file, size_t, size_t, size_t);
int mprotect(void *start, size_t bytes, int access);
int munmap(void *start, size_t bytes);
void *tmpfile(void);
size_t fwrite(const void *items, size_t size, size_t count, void *stream);
int fflush(void *stream);
int fileno(void *stream);
int fclose(void *stream);

enum { PROT_READ = 1, PROT_WRITE = 2, PROT_EXEC = 4, MAP_PRIVATE = 2 };

static void *firabi_mmap(size_t bytes, int access, int flags, int file) {
  void *start = mmap(NULL, bytes, access, MAP_PRIVATE | flags, file, 0, 0, 0);
  if ((intptr_t)start == -1) firabi_give_up();
  return start;
}

static void *firabi_unix_map(size_t bytes) {
  return firabi_mmap(bytes, PROT_READ | PROT_WRITE, (int)firabi_platform.map_anonymous, -1);
}

static void firabi_unix_unmap(void *start, size_t bytes) { munmap(start, bytes); }

static char *firabi_unix_seal(char *code, size_t bytes) {
  __builtin___clear_cache(code, code + bytes);
  if (!mprotect(code, bytes, PROT_READ | PROT_EXEC)) return code;
  /* A system that refuses to execute memory that was once writable may still execute a mapped
   * file. */
  void *stream = tmpfile();
  if (!stream || !fwrite(code, bytes, 1, stream) || fflush(stream)) firabi_give_up();
  char *copy = firabi_mmap(bytes, PROT_READ | PROT_EXEC, 0, fileno(stream));
  (void)fclose(stream);
  firabi_unix_unmap(code, bytes);
  return copy;
}

const struct memory firabi_unix_memory = {firabi_unix_map, firabi_unix_seal, firabi_unix_unmap};

/* 64-bit Windows. */

void *VirtualAlloc(void *start, size_t bytes, uint32_t how, uint32_t access);
int VirtualProtect(void *start, size_t bytes, uint32_t access, uint32_t *earlier);
int VirtualFree(void *start, size_t bytes, uint32_t how);
void *GetCurrentProcess(void);
int FlushInstructionCache(void *process, const void *start, size_t bytes);

enum { MEM_COMMIT = 0x1000, MEM_RESERVE = 0x2000, MEM_RELEASE = 0x8000 };
enum { PAGE_READWRITE = 0x04, PAGE_EXECUTE_READ = 0x20 };

static void *firabi_windows_map(size_t bytes) {
  void *start = VirtualAlloc(NULL, bytes, MEM_COMMIT | MEM_RESERVE, PAGE_READWRITE);
  if (!start) firabi_give_up();
  return start;
}

static char *firabi_windows_seal(char *code, size_t bytes) {
  uint32_t earlier = 0;
  if (!VirtualProtect(code, bytes, PAGE_EXECUTE_READ, &earlier)) firabi_give_up();
  FlushInstructionCache(GetCurrentProcess(), code, bytes);
  return code;
}

static void firabi_windows_unmap(void *start, size_t bytes) {
  (void)bytes;
  VirtualFree(start, 0, MEM_RELEASE);
}

const struct memory firabi_windows_memory = {firabi_windows_map, firabi_windows_seal,
                                             firabi_windows_unmap};

/* WebAssembly and bare metal have only the fixed closures, and nowhere to print. */

static void *firabi_trap(size_t bytes) {
  (void)bytes;
  __builtin_trap();
}

const struct memory firabi_no_memory = {firabi_trap, NULL, NULL};
