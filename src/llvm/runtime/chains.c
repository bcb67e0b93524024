/* Finalises, frees and copies records that own long chains of other records, such as linked lists,
 * without recursion.
 *
 * flang's runtime recurses, and uses up to kilobytes of stack for each link. So the pass
 * `long-chains` wraps its calls in these functions. They leave a short chain to the runtime. They
 * walk a long chain themselves with a stack on the heap, using the runtime's type descriptions and
 * keeping its order.
 *
 * They also take over an assignment whose two sides share memory, which the runtime gets wrong.
 *
 * Some functions let the runtime allocate or free the outermost object, so that it still reports
 * errors. They hide the descriptor's type for that call, so the runtime treats the object as plain
 * bytes. */

#include "types.h"

#include <stdbool.h>
#include <stdint.h>

void *malloc(size_t bytes);
void free(void *memory);
_Noreturn void firabi_stop(const char *message, const char *file, size_t line);
void runtime_finalize(const struct descriptor *object, const char *file,
                      int line) __asm__("_FortranAFinalize");
void runtime_assign(struct descriptor *to, const struct descriptor *from, const char *file,
                    int line) __asm__("_FortranAAssign");
void runtime_assign_polymorphic(struct descriptor *to, const struct descriptor *from, const char *file,
                                int line) __asm__("_FortranAAssignPolymorphic");
struct value_stack;
void runtime_push_value(struct value_stack *stack,
                        const struct descriptor *value) __asm__("_FortranAPushValue");

#define SHARED __attribute__((noinline))
#define RARE __attribute__((cold, noinline))

/* The first fields of the runtime's state for an array constructor. */
struct constructor {
  struct descriptor *array;
  int64_t count;
};

/* The first fields of the runtime's storage for the right-hand sides of a `forall` or `where`. */
struct value_stack {
  uint64_t room, count;
  struct descriptor **values;
};

/* Has room for any rank, and for the type. */
union any_descriptor {
  struct descriptor descriptor;
  char bytes[sizeof(struct descriptor) + (MOST_DIMENSIONS + 1) * sizeof(struct dimension)];
};

enum { DATA = 1, ALLOCATABLE = 3 };
/* A final subroutine for rank n is SCALAR_FINAL + n. */
enum { SCALAR_ASSIGNMENT = 1, ELEMENTAL_ASSIGNMENT };
enum { ELEMENTAL_FINAL = 7, ANY_RANK_FINAL, SCALAR_FINAL };

/* What a walk does. The pass `long-chains` relies on the values of the first two. */
enum work {
  FINALIZE = 1,
  FREE,
  /* Gives records that were copied byte by byte their own copies of their allocatables. */
  UNSHARE,
  FIND_ASSIGNMENT,
  /* FINALIZE, for records whose own final subroutine has run. */
  FINALIZE_PARTS,
};

/* Records that are nested up to this deep are left to the runtime. */
enum { SHORT = 64 };

/* Records of one type. */
struct records {
  char *base;
  /* Null for an intrinsic type. */
  const struct type *type;
  size_t count;
  ptrdiff_t stride;
  /* The rank of the object that they make up, which selects the final subroutine. */
  size_t rank;
  /* Gives the strides if the records are not evenly spaced, and is null otherwise. */
  const struct descriptor *section;
};

/* One level of a walk. It visits each component in all the elements before the next. */
struct frame {
  struct records records;
  size_t component, element;
  /* If the records are an allocatable component, its memory. Otherwise null. */
  void *owned;
};

static bool has_special(const struct type *type, size_t kind) {
  return type->special_bits >> kind & 1;
}

static bool holds_records(const struct component *part) {
  return part->genre == DATA && !is_plain(part->type);
}

RARE static ptrdiff_t offset_in(const struct descriptor *section, size_t element) {
  ptrdiff_t offset = 0;
  for (int at = 0; at < section->rank && element; at++) {
    const struct dimension *dimension = &section->dimensions[at];
    offset += (ptrdiff_t)(element % (size_t)dimension->extent) * dimension->stride;
    element /= (size_t)dimension->extent;
  }
  return offset;
}

