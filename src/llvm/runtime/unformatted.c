/* Unformatted transfers of contiguous arrays.
 *
 * On a unit with the other byte order, the runtime moves each element by itself. Here it gets only the
 * first element, with which it checks the statement and starts the record. The others go as one block
 * to the function that it would have called for each. That swaps one byte at a time, so if a sample shows that
 * it does swap, the rest of a long array is swapped here. */

#include "descriptor.h"

#include <stdbool.h>
#include <stdint.h>

#define SHARED __attribute__((noinline))
#define WEAK __attribute__((weak))

typedef bool transfer_item(void *statement, const struct descriptor *item);
typedef bool transfer_block(void *statement, char *data, size_t bytes, size_t swapped_together);

transfer_item write_item __asm__("_FortranAioOutputDescriptor");
transfer_item read_item __asm__("_FortranAioInputDescriptor");
/* A shared runtime might not export these. */
WEAK transfer_block write_block __asm__("_ZN7Fortran7runtime2io16IoStatementState4EmitEPKcmm");
WEAK transfer_block read_block __asm__("_ZN7Fortran7runtime2io16IoStatementState7ReceiveEPcmm");
WEAK void *unit_of(const void *statement) __asm__("_ZNK7Fortran7runtime2io16IoStatementState19GetExternalFileUnitEv");
WEAK size_t view_record(const void *unit, const char **position,
                        bool forwards) __asm__("_ZNK7Fortran7runtime2io16ExternalFileUnit17ViewBytesInRecordERPKcb");

enum { FEWEST_ELEMENTS = 32, SAMPLE_BYTES = 512, PIECE_BYTES = 2048 };

/* The number of elements, or zero if there are gaps between them. */
static size_t adjacent_elements(const struct descriptor *array) {
  size_t count = 1;
  for (size_t at = 0; at < array->rank; at++) {
    const struct dimension *dimension = &array->dimensions[at];
    if (dimension->extent <= 0 || (dimension->extent > 1 && (size_t)dimension->stride != count * array->element_bytes)) {
      return 0;
    }
    count *= dimension->extent;
  }
  return count;
}

/* Whether the bytes that have just been transferred differ in the runtime's buffer. */
static bool were_swapped(const void *statement, const char *data, size_t bytes) {
  const char *end = NULL;
  const void *unit = unit_of && view_record ? unit_of(statement) : NULL;
  if (unit) {
    view_record(unit, &end, false);
  }
  return end && __builtin_memcmp(end - bytes, data, bytes) != 0;
}

#define SWAP_EACH(bits)                                         \
  for (size_t at = 0; at < bytes; at += (bits) / 8) {           \
    uint##bits##_t word;                                        \
    __builtin_memcpy(&word, from + at, sizeof word);            \
    word = __builtin_bswap##bits(word);                         \
    __builtin_memcpy(to + at, &word, sizeof word);              \
  }

static void swap(char *to, const char *from, size_t bytes, size_t swapped_together) {
  if (swapped_together == 4) {
    SWAP_EACH(32)
  } else {
    SWAP_EACH(64)
  }
}

/* The runtime leaves single bytes as they are. */
static bool write_swapped(void *statement, char *data, size_t bytes, size_t swapped_together) {
  char piece[PIECE_BYTES];
  for (size_t at = 0; at < bytes; at += PIECE_BYTES) {
    const size_t length = bytes - at < PIECE_BYTES ? bytes - at : PIECE_BYTES;
    swap(piece, data + at, length, swapped_together);
    if (!write_block(statement, piece, length, 1)) {
      return false;
    }
  }
  return true;
}

static bool read_swapped(void *statement, char *data, size_t bytes, size_t swapped_together) {
  const bool has_read = read_block(statement, data, bytes, 1);
  swap(data, data, has_read ? bytes : 0, swapped_together);
  return has_read;
}

static size_t transfer(void *statement, const struct descriptor *array, size_t swapped_together, transfer_item *item,
                       transfer_block *block, transfer_block *swapped_block) {
  const size_t count = adjacent_elements(array);
  if (!block || count < FEWEST_ELEMENTS) {
    return item(statement, array);
  }
  struct descriptor first = *array;
  first.rank = 0;
  first.extra = 0;
  char *rest = first.base + first.element_bytes;
  const size_t bytes = (count - 1) * first.element_bytes;
  if (!item(statement, &first)) {
    return false;
  }
  if (bytes <= PIECE_BYTES || (swapped_together != 4 && swapped_together != 8)) {
    return block(statement, rest, bytes, swapped_together);
  }
  if (!block(statement, rest, SAMPLE_BYTES, swapped_together)) {
    return false;
  }
  return (were_swapped(statement, rest, SAMPLE_BYTES) ? swapped_block : block)(statement, rest + SAMPLE_BYTES, bytes - SAMPLE_BYTES, swapped_together);
}

SHARED size_t firabi_write_array(void *statement, const struct descriptor *array, size_t swapped_together) {
  return transfer(statement, array, swapped_together, write_item, write_block, write_swapped);
}

SHARED size_t firabi_read_array(void *statement, const struct descriptor *array, size_t swapped_together) {
  return transfer(statement, array, swapped_together, read_item, read_block, read_swapped);
}
