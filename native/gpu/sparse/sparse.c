#include "math/sparse.h"
#include "core/transfer.h"
#include "gpu/runtime/launch.h"
#include "gpu/sparse/shape.h"

static gpu_kernel kernel(const char *name, const accel_array *weights) {
  return (gpu_kernel){"sparse/sparse", name, weights->dtype};
}

GPU_OP(sparse_product) {
  if (!sparse_fits(args->bounds, args->n) || (args->shift != 0 && args->m != args->n))
    return accel_fail(ACCEL_INVALID, "sparse_product: its arrays do not go together");
  return GPU_LAUNCH(gpu, kernel("sparse_product", args->weights), grid_over(args->n * args->width),
                    ARRAY_ARG(args->starts), ARRAY_ARG(args->columns), ARRAY_ARG(args->weights),
                    ARRAY_ARG(args->x), ARRAY_ARG(args->earlier), ARRAY_ARG(args->product),
                    INTEGER_ARG(args->n), INTEGER_ARG(args->e), INTEGER_ARG(args->m),
                    INTEGER_ARG(args->width), REAL_ARG(args->scale), REAL_ARG(args->shift),
                    REAL_ARG(args->carry));
}

GPU_OP(sparse_peaks) {
  if (!sparse_fits(args->bounds, args->n))
    return accel_fail(ACCEL_INVALID, "sparse_peaks: its arrays do not go together");
  return GPU_LAUNCH(gpu, kernel("sparse_peaks", args->weights), grid_over(args->n),
                    ARRAY_ARG(args->starts), ARRAY_ARG(args->weights), ARRAY_ARG(args->peaks),
                    INTEGER_ARG(args->n), INTEGER_ARG(args->e));
}

static accel_status climb(accel_gpu *gpu, const accel_sparse_components_args *args,
                          const accel_array *from, const accel_array *to) {
  return GPU_LAUNCH(gpu, kernel("sparse_climb", args->weights), grid_over(args->n), ARRAY_ARG(from),
                    ARRAY_ARG(to), INTEGER_ARG(args->n));
}

// Leaves every row's root in both arrays.
static accel_status flatten(accel_gpu *gpu, const accel_sparse_components_args *args,
                            const accel_array *parents) {
  ACCEL_TRY(climb(gpu, args, parents, args->roots));
  for (int64_t depth = CLIMB_STEPS; depth < args->n; depth *= (int64_t)CLIMB_STEPS * CLIMB_STEPS) {
    ACCEL_TRY(climb(gpu, args, args->roots, parents));
    ACCEL_TRY(climb(gpu, args, parents, args->roots));
  }
  return climb(gpu, args, args->roots, parents);
}

// A tree that touches another merges within two rounds, so there are O(log n) of them.
GPU_OP(sparse_components) {
  if (!sparse_fits(args->bounds, args->n))
    return accel_fail(ACCEL_INVALID, "sparse_components: its arrays do not go together");
  ACCEL_SCOPED_ARRAY(parents);
  ACCEL_SCOPED_ARRAY(changed);
  ACCEL_TRY(accel_vector_new(&gpu->device, ACCEL_I32, args->n, &parents));
  ACCEL_TRY(accel_vector_new(&gpu->device, ACCEL_I32, 1, &changed));
  ACCEL_TRY(climb(gpu, args, NULL, &parents));
  ACCEL_TRY(climb(gpu, args, NULL, args->roots));
  for (;;) {
    int32_t hooked = 0;
    ACCEL_TRY(gpu_zero(gpu, &changed));
    ACCEL_TRY(GPU_LAUNCH(gpu, kernel("sparse_hook", args->weights), grid_over(args->n),
                         ARRAY_ARG(args->starts), ARRAY_ARG(args->columns),
                         ARRAY_ARG(args->weights), ARRAY_ARG(args->roots), ARRAY_ARG(&parents),
                         ARRAY_ARG(&changed), INTEGER_ARG(args->n), INTEGER_ARG(args->e)));
    ACCEL_TRY(accel_array_read(&changed, 0, 1, &hooked));
    if (!hooked) return ACCEL_OK;
    ACCEL_TRY(flatten(gpu, args, &parents));
  }
}
