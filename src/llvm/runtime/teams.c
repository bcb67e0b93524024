/* OpenMP's teams of threads, and how their members wait for each other. */

#include "libomp.h"

enum { EXPLICIT_BARRIER = 32, IMPLICIT_BARRIER = 64 };
enum { CANCEL_PARALLEL = 1, CANCEL_LOOP = 2, CANCEL_SECTIONS = 3 };
enum { UNCONTENDED = 1 };
/* The word of a test-and-set lock, from libomp's `kmp_lock.h`. No other kind of lock has this value. */
enum { FREE_LOCK = 3, OWNER_SHIFT = 8 };

void firabi_enter_thread(void);

static const struct place firabi_explicit_barrier = FIRABI_PLACE(EXPLICIT_BARRIER);
static const struct place firabi_implicit_barrier = FIRABI_PLACE(IMPLICIT_BARRIER);

int32_t firabi_thread(void) { return __kmpc_global_thread_num(&firabi_place); }

/* This thread's copy of a `threadprivate` variable. The emitter remembers it. */
__attribute__((cold, noinline)) void *firabi_thread_copy(void *original, size_t bytes) {
  return __kmpc_threadprivate(&firabi_place, firabi_thread(), original, bytes);
}

void *firabi_allocate_with(int32_t thread, size_t bytes, size_t allocator) {
  return __kmpc_alloc(thread, bytes ? bytes : 1, allocator);
}

void firabi_free_with(int32_t thread, void *memory, size_t allocator) { __kmpc_free(thread, memory, allocator); }

struct team {
  region *code;
  void *captured;
};

/* NOLINTNEXTLINE(readability-non-const-parameter): libomp chooses the type. */
static void firabi_join_team(int32_t *thread, int32_t *number_in_team, void *argument) {
  (void)number_in_team;
  const struct team *team = argument;
  firabi_enter_thread();
  team->code(*thread, team->captured);
}

/* A `count` or `policy` of zero asks for nothing. */
void firabi_parallel(int32_t thread, region *code, void *captured, int32_t is_parallel, int32_t count,
                     int32_t policy) {
  if (!is_parallel) {
    __kmpc_serialized_parallel(&firabi_place, thread);
    code(thread, captured);
    __kmpc_end_serialized_parallel(&firabi_place, thread);
    return;
  }
  if (count > 0) __kmpc_push_num_threads(&firabi_place, thread, count);
  if (policy) __kmpc_push_proc_bind(&firabi_place, thread, policy);
  struct team team = {code, captured};
  __kmpc_fork_call(&firabi_place, 1, firabi_join_team, &team);
}

void firabi_teams(int32_t thread, region *code, void *captured, int32_t fewest, int32_t most,
                  int32_t thread_limit) {
  if (most || thread_limit) __kmpc_push_num_teams_51(&firabi_place, thread, fewest, most, thread_limit);
  struct team team = {code, captured};
  __kmpc_fork_teams(&firabi_place, 1, firabi_join_team, &team);
}

void firabi_limit_threads(int32_t thread, int32_t limit) { __kmpc_set_thread_limit(&firabi_place, thread, limit); }

void firabi_barrier(int32_t thread, int32_t is_explicit) {
  __kmpc_barrier(is_explicit ? &firabi_explicit_barrier : &firabi_implicit_barrier, thread);
}

void firabi_flush(void) { __kmpc_flush(&firabi_place); }

int32_t firabi_cancel(int32_t thread, int32_t construct) { return __kmpc_cancel(&firabi_place, thread, construct); }

/* `__kmpc_cancellationpoint` would abort if another kind of construct had been cancelled. */
int32_t firabi_is_cancelled(int32_t construct) { return kmp_get_cancellation_status(construct); }

/* A barrier that ends any cancellation, and returns whether it was that of the whole region.
 *
 * `__kmpc_cancel_barrier` alone does not tell the kinds apart. And a thread that leaves it early may
 * cancel before the others have looked, after which they disagree on the number of barriers. Between
 * the two barriers here, no thread can cancel. */
int32_t firabi_cancellable_barrier(int32_t thread) {
  __kmpc_barrier(&firabi_implicit_barrier, thread);
  if (!omp_get_cancellation()) return 0;
  const int32_t is_over = firabi_is_cancelled(CANCEL_PARALLEL);
  if (is_over || firabi_is_cancelled(CANCEL_LOOP) || firabi_is_cancelled(CANCEL_SECTIONS)) {
    __kmpc_cancel_barrier(&firabi_implicit_barrier, thread);
  } else {
    __kmpc_barrier(&firabi_implicit_barrier, thread);
  }
  return is_over;
}

int32_t firabi_enter_single(int32_t thread) { return __kmpc_single(&firabi_place, thread); }

void firabi_leave_single(int32_t thread) { __kmpc_end_single(&firabi_place, thread); }

/* It ends with a barrier. */
void firabi_broadcast(int32_t thread, void *variable, void (*copy)(void *to, void *from), int32_t is_source) {
  __kmpc_copyprivate(&firabi_place, thread, 0, variable, copy, is_source);
}

int32_t firabi_enter_masked(int32_t thread, int32_t filter) { return __kmpc_masked(&firabi_place, thread, filter); }

void firabi_leave_masked(int32_t thread) { __kmpc_end_masked(&firabi_place, thread); }

/* The first thread to use a lock chooses its kind, which code from other compilers then follows.
 * libomp's default is a queue, which costs several times as much as testing and setting a word. If
 * the word is free, this takes it as libomp would, and says so. ThreadSanitizer would see that and
 * libomp's way as two locks. */
int32_t firabi_enter_critical(int32_t thread, uint32_t *lock, int32_t hint) {
  uint32_t free = FREE_LOCK;
  const uint32_t taken = (uint32_t)(thread + 1) << OWNER_SHIFT | FREE_LOCK;
  if (!firabi_sanitizes_threads &&
      __atomic_compare_exchange_n(lock, &free, taken, 0, __ATOMIC_ACQ_REL, __ATOMIC_RELAXED)) {
    return 1;
  }
  __kmpc_critical_with_hint(&firabi_place, thread, lock, hint ? (uint32_t)hint : UNCONTENDED);
  return 0;
}

void firabi_leave_critical(int32_t thread, uint32_t *lock, int32_t was_free) {
  if (was_free) {
    __atomic_store_n(lock, FREE_LOCK, __ATOMIC_RELEASE);
  } else {
    __kmpc_end_critical(&firabi_place, thread, lock);
  }
}

void firabi_enter_ordered(int32_t thread) { __kmpc_ordered(&firabi_place, thread); }

void firabi_leave_ordered(int32_t thread) { __kmpc_end_ordered(&firabi_place, thread); }

/* Each list holds `count` addresses. A large team combines its copies in a tree, which needs every
 * thread to come. That is not sure of a region that may be cancelled. */
void firabi_reduce(int32_t thread, void **originals, void **copies, int32_t count,
                   void (*combine)(void *into, void *from), void *lock, int32_t all_come) {
  if (!all_come) {
    const int32_t was_free = firabi_enter_critical(thread, lock, 0);
    combine((void *)originals, (void *)copies);
    firabi_leave_critical(thread, lock, was_free);
  } else if (__kmpc_reduce_nowait(&firabi_place, thread, count, (size_t)count * sizeof *copies, (void *)copies,
                                  combine, lock)) {
    combine((void *)originals, (void *)copies);
    __kmpc_end_reduce_nowait(&firabi_place, thread, lock);
  }
}
