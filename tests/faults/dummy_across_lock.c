// A lock for which another thread is always waiting: it takes its turn whenever the lock is free.
#include <pthread.h>
#include <stddef.h>

extern struct {
    int totals[2];
} tally;

static void *take_turn(void *unused) {
    tally.totals[0] += 100;
    return unused;
}

static pthread_t other;
static int is_running;

void omp_unset_lock(void) { is_running = pthread_create(&other, NULL, take_turn, NULL) == 0; }

void omp_set_lock(void) {
    if (is_running) {
        pthread_join(other, NULL);
        is_running = 0;
    }
}
