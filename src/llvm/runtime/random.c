/* `random_number` with the runtime's own generator, state and lock, and without its decoding of a
 * descriptor. The numbers are the same, so calls from flang's objects can come in between.
 *
 * Each function returns false, having done nothing, if the runtime must do the work. */

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

#define WEAK __attribute__((weak))

extern WEAK uint64_t state __asm__("_ZN7Fortran7runtime6random9generatorE");
/* `random_seed` leaves a word here, which comes before the generator's next. */
extern WEAK struct {
  uint64_t word;
  bool is_there;
} pending __asm__("_ZN7Fortran7runtime6random9nextValueE");
extern WEAK char lock __asm__("_ZN7Fortran7runtime6random4lockE");
extern WEAK char has_one_thread __asm__("__libc_single_threaded");

int pthread_mutex_lock(void *mutex);
int pthread_mutex_unlock(void *mutex);

/* The generator is `std::minstd_rand`. */
enum { MODULUS = 0x7fffffff, FACTOR = 48271, FACTOR_SQUARED = 182605794 };

static uint64_t advance(uint64_t word, uint64_t factor) {
  const uint64_t product = word * factor;
  const uint64_t folded = (product & MODULUS) + (product >> 31);
  return folded >= MODULUS ? folded - MODULUS : folded;
}

/* The conversion may round up to one, and the runtime then draws again. */
static uint64_t draw_real4(void *harvest, size_t at, uint64_t word) {
  float number = 1;
  while (number >= 1) {
    word = advance(word, FACTOR);
    number = (float)(int32_t)(word >> 6) * 0x1p-25F;
  }
  ((float *)harvest)[at] = number;
  return word;
}

static uint64_t draw_real8(void *harvest, size_t at, uint64_t word) {
  double number = 1;
  while (number >= 1) {
    const uint64_t high = advance(word, FACTOR);
    word = advance(word, FACTOR_SQUARED);
    number = (double)(int64_t)((high << 30 | ((word - 1) & 0x3fffffff)) >> 7) * 0x1p-54;
  }
  ((double *)harvest)[at] = number;
  return word;
}

static inline __attribute__((always_inline)) size_t fill(void *harvest, size_t count,
                                                         uint64_t draw(void *, size_t, uint64_t)) {
  if (!&state || !&pending || !&lock) {
    return false;
  }
  const bool is_shared = !&has_one_thread || !has_one_thread;
  if (is_shared && pthread_mutex_lock(&lock)) {
    return false;
  }
  const bool is_ours = !pending.is_there;
  if (is_ours) {
    uint64_t word = state;
    for (size_t at = 0; at < count; at++) {
      word = draw(harvest, at, word);
    }
    state = word;
  }
  if (is_shared) {
    pthread_mutex_unlock(&lock);
  }
  return is_ours;
}

size_t firabi_random_real4(float *harvest, size_t count) { return fill(harvest, count, draw_real4); }

size_t firabi_random_real8(double *harvest, size_t count) { return fill(harvest, count, draw_real8); }
