/* What the pass `matrix-products` asks for: `target = initial + left * right`. */

#ifndef FIRABI_PRODUCT_H
#define FIRABI_PRODUCT_H

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

struct matrix {
  char *base;
  /* In bytes. */
  ptrdiff_t down, across;
  /* For an operand, what each element is first multiplied by, unless it is complex. For the target, the
   * initial value of each element, or null if it keeps its own. */
  const void *scalar;
};

struct product {
  ptrdiff_t rows, columns, depth;
  struct matrix target, left, right;
};

static inline ptrdiff_t magnitude(ptrdiff_t number) { return number < 0 ? -number : number; }

static inline struct matrix transposed(struct matrix matrix) {
  return (struct matrix){matrix.base, matrix.across, matrix.down, matrix.scalar};
}

/* The same product, with the target's shorter stride down its columns. */
static inline struct product by_columns(const struct product *it) {
  if (magnitude(it->target.down) <= magnitude(it->target.across)) {
    return *it;
  }
  return (struct product){it->columns, it->rows, it->depth, transposed(it->target), transposed(it->right), transposed(it->left)};
}

struct range {
  uintptr_t start, end;
};

static inline struct range range_of(struct matrix matrix, ptrdiff_t rows, ptrdiff_t columns, ptrdiff_t bytes) {
  const ptrdiff_t down = (rows - 1) * matrix.down;
  const ptrdiff_t across = (columns - 1) * matrix.across;
  const uintptr_t start = (uintptr_t)matrix.base + (down < 0 ? down : 0) + (across < 0 ? across : 0);
  return (struct range){start, start + magnitude(down) + magnitude(across) + bytes};
}

/* For a product `by_columns`: whether the target's elements are distinct, and are none of the operands'. */
static inline bool is_independent(const struct product *it, ptrdiff_t bytes) {
  const struct range target = range_of(it->target, it->rows, it->columns, bytes);
  const struct range left = range_of(it->left, it->rows, it->depth, bytes);
  const struct range right = range_of(it->right, it->depth, it->columns, bytes);
  const ptrdiff_t down = magnitude(it->target.down);
  return down >= bytes && magnitude(it->target.across) >= (it->rows - 1) * down + bytes &&
         (left.end <= target.start || target.end <= left.start) && (right.end <= target.start || target.end <= right.start);
}

#endif
