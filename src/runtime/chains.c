/* Finalises, frees and copies records that own long chains of others, with no recursion.
 *
 * flang's runtime recurses, with up to kilobytes of stack for each link. So the pass `long-chains`
 * puts these functions round its calls. They leave a short chain to the runtime. A long one they walk
 * with a stack on the heap, by the runtime's own descriptions of the types and in its order.
 *
 * Some have the runtime allocate or free the outermost object, so that it still reports errors. For
 * that call the descriptor names no type, which makes the object plain bytes to the runtime. */

#include "descriptor.h"

#include <stdbool.h>
#include <stdint.h>

void *malloc(size_t bytes);
void free(void *memory);
_Noreturn void firabi_stop(const char *message, const char *file, size_t line);
void runtime_finalize(const struct descriptor *object, const char *file,
                      int line) __asm__("_FortranAFinalize");

#define SHARED __attribute__((noinline))
#define RARE __attribute__((cold, noinline))

/* The tables of flang's module `__fortran_type_info`, for 64-bit targets. The pass checks the offsets.
 * Each pointer is the start of a descriptor, whose other words are skipped. */
struct bound {
  int64_t genre, value;
};

struct component {
  uint64_t name[3];
  uint8_t genre, category, kind, rank;
  uint64_t offset, length[2];
  const struct type *type;
  uint64_t skipped[12];
  /* The lower and the upper one of each dimension. */
  const struct bound *bounds;
  uint64_t rest[11];
};

