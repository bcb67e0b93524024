/* Reports what a run-time check has found. */

#include "checks.h"

ptrdiff_t write(int file, const void *bytes, size_t count);
_Noreturn void exit(int status);
void firabi_begin_report(void);
void firabi_before_error_exit(size_t is_quiet);

/* The status is gfortran's. */
enum { STANDARD_ERROR = 2, FAILED = 2, MOST_DIGITS = 20 };

__attribute__((noinline)) static void firabi_append_number(struct line *line, int64_t number) {
  char digits[MOST_DIGITS + 1];
  char *first = &digits[MOST_DIGITS];
  uint64_t left = number < 0 ? -(uint64_t)number : (uint64_t)number;
  *first = 0;
  do {
    *--first = (char)('0' + left % 10);
  } while (left /= 10);
  if (number < 0) *--first = '-';
  firabi_append(line, first);
}

__attribute__((cold, noinline)) static void firabi_say(const char *message, const char *file, size_t number,
                                                       const int64_t *shown) {
  struct line line;
  line.length = 0;
  if (file) {
    firabi_append(&line, file);
    firabi_append(&line, ":");
    firabi_append_number(&line, (int64_t)number);
    firabi_append(&line, ": ");
  }
  for (; *message; message++) {
    if (!shown || *message != '{' || message[1] < '0' || message[1] > '2') {
      firabi_append(&line, (char[]){*message, 0});
      continue;
    }
    const int64_t value = shown[message[1] - '0'];
    /* An assumed-size array has this for its last bound. */
    if (value == INT64_MAX && message[1] == '2') {
      firabi_append(&line, "*");
    } else {
      firabi_append_number(&line, value);
    }
    message += 2;
  }
  line.text[line.length++] = '\n';
  write(STANDARD_ERROR, line.text, line.length);
}

__attribute__((cold, noinline)) _Noreturn void firabi_check_failed(const char *message, const char *file, size_t line,
                                                                   int64_t value, int64_t low, int64_t high) {
  firabi_begin_report();
  firabi_say(message, file, line, (int64_t[]){value, low, high});
  firabi_before_error_exit(0);
  exit(FAILED); /* NOLINT(concurrency-mt-unsafe): only one thread gets here. */
}

/* NOLINTNEXTLINE(readability-non-const-parameter): the exchange writes to it. */
__attribute__((noinline)) void firabi_warn_once(const char *message, const char *file, size_t line, int32_t *has_warned) {
  if (!__atomic_exchange_n(has_warned, 1, __ATOMIC_RELAXED)) firabi_say(message, file, line, NULL);
}

/* Whether `base ** exponent` lies between `-most - 1` and `most`. */
int32_t firabi_power_fits(int64_t base, int64_t exponent, int64_t most) {
  if (base >= -1 && base <= 1) return 1;
  for (int64_t power = 1; exponent > 0; exponent--) {
    if (__builtin_mul_overflow(power, base, &power) || power > most || power < -most - 1) return 0;
  }
  return 1;
}
