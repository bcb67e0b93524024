/* Prints the calls that are under way. libgcc finds their addresses, and `addr2line` their names and
 * lines. Nothing here calls `malloc`, since a damaged heap is a common reason to be here. */

#include "reports.h"

/* The start of `struct dl_phdr_info`. */
struct loaded_file {
  uintptr_t base;
  const char *path;
  const struct segment *segments;
  uint16_t count;
};

/* ELF's program header. */
struct segment {
  uint32_t type;
#if UINTPTR_MAX > UINT32_MAX
  uint32_t flags;
  uintptr_t offset, address, physical_address, file_bytes, bytes, alignment;
#else
  uintptr_t offset, address, physical_address, file_bytes, bytes, flags, alignment;
#endif
};

/* NOLINTBEGIN(bugprone-reserved-identifier,cert-dcl37-c,cert-dcl51-cpp): the names are not ours. */
int _Unwind_Backtrace(int (*visit)(void *context, void *argument), void *argument);
/* Arm's libgcc has the second in place of the first. */
__attribute__((weak)) uintptr_t _Unwind_GetIPInfo(void *context, int *is_exact);
__attribute__((weak)) int _Unwind_VRS_Get(void *context, int class, unsigned number, int form, void *value);
_Noreturn void _exit(int status);
/* NOLINTEND(bugprone-reserved-identifier,cert-dcl37-c,cert-dcl51-cpp) */
extern const char *program_invocation_name;
int dl_iterate_phdr(int (*visit)(const struct loaded_file *, size_t, void *), void *argument);
__attribute__((returns_twice)) int vfork(void);
int execvp(const char *program, const char *const *arguments);
int waitpid(int child, int *status, int options);
unsigned alarm(unsigned seconds);
int pipe(int *ends);
int dup2(int from, int to);
int close(int file);
int munmap(void *at, size_t bytes);
ptrdiff_t read(int file, void *bytes, size_t count);
ptrdiff_t readlink(const char *path, char *target, size_t room);
size_t getauxval(size_t kind);
int snprintf(char *text, size_t room, const char *format, ...);
size_t strcspn(const char *text, const char *ends);
char *strstr(const char *text, const char *part);
char *strrchr(const char *text, int character);
char *strsep(char **text, const char *separators);

/* It takes no unit's lock, so it works in the middle of a statement. */
__attribute__((weak)) void firabi_flush_on_crash(const void *position) __asm__(
    "_ZN7Fortran7runtime2io18FlushOutputOnCrashERKNS0_10TerminatorE");

enum { MOST_FRAMES = 100, MOST_CALLS = 1 << 20, PATIENCE_SECONDS = 3, FIXED_ARGUMENTS = 3 };
enum { LOADED_SEGMENT = 1, AT_SECURE = 23, ARM_PC = 15, STOP_UNWINDING = 5 };

struct frame {
  /* In memory, until `path` is known. Then in that file. */
  uintptr_t address;
  const char *path;
  /* How many calls in a row come from here. */
  size_t calls;
  char address_text[20];
};

struct trace {
  size_t count, calls, printed;
  int is_cut, has_ended;
  struct frame frames[MOST_FRAMES];
  const char *arguments[FIXED_ARGUMENTS + MOST_FRAMES + 1];
  char program[4096], name[1024], answer[1 << 17];
};

void firabi_flush_output(void) {
  static const uintptr_t firabi_no_position[4];
  if (firabi_flush_on_crash) firabi_flush_on_crash(firabi_no_position);
}

/* Every copy of this code shares the lock of `stderr`, and the runtime's own messages wait for it too. */
void firabi_begin_report(void) {
  flockfile(stderr);
  firabi_flush_output();
}

/* NOLINTBEGIN(*vfork,*Vfork,*unsafe-functions,cert-msc24-c,cert-msc33-c): `fork` would run handlers
 * that lock the heap, and may fail in a large program. Linux lets the child call any function. */

/* Does work that may crash or hang in a child that shares our memory. Returns whether there was one. */
int firabi_attempt(void (*work)(void *), void *argument) {
  const int child = vfork();
  if (child == 0) {
    (void)signal(SIGSEGV, _exit);
    (void)signal(SIGABRT, _exit);
    (void)signal((int)firabi_signals.bus_error, _exit);
    (void)signal(SIGALRM, _exit);
    alarm(PATIENCE_SECONDS);
    work(argument);
    _exit(0);
  }
  return child > 0 && (waitpid(child, 0, 0), 1);
}

