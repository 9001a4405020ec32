#include "math/sparse.h"
#include "cpu/simd.h"

enum { STRIP = 8, STRIP_VECTORS = STRIP / LANES };

typedef struct {
  const i32 *columns;
  const real *weights, *x;
  i64 m, width;
} product_terms;

// Entries go to two sums in turn, so that one need not wait for the other.
ALWAYS_INLINE void sum_strip(product_terms terms, entry_span span, i64 left, real *sums) {
  vreal halves[2][STRIP_VECTORS] = {{{0}}};
  for (i64 at = span.first; at < span.end; at += 2) {
    UNROLLED for (int half = 0; half < 2; half++) {
      if (at + half == span.end) break;
      const real *from =
          terms.x + column_of(terms.columns[at + half], terms.m) * terms.width + left;
      UNROLLED for (i64 v = 0; v < STRIP_VECTORS; v++) halves[half][v] +=
          vload(from + v * LANES) * terms.weights[at + half];
    }
  }
  UNROLLED for (i64 v = 0; v < STRIP_VECTORS; v++)
      vstore(sums + v * LANES, halves[0][v] + halves[1][v]);
}

ALWAYS_INLINE real sum_column(product_terms terms, entry_span span, i64 column) {
  real sum = 0;
  for (i64 at = span.first; at < span.end; at++)
    sum +=
        terms.weights[at] * terms.x[column_of(terms.columns[at], terms.m) * terms.width + column];
  return sum;
}

static void product_chunk(const void *job, accel_chunk chunk) {
  const accel_sparse_product_args *args = job;
  product_terms terms = {accel_array_data(args->columns), accel_array_data(args->weights),
                         accel_array_data(args->x), args->m, args->width};
  const real *earlier = accel_optional_data(args->earlier);
  const i64 *starts = accel_array_data(args->starts);
  real *product = accel_array_data(args->product);
  for (i64 row = chunk.begin; row < chunk.end; row++) {
    entry_span span = entries_of(starts, row, args->e);
    real *sums = product + row * terms.width;
    i64 column = 0;
    for (; column + STRIP <= terms.width; column += STRIP)
      sum_strip(terms, span, column, sums + column);
    for (; column < terms.width; column++) sums[column] = sum_column(terms, span, column);
  }
  real scale = (real)args->scale, shift = (real)args->shift, carry = (real)args->carry;
  i64 first = chunk.begin * terms.width, end = chunk.end * terms.width;
  for (i64 at = first; at < end; at++) product[at] *= scale;
  if (shift != 0)
    for (i64 at = first; at < end; at++) product[at] += shift * terms.x[at];
  if (earlier)
    for (i64 at = first; at < end; at++) product[at] += carry * earlier[at];
}

static i64 chunk_rows(i64 n, i64 entries, i64 width) {
  return rows_per_chunk((entries / accel_max(n, 1) + 1) * width);
}

CPU_OP(sparse_product) {
  if (!sparse_fits(args->bounds, args->n) || (args->shift != 0 && args->m != args->n))
    return accel_fail(ACCEL_INVALID, "sparse_product: its arrays do not go together");
  return accel_parallel_for(args->n, chunk_rows(args->n, args->e, args->width), 0, product_chunk,
                            args);
}

static void peaks_chunk(const void *job, accel_chunk chunk) {
  const accel_sparse_peaks_args *args = job;
  real *peaks = accel_array_data(args->peaks);
  for (i64 row = chunk.begin; row < chunk.end; row++)
    peaks[row] = peak_of(accel_array_data(args->weights),
                         entries_of(accel_array_data(args->starts), row, args->e));
}

CPU_OP(sparse_peaks) {
  if (!sparse_fits(args->bounds, args->n))
    return accel_fail(ACCEL_INVALID, "sparse_peaks: its arrays do not go together");
  return accel_parallel_for(args->n, chunk_rows(args->n, args->e, 1), 0, peaks_chunk, args);
}

// Halves the path on the way.
static i32 root_of(i32 *parents, i32 row) {
  while (parents[row] != row) {
    parents[row] = parents[parents[row]];
    row = parents[row];
  }
  return row;
}

// One pass of union-find, which is too short to share among threads.
CPU_OP(sparse_components) {
  if (!sparse_fits(args->bounds, args->n))
    return accel_fail(ACCEL_INVALID, "sparse_components: its arrays do not go together");
  const i32 *columns = accel_array_data(args->columns);
  const real *weights = accel_array_data(args->weights);
  i32 *parents = accel_array_data(args->roots), n = (i32)args->n;
  for (i32 row = 0; row < n; row++) parents[row] = row;
  for (i32 row = 0; row < n; row++) {
    entry_span span = entries_of(accel_array_data(args->starts), row, args->e);
    i32 own = root_of(parents, row);
    for (i64 at = span.first; at < span.end; at++) {
      i32 other = weights[at] > 0 ? root_of(parents, (i32)column_of(columns[at], n)) : own;
      i32 higher = other > own ? other : own;
      parents[own] = parents[other] = higher;
      own = higher;
    }
  }
  // A parent comes after its child, so it already holds its root, from 1.
  for (i32 row = n - 1; row >= 0; row--)
    parents[row] = parents[row] == row ? row + 1 : parents[parents[row]];
  return ACCEL_OK;
}
