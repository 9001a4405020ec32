#include "gpu/distance/shape.h"
#include "gpu/kmeans/shape.h"
#include "gpu/runtime/launch.h"

enum { MAX_CHUNKS = 512, MAX_UPDATE_GROUPS = 64 };

static gpu_kernel kernel(const char *name, const accel_array *centers) {
  return (gpu_kernel){"kmeans/lloyd", name, centers->dtype};
}

static accel_status assign(accel_gpu *gpu, const accel_kmeans_assign_args *args,
                           const accel_array *changed) {
  if (args->k > INT32_MAX) return accel_fail(ACCEL_UNSUPPORTED, "too many clusters for a card");
  return GPU_LAUNCH(
      gpu, kernel("kmeans_assign", args->centers), grid_of(accel_divide_up(args->n, TILE), 1, 1),
      ARRAY_ARG(args->x), ARRAY_ARG(args->centers), ARRAY_ARG(args->labels), ARRAY_ARG(args->costs),
      ARRAY_ARG(changed), INTEGER_ARG(args->n), INTEGER_ARG(args->d), INTEGER_ARG(args->k));
}

GPU_OP(kmeans_assign) {
  return assign(gpu, args, NULL);
}

GPU_OP(kmeans_accumulate) {
  int64_t n = args->n, d = args->d, k = args->k;
  int64_t cluster_sets = accel_divide_up(k, CLUSTERS_PER_GROUP);
  int64_t column_sets = accel_divide_up(d + 1, ACCEL_GROUP_SIZE);
  int64_t most_chunks = accel_clamp(FULL_GRID / (cluster_sets * column_sets), 1, MAX_CHUNKS);
  int64_t chunk_rows = accel_max(accel_divide_up(n, most_chunks), ACCEL_GROUP_SIZE);
  int64_t chunks = accel_divide_up(n, chunk_rows);
  ACCEL_SCOPED_ARRAY(partials);
  ACCEL_TRY(gpu_accum_new(gpu, chunks * k * (d + 1), &partials));

  accel_kmeans_assign_args assignment = {n,           d,           k, args->x, args->centers,
                                         args->costs, args->labels};
  ACCEL_TRY(gpu_zero(gpu, args->changed));
  ACCEL_TRY(assign(gpu, &assignment, args->changed));
  ACCEL_TRY(GPU_LAUNCH(gpu, kernel("kmeans_total_chunks", args->centers),
                       grid_of(chunks, cluster_sets, column_sets), ARRAY_ARG(args->x),
                       ARRAY_ARG(args->centers), ARRAY_ARG(args->weights), ARRAY_ARG(args->labels),
                       ARRAY_ARG(&partials), INTEGER_ARG(n), INTEGER_ARG(d), INTEGER_ARG(k),
                       INTEGER_ARG(chunk_rows), INTEGER_ARG(accel_divide_up(d + 1, column_sets))));
  return GPU_LAUNCH(gpu, kernel("kmeans_combine_chunks", args->centers), grid_over(k * (d + 1)),
                    ARRAY_ARG(&partials), ARRAY_ARG(args->offsets), ARRAY_ARG(args->masses),
                    INTEGER_ARG(chunks), INTEGER_ARG(d), INTEGER_ARG(k));
}

GPU_OP(kmeans_update) {
  int64_t groups = accel_min(grid_over(args->k * args->d).groups[0], MAX_UPDATE_GROUPS);
  ACCEL_SCOPED_ARRAY(report);
  ACCEL_TRY(gpu_accum_new(gpu, REPORT_SHIFTS + groups, &report));
  ACCEL_TRY(GPU_LAUNCH(gpu, kernel("kmeans_update", args->centers), grid_of(groups, 1, 1),
                       ARRAY_ARG(args->centers), ARRAY_ARG(args->offsets), ARRAY_ARG(args->masses),
                       ARRAY_ARG(args->changed), ARRAY_ARG(&report), INTEGER_ARG(args->d),
                       INTEGER_ARG(args->k), INTEGER_ARG(args->despite_empty)));
  double values[REPORT_SHIFTS + MAX_UPDATE_GROUPS];
  ACCEL_TRY(gpu_accum_read(&report, values));
  *args->empty = (int64_t)values[REPORT_EMPTY];
  *args->relabelled = (int64_t)values[REPORT_CHANGED];
  *args->shift = 0;
  for (int64_t group = 0; group < groups; group++) *args->shift += values[REPORT_SHIFTS + group];
  return ACCEL_OK;
}
