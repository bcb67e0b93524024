/* The elements of an array, in Fortran's order. */

#ifndef FIRABI_ELEMENTS_H
#define FIRABI_ELEMENTS_H

#include "descriptor.h"

static inline ptrdiff_t element_count(const struct descriptor *array) {
  ptrdiff_t count = 1;
  for (int at = 0; at < array->rank; at++) count *= array->dimensions[at].extent > 0 ? array->dimensions[at].extent : 0;
  return count;
}

/* A scalar is its own element at every position. */
static inline char *element_at(const struct descriptor *array, ptrdiff_t position) {
  char *address = array->base;
  for (int at = 0; at < array->rank; position /= array->dimensions[at++].extent)
    address += position % array->dimensions[at].extent * array->dimensions[at].stride;
  return address;
}

#endif
