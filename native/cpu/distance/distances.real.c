#include "cpu/distance/exact.h"

static void distances_chunk(const void *job, accel_chunk chunk) {
  const accel_euclidean_distances_args *args = job;
  const real *x = accel_array_data(args->x), *y = accel_array_data(args->y);
  real *distances = accel_array_data(args->distances);
  i64 d = args->d, m = args->m;
  for (i64 i = chunk.begin; i < chunk.end; i++)
    for (i64 j = 0; j < m; j++)
      distances[i * m + j] = exact_distance(METRIC_EUCLIDEAN, 2, x + i * d, y + j * d, d);
}

CPU_OP(euclidean_distances) {
  return accel_parallel_for(args->n, rows_per_chunk(args->m * args->d), 0, distances_chunk, args);
}

static void units_chunk(const void *job, accel_chunk chunk) {
  const accel_unit_rows_args *args = job;
  for (i64 i = chunk.begin; i < chunk.end; i++) {
    const real *row = (const real *)accel_array_data(args->x) + i * args->d;
    real *unit = (real *)accel_array_data(args->units) + i * args->width;
    unit_scale scale = unit_scale_of(row, args->d);
    for (i64 f = 0; f < args->width; f++) unit[f] = unit_element(row, args->d, scale, f);
  }
}

CPU_OP(unit_rows) {
  return accel_parallel_for(args->n, rows_per_chunk(args->d), 0, units_chunk, args);
}
