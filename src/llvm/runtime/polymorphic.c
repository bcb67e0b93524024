/* Polymorphic allocatable scalars whose dynamic type turns out to be nothing but its bytes.
 *
 * Each function returns false, having done nothing, if the runtime must do the work. */

#include "types.h"

void *malloc(size_t bytes);
void free(void *memory);

#define SHARED __attribute__((noinline))

enum { CFI_TYPE_OTHER = -1 };

static bool is_plain_scalar(const struct descriptor *object) {
  const bool is_described = object->type_code != CFI_TYPE_STRUCT || type_of(object);
  return object->rank == 0 && object->base && is_described && is_plain(type_of(object));
}

/* The other bits of `extra` would name another allocator than `malloc`. */
static bool is_variable(const struct descriptor *object) {
  return object->rank == 0 && object->attribute == CFI_ATTRIBUTE_ALLOCATABLE && object->extra == HAS_ADDENDUM;
}

static bool have_one_type(const struct descriptor *one, const struct descriptor *other) {
  return one->type_code == other->type_code && one->element_bytes == other->element_bytes && type_of(one) == type_of(other);
}

static void take_type(struct descriptor *to, const struct descriptor *from) {
  to->element_bytes = from->element_bytes;
  to->type_code = from->type_code;
  *type_field(to) = type_of(from);
}

static char *copy_of(const struct descriptor *object) {
  char *copy = (ptrdiff_t)object->element_bytes > 0 ? malloc(object->element_bytes) : NULL;
  return copy ? __builtin_memcpy(copy, object->base, object->element_bytes) : NULL;
}

size_t firabi_take_type(struct descriptor *to, const struct descriptor *mold) {
  if (!is_variable(to) || to->base || !(mold->extra & HAS_ADDENDUM)) {
    return false;
  }
  take_type(to, mold);
  return true;
}

/* `allocate(to, source=from)`, once `to` has been given its type. */
SHARED size_t firabi_allocate_copy(struct descriptor *to, const struct descriptor *from) {
  if (!is_variable(to) || to->base || !is_plain_scalar(from) || !have_one_type(to, from)) {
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
  *type_field(object) = declared;
  return true;
}

/* `to = from`, where `from` may be a part of `to`. */
SHARED size_t firabi_assign_plain(struct descriptor *to, const struct descriptor *from) {
  if (!is_variable(to) || (to->base && !is_plain_scalar(to)) || !is_plain_scalar(from)) {
    return false;
  }
  if (to->base && have_one_type(to, from)) {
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
