// Sample weights are optional everywhere: without them each row weighs 1.
#pragma once

#include "math/portable.h"

#ifdef REAL_BITS

FUNCTION accum weight_of(GLOBAL const real *weights, i64 at) {
  return weights ? (accum)weights[at] : 1;
}

FUNCTION accum weighted(GLOBAL const real *values, GLOBAL const real *weights, i64 at) {
  return (accum)values[at] * weight_of(weights, at);
}

#endif
