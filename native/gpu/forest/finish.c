#include "core/transfer.h"
#include "gpu/forest/fit.h"

GPU_OP(forest_prune) {
  accel_dtype type = args->gains->dtype;
  ACCEL_SCOPED_ARRAY(heaps);
  ACCEL_TRY(accel_vector_new(&gpu->device, ACCEL_I32,
                             args->trees * accel_min(args->max_leaves, args->n), &heaps));
  ACCEL_TRY(GPU_LAUNCH(gpu, fit_kernel("forest_mark_best", type), grid_over(args->trees),
                       ARRAY_ARG(args->slots), ARRAY_ARG(args->gains), ARRAY_ARG(&heaps),
                       INTEGER_ARG(args->trees), INTEGER_ARG(args->n),
                       INTEGER_ARG(args->max_leaves)));
  return GPU_LAUNCH(gpu, fit_kernel("forest_keep_marked", type), grid_over(args->trees * args->n),
                    ARRAY_ARG(args->slots), INTEGER_ARG(args->trees * args->n));
}

GPU_OP(forest_credit) {
  ACCEL_TRY(gpu_zero(gpu, args->shares));
  return GPU_LAUNCH(gpu, fit_kernel("forest_credit", args->gains->dtype),
                    grid_of(args->trees, 1, 1), ARRAY_ARG(args->slots), ARRAY_ARG(args->gains),
                    ARRAY_ARG(args->shares), INTEGER_ARG(args->n), INTEGER_ARG(args->d),
                    ACCUM_ARG(args->whole));
}

#define LEAF_ARGS                                                                                  \
  ARRAY_ARG(args->y), ARRAY_ARG(args->masses), ARRAY_ARG(args->order), ARRAY_ARG(&spans),          \
      ARRAY_ARG(args->leaves), ARRAY_ARG(&large), ARRAY_ARG(&large_count), INTEGER_ARG(args->n),   \
      INTEGER_ARG(args->targets), INTEGER_ARG(args->classes)

GPU_OP(forest_pack) {
  if (args->leaf_count != args->split_count + args->trees ||
      args->width != channels_of(args->targets, args->classes))
    return accel_fail(ACCEL_INVALID, "forest_pack: the leaves do not go with the splits");
  accel_dtype type = args->x->dtype;
  ACCEL_SCOPED_ARRAY(spans);
  ACCEL_SCOPED_ARRAY(large);
  ACCEL_SCOPED_ARRAY(large_count);
  ACCEL_TRY(accel_vector_new(&gpu->device, ACCEL_I64, 2 * args->leaf_count, &spans));
  ACCEL_TRY(accel_vector_new(&gpu->device, ACCEL_I64, args->leaf_count, &large));
  ACCEL_TRY(accel_vector_new(&gpu->device, ACCEL_I32, 1, &large_count));
  ACCEL_TRY(gpu_zero(gpu, &large_count));
  ACCEL_TRY(GPU_LAUNCH(gpu, fit_kernel("forest_pack_splits", type),
                       grid_over(args->trees * args->n), ARRAY_ARG(args->x), ARRAY_ARG(args->slots),
                       ARRAY_ARG(args->places), ARRAY_ARG(args->splits),
                       ARRAY_ARG(args->thresholds), ARRAY_ARG(&spans), INTEGER_ARG(args->trees),
                       INTEGER_ARG(args->n), INTEGER_ARG(args->d)));
  ACCEL_TRY(GPU_LAUNCH(gpu, fit_kernel("forest_average_small", type),
                       grid_over(args->leaf_count * args->width), LEAF_ARGS,
                       INTEGER_ARG(args->leaf_count)));
  i32 listed;
  ACCEL_TRY(accel_array_read(&large_count, 0, 1, &listed));
  return GPU_LAUNCH(gpu, fit_kernel("forest_average_large", type),
                    grid_of(accel_max(listed, 1) * args->width, 1, 1), LEAF_ARGS);
}
