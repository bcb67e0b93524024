/* `-fexternal-blas`: `matmul` by the BLAS that the program is linked with.
 *
 * Each entry point returns false, having done nothing, if BLAS cannot take the arrays as they lie. */

#include "product.h"

#include <limits.h>

typedef void gemm(const char *left_form, const char *right_form, const int *rows, const int *columns, const int *depth,
                  const void *alpha, const void *left, const int *left_leading, const void *right, const int *right_leading,
                  const void *beta, void *target, const int *target_leading, size_t left_length, size_t right_length);

gemm sgemm_, dgemm_, cgemm_, zgemm_;

/* The distance between contiguous columns, in elements, or zero if they are not such. */
static int leading_dimension(struct matrix matrix, ptrdiff_t rows, ptrdiff_t bytes) {
  const ptrdiff_t distance = matrix.across / bytes;
  return matrix.down == bytes && matrix.across % bytes == 0 && distance >= rows && distance <= INT_MAX ? (int)distance : 0;
}

/* `matmul` has no factors, and starts from zero if the target does not hold that already. */
static size_t multiply(const struct product *request, gemm *routine, const void *one, ptrdiff_t bytes) {
  const struct product it = by_columns(request);
  const int left = leading_dimension(it.left, it.rows, bytes);
  const int right = leading_dimension(it.right, it.depth, bytes);
  const int leading[] = {left ? left : leading_dimension(transposed(it.left), it.depth, bytes),
                         right ? right : leading_dimension(transposed(it.right), it.columns, bytes),
                         leading_dimension(it.target, it.rows, bytes)};
  if (!leading[0] || !leading[1] || !leading[2] || it.columns > INT_MAX || it.depth > INT_MAX || !is_independent(&it, bytes)) {
    return false;
  }
  const int extents[] = {(int)it.rows, (int)it.columns, (int)it.depth};
  routine(left ? "N" : "T", right ? "N" : "T", &extents[0], &extents[1], &extents[2], one, it.left.base, &leading[0],
          it.right.base, &leading[1], it.target.scalar ? it.target.scalar : one, it.target.base, &leading[2], 1, 1);
  return true;
}

static const float ONE_4[] = {1, 0};
static const double ONE_8[] = {1, 0};

size_t firabi_blas_real4(const struct product *request) { return multiply(request, sgemm_, ONE_4, 4); }

size_t firabi_blas_real8(const struct product *request) { return multiply(request, dgemm_, ONE_8, 8); }

size_t firabi_blas_complex4(const struct product *request) { return multiply(request, cgemm_, ONE_4, 8); }

size_t firabi_blas_complex8(const struct product *request) { return multiply(request, zgemm_, ONE_8, 16); }
