/* Matrix products in blocks that fit the caches, and tiles that fit the registers.
 *
 * Each element gets its terms in order, so the result is that of the plain loops. A tile that hangs over
 * an edge repeats the last row or column, and so raises no exception that they would not.
 *
 * Each entry point returns false, having done nothing, if the plain loops must do the work. */

#include "product.h"

void *malloc(size_t bytes);
void free(void *memory);

#define SHARED __attribute__((noinline))

/* A tile is two vectors high. */
enum { TILE_COLUMNS = 6, LONGEST_VECTOR = 32, CACHE_LINE = 64 };
/* A block of the left operand stays in the second-level cache, and one of the right in the third. */
enum { BLOCK_ROWS = 96, BLOCK_COLUMNS = 85 * TILE_COLUMNS, BLOCK_DEPTH_BYTES = 2048 };

struct block {
  struct matrix matrix;
  ptrdiff_t rows, columns;
};

/* Copies a block in strips of `height` rows, each strip column by column. For a complex block that is
 * `doubled`, each column is followed by itself times i. */
typedef void packing(void *packed, const struct block *block, ptrdiff_t height, bool doubled);
/* Adds the product of two strips to a tile, whose columns are contiguous. */
typedef void tiling(char *tile, ptrdiff_t across, const void *left, const void *right, ptrdiff_t depth);

struct method {
  ptrdiff_t element_bytes, tile_rows;
  bool is_complex;
  packing *pack;
  tiling *add_to_tile;
};

static ptrdiff_t least(ptrdiff_t one, ptrdiff_t other) { return one < other ? one : other; }

static ptrdiff_t round_up(ptrdiff_t count, ptrdiff_t unit) { return (count + unit - 1) / unit * unit; }

static char *element(const struct block *block, ptrdiff_t row, ptrdiff_t column) {
  return block->matrix.base + least(row, block->rows - 1) * block->matrix.down +
         least(column, block->columns - 1) * block->matrix.across;
}

static struct block part_of(const struct block *whole, ptrdiff_t row, ptrdiff_t column, ptrdiff_t rows, ptrdiff_t columns) {
  struct block part = {whole->matrix, least(rows, whole->rows - row), least(columns, whole->columns - column)};
  part.matrix.base = element(whole, row, column);
  return part;
}

SHARED static void copy_elements(char *to, ptrdiff_t to_stride, const char *from, ptrdiff_t from_stride, ptrdiff_t count, ptrdiff_t bytes) {
  if (to_stride == bytes && from_stride == bytes) {
    __builtin_memcpy(to, from, count * bytes);
    return;
  }
  for (ptrdiff_t at = 0; at < count; at++) {
    __builtin_memcpy(to + at * to_stride, from + at * from_stride, bytes);
  }
}

static void add_strips(const struct method *method, const struct block *tile, const char *left, const char *right, ptrdiff_t depth) {
  const ptrdiff_t bytes = method->element_bytes;
  if (tile->rows == method->tile_rows && tile->columns == TILE_COLUMNS && tile->matrix.down == bytes) {
    method->add_to_tile(tile->matrix.base, tile->matrix.across, left, right, depth);
    return;
  }
  char copy[TILE_COLUMNS][2 * LONGEST_VECTOR];
  for (ptrdiff_t column = 0; column < TILE_COLUMNS; column++) {
    const ptrdiff_t rows = tile->rows;
    copy_elements(copy[column], bytes, element(tile, 0, column), tile->matrix.down, rows, bytes);
    copy_elements(&copy[column][rows * bytes], bytes, element(tile, rows, column), 0, method->tile_rows - rows, bytes);
  }
  method->add_to_tile(copy[0], sizeof copy[0], left, right, depth);
  for (ptrdiff_t column = 0; column < tile->columns; column++) {
    copy_elements(element(tile, 0, column), tile->matrix.down, copy[column], bytes, tile->rows, bytes);
  }
}

