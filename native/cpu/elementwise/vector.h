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

// clang-format off
#define VECTOR_FUNCTIONS(X) \
  X(exp, SLEEF(exp, u10)(a)) X(exp2, SLEEF(exp2, u10)(a)) X(expm1, SLEEF(expm1, u10)(a)) \
  X(log, SLEEF(log, u10)(a)) X(log2, SLEEF(log2, u10)(a)) X(log10, SLEEF(log10, u10)(a)) \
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
