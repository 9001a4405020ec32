// First stages: each leaves a result per group.
#include "gpu/runtime/group.clh"
#include "math/weights.h"

KERNEL void sum_blocks(ARRAY(const real, values), ARRAY(const real, weights), ARRAY(accum, totals),
                       i64 n, i64 block) {
  SEEK(values), SEEK(weights), SEEK(totals);
  LOCAL_STORAGE accum scratch[GROUP_SIZE];
  accum total = 0;
  i64 end = smaller((group_x() + 1) * block, n);
  for (i64 i = group_x() * block + thread_id(); i < end; i += GROUP_SIZE)
    total += weighted(values, weights, i);
  total = group_reduce(REDUCE_SUM, total, scratch);
  if (thread_id() == 0) totals[group_x()] = total;
}

KERNEL void value_range(ARRAY(const real, values), ARRAY(accum, extremes), ARRAY(i64, positions),
                        i64 n) {
  SEEK(values), SEEK(extremes), SEEK(positions);
  LOCAL_STORAGE accum scratch[GROUP_SIZE];
  LOCAL_STORAGE i64 position_scratch[GROUP_SIZE];
  real lowest = (real)INFINITY, highest = -(real)INFINITY;
  i64 first_bad = I64_MAX;
  FOR_EACH(i, n) {
    lowest = fmin(lowest, values[i]);
    highest = fmax(highest, values[i]);
    if (!isfinite(values[i])) first_bad = smaller(first_bad, i);
  }
  accum group_lowest = group_reduce(REDUCE_MIN, lowest, scratch);
  accum group_highest = group_reduce(REDUCE_MAX, highest, scratch);
  first_bad = group_first(first_bad, position_scratch);
  if (thread_id() != 0) return;
  extremes[2 * group_x()] = group_lowest;
  extremes[2 * group_x() + 1] = group_highest;
  positions[group_x()] = first_bad;
}

KERNEL void largest_positive(ARRAY(const real, values), ARRAY(const real, weights),
                             ARRAY(accum, extremes), ARRAY(i64, positions), i64 n) {
  SEEK(values), SEEK(weights), SEEK(extremes), SEEK(positions);
  LOCAL_STORAGE accum scratch[GROUP_SIZE];
  LOCAL_STORAGE i64 position_scratch[GROUP_SIZE];
  real largest = 0;
  i64 position = I64_MAX;
  FOR_EACH(i, n) {
    if (values[i] > largest && weight_of(weights, i) > 0) largest = values[i], position = i;
  }
  accum group_largest = group_reduce(REDUCE_MAX, largest, scratch);
  position = group_first(largest == group_largest ? position : I64_MAX, position_scratch);
  if (thread_id() == 0) extremes[group_x()] = group_largest, positions[group_x()] = position;
}
