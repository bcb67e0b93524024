/* Divides the iterations of a loop, numbered from zero, among threads or teams. */

#include "libomp.h"

enum { LOOP = 512 };
/* libomp's numbers. It hands out the chunks of every other schedule one at a time. */
enum { STATIC_CHUNKS = 33, STATIC = 34, TEAM_CHUNKS = 91, TEAMS = 92 };

static const struct place firabi_loop = FIRABI_PLACE(LOOP);

/* One thread's part. `passes/src/openmp/shares.rs` makes room for it, and reads the first two fields. */
struct share {
  int64_t first;
  int64_t last;
  int64_t trips;
  int64_t schedule;
  /* If the chunks are known in advance: their length, and the distance from one to the next. */
  int64_t length;
  int64_t stride;
};

static int firabi_is_for_teams(int64_t schedule) { return schedule == TEAMS || schedule == TEAM_CHUNKS; }

static int firabi_is_static(int64_t schedule) { return schedule == STATIC || schedule == STATIC_CHUNKS; }

/* Threads steal from each other without a lock only if the bounds have 32 bits. */
static int firabi_is_short(int64_t trips) { return trips < INT32_MAX / 2; }

static int64_t firabi_least(int64_t one, int64_t other) { return one < other ? one : other; }

__attribute__((always_inline)) void firabi_begin_share(int32_t thread, struct share *share, int32_t schedule,
                                                       int64_t trips, int64_t chunk) {
  *share = (struct share){.trips = trips, .schedule = schedule};
  if (trips <= 0) return;
  chunk = chunk < 1 ? 1 : firabi_least(chunk, trips);
  int64_t first = 0, last = trips - 1, stride = trips;
  if (schedule == TEAMS) {
    const int64_t team = omp_get_team_num(), teams = omp_get_num_teams();
    const int64_t each = trips / teams, longer = trips % teams;
    first = team * each + firabi_least(team, longer);
    last = first + each - (team >= longer);
  } else if (schedule == TEAM_CHUNKS) {
    first = omp_get_team_num() * chunk;
    last = first + chunk - 1;
    stride = omp_get_num_teams() * chunk;
  } else if (firabi_is_static(schedule)) {
    int32_t is_last = 0;
    __kmpc_for_static_init_8(&firabi_loop, thread, schedule, &is_last, &first, &last, &stride, 1, chunk);
  } else if (firabi_is_short(trips)) {
    __kmpc_dispatch_init_4(&firabi_loop, thread, schedule, 0, (int32_t)last, 1, (int32_t)chunk);
  } else {
    __kmpc_dispatch_init_8(&firabi_loop, thread, schedule, 0, last, 1, chunk);
  }
  share->stride = schedule == STATIC ? trips : stride;
  share->first = first - share->stride;
  share->length = last - first + 1;
}

/* Moves to this thread's next chunk, or returns zero. It must be called until it does. */
__attribute__((always_inline)) int32_t firabi_next_chunk(int32_t thread, struct share *share) {
  if (share->trips <= 0) return 0;
  int32_t is_last = 0;
  if (firabi_is_static(share->schedule) || firabi_is_for_teams(share->schedule)) {
    share->first += share->stride;
    share->last = firabi_least(share->first + share->length, share->trips) - 1;
    if (share->first <= share->last) return 1;
    if (firabi_is_static(share->schedule)) __kmpc_for_static_fini(&firabi_loop, thread);
    return 0;
  }
  if (firabi_is_short(share->trips)) {
    int32_t first = 0, last = 0, step = 0;
    const int has_more = __kmpc_dispatch_next_4(&firabi_loop, thread, &is_last, &first, &last, &step);
    share->first = first;
    share->last = last;
    return has_more;
  }
  int64_t first = 0, last = 0, step = 0;
  const int has_more = __kmpc_dispatch_next_8(&firabi_loop, thread, &is_last, &first, &last, &step);
  share->first = first;
  share->last = last;
  return has_more;
}

/* Lets the next iteration of an `ordered` loop have its turn. */
void firabi_end_turn(int32_t thread, const struct share *share) {
  if (firabi_is_short(share->trips)) {
    __kmpc_dispatch_fini_4(&firabi_loop, thread);
  } else {
    __kmpc_dispatch_fini_8(&firabi_loop, thread);
  }
}
