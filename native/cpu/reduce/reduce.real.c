#include "cpu/reduce/sums.h"

typedef struct {
  i64 first_bad;
  real lowest, highest;
} range;

typedef struct {
  const real *values;
  range *partials;
} range_job;

static void range_chunk(const void *data, accel_chunk chunk) {
  const range_job *job = data;
  vreal lowest = vsplat((real)INFINITY), highest = -lowest;
  vint unordered = {0};
  i64 i = chunk.begin;
  for (; i + LANES <= chunk.end; i += LANES) {
    vreal value = vload(job->values + i);
    lowest = vmin(lowest, value);
    highest = vmax(highest, value);
    unordered |= ~(vint)(vabs(value) < (real)INFINITY);
  }
  range found = {0, (real)INFINITY, -(real)INFINITY};
  for (int lane = 0; lane < LANES; lane++) {
    found.lowest = fmin(found.lowest, lowest[lane]);
    found.highest = fmax(found.highest, highest[lane]);
  }
  if (vbits(unordered)) i = chunk.begin; // go back for the position
  for (; i < chunk.end && !found.first_bad; i++) {
    if (!isfinite(job->values[i])) found.first_bad = i + 1;
    found.lowest = fmin(found.lowest, job->values[i]);
    found.highest = fmax(found.highest, job->values[i]);
  }
  job->partials[chunk.index] = found;
}

CPU_OP(value_range) {
  range partials[MAX_PARTIALS];
  range_job job = {accel_array_data(args->values), partials};
  i64 n = accel_array_size(args->values), size = accel_chunk_size(n, STREAM_CHUNK, MAX_PARTIALS);
  ACCEL_TRY(accel_parallel_for(n, size, 0, range_chunk, &job));
  *args->first_bad = 0;
  *args->lowest = INFINITY;
  *args->highest = -INFINITY;
  for (i64 chunk = 0; chunk < accel_divide_up(n, size) && !*args->first_bad; chunk++) {
    *args->first_bad = partials[chunk].first_bad;
    *args->lowest = fmin(*args->lowest, partials[chunk].lowest);
    *args->highest = fmax(*args->highest, partials[chunk].highest);
  }
  return ACCEL_OK;
}

CPU_OP(weighted_sum) {
  accum totals[MAX_PARTIALS];
  block_sums sums;
  ACCEL_TRY(sum_blocks(args->values, args->weights, totals, &sums));
  *args->sum = 0;
  for (i64 block = 0; block < sums.blocks; block++) *args->sum += totals[block];
  return ACCEL_OK;
}

CPU_OP(largest_positive) {
  const real *values = accel_array_data(args->values),
             *weights = accel_optional_data(args->weights);
  real largest = 0;
  *args->position = 0;
  for (i64 i = 0; i < args->n; i++) {
    if (!(values[i] > largest && weight_of(weights, i) > 0)) continue;
    largest = values[i];
    *args->position = i + 1;
  }
  return ACCEL_OK;
}
