/* OpenMP's tasks. */

#include "libomp.h"

/* Every task is tied to the thread that starts it, which OpenMP allows of an untied one too. */
enum { TIED = 1, FINAL = 2, HAS_PRIORITY = 32, DETACHABLE = 64 };
enum { ALIGNMENT = 16, TASKS_FOR_EACH_THREAD = 10 };

struct task {
  struct task_header header;
  region *code;
};

/* Where a task keeps what it has captured. */
void *firabi_task_data(struct task *task) {
  char *end = (char *)(task + 1);
  return end + (-(uintptr_t)end % ALIGNMENT);
}

static int32_t firabi_run_task(int32_t thread, void *argument) {
  struct task *task = argument;
  task->code(thread, firabi_task_data(task));
  /* libomp gives this memory to a later task. ThreadSanitizer does not see that unless it is told. */
  if (firabi_sanitizes_threads) __atomic_store_n(&task->code, NULL, __ATOMIC_RELEASE);
  return 0;
}

struct task *firabi_new_task(int32_t thread, region *code, size_t bytes, int32_t is_final, int32_t priority,
                             int32_t is_detachable) {
  const int32_t flags = TIED | (is_final ? FINAL : 0) | (priority ? HAS_PRIORITY : 0) | (is_detachable ? DETACHABLE : 0);
  const size_t size = sizeof(struct task) + ALIGNMENT - 1 + bytes;
  struct task *task = __kmpc_omp_task_alloc(&firabi_place, thread, flags, size, 0, firabi_run_task);
  if (firabi_sanitizes_threads) (void)__atomic_load_n(&task->code, __ATOMIC_ACQUIRE);
  task->header.priority = priority;
  task->code = code;
  return task;
}

void *firabi_task_event(int32_t thread, struct task *task) {
  return __kmpc_task_allow_completion_event(&firabi_place, thread, task);
}

void firabi_await_dependences(int32_t thread, int32_t count, void *dependences) {
  if (count) __kmpc_omp_wait_deps(&firabi_place, thread, count, dependences, 0, NULL);
}

void firabi_start_task(int32_t thread, struct task *task, int32_t may_defer, int32_t count, void *dependences) {
  if (!may_defer) {
    firabi_await_dependences(thread, count, dependences);
    __kmpc_omp_task_begin_if0(&firabi_place, thread, task);
    firabi_run_task(thread, task);
    __kmpc_omp_task_complete_if0(&firabi_place, thread, task);
  } else if (count) {
    __kmpc_omp_task_with_deps(&firabi_place, thread, task, count, dependences, 0, NULL);
  } else {
    __kmpc_omp_task(&firabi_place, thread, task);
  }
}

void firabi_await_children(int32_t thread) { __kmpc_omp_taskwait(&firabi_place, thread); }

void firabi_yield(int32_t thread) { __kmpc_omp_taskyield(&firabi_place, thread, 0); }

/* `passes/src/openmp/task_reductions.rs` writes the `count` reductions. */
void firabi_begin_group(int32_t thread, int32_t count, void *reductions) {
  __kmpc_taskgroup(&firabi_place, thread);
  if (count) __kmpc_taskred_init(thread, count, reductions);
}

void firabi_end_group(int32_t thread) { __kmpc_end_taskgroup(&firabi_place, thread); }

/* `data` is that of the original, or lies in any thread's copy. A team of one thread has no copies,
 * and gets `data` back. */
void *firabi_reduction_copy(int32_t thread, void *data) {
  return __kmpc_task_reduction_get_th_data(thread, NULL, data);
}

/* For a `taskloop` that does not say. */
int32_t firabi_usual_task_count(void) { return TASKS_FOR_EACH_THREAD * omp_get_num_threads(); }
