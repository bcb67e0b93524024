/* The instructions that only compute. Those that PTX lets approximate are exact here. */

#include "stand_in.h"

#include <fenv.h>
#include <math.h>
#include <stdio.h>
#include <stdlib.h>

typedef __int128 wide;

union real {
  uint64_t bits;
  double f64;
  float f32;
};

static double real_of(uint64_t bits, struct type type) {
  union real value = {bits};
  return type.bits == 32 ? value.f32 : value.f64;
}

static uint64_t bits_of(double real, struct type type) {
  union real value = {0};
  if (type.bits == 32) value.f32 = (float)real;
  else value.f64 = real;
  return value.bits;
}

uint64_t extend(uint64_t value, struct type type) {
  int spare = 64 - type.bits;
  return type.kind == 's' ? (uint64_t)((int64_t)(value << spare) >> spare) : value << spare >> spare;
}

static wide integer_of(uint64_t bits, struct type type) {
  return type.kind == 's' ? (wide)(int64_t)extend(bits, type) : (wide)extend(bits, type);
}

static _Noreturn void unknown(const struct instruction *it) {
  (void)fprintf(stderr, "stand-in: operation %d cannot take a %c%d\n", it->operation, it->type.kind, it->type.bits);
  abort();
}

static double saturate(const struct instruction *it, double x) { return HAS(it, sat) ? fmin(fmax(x, 0), 1) : x; }

/* For single precision, rounding a result of double precision again is exact, except after `fma`. */
static double real_result(const struct instruction *it, double x, double y, double z) {
  switch (it->operation) {
  case OP_abs: return fabs(x);
  case OP_add: return x + y;
  case OP_copysign: return copysign(y, x);
  case OP_cos: return cos(x);
  case OP_div: return x / y;
  case OP_ex2: return exp2(x);
  case OP_fma:
  case OP_mad: return it->type.bits == 32 ? fmaf((float)x, (float)y, (float)z) : fma(x, y, z);
  case OP_lg2: return log2(x);
  case OP_max: return HAS(it, NaN) && isunordered(x, y) ? NAN : fmax(x, y);
  case OP_min: return HAS(it, NaN) && isunordered(x, y) ? NAN : fmin(x, y);
  case OP_mul: return x * y;
  case OP_neg: return -x;
  case OP_rcp: return 1 / x;
  case OP_rsqrt: return 1 / sqrt(x);
  case OP_sin: return sin(x);
  case OP_sqrt: return sqrt(x);
  case OP_sub: return x - y;
  default: unknown(it);
  }
}

static uint64_t convert(const struct instruction *it, uint64_t bits) {
  struct type to = it->type, from = it->source;
  if (from.kind != 'f') {
    wide whole = integer_of(bits, from);
    if (to.kind != 'f') return extend((uint64_t)whole, to);
    return bits_of(to.bits == 32 ? (float)(long double)whole : (double)(long double)whole, to);
  }
  double x = real_of(bits, from);
  x = HAS(it, rni) ? nearbyint(x) : HAS(it, rzi) ? trunc(x) : HAS(it, rmi) ? floor(x) : HAS(it, rpi) ? ceil(x) : x;
  if (to.kind == 'f') return bits_of(saturate(it, x), to);
  long double above = ldexpl(1, to.bits - (to.kind == 's')), least = to.kind == 's' ? -above : 0;
  return isnan(x) ? 0 : (uint64_t)(wide)fminl(fmaxl(x, least), above - 1);
}

static bool compare(const struct instruction *it, uint64_t one, uint64_t other) {
  bool is_less = false, is_equal = false, is_unordered = false;
  if (it->type.kind == 'f') {
    double x = real_of(one, it->type), y = real_of(other, it->type);
    is_less = x < y, is_equal = x == y, is_unordered = isunordered(x, y);
  } else {
    wide x = integer_of(one, it->type), y = integer_of(other, it->type);
    is_less = x < y, is_equal = x == y;
  }
  if (is_unordered) return HAS(it, nan) | HAS(it, equ) | HAS(it, neu) | HAS(it, ltu) | HAS(it, leu) | HAS(it, gtu) | HAS(it, geu);
  if (is_equal) return HAS(it, num) | HAS(it, eq) | HAS(it, equ) | HAS(it, le) | HAS(it, leu) | HAS(it, ge) | HAS(it, geu);
  if (HAS(it, num) | HAS(it, ne) | HAS(it, neu)) return true;
  if (is_less) return HAS(it, lt) | HAS(it, ltu) | HAS(it, le) | HAS(it, leu) | HAS(it, lo);
  return HAS(it, gt) | HAS(it, gtu) | HAS(it, ge) | HAS(it, geu) | HAS(it, hi);
}

static uint64_t permute(uint64_t bytes, uint64_t choices) {
  uint64_t result = 0;
  for (int at = 0; at < 4; at++, choices >>= 4) {
    uint64_t byte = bytes >> 8 * (choices & 7) & 255;
    result |= (choices & 8 ? byte / 128 * 255 : byte) << 8 * at;
  }
  return result;
}