static char *element_of(const struct records *records, size_t at) {
  if (records->section) return records->base + offset_in(records->section, at);
  return records->base + (ptrdiff_t)at * records->stride;
}

SHARED static void find_records(const struct descriptor *object, struct records *found) {
  ptrdiff_t stride = (ptrdiff_t)object->element_bytes;
  size_t count = 1;
  bool is_even = true;
  for (int at = 0; at < object->rank; at++) {
    const struct dimension *dimension = &object->dimensions[at];
    if (dimension->extent > 1 && count == 1) stride = dimension->stride;
    is_even &= dimension->extent <= 1 || dimension->stride == stride * (ptrdiff_t)count;
    count *= (size_t)dimension->extent;
  }
  const struct descriptor *section = is_even ? NULL : object;
  *found = (struct records){object->base, type_of(object), count, stride, object->rank, section};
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

/* The final subroutine that takes one element of an object of this rank, or null. */
SHARED static final_subroutine *final_of(const struct type *type, size_t rank) {
  size_t kind = !rank && has_special(type, SCALAR_FINAL) ? SCALAR_FINAL : ELEMENTAL_FINAL;
  if (!has_special(type, kind)) return NULL;
  return type->specials[__builtin_popcount(type->special_bits & ((1U << kind) - 1))].procedure;
}

static void call_final(const struct records *records) {
  final_subroutine *final = final_of(records->type, records->rank);
  for (size_t at = 0; final && at < records->count; at++) final(element_of(records, at));
}

/* Advances to the next component that is allocated or holds records, and returns false at the end.
 * The parent component comes last, as one object for all the elements. `owner` is set to null for a
 * component that is stored inline. */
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
    ptrdiff_t stride = (ptrdiff_t)part->type->bytes;
    *next = (struct records){next->base, part->type, 1, stride, part->rank, NULL};
    for (const struct bound *bound = part->bounds; bound < part->bounds + 2L * part->rank; bound += 2) {
      next->count *= bound[1].value < bound->value ? 0 : bound[1].value - bound->value + 1;
    }
    return true;
  }
  return false;
}

static bool is_among(const void *address, const struct records *records, size_t element_bytes) {
  return (uintptr_t)address - (uintptr_t)records->base < records->count * element_bytes;
}

/* Whether an object owns a chain that is too long for the runtime. If `other` is not null, also whether
 * it owns that descriptor or its data. */
SHARED static bool owns_long_chain(const struct descriptor *object, const struct descriptor *other) {
  struct frame frames[SHORT];
  struct records next;
  if (!object->base || is_plain(type_of(object))) return false;
  const char *data = other ? other->base : NULL;
  find_records(object, &next);
  frames[0] = (struct frame){.records = next};
  for (size_t depth = 1; depth;) {
    struct descriptor *owner;
    if (!advance(&frames[depth - 1], &next, &owner)) {
      depth--;
    } else if (owner && (is_among(data, &next, owner->element_bytes) ||
                         is_among(other, &next, owner->element_bytes))) {
      return true;
    } else if (!is_plain(next.type)) {
      if (depth == SHORT) return true;
      frames[depth++] = (struct frame){.records = next};
    }
  }
  return false;
}

/* Does the work for an allocated component itself. Returns whether to descend into its records. */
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

/* Visits the records and all that they own, depth first. Returns whether FIND_ASSIGNMENT found a
 * defined assignment. */
RARE static bool walk(const struct records *outermost, enum work work) {
  struct frame *frames = NULL;
  struct records next = *outermost;
  struct descriptor *owner = NULL;
  size_t depth = 0;
  size_t room = 0;
  bool is_found = false;
  size_t finalized_depth = work == FINALIZE_PARTS;
  if (finalized_depth) work = FINALIZE;
  do {
    if (depth && !advance(&frames[depth - 1], &next, &owner)) {
      depth--;
      if (work == FREE) free(frames[depth].owned);
    } else if (!owner || visit_owned(work, owner, &next)) {
      if (depth == room) {
        room = 2 * room + 8;
        struct frame *more = allocate(room, sizeof *more);
        if (frames) __builtin_memcpy(more, frames, depth * sizeof *more);
        free(frames);
        frames = more;
      }
      frames[depth++] = (struct frame){.records = next, .owned = owner ? next.base : NULL};
      if (work == FINALIZE && depth > finalized_depth) call_final(&next);
      is_found = work == FIND_ASSIGNMENT && (has_special(next.type, SCALAR_ASSIGNMENT) ||
                                             has_special(next.type, ELEMENTAL_ASSIGNMENT));
    }
  } while (depth && !is_found);
  free(frames);
  return is_found;
}

