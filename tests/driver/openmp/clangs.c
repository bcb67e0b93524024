extern int counter_;
#pragma omp threadprivate(counter_)

void clangs_loop_(int *total, int *trips) {
#pragma omp for schedule(guided) nowait
  for (int i = 0; i < 6000; ++i) {
#pragma omp critical(tally)
    ++*total;
    ++counter_;
    ++*trips;
  }
}