static uint64_t sum(const struct instruction *it, wide total, bool *carry) {
  if (HAS(it, cc)) *carry = total >> it->type.bits != 0;
  return (uint64_t)total;
}

static uint64_t integer_result(const struct instruction *it, const uint64_t *in, bool *carry) {
  const int bits = it->type.bits;
  const struct type plain = {'u', it->type.bits};
  const wide x = integer_of(in[0], it->type), y = integer_of(in[1], it->type);
  const uint64_t a = extend(in[0], plain), b = extend(in[1], plain), amount = (uint32_t)in[1];
  switch (it->operation) {
  case OP_add: return sum(it, (wide)a + b, carry);
  case OP_addc: return sum(it, (wide)a + b + *carry, carry);
  case OP_sub: return sum(it, (wide)a - b, carry);
  case OP_subc: return sum(it, (wide)a - b - *carry, carry);
  case OP_mul:
  case OP_mad:
  case OP_madc: {
    uint64_t product = (uint64_t)((unsigned __int128)x * (unsigned __int128)y >> (HAS(it, hi) ? bits : 0));
    if (it->operation == OP_mul || HAS(it, wide)) return product + (it->operation == OP_mul ? 0 : in[2]);
    return sum(it, (wide)extend(product, plain) + extend(in[2], plain) + (it->operation == OP_madc && *carry), carry);
  }
  case OP_div: return y ? (uint64_t)(x / y) : UINT64_MAX;
  case OP_rem: return y ? (uint64_t)(x % y) : UINT64_MAX;
  case OP_abs: return (uint64_t)(x < 0 ? -x : x);
  case OP_neg: return -a;
  case OP_min: return x < y ? a : b;
  case OP_max: return x > y ? a : b;
  case OP_and: return a & b;
  case OP_or: return a | b;
  case OP_xor: return a ^ b;
  case OP_not: return extend(~a, plain);
  case OP_shl: return amount < 64 ? a << amount : 0;
  case OP_shr: return (uint64_t)(x >> (amount < 64 ? amount : 64));
  case OP_shf: {
    uint32_t by = HAS(it, clamp) && (uint32_t)in[2] > 31 ? 32 : in[2] & 31;
    return HAS(it, l) ? (b << 32 | a) << by >> 32 : (b << 32 | a) >> by;
  }
  case OP_popc: return __builtin_popcountll(a);
  case OP_clz: return a ? __builtin_clzll(a) - (64 - bits) : bits;
  case OP_brev: {
    uint64_t reversed = 0;
    for (int at = 0; at < bits; at++) reversed = reversed << 1 | (a >> at & 1);
    return reversed;
  }
  case OP_bfe: return in[2] & 255 ? extend((uint64_t)(x >> (in[1] & 127)), (struct type){it->type.kind, in[2] & 255}) : 0;
  case OP_bfi: {
    uint64_t field = (uint64_t)((((wide)1 << (in[3] & 127)) - 1) << (in[2] & 63));
    return (b & ~field) | (a << (in[2] & 63) & field);
  }
  case OP_prmt: return permute(b << 32 | a, in[2]);
  default: unknown(it);
  }
}

static uint64_t rounded(const struct instruction *it, const uint64_t *in) {
  if (it->operation == OP_cvt) return convert(it, in[0]);
  double result = real_result(it, real_of(in[0], it->type), real_of(in[1], it->type), real_of(in[2], it->type));
  return bits_of(saturate(it, result), it->type);
}

uint64_t compute(const struct instruction *it, const uint64_t *in, bool *carry) {
  if (it->operation == OP_selp) return in[2] & 1 ? in[0] : in[1];
  if (it->operation == OP_setp) return compare(it, in[0], in[1]);
  if (it->operation != OP_cvt && it->type.kind != 'f') return integer_result(it, in, carry);
  if (!(HAS(it, rz) | HAS(it, rm) | HAS(it, rp))) return rounded(it, in);
  fesetround(HAS(it, rz) ? FE_TOWARDZERO : HAS(it, rm) ? FE_DOWNWARD : FE_UPWARD);
  volatile uint64_t result = rounded(it, in);
  fesetround(FE_TONEAREST);
  return result;
}

uint64_t update_atomically(const struct instruction *it, uint64_t old, uint64_t one, uint64_t other) {
  const wide x = integer_of(old, it->type), y = integer_of(one, it->type);
  if (HAS(it, exch)) return one;
  if (HAS(it, cas)) return x == y ? other : old;
  if (HAS(it, inc)) return x >= y ? 0 : old + 1;
  if (HAS(it, dec)) return x == 0 || x > y ? one : old - 1;
  struct instruction plain = {.type = it->type};
  plain.operation = HAS(it, add) ? OP_add : HAS(it, and) ? OP_and : HAS(it, or) ? OP_or : HAS(it, xor) ? OP_xor
                    : HAS(it, min) ? OP_min : OP_max;
  return compute(&plain, (uint64_t[4]){old, one}, NULL);
}
