// What is worked out for each row once the clusters are known.
#include "core/interrupt.h"
#include "cpu/distance/exact.h"
#include "math/hierarchy.h"

enum { MEDOID_CHUNK = 64 };

static void place_chunk(const void *job, accel_chunk chunk) {
  const accel_hierarchy_place_args *args = job;
  fitted_hierarchy fit = {.cores = accel_array_data(args->cores),
                          .lambdas = accel_array_data(args->lambdas),
                          .births = accel_array_data(args->births),
                          .peaks = accel_array_data(args->peaks),
                          .homes = accel_array_data(args->homes),
                          .parents = accel_array_data(args->parents),
                          .labels = accel_array_data(args->cluster_labels),
                          .n = args->n,
                          .clusters = args->clusters,
                          .k = args->k,
                          .core_rank = accel_min(args->core_rank, args->k),
                          .alpha = (real)args->alpha,
                          .least_lambda = (real)args->least_lambda};
  const real *distances = accel_array_data(args->near_distances);
  const i64 *nearest = accel_array_data(args->near_rows);
  for (i64 row = chunk.begin; row < chunk.end; row++) {
    membership found = place_row(fit, distances + row * args->k, nearest + row * args->k);
    ((i64 *)accel_array_data(args->labels))[row] = found.label;
    ((real *)accel_array_data(args->strengths))[row] = found.strength;
  }
}

CPU_OP(hierarchy_place) {
  return accel_parallel_for(args->m, rows_per_chunk(args->k), 0, place_chunk, args);
}

static void cost_chunk(const void *job, accel_chunk chunk) {
  const accel_medoid_costs_args *args = job;
  const real *x = accel_array_data(args->x), *weights = accel_array_data(args->weights);
  const i64 *firsts = accel_array_data(args->firsts), *ends = accel_array_data(args->ends);
  i64 d = args->d;
  for (i64 row = chunk.begin; row < chunk.end && !accel_interrupted(); row++) {
    accum cost = 0;
    i64 end = accel_clamp(ends[row], 1, args->n + 1) - 1;
    for (i64 other = accel_max(firsts[row], 1) - 1; other < end; other++)
      cost += (accum)weights[other] *
              exact_distance((int)args->metric, args->p, x + row * d, x + other * d, d);
    ((real *)accel_array_data(args->costs))[row] = (real)cost;
  }
}

CPU_OP(medoid_costs) {
  return accel_parallel_for(args->n, MEDOID_CHUNK, 0, cost_chunk, args);
}
