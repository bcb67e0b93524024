/* Fills arrays with the byte that `-fcheck=undefined` takes for no value, and looks for it in them. */

#include "descriptor.h"

#include <stdint.h>

void *memset(void *memory, int byte, size_t count);

enum { POISON = 0xfa, SURE_BYTES = 4, MOST_POISON = 4 << 20 };

struct search {
  size_t element_bytes;
  size_t run;
  int32_t is_exact, only_start;
};

typedef int32_t visitor(char *element, const struct search *);

/* Stops when a visit returns something. */
/* NOLINTNEXTLINE(misc-no-recursion): once for each dimension. */
static int32_t firabi_visit(char *start, const struct dimension *dimensions, int rank, visitor *visit, const struct search *search) {
  if (rank == 0) return visit(start, search);
  for (ptrdiff_t at = 0; at < dimensions[rank - 1].extent; at++) {
    if (firabi_visit(start + at * dimensions[rank - 1].stride, dimensions, rank - 1, visit, search)) return 1;
  }
  return 0;
}

static int32_t firabi_visit_all(const struct descriptor *array, visitor *visit, struct search search) {
  search.element_bytes = array->element_bytes;
  for (int at = 0; at < array->rank; at++) {
    /* An assumed size is negative. An empty array may have a huge extent besides. */
    if (array->dimensions[at].extent <= 0) return 0;
  }
  return array->base && firabi_visit(array->base, array->dimensions, array->rank, visit, &search);
}

static int32_t firabi_fill(char *element, const struct search *search) {
  memset(element, POISON, search->element_bytes); /* NOLINT(*.DeprecatedOrUnsafeBufferHandling) */
  return 0;
}

__attribute__((noinline)) void firabi_poison(const struct descriptor *array) {
  struct descriptor packed = {.base = array->base, .element_bytes = array->element_bytes};
  int is_packed = 1;
  for (int at = 0; at < array->rank; at++) {
    is_packed &= array->dimensions[at].stride == (ptrdiff_t)packed.element_bytes && array->dimensions[at].extent > 0;
    packed.element_bytes *= (size_t)array->dimensions[at].extent;
  }
  if (packed.element_bytes > MOST_POISON) packed.element_bytes = MOST_POISON;
  firabi_visit_all(is_packed ? &packed : array, firabi_fill, (struct search){0});
}

/* NOLINTNEXTLINE(readability-non-const-parameter): it is a `visitor`. */
static int32_t firabi_starts_with_poison(char *element, const struct search *search) {
  size_t count = 0;
  while (count < search->run && (unsigned char)element[count] == POISON) count++;
  return count == search->run;
}

/* Whether a number starts with so many bytes of poison. */
__attribute__((noinline)) int32_t firabi_has_poison(const struct descriptor *array, int32_t run) {
  return firabi_visit_all(array, firabi_starts_with_poison, (struct search){.run = (size_t)run});
}

/* It takes several bytes in a row, unless the poison cannot have come from anywhere else. */
__attribute__((noinline)) int32_t firabi_text_has_poison(const char *text, size_t length, int32_t is_exact, int32_t only_start) {
  const size_t wanted = is_exact ? 1 : SURE_BYTES;
  for (size_t at = 0, run = 0; text && at < length && (!only_start || at < wanted); at++) {
    run = (unsigned char)text[at] == POISON ? run + 1 : 0;
    if (run == wanted) return 1;
  }
  return 0;
}

static int32_t firabi_string_has_poison(char *element, const struct search *search) {
  return firabi_text_has_poison(element, search->element_bytes, search->is_exact, search->only_start);
}

__attribute__((noinline)) int32_t firabi_strings_have_poison(const struct descriptor *array, int32_t is_exact, int32_t only_start) {
  return firabi_visit_all(array, firabi_string_has_poison, (struct search){.is_exact = is_exact, .only_start = only_start});
}