/* `work` is FINALIZE, FREE or both. Returns false, and does nothing, if only the runtime can do
 * it. */
RARE static bool destroy(const struct descriptor *object, size_t work) {
  struct records records;
  find_records(object, &records);
  if (work & FINALIZE && needs_runtime(records.type, records.rank)) return false;
  if (work & FINALIZE) walk(&records, FINALIZE);
  if (work & FREE) walk(&records, FREE);
  return true;
}

/* Returns 1 if the runtime need not be called. */
SHARED size_t firabi_destroy_chain(const struct descriptor *object, size_t work) {
  return owns_long_chain(object, NULL) && destroy(object, work);
}

static const struct type *hide_type(struct descriptor *object) {
  const struct type *type = *type_field(object);
  *type_field(object) = NULL;
  return type;
}

/* Whether a pointer's target is followed by the footer word with which the runtime marks its
 * allocations. */
static bool is_whole_target(const struct descriptor *pointer) {
  struct records records;
  find_records(pointer, &records);
  size_t words = (records.count * pointer->element_bytes + sizeof(uintptr_t) - 1) / sizeof(uintptr_t);
  uintptr_t footer;
  __builtin_memcpy(&footer, pointer->base + words * sizeof footer, sizeof footer);
  return footer == ~(uintptr_t)pointer->base;
}

SHARED static bool is_finalized_target(const struct descriptor *variable) {
  const struct type *type = type_of(variable);
  bool is_scalar_target =
      variable->base && !variable->rank && variable->attribute != CFI_ATTRIBUTE_ALLOCATABLE;
  return is_scalar_target && type && !type->no_finalization && !needs_runtime(type, 0) &&
         is_whole_target(variable);
}

/* The parent, if no other component of the type could need finalising, or else null. */
SHARED static const struct type *lone_parent(const struct type *type) {
  if (!type->has_parent) return NULL;
  for (size_t at = 1; at < type->component_count; at++) {
    if (type->components[at].genre == ALLOCATABLE || holds_records(&type->components[at])) return NULL;
  }
  return type->components[0].type;
}

/* Finalises and frees the components. Final subroutines have run up to that of `reached`, which is
 * the variable's type or an ancestor. */
SHARED static const struct type *destroy_parts(struct descriptor *variable, const struct type *reached) {
  if (!variable->base) return NULL;
  struct records records;
  find_records(variable, &records);
  struct records rest = records;
  rest.type = reached;
  walk(&rest, FINALIZE_PARTS);
  walk(&records, FREE);
  return hide_type(variable);
}

SHARED static const struct type *destroy_if_long(struct descriptor *variable,
                                                 const struct descriptor *moved) {
  if (!owns_long_chain(variable, NULL)) return NULL;
  /* The runtime reports these two errors, and leaves the variable as it is. */
  if (moved && moved->base == variable->base) return NULL;
  if (variable->attribute != CFI_ATTRIBUTE_ALLOCATABLE && !is_whole_target(variable)) return NULL;
  return destroy(variable, FINALIZE | FREE) ? hide_type(variable) : NULL;
}

/* Finalises a variable that is about to be deallocated, and frees its components. Returns the type
 * that it then hides from the runtime, or null if it has done nothing. `moved` is the source of
 * `move_alloc`, or null.
 *
 * The final subroutine of a pointer's target may deallocate the next node of a list. That recursion
 * is the program's own, so this function can only keep its frame small and the runtime's frames off
 * the stack. */
