// The metrics: how differences fold into a total, and how the total becomes a distance.
#pragma once

#include "math/portable.h"

#define METRIC_NAMES "euclidean sqeuclidean half_sqeuclidean manhattan chebyshev minkowski"

enum {
  METRIC_EUCLIDEAN,
  METRIC_SQEUCLIDEAN,
  METRIC_HALF_SQEUCLIDEAN,
  METRIC_MANHATTAN,
  METRIC_CHEBYSHEV,
  METRIC_MINKOWSKI
};

enum { FOLD_SQUARES, FOLD_ABSOLUTE, FOLD_LARGEST, FOLD_POWERS };

// Minkowski takes two passes: the largest difference, which gives a scale, and then the powers.
FUNCTION int metric_first_fold(int metric) {
  if (metric <= METRIC_HALF_SQEUCLIDEAN) return FOLD_SQUARES;
  return metric == METRIC_MANHATTAN ? FOLD_ABSOLUTE : FOLD_LARGEST;
}

#ifdef REAL_BITS

// The CPU totals in f64. A card totals in the element type, since its f64 may be 64 times slower.
#ifdef ACCEL_KERNEL
typedef real total_t;
#else
typedef accum total_t;
#endif

// Whole exponents multiply, so that equal distances between integers come out equal.
FUNCTION total_t minkowski_power(total_t base, total_t p) {
  if (p > 64 || p != floor(p)) return pow(base, p);
  total_t power = 1;
  for (int bits = (int)p; bits > 0; bits >>= 1) {
    if (bits & 1) power *= base;
    base *= base;
  }
  return power;
}

// What differences are divided by, so that their powers neither overflow nor vanish. A power of two
// rounds nothing, but past p = 64 only the largest difference itself is near enough.
FUNCTION total_t minkowski_scale(total_t largest, total_t p) {
  if (largest == 0) return 1;
  return p > 64 ? largest : ldexp((total_t)1, ilogb(largest));
}

FUNCTION total_t fold_difference(int fold, total_t total, total_t difference, total_t p,
                                 total_t scale) {
  if (fold == FOLD_SQUARES) return total + difference * difference;
  total_t size = fabs(difference);
  if (fold == FOLD_ABSOLUTE) return total + size;
  if (fold == FOLD_LARGEST) return size > total ? size : total;
  return total + minkowski_power(size / scale, p);
}

FUNCTION real finish_distance(int metric, total_t total, total_t p, total_t scale) {
  if (metric == METRIC_EUCLIDEAN) return (real)sqrt(total);
  if (metric == METRIC_HALF_SQEUCLIDEAN) return (real)(total / 2);
  if (metric != METRIC_MINKOWSKI) return (real)total;
  // Undoing the scale before the root, where that is safe, keeps equal totals equal.
  total_t plain = p > 64 ? 0 : total * minkowski_power(scale, p);
  if (plain > (total_t)REAL_TINY && isfinite(plain)) return (real)pow(plain, 1 / p);
  return (real)(scale * pow(total, 1 / p));
}

// Dividing by the largest element first keeps the squares in range, and makes a row and its exact
// multiples come out identical.
typedef struct {
  total_t largest, length;
} unit_scale;

FUNCTION unit_scale unit_scale_of(GLOBAL const real *row, i64 d) {
  total_t largest = 0, squares = 0;
  for (i64 f = 0; f < d; f++) largest = fold_difference(FOLD_LARGEST, largest, row[f], 0, 0);
  for (i64 f = 0; f < d && largest > 0; f++)
    squares = fold_difference(FOLD_SQUARES, squares, row[f] / largest, 0, 0);
  unit_scale scale = {largest, sqrt(squares)};
  return scale;
}

FUNCTION real unit_element(GLOBAL const real *row, i64 d, unit_scale scale, i64 f) {
  if (scale.largest == 0) return f == d ? 1 : 0;
  return f < d ? (real)(row[f] / scale.largest / scale.length) : 0;
}

#endif