/* Runs a symboliser with the trace's arguments. The answer is empty if there is none. */
static void firabi_ask(struct trace *trace) {
  int ends[2];
  *trace->answer = 0;
  /* A program with privileges must not trust `PATH`. */
  if (getauxval(AT_SECURE) || pipe(ends)) return;
  const int child = vfork();
  if (child == 0) {
    close(ends[0]);
    dup2(ends[1], 1);
    close(2);
    execvp(*trace->arguments = "addr2line", trace->arguments);
    execvp(*trace->arguments = "llvm-addr2line-22", trace->arguments);
    _exit(1);
  }
  close(ends[1]);
  char *end = trace->answer;
  for (ptrdiff_t count; (count = read(ends[0], end, &trace->answer[sizeof trace->answer - 1] - end)) > 0;) end += count;
  *end = 0;
  close(ends[0]);
  if (child > 0) waitpid(child, 0, 0);
}
/* NOLINTEND(*vfork,*Vfork,*unsafe-functions,cert-msc24-c,cert-msc33-c) */

static int firabi_add_frame(void *context, void *argument) {
  struct trace *trace = argument;
  int is_exact = 0;
  uintptr_t address = 0;
  if (_Unwind_GetIPInfo) {
    address = _Unwind_GetIPInfo(context, &is_exact);
  } else {
    _Unwind_VRS_Get(context, 0, ARM_PC, 0, &address);
    address &= ~(uintptr_t)1;
  }
  if (!address) return 0;
  /* A return address may belong to the next line. */
  address -= !is_exact;
  if (!trace->count || trace->frames[trace->count - 1].address != address) {
    trace->frames[trace->count++].address = address;
  }
  trace->frames[trace->count - 1].calls++;
  trace->is_cut = trace->count == MOST_FRAMES || ++trace->calls == MOST_CALLS;
  return trace->is_cut ? STOP_UNWINDING : 0;
}

static void firabi_unwind(void *trace) { _Unwind_Backtrace(firabi_add_frame, trace); }

static int firabi_find_frames(const struct loaded_file *file, size_t bytes, void *argument) {
  (void)bytes;
  struct trace *trace = argument;
  for (const struct segment *segment = file->segments; segment < file->segments + file->count; segment++) {
    for (struct frame *frame = trace->frames; frame < trace->frames + trace->count; frame++) {
      const uintptr_t offset = frame->address - file->base;
      if (segment->type == LOADED_SEGMENT && !frame->path && offset - segment->address < segment->bytes) {
        frame->address = offset;
        frame->path = *file->path ? file->path : trace->program;
      }
    }
  }
  return 0;
}

/* Whether `text` starts with one of the prefixes, each of which ends with a space. A percent sign
 * matches the end of the text. */
__attribute__((noinline)) static int firabi_is_among(const char *text, const char *prefixes) {
  for (; *prefixes; prefixes += strcspn(prefixes, " ") + 1) {
    size_t at = 0;
    while (text[at] && text[at] == prefixes[at]) at++;
    if (prefixes[at] == ' ' || (prefixes[at] == '%' && !text[at])) return 1;
  }
  return 0;
}

/* The name for a symbol, or null if it belongs to a library or to support code. Each part of one of
 * flang's names starts with a capital, so `_QMgridFsolvePstep` is `grid::solve::step`. */
static const char *firabi_source_name(struct trace *trace, char *symbol) {
  if (firabi_is_among(symbol, "_QQmain% MAIN__% main% ")) {
    trace->has_ended = 1;
    return "main program";
  }
  if (firabi_is_among(symbol, "_Q ")) {
    char *end = trace->name;
    for (symbol += 2; *symbol && end < &trace->name[sizeof trace->name - 3]; symbol++) {
      if (*symbol < 'A' || *symbol > 'Z') {
        *end++ = *symbol;
      } else if (end > trace->name) {
        *end++ = ':';
        *end++ = ':';
      }
    }
    *end = 0;
    return trace->name;
  }
  const char *hidden = "firabi_ firabi. $a _Fortran __ _start% sigaction% raise% gsignal% abort% exit% "
                       "pthread_kill% start_thread% clone3% ";
  /* gfortran's module procedures start with two underscores too. */
  if ((firabi_is_among(symbol, hidden) && !strstr(symbol, "_MOD_")) || strstr(symbol, "7Fortran")) return 0;
  char *underscore = strrchr(symbol, '_');
  if (underscore && !underscore[1]) *underscore = 0;
  return symbol;
}

