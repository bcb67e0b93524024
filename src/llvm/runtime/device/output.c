/* `print *` and `stop` in device code, on NVIDIA's GPUs, through the two calls that its driver
 * supplies. A statement becomes one call of `vprintf` if it fits, so the lines of threads do not mix. */

#include "../elements.h"

#include <stdint.h>

/* NOLINTBEGIN(bugprone-reserved-identifier,cert-dcl37-c,cert-dcl51-cpp): the names are not ours. */
int vprintf(const char *format, void *arguments);
void __assertfail(const char *message, const char *file, unsigned line, const char *function, size_t character_bytes);

/* The driver takes no more arguments than this. */
enum { MOST_VALUES = 32, FORMAT_BYTES = 496, LONGEST_ITEM = 32, MESSAGE_BYTES = 128 };

/* Codes of types in a descriptor. */
enum { LOGICAL_2 = 13, LOGICAL_8 = 15, FLOAT = 27, DOUBLE = 28, FLOAT_COMPLEX = 34, DOUBLE_COMPLEX = 35 };
enum { BOOL = 39, CHARACTER = 40 };

/* `passes/src/gpu/library.rs` puts one on the stack for each statement. */
struct line {
  union {
    int64_t integer;
    double real;
  } values[MOST_VALUES];
  int count, length, ends_in_text;
  char format[FORMAT_BYTES];
};

_Static_assert(sizeof(struct line) == 768, "the pass gives it so many bytes");

static void firabi_print_flush(struct line *line) {
  line->format[line->length] = 0;
  vprintf(line->format, line->values);
  line->count = line->length = 0;
}

/* Leaves room for one more item. */
__attribute__((noinline)) static void firabi_print_format(struct line *line, const char *format) {
  while (*format) line->format[line->length++] = *format++;
  line->ends_in_text = 0;
  if (line->length > FORMAT_BYTES - LONGEST_ITEM || line->count > MOST_VALUES - 2) firabi_print_flush(line);
}

struct line *firabi_print_begin(struct line *line) {
  line->count = line->length = line->ends_in_text = 0;
  return line;
}

int _FortranAioEndIoStatement(struct line *line) {
  line->format[line->length++] = '\n';
  firabi_print_flush(line);
  return 0;
}

__attribute__((noinline)) _Bool _FortranAioOutputAscii(struct line *line, const char *text, size_t length) {
  if (!line->ends_in_text) firabi_print_format(line, " ");
  for (size_t at = 0; at < length; at++) {
    const char escaped[] = {text[at], text[at] == '%' ? '%' : 0, 0};
    firabi_print_format(line, escaped);
  }
  line->ends_in_text = 1;
  return 1;
}

_Bool _FortranAioOutputLogical(struct line *line, _Bool value) {
  firabi_print_format(line, value ? " T" : " F");
  return 1;
}

_Bool _FortranAioOutputInteger64(struct line *line, int64_t value) {
  line->values[line->count++].integer = value;
  firabi_print_format(line, " %lld");
  return 1;
}

_Bool _FortranAioOutputInteger32(struct line *line, int32_t value) { return _FortranAioOutputInteger64(line, value); }
_Bool _FortranAioOutputInteger16(struct line *line, int16_t value) { return _FortranAioOutputInteger64(line, value); }
_Bool _FortranAioOutputInteger8(struct line *line, int8_t value) { return _FortranAioOutputInteger64(line, value); }

static void firabi_print_reals(struct line *line, const char *format, int count, double x, double y) {
  line->values[line->count].real = x;
  line->values[line->count + 1].real = y;
  line->count += count;
  firabi_print_format(line, format);
}

/* With enough digits to tell any two values apart. */
_Bool _FortranAioOutputReal32(struct line *line, float x) { return firabi_print_reals(line, " %#.9G", 1, x, 0), 1; }
_Bool _FortranAioOutputReal64(struct line *line, double x) { return firabi_print_reals(line, " %#.17G", 1, x, 0), 1; }

_Bool _FortranAioOutputComplex32(struct line *line, float x, float y) {
  return firabi_print_reals(line, " (%#.9G,%#.9G)", 2, x, y), 1;
}

_Bool _FortranAioOutputComplex64(struct line *line, double x, double y) {
  return firabi_print_reals(line, " (%#.17G,%#.17G)", 2, x, y), 1;
}

static void firabi_print_element(struct line *line, const void *at, int type, size_t bytes) {
  const float *floats = at;
  const double *doubles = at;
  if (type == CHARACTER) _FortranAioOutputAscii(line, at, bytes);
  else if (type == FLOAT) _FortranAioOutputReal32(line, *floats);
  else if (type == DOUBLE) _FortranAioOutputReal64(line, *doubles);
  else if (type == FLOAT_COMPLEX) _FortranAioOutputComplex32(line, floats[0], floats[1]);
  else if (type == DOUBLE_COMPLEX) _FortranAioOutputComplex64(line, doubles[0], doubles[1]);
  else {
    int64_t value = bytes == 1   ? *(const int8_t *)at
                    : bytes == 2 ? *(const int16_t *)at
                    : bytes == 4 ? *(const int32_t *)at
                                 : *(const int64_t *)at;
    if (type == BOOL || (type >= LOGICAL_2 && type <= LOGICAL_8)) _FortranAioOutputLogical(line, value != 0);
    else _FortranAioOutputInteger64(line, value);
  }
}

/* The pass has refused other types than those above. */
__attribute__((noinline)) _Bool _FortranAioOutputDescriptor(struct line *line, const struct descriptor *array) {
  for (ptrdiff_t at = 0, count = element_count(array); at < count; at++)
    firabi_print_element(line, element_at(array, at), array->type_code, array->element_bytes);
  return 1;
}

/* The driver prints the message with the thread's position, and the launch fails. */
__attribute__((noinline)) _Noreturn void firabi_device_stop(const char *message) {
  __assertfail(message, "device code", 0, "", 1);
  __builtin_trap();
}

_Noreturn void _FortranAStopStatementText(const char *text, size_t length, _Bool is_error, _Bool is_quiet) {
  char message[MESSAGE_BYTES], *end = message;
  for (const char *word = is_error ? "ERROR STOP " : "STOP "; *word;) *end++ = *word++;
  for (size_t at = 0; !is_quiet && at < length && end < &message[MESSAGE_BYTES - 1]; at++) *end++ = text[at];
  *end = 0;
  firabi_device_stop(message);
}

_Noreturn void _FortranAStopStatement(int code, _Bool is_error, _Bool is_quiet) {
  char digits[LONGEST_ITEM], *end = &digits[LONGEST_ITEM], *first = end;
  for (unsigned rest = code < 0 ? -(unsigned)code : (unsigned)code; rest; rest /= 10) *--first = (char)('0' + rest % 10);
  if (code < 0) *--first = '-';
  _FortranAStopStatementText(first, (size_t)(end - first), is_error, is_quiet);
}
/* NOLINTEND(bugprone-reserved-identifier,cert-dcl37-c,cert-dcl51-cpp) */

/* Beyond the stack that the launch has asked for, an array would overwrite other threads' memory. */
void firabi_check_automatic_array(ptrdiff_t bytes, ptrdiff_t limit) {
  if (bytes > limit) firabi_device_stop("an automatic array is larger than FIRABI_GPU_ARRAY_BYTES allows");
}
