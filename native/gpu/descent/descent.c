#include "gpu/runtime/launch.h"
#include "math/distance.h"

static gpu_kernel sampler(const char *name) {
  return (gpu_kernel){"descent/sample", name, ACCEL_F32};
}

static accel_status check_metric(int64_t metric) {
  return metric == METRIC_MINKOWSKI ? accel_fail(ACCEL_INVALID, "metric is minkowski") : ACCEL_OK;
}

GPU_OP(descent_join) {
  ACCEL_TRY(check_metric(args->metric));
  gpu_kernel kernel = {"descent/join", "descent_join", args->x->dtype};
  return GPU_LAUNCH(gpu, kernel, grid_of(args->count, 1, 1), ARRAY_ARG(args->x),
                    ARRAY_ARG(args->groups), ARRAY_ARG(args->lists), INTEGER_ARG(args->n),
                    INTEGER_ARG(args->d), INTEGER_ARG(args->k), INTEGER_ARG(args->metric));
}

GPU_OP(descent_sample) {
  int64_t size = accel_array_size(args->groups);
  ACCEL_TRY(GPU_LAUNCH(gpu, sampler("descent_clear"), grid_over(size), ARRAY_ARG(args->groups),
                       INTEGER_ARG(size)));
  ACCEL_TRY(GPU_LAUNCH(gpu, sampler("descent_enter"), grid_over(args->n * args->k),
                       ARRAY_ARG(args->groups), ARRAY_ARG(args->lists), INTEGER_ARG(args->n),
                       INTEGER_ARG(args->k), INTEGER_ARG(args->seed)));
  return GPU_LAUNCH(gpu, sampler("descent_settle"), grid_over(args->n), ARRAY_ARG(args->groups),
                    ARRAY_ARG(args->lists), INTEGER_ARG(args->n), INTEGER_ARG(args->k),
                    INTEGER_ARG(args->seed));
}

GPU_OP(measure_neighbors) {
  ACCEL_TRY(check_metric(args->metric));
  if (args->k >= args->n) return accel_fail(ACCEL_INVALID, "k is not less than n");
  gpu_kernel kernel = {"descent/join", "measure_neighbors", args->x->dtype};
  return GPU_LAUNCH(gpu, kernel, grid_over(args->n), ARRAY_ARG(args->x),
                    ARRAY_ARG(args->candidates), ARRAY_ARG(args->distances),
                    ARRAY_ARG(args->indices), INTEGER_ARG(args->n), INTEGER_ARG(args->d),
                    INTEGER_ARG(args->k), INTEGER_ARG(args->metric));
}