/* `place` is `FILE:LINE`, with a question mark or a zero for a line that is not known. */
__attribute__((noinline)) static void firabi_print_call(struct trace *trace, const struct frame *frame, char *symbol,
                                                        char *place) {
  const char *name = trace->has_ended ? 0 : firabi_source_name(trace, symbol);
  if (!name) return;
  char *colon = strrchr(place, ':');
  if (colon && colon[1] >= '1' && colon[1] <= '9') {
    colon[strcspn(colon, " ")] = 0;
    (void)fprintf(stderr, "  #%zu %s at %s\n", trace->printed++, name, place);
  } else {
    (void)fprintf(stderr, "  #%zu %s in %s+%s\n", trace->printed++, name, frame->path, frame->address_text);
  }
}

/* Prints frames that lie in one file. For each, the answer has a line with its address, and then two
 * for each procedure that was inlined there. */
static void firabi_print_frames(struct trace *trace, struct frame *first, const struct frame *end) {
  const char **argument = &trace->arguments[1];
  *argument++ = "-afie";
  *argument++ = first->path;
  for (struct frame *frame = first; frame < end; frame++) {
    (void)snprintf(frame->address_text, sizeof frame->address_text, "0x%zx", (size_t)frame->address);
    *argument++ = frame->address_text;
  }
  *argument = 0;
  firabi_ask(trace);
  char *rest = trace->answer;
  strsep(&rest, "\n");
  for (const struct frame *frame = first; frame < end; frame++) {
    const size_t printed = trace->printed;
    char unknown[] = "??";
    if (!rest) firabi_print_call(trace, frame, unknown, unknown);
    for (char *symbol; (symbol = strsep(&rest, "\n")) && rest && !firabi_is_among(symbol, "0x ");) {
      firabi_print_call(trace, frame, symbol, strsep(&rest, "\n"));
    }
    if (frame->calls > 1 && trace->printed > printed) {
      (void)fprintf(stderr, "     and %zu more calls from there\n", frame->calls - 1);
    }
  }
}

/* Returns null if there is no memory. */
void *firabi_record_calls(void) {
  /* It is shared because emulators and sanitizers turn `vfork` into `fork`. */
  struct trace *trace = mmap(0, sizeof *trace, READ_WRITE, MAP_SHARED | MAP_ANONYMOUS, -1, 0);
  if ((intptr_t)trace == -1) return 0;
  /* On a damaged stack, this keeps the frames up to the damage. */
  if (!firabi_attempt(firabi_unwind, trace)) firabi_unwind(trace);
  return trace;
}

/* Prints what `firabi_record_calls` has returned, and frees it. */
void firabi_print_calls(void *record) {
  struct trace *trace = record;
  if (!trace) return;
  if (readlink("/proc/self/exe", trace->program, sizeof trace->program - 1) < 0) {
    /* Without `/proc`, the name by which it was started may still find it. */
    (void)snprintf(trace->program, sizeof trace->program, "%s", program_invocation_name);
  }
  dl_iterate_phdr(firabi_find_frames, trace);

  (void)fprintf(stderr, "Backtrace:\n");
  const struct frame *last = trace->frames + trace->count;
  for (struct frame *first = trace->frames, *end = first; first < last && !trace->has_ended; first = end) {
    while (end < last && end->path == first->path) end++;
    if (!first->path) continue;
    const char *slash = strrchr(first->path, '/');
    const char *hidden = "libc.so libm.so libpthread.so libomp.so libflang_rt. libgcc_s. linux-vdso linux-gate ";
    if (!firabi_is_among(slash ? slash + 1 : first->path, hidden)) {
      firabi_print_frames(trace, first, end);
    }
  }
  if (trace->is_cut && !trace->has_ended) (void)fprintf(stderr, "  and more\n");
  (void)fflush(stderr);
  munmap(trace, sizeof *trace);
}

void firabi_backtrace(void) {
  if (!&firabi_reporter || firabi_reporter.before_error_exit) firabi_print_calls(firabi_record_calls());
}
