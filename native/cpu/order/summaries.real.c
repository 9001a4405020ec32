// Quantiles and histograms.
#include "cpu/kernel.h"
#include "math/quantile.h"

static void quantiles_chunk(const void *job, accel_chunk chunk) {
  const accel_quantiles_args *args = job;
  const real *sorted = accel_array_data(args->sorted);
  const accum *fractions = accel_array_data(args->fractions);
  real *values = accel_array_data(args->values);
  for (i64 i = chunk.begin; i < chunk.end; i++)
    values[i] = quantile_of(sorted + i % args->rows * args->n, args->n, fractions[i / args->rows],
                            (int)args->method, args->skip_nan);
}

CPU_OP(quantiles) {
  if (args->fractions->dtype != ACCEL_F64)
    return accel_fail(ACCEL_INVALID, "quantiles: fractions must be f64");
  return accel_parallel_for(args->m * args->rows, STREAM_CHUNK / 16, 0, quantiles_chunk, args);
}

typedef struct {
  const accel_histogram_args *args;
  accum *totals; // a row of bins for each chunk; counts are exact up to 2^53
} histogram_job;

static void histogram_chunk(const void *data, accel_chunk chunk) {
  const histogram_job *job = data;
  const real *x = accel_array_data(job->args->x), *edges = accel_array_data(job->args->edges);
  const real *weights = accel_optional_data(job->args->weights);
  i64 bins = job->args->bins;
  accum *restrict totals = chunk.scratch; // away from the cache lines of other chunks
  real scale = (real)bins / (edges[bins] - edges[0]);
  memset(totals, 0, (size_t)bins * sizeof *totals);
  for (i64 i = chunk.begin; i < chunk.end; i++) {
    i64 bin = bin_of(x[i], edges, bins, scale);
    if (bin >= 0) totals[bin] += weights ? weights[i] : 1;
  }
  memcpy(job->totals + chunk.index * bins, totals, (size_t)bins * sizeof *totals);
}

CPU_OP(histogram) {
  i64 bins = args->bins;
  if (args->edge_count != bins + 1)
    return accel_fail(ACCEL_INVALID, "histogram: there must be one more edge than bins");
  i64 size = accel_chunk_size(args->n, accel_max(STREAM_CHUNK, 8 * bins), MAX_PARTIALS);
  i64 chunks = accel_divide_up(args->n, size);
  ACCEL_SCOPED_ARRAY(totals);
  ACCEL_TRY(accel_vector_new(accel_cpu(), ACCEL_F64, chunks * bins, &totals));
  histogram_job job = {args, accel_array_data(&totals)};
  ACCEL_TRY(accel_parallel_for(args->n, size, bins * (i64)sizeof(accum), histogram_chunk, &job));
  for (i64 bin = 0; bin < bins; bin++) {
    accum total = 0;
    for (i64 chunk = 0; chunk < chunks; chunk++) total += job.totals[chunk * bins + bin];
    store_real(accel_array_data(args->totals), args->totals->dtype, bin, total);
  }
  return ACCEL_OK;
}
