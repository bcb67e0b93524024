/* What the files that report failures share. They are used only on Linux with glibc, where their
 * declarations of the C library hold. */

#include <stddef.h>
#include <stdint.h>

/* The object with the main program defines this, and every other object finds it there. Its members
 * are null under `-fno-backtrace`. Objects of different releases meet here, so it must not change. */
extern const struct reporter {
  void (*before_error_exit)(void);
  void (*watch_thread)(void);
} firabi_reporter __attribute__((weak));

/* What differs between architectures. `reports.rs` defines it. */
extern const struct signals {
  size_t bus_error;
  /* The index of `sa_flags` among the `int`s of `struct sigaction`, and our value for it. */
  size_t flags_at, flags;
  /* The index of the stack pointer among the words of `ucontext_t`, or 0 if it is not known. */
  size_t stack_pointer_at;
} firabi_signals;

enum { SIGILL = 4, SIGABRT = 6, SIGFPE = 8, SIGSEGV = 11, SIGALRM = 14 };
enum { READ_WRITE = 3, MAP_SHARED = 1, MAP_PRIVATE = 2, MAP_ANONYMOUS = 0x20 };

extern void *stderr;
int fprintf(void *stream, const char *format, ...);
int fflush(void *stream);
void flockfile(void *stream);
void *mmap(void *at, size_t bytes, int protection, int flags, int file, ptrdiff_t offset);
void *signal(int number, void (*handler)(int));

void firabi_begin_report(void);
void firabi_backtrace(void);
void *firabi_record_calls(void);
void firabi_print_calls(void *record);
void firabi_flush_output(void);
int firabi_attempt(void (*work)(void *), void *argument);
