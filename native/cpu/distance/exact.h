// The distance between two rows, from their differences in f64. Every distance that the CPU reports
// or ranks by comes from here, so it cannot depend on the batch that a row was in.
#pragma once

#include "cpu/simd.h"
#include "math/distance.h"

static inline accum squared_distance(const real *a, const real *b, i64 d) {
  vaccum even = {0}, odd = {0};
  i64 f = 0;
  for (; f + 2 * WIDE_LANES <= d; f += 2 * WIDE_LANES) {
    vaccum first = vload_widened(a + f) - vload_widened(b + f);
    vaccum second = vload_widened(a + f + WIDE_LANES) - vload_widened(b + f + WIDE_LANES);
    even += first * first;
    odd += second * second;
  }
  accum total = vsum_accum(even + odd);
  for (; f < d; f++) total = fold_difference(FOLD_SQUARES, total, (accum)a[f] - b[f], 0, 0);
  return total;
}

ALWAYS_INLINE accum fold_rows(int fold, const real *a, const real *b, i64 d, accum p, accum scale) {
  accum total = 0;
  for (i64 f = 0; f < d; f++) total = fold_difference(fold, total, (accum)a[f] - b[f], p, scale);
  return total;
}

static inline real exact_distance(int metric, accum p, const real *a, const real *b, i64 d) {
  if (metric_first_fold(metric) == FOLD_SQUARES)
    return finish_distance(metric, squared_distance(a, b, d), p, 1);
  if (metric == METRIC_MANHATTAN) return (real)fold_rows(FOLD_ABSOLUTE, a, b, d, p, 1);
  accum largest = fold_rows(FOLD_LARGEST, a, b, d, p, 1);
  if (metric == METRIC_CHEBYSHEV) return (real)largest;
  accum scale = minkowski_scale(largest, p);
  return finish_distance(metric, fold_rows(FOLD_POWERS, a, b, d, p, scale), p, scale);
}
