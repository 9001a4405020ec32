#include "gpu/runtime/launch.h"
#include "math/sparse.h"

static gpu_kernel kernel(const char *name, const accel_array *reals) {
  return (gpu_kernel){"umap/umap", name, reals->dtype};
}

GPU_OP(umap_memberships) {
  return GPU_LAUNCH(gpu, kernel("umap_memberships", args->distances), grid_over(args->n),
                    ARRAY_ARG(args->distances), ARRAY_ARG(args->weights), INTEGER_ARG(args->n),
                    INTEGER_ARG(args->k), REAL_ARG(args->connectivity),
                    INTEGER_ARG(args->from_outside));
}

GPU_OP(umap_draws) {
  if (!sparse_fits(args->bounds, args->n))
    return accel_fail(ACCEL_INVALID, "umap_draws: its arrays do not go together");
  return GPU_LAUNCH(gpu, kernel("umap_draws", args->weights), grid_over(args->n),
                    ARRAY_ARG(args->starts), ARRAY_ARG(args->columns), ARRAY_ARG(args->weights),
                    ARRAY_ARG(args->drawn), INTEGER_ARG(args->n), INTEGER_ARG(args->e),
                    INTEGER_ARG(args->count), REAL_ARG(args->phase));
}

GPU_OP(umap_step) {
  if (args->mutual && args->m != args->n)
    return accel_fail(ACCEL_INVALID, "umap_step: its arrays do not go together");
  return GPU_LAUNCH(gpu, kernel("umap_step", args->points), grid_over(args->n),
                    ARRAY_ARG(args->points), ARRAY_ARG(args->others), ARRAY_ARG(args->neighbors),
                    ARRAY_ARG(args->shifts), ARRAY_ARG(args->moved), INTEGER_ARG(args->c),
                    INTEGER_ARG(args->n), INTEGER_ARG(args->m), INTEGER_ARG(args->pushes),
                    INTEGER_ARG(args->mutual), REAL_ARG(args->a), REAL_ARG(args->b),
                    REAL_ARG(args->repulsion), REAL_ARG(args->step));
}
