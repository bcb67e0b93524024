/* CUDA Fortran's shuffles and votes, on NVIDIA's GPUs. Every thread of the warp that has not ended
 * must make the call. `src/flang/modules/cuda.rs` declares them. */

#include <stdint.h>

enum { WARP = 32, ALL_LANES = -1 };

/* PTX takes the lanes that name a segment in bits 8 to 12, and the last lane to read below them. */
static int firabi_segments(const int *width, int last) { return (WARP - (width ? *width : WARP)) << 8 | last; }

/* NOLINTBEGIN(bugprone-macro-parentheses): the arguments are types. */
#define SHUFFLE(name, type, suffix, mode, lane, last)                                                \
  type firabi_##name##_##suffix(type value, int by, const int *width) {                              \
    int32_t words[sizeof value / 4];                                                                 \
    __builtin_memcpy(words, &value, sizeof value);                                                   \
    _Pragma("unroll") for (unsigned at = 0; at < sizeof value / 4; at++) words[at] =                 \
        __nvvm_shfl_sync_##mode##_i32(ALL_LANES, words[at], lane, firabi_segments(width, last));     \
    __builtin_memcpy(&value, words, sizeof value);                                                   \
    return value;                                                                                    \
  }

/* Fortran counts lanes from one. */
#define SHUFFLES(type, suffix)                              \
  SHUFFLE(shfl, type, suffix, idx, by - 1, WARP - 1)        \
  SHUFFLE(shfl_up, type, suffix, up, by, 0)                 \
  SHUFFLE(shfl_down, type, suffix, down, by, WARP - 1)      \
  SHUFFLE(shfl_xor, type, suffix, bfly, by, WARP - 1)
/* NOLINTEND(bugprone-macro-parentheses) */

SHUFFLES(int32_t, integer4)
SHUFFLES(int64_t, integer8)
SHUFFLES(float, real4)
SHUFFLES(double, real8)

int firabi_allthreads(int condition) { return __nvvm_vote_all_sync(ALL_LANES, condition != 0); }
int firabi_anythread(int condition) { return __nvvm_vote_any_sync(ALL_LANES, condition != 0); }
unsigned firabi_ballot(int condition) { return __nvvm_vote_ballot_sync(ALL_LANES, condition != 0); }
unsigned firabi_activemask(void) { return __nvvm_activemask(); }
