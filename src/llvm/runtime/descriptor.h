/* flang's descriptor, as `ISO_Fortran_binding.h` and its runtime lay it out. */

#ifndef FIRABI_DESCRIPTOR_H
#define FIRABI_DESCRIPTOR_H

#include <stddef.h>

struct dimension {
  ptrdiff_t lower;
  ptrdiff_t extent;
  /* In bytes. */
  ptrdiff_t stride;
};

/* If `extra` says so, the address of the description of the type follows the last dimension. */
struct descriptor {
  char *base;
  size_t element_bytes;
  int version;
  unsigned char rank;
  signed char type_code;
  unsigned char attribute;
  unsigned char extra;
  struct dimension dimensions[];
};

enum { MOST_DIMENSIONS = 15, CFI_TYPE_STRUCT = 42, CFI_ATTRIBUTE_ALLOCATABLE = 2, HAS_ADDENDUM = 1 };

#endif
