struct mixed { int count; double weight; };
long totals[2] = {1, 2};

double weigh(const struct mixed *m, float scale) { return m->weight * scale; }
int count_(int *n) { return *n; }
