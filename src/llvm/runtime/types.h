/* How flang describes derived types to its runtime. */

#ifndef FIRABI_TYPES_H
#define FIRABI_TYPES_H

#include "descriptor.h"

#include <stdbool.h>
#include <stdint.h>

/* The tables of flang's module `__fortran_type_info`, for 64-bit targets. `has_other_tables` checks the
 * offsets. Each pointer is the start of a descriptor, whose other words are skipped. */
struct bound {
  int64_t genre, value;
};

struct component {
  uint64_t name[3];
  uint8_t genre, category, kind, rank;
  uint64_t offset, length[2];
  const struct type *type;
  uint64_t skipped[12];
  /* The lower and upper bound of each dimension. */
  const struct bound *bounds;
  uint64_t rest[11];
};

typedef void final_subroutine(char *element);

struct special {
  uint64_t kind;
  final_subroutine *procedure;
};

struct type {
  uint64_t bindings_and_name[11], bytes, parameters[17];
  const struct component *components;
  uint64_t before_extent[3], component_count, after_extent[11];
  /* One for each bit of `special_bits`. */
  const struct special *specials;
  uint64_t rest[7];
  uint32_t special_bits;
  uint8_t has_parent, no_initialization, no_destruction, no_finalization, no_defined_assignment;
};

static inline bool is_plain(const struct type *type) {
  return !type || (type->no_destruction && type->no_finalization && type->no_defined_assignment);
}

static inline const struct type **type_field(const struct descriptor *object) {
  return (const struct type **)&object->dimensions[object->rank];
}

static inline const struct type *type_of(const struct descriptor *object) {
  bool is_derived = object->type_code == CFI_TYPE_STRUCT && object->extra & HAS_ADDENDUM;
  return is_derived ? *type_field(object) : NULL;
}

#endif