static void add_blocks(const struct method *method, const struct block *target, const char *left, const char *right, ptrdiff_t depth) {
  const ptrdiff_t line = depth * method->element_bytes;
  for (ptrdiff_t column = 0; column < target->columns; column += TILE_COLUMNS) {
    for (ptrdiff_t row = 0; row < target->rows; row += method->tile_rows) {
      const struct block tile = part_of(target, row, column, method->tile_rows, TILE_COLUMNS);
      add_strips(method, &tile, left + row * line * (1 + method->is_complex), right + column * line, depth);
    }
  }
}

SHARED static size_t multiply(const struct product *request, const struct method *method) {
  const struct product it = by_columns(request);
  const ptrdiff_t bytes = method->element_bytes;
  const ptrdiff_t depth = least(it.depth, BLOCK_DEPTH_BYTES / bytes);
  const ptrdiff_t left_bytes = round_up(least(it.rows, BLOCK_ROWS), method->tile_rows) * depth * bytes * (1 + method->is_complex);
  const ptrdiff_t right_bytes = round_up(least(it.columns, BLOCK_COLUMNS), TILE_COLUMNS) * depth * bytes;
  char *memory = is_independent(&it, bytes) ? malloc(CACHE_LINE + left_bytes + right_bytes) : NULL;
  if (!memory) {
    return false;
  }
  char *packed_left = memory + (-(uintptr_t)memory % CACHE_LINE);
  char *packed_right = packed_left + left_bytes;

  const struct block target = {it.target, it.rows, it.columns};
  const struct block left = {it.left, it.rows, it.depth};
  const struct block right = {transposed(it.right), it.columns, it.depth};
  for (ptrdiff_t column = 0; it.target.scalar && column < it.columns; column++) {
    const char *initial = column == 0 ? it.target.scalar : it.target.base;
    copy_elements(element(&target, 0, column), it.target.down, initial, column == 0 ? 0 : it.target.down, it.rows, bytes);
  }
  for (ptrdiff_t column = 0; column < it.columns; column += BLOCK_COLUMNS) {
    for (ptrdiff_t term = 0; term < it.depth; term += depth) {
      const struct block of_right = part_of(&right, column, term, BLOCK_COLUMNS, depth);
      method->pack(packed_right, &of_right, TILE_COLUMNS, false);
      for (ptrdiff_t row = 0; row < it.rows; row += BLOCK_ROWS) {
        const struct block of_left = part_of(&left, row, term, BLOCK_ROWS, depth);
        const struct block of_target = part_of(&target, row, column, BLOCK_ROWS, BLOCK_COLUMNS);
        method->pack(packed_left, &of_left, method->tile_rows, true);
        add_blocks(method, &of_target, packed_left, packed_right, of_left.columns);
      }
    }
  }
  free(memory);
  return true;
}

/* The arguments are types, names and single numbers. */
/* NOLINTBEGIN(bugprone-macro-parentheses) */

#define EACH_COLUMN(DO) DO(0) DO(1) DO(2) DO(3) DO(4) DO(5)
#define COPY(row) next[row] = factor * *(const unaligned *)(strip + (row) * from.down);

