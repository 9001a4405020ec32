#include "gpu/sparse/shape.h"
#include "math/sparse.h"

// The threads of a row read the same entry, and then adjacent elements of x.
KERNEL void sparse_product(ARRAY(const i64, starts), ARRAY(const i32, columns),
                           ARRAY(const real, weights), ARRAY(const real, x),
                           ARRAY(const real, earlier), ARRAY(real, product), i64 n, i64 e, i64 m,
                           i64 width, real scale, real shift, real carry) {
  SEEK(starts), SEEK(columns), SEEK(weights), SEEK(x), SEEK(earlier), SEEK(product);
  FOR_EACH(cell, n * width) {
    entry_span span = entries_of(starts, cell / width, e);
    i64 column = cell % width;
    real sum = 0;
    for (i64 at = span.first; at < span.end; at++)
      sum += weights[at] * x[column_of(columns[at], m) * width + column];
    sum *= scale;
    if (shift != 0) sum += shift * x[cell];
    product[cell] = earlier ? sum + carry * earlier[cell] : sum;
  }
}

KERNEL void sparse_peaks(ARRAY(const i64, starts), ARRAY(const real, weights), ARRAY(real, peaks),
                         i64 n, i64 e) {
  SEEK(starts), SEEK(weights), SEEK(peaks);
  FOR_EACH(row, n) peaks[row] = peak_of(weights, entries_of(starts, row, e));
}

// Hangs each root under the highest one that its tree touches. `parents` starts equal to `roots`.
KERNEL void sparse_hook(ARRAY(const i64, starts), ARRAY(const i32, columns),
                        ARRAY(const real, weights), ARRAY(const i32, roots), ARRAY(i32, parents),
                        ARRAY(i32, changed), i64 n, i64 e) {
  SEEK(starts), SEEK(columns), SEEK(weights), SEEK(roots), SEEK(parents), SEEK(changed);
  FOR_EACH(row, n) {
    entry_span span = entries_of(starts, row, e);
    i32 own = roots[row];
    bool hooked = false;
    for (i64 at = span.first; at < span.end; at++) {
      i32 other = weights[at] > 0 ? roots[column_of(columns[at], n)] : own;
      if (other == own) continue;
      atomic_max(parents + min(own, other) - 1, max(own, other));
      hooked = true;
    }
    if (hooked) atomic_or(changed, 1);
  }
}

// Without `parents`, each row is its own root.
KERNEL void sparse_climb(ARRAY(const i32, parents), ARRAY(i32, ancestors), i64 n) {
  SEEK(parents), SEEK(ancestors);
  FOR_EACH(row, n) {
    i32 reached = (i32)row + 1;
    for (int step = 0; parents && step < CLIMB_STEPS; step++) reached = parents[reached - 1];
    ancestors[row] = reached;
  }
}
