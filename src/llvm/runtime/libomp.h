/* What the support code for OpenMP needs of LLVM's libomp, as its `kmp.h` declares it. A `thread` is
 * libomp's global number of the calling thread. */

#ifndef FIRABI_LIBOMP_H
#define FIRABI_LIBOMP_H

#include <stddef.h>
#include <stdint.h>

/* Whether ThreadSanitizer watches this object. `mod.rs` defines it. */
extern const char firabi_sanitizes_threads;

/* NOLINTBEGIN(bugprone-reserved-identifier,cert-dcl37-c,cert-dcl51-cpp): the names are libomp's. */

/* Tells tools what kind of construct a call is for. */
struct place {
  int32_t reserved;
  int32_t flags;
  int32_t unused;
  int32_t length;
  const char *text;
};

#define FIRABI_NOWHERE ";unknown;unknown;0;0;;"
#define FIRABI_PLACE(flags) {0, 2 | (flags), 0, sizeof FIRABI_NOWHERE - 1, FIRABI_NOWHERE}
static const struct place firabi_place = FIRABI_PLACE(0);

/* The code of a team or a task, which the pass `openmp-outlining` writes. */
typedef void region(int32_t thread, void *captured);

int32_t __kmpc_global_thread_num(const struct place *);
void *__kmpc_threadprivate(const struct place *, int32_t thread, void *original, size_t bytes);
void *__kmpc_alloc(int32_t thread, size_t bytes, uintptr_t allocator);
void __kmpc_free(int32_t thread, void *memory, uintptr_t allocator);

typedef void microtask(int32_t *thread, int32_t *number_in_team, void *argument);
void __kmpc_push_num_threads(const struct place *, int32_t thread, int32_t count);
void __kmpc_push_proc_bind(const struct place *, int32_t thread, int32_t policy);
void __kmpc_fork_call(const struct place *, int32_t arguments, microtask *, ...);
void __kmpc_serialized_parallel(const struct place *, int32_t thread);
void __kmpc_end_serialized_parallel(const struct place *, int32_t thread);
void __kmpc_push_num_teams_51(const struct place *, int32_t thread, int32_t fewest, int32_t most,
                              int32_t thread_limit);
void __kmpc_fork_teams(const struct place *, int32_t arguments, microtask *, ...);
void __kmpc_set_thread_limit(const struct place *, int32_t thread, int32_t limit);

void __kmpc_barrier(const struct place *, int32_t thread);
void __kmpc_flush(const struct place *);
int32_t __kmpc_single(const struct place *, int32_t thread);
void __kmpc_end_single(const struct place *, int32_t thread);
void __kmpc_copyprivate(const struct place *, int32_t thread, size_t bytes, void *variable,
                        void (*copy)(void *to, void *from), int32_t is_source);
int32_t __kmpc_masked(const struct place *, int32_t thread, int32_t filter);
void __kmpc_end_masked(const struct place *, int32_t thread);
void __kmpc_critical_with_hint(const struct place *, int32_t thread, void *lock, uint32_t hint);
void __kmpc_end_critical(const struct place *, int32_t thread, void *lock);
void __kmpc_ordered(const struct place *, int32_t thread);
void __kmpc_end_ordered(const struct place *, int32_t thread);
int32_t __kmpc_reduce_nowait(const struct place *, int32_t thread, int32_t count, size_t bytes, void *list,
                             void (*combine)(void *into, void *from), void *lock);
void __kmpc_end_reduce_nowait(const struct place *, int32_t thread, void *lock);

int32_t __kmpc_cancel(const struct place *, int32_t thread, int32_t construct);
int32_t __kmpc_cancel_barrier(const struct place *, int32_t thread);
int kmp_get_cancellation_status(int construct);
int omp_get_cancellation(void);

void __kmpc_for_static_init_8(const struct place *, int32_t thread, int32_t schedule, int32_t *is_last,
                              int64_t *first, int64_t *last, int64_t *stride, int64_t step, int64_t chunk);
void __kmpc_for_static_fini(const struct place *, int32_t thread);
void __kmpc_dispatch_init_4(const struct place *, int32_t thread, int32_t schedule, int32_t first,
                            int32_t last, int32_t step, int32_t chunk);
void __kmpc_dispatch_init_8(const struct place *, int32_t thread, int32_t schedule, int64_t first,
                            int64_t last, int64_t step, int64_t chunk);
int __kmpc_dispatch_next_4(const struct place *, int32_t thread, int32_t *is_last, int32_t *first,
                           int32_t *last, int32_t *step);
int __kmpc_dispatch_next_8(const struct place *, int32_t thread, int32_t *is_last, int64_t *first,
                           int64_t *last, int64_t *step);
void __kmpc_dispatch_fini_4(const struct place *, int32_t thread);
void __kmpc_dispatch_fini_8(const struct place *, int32_t thread);
int omp_get_team_num(void);
int omp_get_num_teams(void);
int omp_get_num_threads(void);
int omp_get_initial_device(void);

/* What follows it is the compiler's. */
struct task_header {
  void *shared;
  int32_t (*entry)(int32_t thread, void *task);
  int32_t part;
  void *destructors;
  union {
    int32_t priority;
    void *unused;
  };
};

void *__kmpc_omp_task_alloc(const struct place *, int32_t thread, int32_t flags, size_t task_bytes,
                            size_t shared_bytes, int32_t (*entry)(int32_t thread, void *task));
void *__kmpc_task_allow_completion_event(const struct place *, int32_t thread, void *task);
int32_t __kmpc_omp_task(const struct place *, int32_t thread, void *task);
int32_t __kmpc_omp_task_with_deps(const struct place *, int32_t thread, void *task, int32_t count,
                                  void *dependences, int32_t unaliased_count, void *unaliased);
void __kmpc_omp_wait_deps(const struct place *, int32_t thread, int32_t count, void *dependences,
                          int32_t unaliased_count, void *unaliased);
void __kmpc_omp_task_begin_if0(const struct place *, int32_t thread, void *task);
void __kmpc_omp_task_complete_if0(const struct place *, int32_t thread, void *task);
int32_t __kmpc_omp_taskwait(const struct place *, int32_t thread);
int32_t __kmpc_omp_taskyield(const struct place *, int32_t thread, int32_t is_last_part);
void __kmpc_taskgroup(const struct place *, int32_t thread);
void __kmpc_end_taskgroup(const struct place *, int32_t thread);
void *__kmpc_taskred_init(int32_t thread, int32_t count, void *items);
void *__kmpc_task_reduction_get_th_data(int32_t thread, void *group, void *item);

/* NOLINTEND(bugprone-reserved-identifier,cert-dcl37-c,cert-dcl51-cpp) */

#endif