struct special {
  uint64_t kind;
  void (*procedure)(char *element);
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

enum { DATA = 1, ALLOCATABLE = 3 };
/* A final subroutine for rank n is SCALAR_FINAL + n. */
enum { SCALAR_ASSIGNMENT = 1, ELEMENTAL_ASSIGNMENT };
enum { ELEMENTAL_FINAL = 7, ANY_RANK_FINAL, SCALAR_FINAL };

/* What a walk does. The pass knows the first two. */
enum work {
  FINALIZE = 1,
  FREE,
  /* Gives records that were copied byte by byte their own copies of their allocatables. */
  UNSHARE,
  FIND_ASSIGNMENT,
};

/* The runtime is trusted with records that are nested this deep. */
enum { SHORT = 64 };

/* Records of one type, evenly spaced. */
struct records {
  char *base;
  /* Null for an intrinsic type. */
  const struct type *type;
  size_t count;
  ptrdiff_t stride;
  /* That of the object that they make up, which chooses the final subroutine. */
  size_t rank;
};

/* One level of a walk. It visits each component in all the elements before the next. */
struct frame {
  struct records records;
  size_t component, element;
  /* The memory of the allocatable component that the records are, or null. */
  void *owned;
};

static bool is_plain(const struct type *type) {
  return !type || (type->no_destruction && type->no_finalization && type->no_defined_assignment);
}

static bool has_special(const struct type *type, size_t kind) {
  return type->special_bits >> kind & 1;
}

static bool holds_records(const struct component *part) {
  return part->genre == DATA && !is_plain(part->type);
}

static const struct type **type_field(const struct descriptor *object) {
  return (const struct type **)&object->dimensions[object->rank];
}

static const struct type *type_of(const struct descriptor *object) {
  bool is_derived = object->type_code == CFI_TYPE_STRUCT && object->extra & HAS_ADDENDUM;
  return is_derived ? *type_field(object) : NULL;
}

static char *element_of(const struct records *records, size_t at) {
  return records->base + (ptrdiff_t)at * records->stride;
}

/* Gives false if the elements are not evenly spaced. */
SHARED static bool find_records(const struct descriptor *object, struct records *found) {
  ptrdiff_t stride = (ptrdiff_t)object->element_bytes;
  size_t count = 1;
  bool is_even = true;
  for (int at = 0; at < object->rank; at++) {
    const struct dimension *dimension = &object->dimensions[at];
    if (dimension->extent > 1 && count == 1) stride = dimension->stride;
    is_even &= dimension->extent <= 1 || dimension->stride == stride * (ptrdiff_t)count;
    count *= (size_t)dimension->extent;
  }
  *found = (struct records){object->base, type_of(object), count, stride, object->rank};
  return is_even;
}

RARE static void *allocate(size_t count, size_t bytes) {
  void *memory = __builtin_mul_overflow(count, bytes, &bytes) ? NULL : malloc(bytes ? bytes : 1);
  if (!memory) firabi_stop("too little memory for a chain of allocatable components", NULL, 0);
  return memory;
}

/* Whether finalising an object calls a subroutine that takes a whole array, for the object itself or
 * for a part that is not allocatable. Only the runtime makes those calls. */
RARE static bool needs_runtime(const struct type *type, size_t rank) {
  if (has_special(type, ANY_RANK_FINAL) || (rank && has_special(type, SCALAR_FINAL + rank))) {
    return true;
  }
  for (size_t at = 0; at < type->component_count; at++) {
    const struct component *part = &type->components[at];
    size_t part_rank = at < type->has_parent ? rank : part->rank;
    if (holds_records(part) && needs_runtime(part->type, part_rank)) return true;
  }
  return false;
}

RARE static void call_final(const struct records *records) {
  const struct type *type = records->type;
  size_t kind = !records->rank && has_special(type, SCALAR_FINAL) ? SCALAR_FINAL : ELEMENTAL_FINAL;
  if (!has_special(type, kind)) return;
  int position = __builtin_popcount(type->special_bits & ((1U << kind) - 1));
  for (size_t at = 0; at < records->count; at++) {
    type->specials[position].procedure(element_of(records, at));
  }
}

/* Moves on to the next component that is allocated or holds records, and gives false at the end. The
 * parent comes last, as one object for all the elements. `owner` is null for a part that is in place. */
SHARED static bool advance(struct frame *frame, struct records *next, struct descriptor **owner) {
  const struct records *whole = &frame->records;
  const struct type *type = whole->type;
  for (; frame->component < type->component_count; frame->component++, frame->element = 0) {
    bool is_parent = frame->component + type->has_parent == type->component_count;
    const struct component *part =
        &type->components[is_parent ? 0 : frame->component + type->has_parent];
    while (part->genre == ALLOCATABLE && frame->element < whole->count) {
      *owner = (struct descriptor *)(element_of(whole, frame->element++) + part->offset);
      if (!(*owner)->base) continue;
      find_records(*owner, next);
      return true;
    }
    if (!holds_records(part) || frame->element >= whole->count) continue;
    *owner = NULL;
    *next = *whole;
    next->base = element_of(whole, frame->element) + part->offset;
    next->type = part->type;
    frame->element = is_parent ? whole->count : frame->element + 1;
    if (is_parent) return true;
    *next = (struct records){next->base, part->type, 1, (ptrdiff_t)part->type->bytes, part->rank};
    for (const struct bound *bound = part->bounds; bound < part->bounds + 2L * part->rank; bound += 2) {
      next->count *= bound[1].value < bound->value ? 0 : bound[1].value - bound->value + 1;
    }
    return true;
  }
  return false;
}

/* Whether an object owns a chain that is too long for the runtime, or the memory at `sought`. */
SHARED static bool owns_long_chain(const struct descriptor *object, const char *sought) {
  struct frame frames[SHORT];
  struct records next;
  if (!object->base || is_plain(type_of(object)) || !find_records(object, &next)) return false;
  frames[0] = (struct frame){.records = next};
  for (size_t depth = 1; depth;) {
    struct descriptor *owner;
    if (!advance(&frames[depth - 1], &next, &owner)) {
      depth--;
    } else if (owner && (uintptr_t)sought - (uintptr_t)next.base < next.count * owner->element_bytes) {
      return true;
    } else if (!is_plain(next.type)) {
      if (depth == SHORT) return true;
      frames[depth++] = (struct frame){.records = next};
    }
  }
  return false;
}

/* Does the work for an allocated component itself. Gives whether to go on into its records. */
static bool visit_owned(enum work work, struct descriptor *owner, struct records *records) {
  if (work == UNSHARE) {
    owner->base = allocate(records->count, owner->element_bytes);
    __builtin_memcpy(owner->base, records->base, records->count * owner->element_bytes);
    records->base = owner->base;
  }
  if (work == FREE) owner->base = NULL;
  if (is_plain(records->type)) {
    if (work == FREE) free(records->base);
    return false;
  }
  if (work == FINALIZE && needs_runtime(records->type, records->rank)) {
    runtime_finalize(owner, NULL, 0);
    return false;
  }
  return true;
}

/* Visits the records and all that they own, depth first. Gives whether it found what it looked for. */
RARE static bool walk(const struct records *outermost, enum work work) {
  struct frame *frames = NULL;
  struct records next = *outermost;
  struct descriptor *owner = NULL;
  size_t depth = 0;
  size_t room = 0;
  bool is_found = false;
  do {
    if (depth && !advance(&frames[depth - 1], &next, &owner)) {
      depth--;
      if (work == FREE) free(frames[depth].owned);
    } else if (!owner || visit_owned(work, owner, &next)) {
      if (depth == room) {
        room = 2 * room + SHORT;
        struct frame *more = allocate(room, sizeof *more);
        if (frames) __builtin_memcpy(more, frames, depth * sizeof *more);
        free(frames);
        frames = more;
      }
      frames[depth++] = (struct frame){.records = next, .owned = owner ? next.base : NULL};
      if (work == FINALIZE) call_final(&next);
      is_found = work == FIND_ASSIGNMENT && (has_special(next.type, SCALAR_ASSIGNMENT) ||
                                             has_special(next.type, ELEMENTAL_ASSIGNMENT));
    }
  } while (depth && !is_found);
  free(frames);
  return is_found;
}

/* `work` is FINALIZE, FREE or both. Gives false, and does nothing, if only the runtime can do it. */
RARE static bool destroy(const struct descriptor *object, size_t work) {
  struct records records;
  find_records(object, &records);
  if (work & FINALIZE && needs_runtime(records.type, records.rank)) return false;
  if (work & FINALIZE) walk(&records, FINALIZE);
  if (work & FREE) walk(&records, FREE);
  return true;
}

/* Gives 1 if the runtime need not be called. */
SHARED size_t firabi_destroy_chain(const struct descriptor *object, size_t work) {
  return owns_long_chain(object, NULL) && destroy(object, work);
}

static const struct type *hide_type(struct descriptor *object) {
  const struct type *type = *type_field(object);
  *type_field(object) = NULL;
  return type;
}

/* Whether a pointer's target ends in the word by which the runtime knows what it has allocated. */
static bool is_whole_target(const struct descriptor *pointer) {
  struct records records;
  find_records(pointer, &records);
  size_t words = (records.count * pointer->element_bytes + sizeof(uintptr_t) - 1) / sizeof(uintptr_t);
  uintptr_t footer;
  __builtin_memcpy(&footer, pointer->base + words * sizeof footer, sizeof footer);
  return footer == ~(uintptr_t)pointer->base;
}

/* Finalises a variable that is about to be deallocated, and frees its components. Gives the type that
 * it has then hidden, or null if it has done nothing. `moved` is the source of `move_alloc`, or null. */
SHARED const struct type *firabi_before_deallocate(struct descriptor *variable,
                                                   const struct descriptor *moved) {
  if (!owns_long_chain(variable, NULL)) return NULL;
  /* The runtime reports these two errors, and leaves the variable as it is. */
  if (moved && moved->base == variable->base) return NULL;
  if (variable->attribute != CFI_ATTRIBUTE_ALLOCATABLE && !is_whole_target(variable)) return NULL;
  return destroy(variable, FINALIZE | FREE) ? hide_type(variable) : NULL;
}

/* `move_alloc` may have brought another type in. */
SHARED void firabi_after_deallocate(struct descriptor *variable, const struct type *hidden) {
  if (hidden && !variable->base) *type_field(variable) = hidden;
}

/* For `allocate` with `source=`, which uses no defined assignment. Gives the hidden type, or null. */
SHARED const struct type *firabi_before_source(struct descriptor *variable,
                                               const struct descriptor *source) {
  bool is_long = type_of(variable) == type_of(source) && owns_long_chain(source, NULL);
  return is_long ? hide_type(variable) : NULL;
}

SHARED void firabi_after_source(struct descriptor *variable, const struct type *hidden,
                                size_t status) {
  if (!hidden) return;
  *type_field(variable) = hidden;
  struct records records;
  find_records(variable, &records);
  if (status == 0) walk(&records, UNSHARE);
}

/* The pass knows these too. A temporary owns nothing yet, and ignores defined assignments. */
enum assignment { KEEPS_TYPE, TAKES_TYPE, TO_TEMPORARY };

static bool conforms(const struct descriptor *to, const struct descriptor *from) {
  if (from->rank && from->rank != to->rank) return false;
  for (int at = 0; at < from->rank; at++) {
    if (to->dimensions[at].extent != from->dimensions[at].extent) return false;
  }
  return true;
}

/* Makes an allocatable the owner of `copy`, which has these bounds. */
static void describe(struct descriptor *variable, const struct records *copy,
                     const struct dimension *bounds) {
  variable->base = copy->base;
  variable->element_bytes = (size_t)copy->stride;
  *type_field(variable) = copy->type;
  ptrdiff_t stride = copy->stride;
  for (size_t at = 0; at < copy->rank; at++) {
    ptrdiff_t extent = bounds[at].extent;
    variable->dimensions[at] = (struct dimension){extent ? bounds[at].lower : 1, extent, stride};
    stride *= extent;
  }
}

SHARED static void copy_elements(const struct records *to, const struct records *from, size_t bytes) {
  for (size_t at = 0; at < to->count; at++) {
    __builtin_memcpy(element_of(to, at), element_of(from, from->rank ? at : 0), bytes);
  }
}

/* The value is copied in full before the variable is finalised, since it may be a part of it. */
RARE static bool assign(struct descriptor *to, const struct descriptor *from, enum assignment kind) {
  struct records old;
  struct records value;
  bool is_even = find_records(to, &old) || !old.base;
  if (!find_records(from, &value) || !is_even || !value.base) return false;
  bool is_alike = old.type == value.type && old.type;
  bool fits = old.base && is_alike && conforms(to, from);
  bool can_change = to->attribute == CFI_ATTRIBUTE_ALLOCATABLE && to->extra & HAS_ADDENDUM &&
                    old.rank == value.rank && (is_alike || kind != KEEPS_TYPE);
  bool owns_records = old.base && old.type && kind != TO_TEMPORARY;
  if (!(fits || can_change) || (owns_records && needs_runtime(old.type, old.rank))) return false;
  if (kind != TO_TEMPORARY && value.type && walk(&value, FIND_ASSIGNMENT)) return false;

  /* `from` may be the descriptor of a component that is about to be freed. */
  size_t bytes = from->element_bytes;
  signed char type_code = from->type_code;
  struct dimension bounds[MOST_DIMENSIONS] = {0};
  __builtin_memcpy(bounds, from->dimensions, value.rank * sizeof *bounds);
  struct records copy = {NULL, value.type, fits ? old.count : value.count, (ptrdiff_t)bytes, old.rank};
  copy.base = allocate(copy.count, bytes);
  copy_elements(&copy, &value, bytes);
  if (copy.type) walk(&copy, UNSHARE);
  if (owns_records) destroy(to, FINALIZE | FREE);
  if (fits) {
    copy_elements(&old, &copy, bytes);
    free(copy.base);
  } else {
    free(old.base);
    to->type_code = type_code;
    describe(to, &copy, bounds);
  }
  return true;
}

/* Gives 1 if the runtime need not be called. In `list = list%next`, however short the list, the runtime
 * would free the value before it had read all of it. */
SHARED size_t firabi_assign_chain(struct descriptor *to, const struct descriptor *from, size_t kind) {
  bool loses_chain = kind != TO_TEMPORARY && owns_long_chain(to, from->base);
  return (loses_chain || owns_long_chain(from, NULL)) && assign(to, from, (enum assignment)kind);
}
