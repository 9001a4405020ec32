#include "gpu/reduce/sums.h"

static gpu_kernel integer_kernel(const char *name) {
  return (gpu_kernel){"random/integers", name, ACCEL_I64};
}

static gpu_kernel kernel(const char *name, const accel_array *values) {
  return (gpu_kernel){"random/draws", name, values->dtype};
}

GPU_OP(random_uniform) {
  int64_t count = accel_array_size(args->target);
  return GPU_LAUNCH(gpu, kernel("random_uniform", args->target), grid_over(count),
                    ARRAY_ARG(args->target), INTEGER_ARG(count), INTEGER_ARG(args->seed),
                    INTEGER_ARG(args->stream), REAL_ARG(args->low), REAL_ARG(args->high));
}

GPU_OP(random_normal) {
  int64_t count = accel_array_size(args->target);
  return GPU_LAUNCH(gpu, kernel("random_normal", args->target), grid_over(count),
                    ARRAY_ARG(args->target), INTEGER_ARG(count), INTEGER_ARG(args->seed),
                    INTEGER_ARG(args->stream), REAL_ARG(args->mean), REAL_ARG(args->std));
}

GPU_OP(random_integers) {
  int64_t count = accel_array_size(args->target);
  return GPU_LAUNCH(gpu, integer_kernel("random_integers"), grid_over(count),
                    ARRAY_ARG(args->target), INTEGER_ARG(count), INTEGER_ARG(args->seed),
                    INTEGER_ARG(args->stream), INTEGER_ARG(args->low), INTEGER_ARG(args->high));
}

GPU_OP(random_blobs) {
  ACCEL_TRY(GPU_LAUNCH(gpu, integer_kernel("random_blob_labels"), grid_over(args->n),
                       ARRAY_ARG(args->ends), ARRAY_ARG(args->labels), INTEGER_ARG(args->n),
                       INTEGER_ARG(args->k), INTEGER_ARG(args->seed), INTEGER_ARG(args->stream),
                       INTEGER_ARG(args->shuffle)));
  return GPU_LAUNCH(gpu, kernel("random_blobs", args->x), grid_over(args->n * args->d),
                    ARRAY_ARG(args->centers), ARRAY_ARG(args->spreads), ARRAY_ARG(args->labels),
                    ARRAY_ARG(args->x), INTEGER_ARG(args->n), INTEGER_ARG(args->d),
                    INTEGER_ARG(args->seed), INTEGER_ARG(args->stream));
}

// A draw walks the blocks and then one block, so the square root of n is the best size for both.
GPU_OP(random_choice) {
  int64_t block = accel_round_up((int64_t)sqrt((double)args->n), ACCEL_GROUP_SIZE);
  ACCEL_SCOPED_ARRAY(totals);
  ACCEL_TRY(gpu_sum_blocks(gpu, args->values, args->weights, block, &totals));
  return GPU_LAUNCH(gpu, kernel("random_choice", args->values), grid_over(args->draws),
                    ARRAY_ARG(args->values), ARRAY_ARG(args->weights), ARRAY_ARG(&totals),
                    ARRAY_ARG(args->indices), INTEGER_ARG(args->n), INTEGER_ARG(block),
                    INTEGER_ARG(args->draws), INTEGER_ARG(args->seed), INTEGER_ARG(args->stream));
}