/* A strip of reals that lies wholly inside its block has a faster way. Its height is six, or a multiple of four. */
#define PACKING(name, real, parts)                                                                      \
  static real *pack_whole_##name(real *restrict next, const char *strip, const struct block *block,     \
                                 ptrdiff_t height, real factor) {                                       \
    typedef real unaligned __attribute__((aligned(1)));                                                 \
    const struct matrix from = block->matrix;                                                           \
    for (ptrdiff_t column = block->columns; column > 0; column--, strip += from.across, next += height) { \
      if (height == TILE_COLUMNS) {                                                                     \
        EACH_COLUMN(COPY)                                                                               \
        continue;                                                                                       \
      }                                                                                                 \
      for (ptrdiff_t first = 0; first < height; first += 4) {                                           \
        COPY(first) COPY(first + 1) COPY(first + 2) COPY(first + 3)                                     \
      }                                                                                                 \
    }                                                                                                   \
    return next;                                                                                        \
  }                                                                                                     \
  static void pack_##name(void *packed, const struct block *given, ptrdiff_t height, bool doubled) {    \
    const struct block block = *given;                                                                  \
    const real factor = parts == 1 ? *(const real *)block.matrix.scalar : 1;                            \
    real *next = packed;                                                                                \
    for (ptrdiff_t first = 0; first < block.rows; first += height) {                                    \
      if (parts == 1 && first + height <= block.rows) {                                                 \
        next = pack_whole_##name(next, element(&block, first, 0), &block, height, factor);              \
        continue;                                                                                       \
      }                                                                                                 \
      for (ptrdiff_t column = 0; column < block.columns; column++) {                                    \
        for (ptrdiff_t row = first; row < first + height; row++, next += parts) {                       \
          real value[2];                                                                                \
          __builtin_memcpy(value, element(&block, row, column), parts * sizeof(real));                  \
          next[0] = factor * value[0];                                                                  \
          if (parts == 2) {                                                                             \
            next[1] = value[1];                                                                         \
          }                                                                                             \
          if (parts == 2 && doubled) {                                                                  \
            next[2 * height] = -value[1];                                                               \
            next[2 * height + 1] = value[0];                                                            \
          }                                                                                             \
        }                                                                                               \
        next += parts == 2 && doubled ? 2 * height : 0;                                                 \
      }                                                                                                 \
    }                                                                                                   \
  }

/* Written out, so that the sums stay in registers at every level of optimisation. */
#define EACH_SUM(DO) DO(0, 0) DO(0, 1) DO(1, 0) DO(1, 1) DO(2, 0) DO(2, 1) DO(3, 0) DO(3, 1) DO(4, 0) DO(4, 1) DO(5, 0) DO(5, 1)
#define LOAD(column, half) sums[column][half] = ((unaligned *)(tile + column * across))[half];
#define STORE(column, half) ((unaligned *)(tile + column * across))[half] = sums[column][half];
#define ADD_1(column, half) sums[column][half] += a[half] * b[column];
#define ADD_2(column, half) sums[column][half] += a[half] * b[2L * column] + a[2 + half] * b[2L * column + 1];

#define MULTIPLICATION(name, real, parts, bytes)                                                        \
  static void add_##name##_##bytes(char *tile, ptrdiff_t across, const void *left, const void *right,   \
                                   ptrdiff_t depth) {                                                   \
    typedef real vector __attribute__((vector_size(bytes)));                                            \
    typedef vector unaligned __attribute__((aligned(1)));                                               \
    const vector *a = left;                                                                             \
    const real *b = right;                                                                              \
    vector sums[TILE_COLUMNS][2];                                                                       \
    EACH_SUM(LOAD)                                                                                      \
    for (; depth > 0; depth--, a += 2L * parts, b += (ptrdiff_t)TILE_COLUMNS * parts) {                 \
      EACH_SUM(ADD_##parts)                                                                             \
    }                                                                                                   \
    EACH_SUM(STORE)                                                                                     \
  }                                                                                                     \
  size_t firabi_multiply_##name##_##bytes(const struct product *request) {                              \
    static const struct method method = {parts * sizeof(real), 2UL * bytes / (parts * sizeof(real)),    \
                                         parts == 2, pack_##name, add_##name##_##bytes};                \
    return multiply(request, &method);                                                                  \
  }

/* NOLINTEND(bugprone-macro-parentheses) */

/* The last number of an entry point is the bytes in one vector. */
#define FOR_TYPE(name, real, parts) \
  PACKING(name, real, parts) MULTIPLICATION(name, real, parts, 16) MULTIPLICATION(name, real, parts, 32)

FOR_TYPE(real4, float, 1)
FOR_TYPE(real8, double, 1)
FOR_TYPE(complex4, float, 2)
FOR_TYPE(complex8, double, 2)
