// The functions that SLEEF does a vector at a time. It is not used for those, such as asinh, that
// it gives up on before the end of the type's range.
#pragma once

#include "cpu/elementwise/blocks.h"
#include "cpu/simd.h"
#include "math/functions.h"

#include <sleef.h>

// `bound` is the error: u10 is one unit in the last place.
#if defined(__AVX2__) && REAL_BITS == 32
#define SLEEF(name, bound) Sleef_##name##f8_##bound##avx2
#elif defined(__AVX2__)
#define SLEEF(name, bound) Sleef_##name##d4_##bound##avx2
#elif REAL_BITS == 32
#define SLEEF(name, bound) Sleef_##name##f4_##bound
#else
#define SLEEF(name, bound) Sleef_##name##d2_##bound
#endif

#if REAL_BITS == 32
enum { FRACTION_BITS = 23, LOG_TERMS = 4 };
#define LN2_LEADING 0x1.62e4p-1f
#define LN2_REST 0x1.7f7d1cp-20f
#else
enum { FRACTION_BITS = 52, LOG_TERMS = 10 };
#define LN2_LEADING 0x1.62e42fefa3p-1
#define LN2_REST 0x1.3de6af278ece6p-42
#endif

// Within one unit in the last place, at a third of the cost of SLEEF's, which does the odd cases.
// With x = 2^k (1 + f) and s = f / (2 + f), log(1 + f) = 2 atanh(s), a short series in s.
ALWAYS_INLINE vreal vlog(vreal x) {
  vint ordinary = (vint)(x >= REAL_TINY) & (vint)(x < (real)INFINITY);
  vword one = (vword)vsplat(1), lift = one - (vword)vsplat((real)M_SQRT1_2);
  vword exponent = ((vword)x + lift) >> FRACTION_BITS;
  vreal f = (vreal)((vword)x - (exponent << FRACTION_BITS) + one) - 1;
  vreal unit = vsplat(1 / REAL_EPSILON); // its low bits count in ones
  vreal k = (vreal)(exponent | (vword)unit) - (vreal)(one >> FRACTION_BITS | (vword)unit);
  vreal s = f / (2 + f), z = s * s, half_square = f * f * (real)0.5, odd = {0}, even = {0};
  UNROLLED for (int n = LOG_TERMS; n > 0; n -= 2) { // two chains, each half as long
    even = n == LOG_TERMS ? vsplat((real)(2.0 / (2 * n + 1)))
                          : even * (z * z) + (real)(2.0 / (2 * n + 1));
    odd = n == LOG_TERMS ? vsplat((real)(2.0 / (2 * n - 1)))
                         : odd * (z * z) + (real)(2.0 / (2 * n - 1));
  }
  vreal small = s * (half_square + z * (odd + z * even)) + k * LN2_REST;
  vreal result = k * LN2_LEADING + (f - (half_square - small));
  return vbits(~ordinary) ? vselect(ordinary, result, SLEEF(log, u10)(x)) : result;
}

// clang-format off
#define VECTOR_FUNCTIONS(X) \
  X(exp, SLEEF(exp, u10)(a)) X(exp2, SLEEF(exp2, u10)(a)) X(expm1, SLEEF(expm1, u10)(a)) \
  X(log, vlog(a)) X(log2, SLEEF(log2, u10)(a)) X(log10, SLEEF(log10, u10)(a)) \
  X(sin, SLEEF(sin, u10)(a)) X(cos, SLEEF(cos, u10)(a)) X(tan, SLEEF(tan, u10)(a)) \
  X(arcsin, SLEEF(asin, u10)(a)) X(arccos, SLEEF(acos, u10)(a)) X(arctan, SLEEF(atan, u10)(a)) \
  X(tanh, SLEEF(tanh, u10)(a)) X(cbrt, SLEEF(cbrt, u10)(a)) X(erf, SLEEF(erf, u10)(a)) \
  X(power, SLEEF(pow, u10)(a, b)) X(arctan2, SLEEF(atan2, u10)(a, b))
// clang-format on

// The last few elements fill a vector too, so that no result depends on its position.
ALWAYS_INLINE void map_vectors(vreal (*function)(vreal, vreal), real *result, const real *a,
                               const real *b, i64 count) {
  i64 i = 0;
  for (; i + LANES <= count; i += LANES) vstore(result + i, function(vload(a + i), vload(b + i)));
  if (i == count) return;
  size_t left = (size_t)(count - i) * sizeof(real);
  vreal first = vsplat(1), second = vsplat(1);
  memcpy(&first, a + i, left);
  memcpy(&second, b + i, left);
  first = function(first, second);
  memcpy(result + i, &first, left);
}

#define VECTOR_LOOP(name, expression)                                                              \
  ALWAYS_INLINE vreal vector_##name(vreal a, __attribute__((unused)) vreal b) {                    \
    return expression;                                                                             \
  }                                                                                                \
  static void vector_loop_##name(void *result, const void *a, const void *b,                       \
                                 __attribute__((unused)) const void *c, i64 count) {               \
    map_vectors(vector_##name, result, a, b, count);                                               \
  }
VECTOR_FUNCTIONS(VECTOR_LOOP)

static inline map_loop vector_loop_of(i64 function) {
  switch (function) {
#define VECTOR_CASE(name, expression)                                                              \
  case MAP_##name: return vector_loop_##name;
    VECTOR_FUNCTIONS(VECTOR_CASE)
  default: return NULL;
  }
}
