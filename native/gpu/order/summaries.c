// Quantiles and histograms.
#include "gpu/runtime/launch.h"

enum { MOST_COPIES = 64, MOST_COUNTERS = 1 << 20 };

static gpu_kernel kernel(const char *name, const accel_array *values) {
  return (gpu_kernel){"order/summaries", name, values->dtype};
}

GPU_OP(quantiles) {
  if (args->fractions->dtype != gpu_accum_type(gpu))
    return accel_fail(ACCEL_INVALID, "quantiles: fractions must be of the widest floating type");
  return GPU_LAUNCH(gpu, kernel("read_quantiles", args->sorted), grid_over(args->m * args->rows),
                    ARRAY_ARG(args->sorted), ARRAY_ARG(args->fractions), ARRAY_ARG(args->values),
                    INTEGER_ARG(args->rows), INTEGER_ARG(args->n), INTEGER_ARG(args->m),
                    INTEGER_ARG(args->method), INTEGER_ARG(args->skip_nan));
}

GPU_OP(histogram) {
  int64_t bins = args->bins, groups = accel_min(grid_over(args->n).groups[0], FULL_GRID);
  if (args->edge_count != bins + 1)
    return accel_fail(ACCEL_INVALID, "histogram: there must be one more edge than bins");
  int64_t copies = accel_max(accel_min(accel_min(groups, MOST_COPIES), MOST_COUNTERS / bins),
                             args->n / (1 << 30) + 1);
  ACCEL_SCOPED_ARRAY(table);
  ACCEL_TRY(accel_vector_new(&gpu->device, args->weights ? gpu_accum_type(gpu) : ACCEL_I32,
                             copies * bins, &table));
  const accel_array *counts = args->weights ? NULL : &table, *sums = args->weights ? &table : NULL;
  ACCEL_TRY(gpu_zero(gpu, &table));
  ACCEL_TRY(GPU_LAUNCH(gpu, kernel("fill_bins", args->x), grid_of(groups, 1, 1), ARRAY_ARG(args->x),
                       ARRAY_ARG(args->edges), ARRAY_ARG(args->weights), ARRAY_ARG(counts),
                       ARRAY_ARG(sums), INTEGER_ARG(args->n), INTEGER_ARG(bins),
                       INTEGER_ARG(copies)));
  return GPU_LAUNCH(gpu, kernel("total_bins", args->x), grid_over(bins), ARRAY_ARG(counts),
                    ARRAY_ARG(sums), ARRAY_ARG(args->totals), INTEGER_ARG(args->totals->dtype),
                    INTEGER_ARG(bins), INTEGER_ARG(copies));
}
