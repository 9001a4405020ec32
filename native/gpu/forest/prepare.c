#include "gpu/forest/fit.h"

GPU_OP(forest_rank) {
  if (args->gaps != args->n - 1 || args->first > args->d - args->columns + 1)
    return accel_fail(ACCEL_INVALID, "forest_rank: the columns do not fit");
  return GPU_LAUNCH(gpu, fit_kernel("forest_rank", args->sorted->dtype),
                    grid_over(args->columns * args->n), ARRAY_ARG(args->ranks),
                    ARRAY_ARG(args->sorted), ARRAY_ARG(args->sources), ARRAY_ARG(args->rises),
                    INTEGER_ARG(args->n), INTEGER_ARG(args->d), INTEGER_ARG(args->columns),
                    INTEGER_ARG(args->first));
}

GPU_OP(forest_draw) {
  if (args->draws > INT32_MAX) return accel_fail(ACCEL_INVALID, "forest_draw: too many draws");
  ACCEL_TRY(gpu_zero(gpu, args->counts));
  return GPU_LAUNCH(gpu, fit_kernel("forest_draw", ACCEL_F32), grid_over(args->trees * args->draws),
                    ARRAY_ARG(args->counts), ARRAY_ARG(args->keys), ARRAY_ARG(args->ends),
                    INTEGER_ARG(args->trees), INTEGER_ARG(args->n), INTEGER_ARG(args->draws));
}
