void widen(const float *elements, int count, const float *limit);

void with_constant(const float *elements, int count) {
  static const float limit = 2;
  widen(elements, count, &limit);
}
