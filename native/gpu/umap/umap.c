#include "math/umap.h"
#include "gpu/runtime/launch.h"

static gpu_kernel kernel(const char *name, const accel_array *reals) {
  return (gpu_kernel){"umap/umap", name, reals->dtype};
}

GPU_OP(umap_memberships) {
  return GPU_LAUNCH(gpu, kernel("umap_memberships", args->distances), grid_over(args->n),
                    ARRAY_ARG(args->distances), ARRAY_ARG(args->weights), INTEGER_ARG(args->n),
                    INTEGER_ARG(args->k), REAL_ARG(args->connectivity),
                    INTEGER_ARG(args->from_outside));
}

GPU_OP(umap_epoch) {
  if (!epoch_fits(args->n, args->m, args->bounds, args->mutual, args->phase))
    return accel_fail(ACCEL_INVALID, "umap_epoch: its arguments do not go together");
  return GPU_LAUNCH(gpu, kernel("umap_epoch", args->points), grid_over(args->n),
                    ARRAY_ARG(args->points), ARRAY_ARG(args->others), ARRAY_ARG(args->starts),
                    ARRAY_ARG(args->columns), ARRAY_ARG(args->reaches), ARRAY_ARG(args->shifts),
                    ARRAY_ARG(args->moved), INTEGER_ARG(args->c), INTEGER_ARG(args->n),
                    INTEGER_ARG(args->m), INTEGER_ARG(args->e), INTEGER_ARG(args->draws),
                    INTEGER_ARG(args->pushes), INTEGER_ARG(args->mutual), INTEGER_ARG(args->phase),
                    REAL_ARG(args->a), REAL_ARG(args->b), REAL_ARG(args->repulsion),
                    REAL_ARG(args->step));
}
