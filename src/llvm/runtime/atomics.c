/* Atomic accesses to aligned variables of 1, 2, 4 or 8 bytes. The parameters are those of libatomic's
 * functions for any size, and LLVM reduces each call to one instruction. */

#include <stddef.h>
#include <stdint.h>

/* NOLINTBEGIN(bugprone-macro-parentheses): the argument is a type. */
#define FIRABI_BY_SIZE(action)                                                                     \
  switch (bytes) {                                                                                 \
  case 1: action(uint8_t);                                                                         \
  case 2: action(uint16_t);                                                                        \
  case 4: action(uint32_t);                                                                        \
  default: action(uint64_t);                                                                       \
  }

#define FIRABI_LOAD(type)                                                                          \
  __atomic_load((type *)variable, (type *)value, order);                                           \
  return

#define FIRABI_STORE(type)                                                                         \
  __atomic_store((type *)variable, (type *)value, order);                                          \
  return

#define FIRABI_EXCHANGE(type)                                                                      \
  return __atomic_compare_exchange((type *)variable, (type *)expected, (type *)wanted, 1, order, __ATOMIC_RELAXED)
/* NOLINTEND(bugprone-macro-parentheses) */

/* Where 8 bytes are too many for an instruction, LLVM calls libatomic. */
#pragma clang diagnostic ignored "-Watomic-alignment"

__attribute__((always_inline)) void firabi_atomic_load(size_t bytes, void *variable, void *value, int order) {
  FIRABI_BY_SIZE(FIRABI_LOAD)
}

__attribute__((always_inline)) void firabi_atomic_store(size_t bytes, void *variable, void *value, int order) {
  FIRABI_BY_SIZE(FIRABI_STORE)
}

__attribute__((always_inline)) unsigned char firabi_atomic_compare_exchange(size_t bytes, void *variable,
                                                                            void *expected, void *wanted,
                                                                            int order, int order_of_failure) {
  (void)order_of_failure;
  FIRABI_BY_SIZE(FIRABI_EXCHANGE)
}
