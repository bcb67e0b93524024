/* The C side of `with_c.f90`. */

#ifdef __x86_64__
typedef __float128 quad;
typedef _Complex float __attribute__((mode(TC))) complex_quad;
#else
typedef long double quad;
typedef _Complex long double complex_quad;
#endif

struct single {
  quad x;
};

struct mixed {
  char tag;
  quad x;
  complex_quad z;
};

quad fortran_sum(int n, quad a, double b, quad c, quad d, quad e, quad f, quad g, quad h, quad i, quad j);
complex_quad fortran_scale(complex_quad z, quad x);
struct single fortran_single(struct single s);
struct mixed fortran_mixed(struct mixed m);

/* Each of these changes its arguments, hands them to Fortran, and changes the result. */

quad c_sum(int n, quad a, double b, quad c, quad d, quad e, quad f, quad g, quad h, quad i, quad j) {
  return -fortran_sum(n, 2 * a, b, c, d, e, f, g, h, i, 2 * j);
}

complex_quad c_scale(complex_quad z, quad x) { return -fortran_scale(2 * z, 4 * x); }

struct single c_single(struct single s) {
  s.x *= 2;
  return (struct single){-fortran_single(s).x};
}

struct mixed c_mixed(struct mixed m) {
  m.x *= 2;
  m = fortran_mixed(m);
  m.z = -m.z;
  return m;
}

long double c_long_double_third(long double x) { return x / 3; }
