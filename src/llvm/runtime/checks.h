/* What the support code for `-fcheck` shares. */

#ifndef FIRABI_CHECKS_H
#define FIRABI_CHECKS_H

#include <stddef.h>
#include <stdint.h>

/* `file` is null if the position is not known. In `message`, `{0}` to `{2}` stand for the numbers. */
_Noreturn void firabi_check_failed(const char *message, const char *file, size_t line, int64_t value, int64_t low,
                                   int64_t high);

/* A line that is written in one piece, so that threads cannot garble it. What does not fit is lost. */
enum { LONGEST_LINE = 4096 };
struct line {
  size_t length;
  char text[LONGEST_LINE];
};

static inline void firabi_append(struct line *line, const char *text) {
  while (*text && line->length < LONGEST_LINE - 2) line->text[line->length++] = *text++;
  line->text[line->length] = 0;
}

#endif
