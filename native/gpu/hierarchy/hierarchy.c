#include "gpu/linalg/solver.h"

GPU_OP(hierarchy_link) {
  return gpu_run_on_host(gpu, ACCEL_OP_hierarchy_link, args);
}

GPU_OP(hierarchy_cut) {
  return gpu_run_on_host(gpu, ACCEL_OP_hierarchy_cut, args);
}

GPU_OP(hierarchy_condense) {
  return gpu_run_on_host(gpu, ACCEL_OP_hierarchy_condense, args);
}

GPU_OP(hierarchy_select) {
  return gpu_run_on_host(gpu, ACCEL_OP_hierarchy_select, args);
}

static gpu_kernel kernel(const char *name, const accel_array *reals) {
  return (gpu_kernel){"hierarchy/members", name, reals->dtype};
}

GPU_OP(hierarchy_place) {
  return GPU_LAUNCH(gpu, kernel("hierarchy_place", args->cores), grid_over(args->m),
                    ARRAY_ARG(args->near_distances), ARRAY_ARG(args->near_rows),
                    ARRAY_ARG(args->cores), ARRAY_ARG(args->homes), ARRAY_ARG(args->lambdas),
                    ARRAY_ARG(args->parents), ARRAY_ARG(args->births),
                    ARRAY_ARG(args->cluster_labels), ARRAY_ARG(args->peaks),
                    ARRAY_ARG(args->labels), ARRAY_ARG(args->strengths), INTEGER_ARG(args->m),
                    INTEGER_ARG(args->k), INTEGER_ARG(args->n), INTEGER_ARG(args->clusters),
                    INTEGER_ARG(accel_min(args->core_rank, args->k)), REAL_ARG(args->alpha),
                    REAL_ARG(args->least_lambda));
}

// Launches of a full grid each, so that an interrupt finds work to stop.
GPU_OP(medoid_costs) {
  int64_t batch = (int64_t)FULL_GRID * ACCEL_GROUP_SIZE;
  for (int64_t first = 0; first < args->n; first += batch) {
    if (first > 0) ACCEL_TRY(gpu_wait(gpu));
    int64_t count = accel_min(batch, args->n - first);
    ACCEL_TRY(GPU_LAUNCH(gpu, kernel("medoid_costs", args->x), grid_over(count), ARRAY_ARG(args->x),
                         ARRAY_ARG(args->weights), ARRAY_ARG(args->firsts), ARRAY_ARG(args->ends),
                         ARRAY_ARG(args->costs), INTEGER_ARG(args->n), INTEGER_ARG(args->d),
                         INTEGER_ARG(first), INTEGER_ARG(count), INTEGER_ARG(args->metric),
                         REAL_ARG(args->p)));
  }
  return ACCEL_OK;
}
