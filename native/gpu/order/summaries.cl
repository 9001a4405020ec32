#include "gpu/order/shape.h"
#include "gpu/runtime/atomics.clh"
#include "math/element.h"
#include "math/quantile.h"

KERNEL void read_quantiles(ARRAY(const real, sorted), ARRAY(const accum, fractions),
                           ARRAY(real, values), i64 rows, i64 n, i64 m, i64 method, i64 skip_nan) {
  SEEK(sorted), SEEK(fractions), SEEK(values);
  FOR_EACH(i, m * rows) {
    values[i] =
        quantile_of(sorted + i % rows * n, n, fractions[i / rows], (int)method, skip_nan != 0);
  }
}

// Groups spread over `copies` of the bins, so that fewer wait for one counter, and none overflows.
KERNEL void fill_bins(ARRAY(const real, x), ARRAY(const real, edges), ARRAY(const real, weights),
                      ARRAY(u32, counts), ARRAY(accum, sums), i64 n, i64 bins, i64 copies) {
  SEEK(x), SEEK(edges), SEEK(weights), SEEK(counts), SEEK(sums);
  LOCAL_STORAGE u32 nearby[LOCAL_BINS];
  int near_bins = !weights && bins <= LOCAL_BINS ? (int)bins : 0;
  i64 copy = group_x() % copies * bins;
  real scale = (real)bins / (edges[bins] - edges[0]);
  for (int bin = thread_id(); bin < near_bins; bin += GROUP_SIZE) nearby[bin] = 0;
  group_barrier();
  FOR_EACH(i, n) {
    i64 bin = bin_of(x[i], edges, bins, scale);
    if (bin < 0) continue;
    if (weights)
      atomic_add_accum(sums + copy + bin, (accum)weights[i]);
    else if (near_bins)
      atomic_add(nearby + bin, 1U);
    else
      atomic_add(counts + copy + bin, 1U);
  }
  group_barrier();
  for (int bin = thread_id(); bin < near_bins; bin += GROUP_SIZE)
    if (nearby[bin]) atomic_add(counts + copy + bin, nearby[bin]);
}

KERNEL void total_bins(ARRAY(const u32, counts), ARRAY(const accum, sums), ARRAY(u8, totals),
                       i64 type, i64 bins, i64 copies) {
  SEEK(counts), SEEK(sums), SEEK(totals);
  FOR_EACH(bin, bins) {
    accum sum = 0;
    i64 count = 0;
    for (i64 at = bin; at < copies * bins; at += bins) {
      if (sums) sum += sums[at];
      if (counts) count += counts[at];
    }
    if (sums) store_real(totals, (int)type, bin, sum);
    if (counts) store_integer(totals, (int)type, bin, count);
  }
}