SHARED const struct type *firabi_before_deallocate(struct descriptor *variable,
                                                   const struct descriptor *moved) {
  if (!is_finalized_target(variable)) return destroy_if_long(variable, moved);
  const struct type *reached = NULL;
  for (const struct type *type = type_of(variable); type && variable->base; type = lone_parent(type)) {
    final_subroutine *final = final_of(type, 0);
    if (final) final(variable->base);
    reached = type;
  }
  return destroy_parts(variable, reached);
}

/* Restores the hidden type, unless `move_alloc` has given the variable a new value and type. */
SHARED void firabi_after_deallocate(struct descriptor *variable, const struct type *hidden) {
  if (hidden && !variable->base) *type_field(variable) = hidden;
}

/* For `allocate` with `source=`, which uses no defined assignment. Returns the hidden type, or
 * null. */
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

/* For a value of an array constructor. Returns the hidden type, or null. */
SHARED const struct type *firabi_before_item(const struct constructor *constructor,
                                             const struct descriptor *item) {
  bool is_long = type_of(constructor->array) && owns_long_chain(item, NULL);
  return is_long ? hide_type(constructor->array) : NULL;
}

SHARED void firabi_after_item(const struct constructor *constructor, const struct descriptor *item,
                              const struct type *hidden) {
  if (!hidden) return;
  *type_field(constructor->array) = hidden;
  struct records added;
  struct records given;
  find_records(constructor->array, &added);
  find_records(item, &given);
  added.base = element_of(&added, (size_t)constructor->count - given.count);
  added.count = given.count;
  walk(&added, UNSHARE);
}

/* Copies all but the type, which is left null. */
static struct descriptor *copy_descriptor(union any_descriptor *room, const struct descriptor *object) {
  __builtin_memset(room, 0, sizeof *room);
  __builtin_memcpy(room, object, sizeof *object + object->rank * sizeof *object->dimensions);
  return &room->descriptor;
}

/* Returns 1 if the runtime need not be called. */
SHARED size_t firabi_push_chain(struct value_stack *stack, const struct descriptor *value) {
  if (!owns_long_chain(value, NULL)) return 0;
  union any_descriptor room;
  runtime_push_value(stack, copy_descriptor(&room, value));
  struct descriptor *pushed = stack->values[stack->count - 1];
  *type_field(pushed) = type_of(value);
  struct records records;
  find_records(pushed, &records);
  walk(&records, UNSHARE);
  return 1;
}

/* Leaves only short chains for the runtime to free. */
SHARED void firabi_free_pushed_chains(const struct value_stack *stack) {
  for (size_t at = 0; at < stack->count; at++) firabi_destroy_chain(stack->values[at], FREE);
}

/* The pass `long-chains` relies on these values. A temporary owns nothing yet, and ignores defined
 * assignments. */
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

/* Makes `count` records that share no memory with `value`. No defined assignment is called. */
RARE static struct records clone(const struct records *value, size_t count, size_t bytes) {
  struct records copy = {allocate(count, bytes), value->type, count, (ptrdiff_t)bytes, value->rank, NULL};
  copy_elements(&copy, value, bytes);
  if (copy.type) walk(&copy, UNSHARE);
  return copy;
}

/* The value is copied in full before the variable is finalised, since either may be a part of the
 * other. Returns false, and does nothing, if only the runtime can do the assignment. */
