/* The main program's handlers, which say why it dies and then print a backtrace. */

#include "reports.h"

struct signal_stack {
  void *memory;
  int flags;
  size_t bytes;
};

/* The start of `siginfo_t`. The code is positive if the processor raised the signal. */
struct cause {
  int number, error, code;
  uintptr_t address;
};

/* `struct sigaction`, with room to spare. */
union action {
  void (*handler)(int, const struct cause *, const uintptr_t *);
  unsigned words[40];
};

int sigaction(int number, const union action *wanted, union action *old);
int sigaltstack(const struct signal_stack *wanted, struct signal_stack *old);
int raise(int number);

/* NOLINTBEGIN(bugprone-reserved-identifier,cert-dcl37-c,cert-dcl51-cpp): the names are not ours. */
int __cxa_atexit(void (*work)(void *), void *argument, void *library);
__attribute__((weak)) void __sanitizer_set_death_callback(void (*work)(void));
/* NOLINTEND(bugprone-reserved-identifier,cert-dcl37-c,cert-dcl51-cpp) */
__attribute__((weak)) void firabi_flush_units(void *handler) __asm__(
    "_ZN7Fortran7runtime2io16ExternalFileUnit8FlushAllERNS1_14IoErrorHandlerE");

/* The odd size tells our signal stacks from those of others. */
enum { SIGNAL_STACK_BYTES = (256 << 10) - 48, BELOW_STACK_POINTER = 64 << 10, FIRST_PAGE = 4096 };

/* Gives this thread a stack for handlers, which run when its own is full. The first word there
 * records where its own begins. */
void firabi_watch_thread(void) {
  struct signal_stack stack;
  if (sigaltstack(0, &stack) || stack.bytes) return;
  uintptr_t *memory = mmap(0, SIGNAL_STACK_BYTES, READ_WRITE, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);
  if ((intptr_t)memory == -1) return;
  *memory = (uintptr_t)__builtin_frame_address(0);
  stack = (struct signal_stack){memory, 0, SIGNAL_STACK_BYTES};
  sigaltstack(&stack, 0);
}

/* All memory from the stack pointer up to the start of the stack is valid, unless it is too much. */
static int firabi_is_overflow(uintptr_t address, const uintptr_t *registers) {
  struct signal_stack stack;
  return firabi_signals.stack_pointer_at && !sigaltstack(0, &stack) && stack.bytes == SIGNAL_STACK_BYTES &&
         address + BELOW_STACK_POINTER >= registers[firabi_signals.stack_pointer_at] &&
         address < *(uintptr_t *)stack.memory;
}

static const char *firabi_describe(const struct cause *cause, const uintptr_t *registers) {
  /* By `si_code`. */
  static const char firabi_traps[][60] = {
      "arithmetic error (SIGFPE)",
      "integer division by zero, or of -huge - 1 by -1 (SIGFPE)",
      "integer overflow (SIGFPE)",
      "floating-point division by zero (SIGFPE)",
      "floating-point overflow (SIGFPE)",
      "floating-point underflow or denormal operand (SIGFPE)",
      "inexact floating-point result (SIGFPE)",
      "invalid floating-point operation (SIGFPE)",
  };
  const size_t code = (size_t)cause->code;
  if (cause->number == SIGFPE) return firabi_traps[code < sizeof firabi_traps / sizeof *firabi_traps ? code : 0];
  if (cause->number == SIGABRT) return "aborted (SIGABRT)";
  if (cause->number == SIGILL) return "illegal instruction (SIGILL)";
  if (cause->number != SIGSEGV) return "bus error (SIGBUS)";
  if (cause->code > 0 && firabi_is_overflow(cause->address, registers)) {
    return "stack overflow (SIGSEGV)\n"
           "Look for endless recursion, or raise `ulimit -s` (OMP_STACKSIZE for OpenMP's threads).";
  }
  /* Linux gives no address for some faults, and then has a larger code. */
  return code - 1 < 2 && cause->address < FIRST_PAGE ? "use of a null address (SIGSEGV)"
                                                     : "invalid memory reference (SIGSEGV)";
}

static void firabi_flush_everything(void *unused) {
  (void)unused;
  firabi_flush_output();
  /* An `IoErrorHandler` that has seen no error is all zeros. */
  static uintptr_t firabi_no_errors[16];
  if (firabi_flush_units) firabi_flush_units(firabi_no_errors);
}

/* The crash may have left the runtime's locks taken, or its buffers damaged. */
static void firabi_try_to_flush(void) { firabi_attempt(firabi_flush_everything, 0); }

static void firabi_on_signal(int number, const struct cause *cause, const uintptr_t *registers) {
  static int firabi_first_signal;
  flockfile(stderr);
  /* If the report itself crashes, the program still dies of what came first. */
  if (!firabi_first_signal) {
    firabi_first_signal = number;
    firabi_try_to_flush();
    (void)fprintf(stderr, "\nProgram crashed: %s\n", firabi_describe(cause, registers));
    firabi_backtrace();
  }
  (void)signal(firabi_first_signal, 0);
  (void)raise(firabi_first_signal);
}

/* The backtrace waits for `exit`, so that it follows the message. */
void firabi_trace_at_exit(void) {
  firabi_begin_report();
  __cxa_atexit(firabi_print_calls, firabi_record_calls(), 0);
}

void firabi_watch_program(void) {
  const int numbers[] = {SIGABRT, SIGILL, SIGFPE, SIGSEGV, (int)firabi_signals.bus_error};
  size_t count = sizeof numbers / sizeof *numbers;
  if (__sanitizer_set_death_callback) {
    __sanitizer_set_death_callback(firabi_try_to_flush);
    /* It handles the others, and ThreadSanitizer hides that from `sigaction`. */
    count = 2;
  }
  firabi_watch_thread();
  static union action firabi_ours;
  firabi_ours.handler = firabi_on_signal;
  firabi_ours.words[firabi_signals.flags_at] = firabi_signals.flags;
  for (size_t at = 0; at < count; at++) {
    union action old;
    if (!sigaction(numbers[at], 0, &old) && !old.handler) sigaction(numbers[at], &firabi_ours, 0);
  }
}
