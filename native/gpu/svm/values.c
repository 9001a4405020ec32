#include "gpu/svm/arguments.h"
#include "math/svm_kernel.h"

static gpu_kernel kernel(const char *name, const accel_array *x) {
  return (gpu_kernel){"svm/values", name, x->dtype};
}

GPU_OP(kernel_matrix) {
  if (args->form == FORM_PRECOMPUTED)
    return accel_fail(ACCEL_INVALID, "kernel_matrix: a precomputed kernel is its own matrix");
  int64_t tiles = accel_divide_up(args->n, TILE) * accel_divide_up(args->m, TILE);
  return GPU_LAUNCH(gpu, kernel("kernel_matrix", args->x), grid_of(tiles, 1, 1), ARRAY_ARG(args->x),
                    ARRAY_ARG(args->y), ARRAY_ARG(args->values), INTEGER_ARG(args->n),
                    INTEGER_ARG(args->m), INTEGER_ARG(args->d), FUNCTION_ARGS(args));
}

GPU_OP(kernel_expansion) {
  if (!expansion_fits(args->form, args->vectors, args->t, args->classes, args->width) ||
      (args->counts && args->classes == 0))
    return accel_fail(ACCEL_INVALID, "kernel_expansion: its arrays do not go together");
  int64_t tiles = accel_divide_up(args->n, TILE);
  int64_t groups = accel_clamp(SCRATCH_ELEMENTS / (args->width * TILE), 1, tiles);
  ACCEL_SCOPED_ARRAY(totals);
  ACCEL_TRY(gpu_accum_new(gpu, groups * args->width * TILE, &totals));
  for (int64_t first = 0; first < tiles; first += groups)
    ACCEL_TRY(GPU_LAUNCH(
        gpu, kernel("kernel_expansion", args->x), grid_of(accel_min(groups, tiles - first), 1, 1),
        ARRAY_ARG(args->x), ARRAY_ARG(args->vectors), ARRAY_ARG(args->support),
        ARRAY_ARG(args->coefficients), ARRAY_ARG(args->counts), ARRAY_ARG(args->offsets),
        ARRAY_ARG(&totals), ARRAY_ARG(args->sums), INTEGER_ARG(first * TILE), INTEGER_ARG(args->n),
        INTEGER_ARG(args->d), INTEGER_ARG(args->m), INTEGER_ARG(args->t), INTEGER_ARG(args->width),
        INTEGER_ARG(args->skip_self), FUNCTION_ARGS(args)));
  return ACCEL_OK;
}