RARE static bool assign(struct descriptor *to, const struct descriptor *from, enum assignment kind) {
  struct records old;
  struct records value;
  find_records(to, &old);
  find_records(from, &value);
  size_t bytes = from->element_bytes;
  if (kind == KEEPS_TYPE && old.base && old.type && value.type && conforms(to, from)) {
    /* Only the parent part of an extension is assigned. */
    value.type = old.type;
    bytes = to->element_bytes;
  }
  bool is_alike = old.type == value.type && old.type;
  bool fits = old.base && is_alike && conforms(to, from);
  bool can_change = to->attribute == CFI_ATTRIBUTE_ALLOCATABLE && to->extra & HAS_ADDENDUM &&
                    old.rank == value.rank && (is_alike || kind != KEEPS_TYPE);
  bool owns_records = old.base && old.type && kind != TO_TEMPORARY;
  if (!(fits || can_change) || (owns_records && needs_runtime(old.type, old.rank))) return false;
  if (kind != TO_TEMPORARY && value.type && walk(&value, FIND_ASSIGNMENT)) return false;

  /* `from` may be the descriptor of a component that is about to be freed. */
  signed char type_code = from->type_code;
  struct dimension bounds[MOST_DIMENSIONS] = {0};
  __builtin_memcpy(bounds, from->dimensions, value.rank * sizeof *bounds);
  struct records copy = clone(&value, fits ? old.count : value.count, bytes);
  copy.rank = old.rank;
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

/* Has the runtime assign from a deep copy. It calls all final subroutines and defined assignments,
 * as it does when it makes such a copy itself. The copy is not a Fortran object, so it is not
 * finalised. */
RARE static void assign_from_copy(struct descriptor *to, const struct descriptor *from,
                                  enum assignment kind, const char *file, int line) {
  struct records value;
  find_records(from, &value);
  struct records copy = clone(&value, value.count, from->element_bytes);
  union any_descriptor room;
  struct descriptor *described = copy_descriptor(&room, from);
  describe(described, &copy, from->dimensions);
  (kind == TAKES_TYPE ? runtime_assign_polymorphic : runtime_assign)(to, described, file, line);
  if (copy.type) walk(&copy, FREE);
  free(copy.base);
}

RARE static bool assign_safely(struct descriptor *to, const struct descriptor *from, size_t kind,
                               const char *file, size_t line) {
  if (!from->base) return false;
  if (assign(to, from, (enum assignment)kind)) return true;
  if (kind != TO_TEMPORARY) assign_from_copy(to, from, (enum assignment)kind, file, (int)line);
  return kind != TO_TEMPORARY;
}

/* From the first byte of an object to just past its last. An empty array counts as having elements,
 * as it does for the runtime, which leaks in `x = x(1:0)`. */
struct span {
  uintptr_t start, end;
};

static struct span span_of(const struct descriptor *object) {
  if (!object->base) return (struct span){0};
  struct span span = {(uintptr_t)object->base, (uintptr_t)object->base + object->element_bytes};
  for (int at = 0; at < object->rank; at++) {
    const struct dimension *dimension = &object->dimensions[at];
    if (dimension->extent <= 0) continue;
    ptrdiff_t reach = (dimension->extent - 1) * dimension->stride;
    span.start += (uintptr_t)(reach < 0 ? reach : 0);
    span.end += (uintptr_t)(reach < 0 ? 0 : reach);
  }
  return span;
}

/* Whether the value's own elements hold the variable or its descriptor. */
static bool overlaps(const struct descriptor *to, const struct descriptor *from) {
  struct span variable = span_of(to);
  struct span value = span_of(from);
  if (variable.start < value.end && value.start < variable.end) return !is_plain(type_of(to));
  return value.start <= (uintptr_t)to && (uintptr_t)to < value.end && !is_plain(type_of(from));
}

/* This function and the next return 1 if the runtime need not be called. In `x(2:3) = x(1:2)` the
 * runtime would leak components. This one is for a type that cannot own a record of the same
 * type. */
SHARED size_t firabi_assign_overlap(struct descriptor *to, const struct descriptor *from, size_t kind,
                                    const char *file, size_t line) {
  return overlaps(to, from) && assign_safely(to, from, kind, file, line);
}

/* However short the list, the runtime would free the value of `list = list%next` before it had read all
 * of it, and would never reach the end of the value in `list%next = list`. */
SHARED size_t firabi_assign_chain(struct descriptor *to, const struct descriptor *from, size_t kind,
                                  const char *file, size_t line) {
  bool is_unsafe = kind == TO_TEMPORARY
                       ? owns_long_chain(from, NULL)
                       : overlaps(to, from) || owns_long_chain(to, from) || owns_long_chain(from, to);
  return is_unsafe && assign_safely(to, from, kind, file, line);
}
