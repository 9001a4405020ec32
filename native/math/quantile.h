// Reading a quantile off sorted values, and finding a value's bin.
#pragma once

#include "math/portable.h"

#define QUANTILE_WORDS "linear lower higher nearest midpoint"
enum { QUANTILE_LINEAR, QUANTILE_LOWER, QUANTILE_HIGHER, QUANTILE_NEAREST, QUANTILE_MIDPOINT };

#ifdef REAL_BITS

FUNCTION i64 count_before_nan(GLOBAL const real *sorted, i64 n) {
  i64 low = 0;
  for (i64 left = n; left > 0; left /= 2)
    if (!isnan(sorted[low + left / 2])) low += left - left / 2;
  return low;
}

FUNCTION real quantile_of(GLOBAL const real *sorted, i64 n, accum fraction, int method,
                          bool skip_nan) {
  i64 count = count_before_nan(sorted, n);
  if (count == 0 || (count < n && !skip_nan) || !(fraction >= 0 && fraction <= 1)) return (real)NAN;
  accum place = fma(fraction, (accum)(count - 1), (accum)0); // rounded before anything is taken off
  if (method == QUANTILE_LOWER) place = floor(place);
  if (method == QUANTILE_HIGHER) place = ceil(place);
  if (method == QUANTILE_NEAREST) place = rint(place);
  i64 below = (i64)place;
  if (below >= count - 1) return sorted[count - 1];
  accum a = sorted[below], b = sorted[below + 1], share = place - (accum)below;
  if (share == 0 || a == b) return (real)a;
  if (method == QUANTILE_MIDPOINT) share = ACCUM(0.5);
  if (!isfinite(b - a)) return (real)(a * (1 - share) + b * share);
  return (real)(share < ACCUM(0.5) ? a + (b - a) * share : b - (b - a) * (1 - share));
}

// The bin from 0, or -1. `scale` is bins over the edges' span: even edges need no search.
FUNCTION i64 bin_of(real value, GLOBAL const real *edges, i64 bins, real scale) {
  if (!(value >= edges[0] && value <= edges[bins])) return -1;
  real guess = (value - edges[0]) * scale;
  i64 low = guess >= 0 && guess < (real)(bins - 1) ? (i64)guess : bins - 1;
  if (edges[low] <= value && value < edges[low + 1]) return low;
  low = 0;
  for (i64 left = bins - 1; left > 0; left /= 2)
    if (edges[low + 1 + left / 2] <= value) low += left - left / 2;
  return low;
}

#endif
