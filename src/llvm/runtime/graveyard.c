/* Holds dead memory back from `malloc` for a while. `passes/src/checks/dangling.rs` says why. */

#include <stddef.h>
#include <stdint.h>

void *malloc(size_t bytes);
void free(void *memory);
void *memset(void *memory, int byte, size_t count);

enum { DEAD = 0xfb, GRAVES = 1024, MOST_BYTES = 64 << 20 };
/* glibc may hand out seven blocks that were freed earlier before it comes to the latest. */
enum { ATTEMPTS = 9 };

/* A ring, which all the objects of a program share. */
struct graveyard {
  int32_t is_busy;
  size_t next, bytes;
  struct grave {
    char *start;
    size_t bytes;
  } graves[GRAVES];
};

static void firabi_lock(struct graveyard *yard) {
  while (__atomic_exchange_n(&yard->is_busy, 1, __ATOMIC_ACQUIRE)) {
  }
}

static void firabi_unlock(struct graveyard *yard) { __atomic_store_n(&yard->is_busy, 0, __ATOMIC_RELEASE); }

/* Takes over a block from `malloc`. */
__attribute__((noinline)) void firabi_bury(struct graveyard *yard, char *start, size_t bytes) {
  memset(start, DEAD, bytes); /* NOLINT(*.DeprecatedOrUnsafeBufferHandling) */
  firabi_lock(yard);
  yard->bytes += bytes;
  for (size_t age = 0; age < GRAVES && (age == 0 || yard->bytes > MOST_BYTES); age++) {
    struct grave *oldest = &yard->graves[(yard->next + age) % GRAVES];
    free(oldest->start);
    yard->bytes -= oldest->bytes;
    *oldest = (struct grave){0};
  }
  yard->graves[yard->next] = (struct grave){start, bytes};
  yard->next = (yard->next + 1) % GRAVES;
  firabi_unlock(yard);
}

/* Tries to get a block that has just been freed from `malloc` again. If that fails, it is not watched. */
__attribute__((noinline)) void firabi_reclaim(struct graveyard *yard, uintptr_t start, size_t bytes) {
  void *others[ATTEMPTS];
  int count = 0;
  for (; bytes && count < ATTEMPTS; count++) {
    char *block = others[count] = malloc(bytes);
    if (block && (uintptr_t)block < start + bytes && start < (uintptr_t)block + bytes) {
      firabi_bury(yard, block, bytes);
      break;
    }
  }
  while (count-- > 0) free(others[count]);
}

__attribute__((cold, noinline)) int32_t firabi_is_buried(struct graveyard *yard, const char *address) {
  int32_t is_buried = 0;
  firabi_lock(yard);
  for (size_t at = 0; at < GRAVES; at++) is_buried |= (uintptr_t)address - (uintptr_t)yard->graves[at].start < yard->graves[at].bytes;
  firabi_unlock(yard);
  return is_buried;
}
