/* The intrinsics on arrays of `real(16)` that flang's runtime may lack. Targets pass such a real in
 * different ways, so the entry points take only its address. */

#include "descriptor.h"

#include <stdint.h>

#pragma STDC FP_CONTRACT OFF

/* This file is compiled for RISC-V, whose `long double` has quad precision. Other targets align it
 * less strictly. */
typedef long double quad __attribute__((aligned(1)));

_Noreturn void firabi_stop(const char *message, const char *file, size_t line);
void *firabi_allocate(size_t bytes, const char *message, const char *file, size_t line);
void runtime_random(const struct descriptor *harvest, const char *file,
                    int line) __asm__("_FortranARandomNumber");

enum { CFI_TYPE_DOUBLE = 28, NO_DIMENSION = -1 };

/* Some of an array's elements: those that differ from `first` only in these dimensions. */
struct section {
  char *first;
  const struct dimension *dimensions;
  int rank;
};

static ptrdiff_t firabi_quad_count(const struct section *section) {
  ptrdiff_t count = 1;
  for (int at = 0; at < section->rank; at++) {
    if (section->dimensions[at].extent <= 0) return 0;
    count *= section->dimensions[at].extent;
  }
  return count;
}

/* `position` counts in array element order, without the dimension `skipped`. */
static char *firabi_quad_element(const struct section *section, ptrdiff_t position, int skipped) {
  char *element = section->first;
  for (int at = 0; at < section->rank && position; at++) {
    if (at == skipped) continue;
    const struct dimension *dimension = &section->dimensions[at];
    element += position % dimension->extent * dimension->stride;
    position /= dimension->extent;
  }
  return element;
}

static void firabi_quad_section_norm(quad *norm, const struct section *section) {
  const ptrdiff_t count = firabi_quad_count(section);
  quad largest = 0;
  for (ptrdiff_t at = 0; at < count; at++) {
    const quad size = __builtin_fabsl(*(quad *)firabi_quad_element(section, at, NO_DIMENSION));
    if (size > largest) largest = size;
  }
  /* A power of two keeps the squares in range, and costs no digits. */
  quad scale = 1;
  if (largest > 0x1p8000L) scale = 0x1p-10000L;
  if (largest < 0x1p-8000L) scale = 0x1p10000L;
  quad sum = 0;
  for (ptrdiff_t at = 0; at < count; at++) {
    const quad scaled = *(quad *)firabi_quad_element(section, at, NO_DIMENSION) * scale;
    sum += scaled * scaled;
  }
  /* Unlike `sqrtl`, this lets LLVM choose the target's function for quad precision. */
  *norm = __builtin_elementwise_sqrt(sum) / scale;
}

/* `dim` is zero if it is absent. Otherwise the array has one dimension. */
__attribute__((noinline)) void firabi_quad_norm(quad *norm, const struct descriptor *array,
                                                const char *file, int line, int dim) {
  if (dim < 0 || dim > 1) firabi_stop("NORM2: DIM is out of range", file, (size_t)line);
  firabi_quad_section_norm(norm, &(struct section){array->base, array->dimensions, array->rank});
}

/* Allocates `norms`, which already has its type and rank. */
__attribute__((noinline)) void firabi_quad_norms(struct descriptor *norms,
                                                 const struct descriptor *array, int dim,
                                                 const char *file, int line) {
  if (dim < 1 || dim > array->rank) firabi_stop("NORM2: DIM is out of range", file, (size_t)line);
  const int along = dim - 1;
  ptrdiff_t count = 1;
  for (int at = 0; at < array->rank - 1; at++) {
    const ptrdiff_t given = array->dimensions[at < along ? at : at + 1].extent;
    const ptrdiff_t extent = given < 0 ? 0 : given;
    norms->dimensions[at] = (struct dimension){1, extent, count * (ptrdiff_t)sizeof(quad)};
    count *= extent;
  }
  const size_t bytes = count ? (size_t)count * sizeof(quad) : 1;
  norms->base = firabi_allocate(bytes, "NORM2: no memory for the result", file, (size_t)line);
  const struct section whole = {array->base, array->dimensions, array->rank};
  for (ptrdiff_t at = 0; at < count; at++) {
    const struct section row = {firabi_quad_element(&whole, at, along), &array->dimensions[along], 1};
    firabi_quad_section_norm((quad *)norms->base + at, &row);
  }
}

/* Each number takes its 113 bits from three of the runtime's doubles, so `random_seed` and
 * `random_init` govern it. */
__attribute__((noinline)) void firabi_quad_random(const struct descriptor *harvest,
                                                  const char *file, int line) {
  double draws[3];
  union {
    struct descriptor descriptor;
    char room[sizeof(struct descriptor) + sizeof(struct dimension)];
  } source = {.room = {0}};
  source.descriptor.base = (char *)draws;
  source.descriptor.element_bytes = sizeof(double);
  source.descriptor.version = harvest->version;
  source.descriptor.rank = 1;
  source.descriptor.type_code = CFI_TYPE_DOUBLE;
  source.descriptor.dimensions[0] = (struct dimension){1, 3, sizeof(double)};

  const struct section whole = {harvest->base, harvest->dimensions, harvest->rank};
  const ptrdiff_t count = firabi_quad_count(&whole);
  for (ptrdiff_t at = 0; at < count; at++) {
    runtime_random(&source.descriptor, file, line);
    const int64_t high = (int64_t)(draws[0] * 0x1p38);
    const int64_t middle = (int64_t)(draws[1] * 0x1p38);
    const int64_t low = (int64_t)(draws[2] * 0x1p37);
    /* The sum is exact, so it never rounds up to one. */
    *(quad *)firabi_quad_element(&whole, at, NO_DIMENSION) =
        (quad)high * 0x1p-38L + (quad)middle * 0x1p-76L + (quad)low * 0x1p-113L;
  }
}
