/* Polymorphic allocatable scalars whose dynamic type turns out to be nothing but its bytes.
 *
 * Each function returns false, having done nothing, if the runtime must do the work. */

#include "types.h"

void *malloc(size_t bytes);
void free(void *memory);

#define SHARED __attribute__((noinline))

enum { CFI_TYPE_OTHER = -1 };

/* Only for a scalar with an addendum. */
static const struct type **type_of_scalar(const struct descriptor *object) {
  return (const struct type **)object->dimensions;
}

static bool is_plain_scalar(const struct descriptor *object) {
  if (object->rank != 0 || !object->base) {
    return false;
  }
  return object->type_code != CFI_TYPE_STRUCT || (type_of(object) && is_plain(*type_of_scalar(object)));
}

/* The other bits of `extra` would name another allocator than `malloc`. */
static bool is_variable(const struct descriptor *object) {
  return (object->rank | (object->attribute ^ CFI_ATTRIBUTE_ALLOCATABLE) | (object->extra ^ HAS_ADDENDUM)) == 0;
}

/* `from` is a plain scalar. */
static bool has_type_of(const struct descriptor *to, const struct descriptor *from) {
  return to->type_code == from->type_code && to->element_bytes == from->element_bytes &&
         (from->type_code != CFI_TYPE_STRUCT || *type_of_scalar(to) == *type_of_scalar(from));
}

/* Both are scalars, and `from` has an addendum if its type is derived. */
static void take_type(struct descriptor *to, const struct descriptor *from) {
  *type_of_scalar(to) = from->type_code == CFI_TYPE_STRUCT ? *type_of_scalar(from) : NULL;
  to->element_bytes = from->element_bytes;
  to->type_code = from->type_code;
}

static char *copy_of(const struct descriptor *object) {
  const size_t bytes = object->element_bytes;
  const char *from = object->base;
  char *copy = (ptrdiff_t)bytes > 0 ? malloc(bytes) : NULL;
  if (!copy || bytes < 4 || bytes > 8) {
    return copy ? __builtin_memcpy(copy, from, bytes) : NULL;
  }
  /* Most values are this small, and two moves that may overlap are quicker than a call. */
  __builtin_memcpy(copy, from, 4);
  __builtin_memcpy(copy + bytes - 4, from + bytes - 4, 4);
  return copy;
}

__attribute__((always_inline)) size_t firabi_take_type(struct descriptor *to, const struct descriptor *mold) {
  if (!is_variable(to) || to->base || mold->rank != 0 || !(mold->extra & HAS_ADDENDUM)) {
    return false;
  }
  take_type(to, mold);
  return true;
}

/* `allocate(to, source=from)`, once `to` has been given its type. */
SHARED size_t firabi_allocate_copy(struct descriptor *to, const struct descriptor *from) {
  if (!is_variable(to) || to->base || !is_plain_scalar(from) || !has_type_of(to, from)) {
    return false;
  }
  to->base = copy_of(from);
  return to->base != NULL;
}

SHARED size_t firabi_deallocate_plain(struct descriptor *object, const struct type *declared) {
  if (!is_variable(object) || !is_plain_scalar(object)) {
    return false;
  }
  free(object->base);
  object->base = NULL;
  object->type_code = declared ? CFI_TYPE_STRUCT : CFI_TYPE_OTHER;
  *type_of_scalar(object) = declared;
  return true;
}

/* `to = from`, where `from` may be a part of `to`. */
SHARED size_t firabi_assign_plain(struct descriptor *to, const struct descriptor *from) {
  if (!is_variable(to) || (to->base && !is_plain_scalar(to)) || !is_plain_scalar(from)) {
    return false;
  }
  if (to->base && has_type_of(to, from)) {
    __builtin_memmove(to->base, from->base, to->element_bytes);
    return true;
  }
  char *copy = copy_of(from);
  if (!copy) {
    return false;
  }
  free(to->base);
  to->base = copy;
  take_type(to, from);
  return true;
}
