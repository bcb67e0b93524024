#define _GNU_SOURCE
#include <errno.h>
#include <pthread.h>
#include <stdio.h>
#include <stdlib.h>
#include <sys/mman.h>
#include <sys/syscall.h>
#include <unistd.h>

enum { THREADS = 8 };

int call_from_c(int (*get)(void)) { return get(); }

struct task {
  void (*work)(int);
  int number;
  pthread_barrier_t *start;
};

static void *run(void *argument) {
  struct task *task = argument;
  pthread_barrier_wait(task->start);
  task->work(task->number);
  return NULL;
}

void on_threads(void (*work)(int)) {
  pthread_t threads[THREADS];
  struct task tasks[THREADS];
  pthread_barrier_t start;
  pthread_barrier_init(&start, NULL, THREADS);
  for (int at = 0; at < THREADS; at++) {
    tasks[at] = (struct task){work, at + 1, &start};
    if (pthread_create(&threads[at], NULL, run, &tasks[at])) abort();
  }
  for (int at = 0; at < THREADS; at++) pthread_join(threads[at], NULL);
}

static void survey(long *executable, int *writable) {
  FILE *maps = fopen("/proc/self/maps", "r");
  unsigned long from, to;
  char access[5];
  *executable = *writable = 0;
  if (maps == NULL) abort();
  // NOLINTNEXTLINE(bugprone-unchecked-string-to-number-conversion): the kernel writes addresses that fit.
  while (fscanf(maps, "%lx-%lx %4s%*[^\n]", &from, &to, access) == 3) {
    if (access[2] != 'x') continue;
    *executable += (long)(to - from);
    *writable += access[1] == 'w';
  }
  fclose(maps);
}

long executable_bytes(void) {
  long executable;
  int writable;
  survey(&executable, &writable);
  return executable;
}

int writable_code_mappings(void) {
  long executable;
  int writable;
  survey(&executable, &writable);
  return writable;
}

/* Stands in for a system that never lets written memory become code. */
static int is_forbidden;

void forbid_mprotect(void) { is_forbidden = 1; }

int mprotect(void *start, size_t bytes, int access) {
  if ((access & PROT_EXEC) && (access & PROT_WRITE)) abort();
  if ((access & PROT_EXEC) && is_forbidden) {
    errno = EACCES;
    return -1;
  }
  return (int)syscall(SYS_mprotect, start, bytes, access);
}
