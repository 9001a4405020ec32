// Folds and scans along an axis. A line that alone would leave the card idle is cut into stretches.
#include "gpu/reduce/shape.h"
#include "gpu/runtime/launch.h"
#include "math/functions.h"

enum { WARP = 32, LEAST_PER_THREAD = 8 };

static fold_shape shape_of(const accel_array *x) {
  int64_t n = x->shape[1], inner = x->shape[2], lines = x->shape[0] * inner,
          lanes = ACCEL_GROUP_SIZE;
  while (lanes > 1 &&
         (lanes * LEAST_PER_THREAD >= 2 * n || ACCEL_GROUP_SIZE / lanes < accel_min(inner, WARP)))
    lanes /= 2;
  int64_t groups = accel_max(accel_divide_up(lines * lanes, ACCEL_GROUP_SIZE), 1);
  int64_t length = accel_round_up(accel_divide_up(n + !n, accel_divide_up(FULL_GRID, groups)),
                                  lanes * SCAN_BATCH);
  return (fold_shape){lines, n, inner, lanes, accel_divide_up(n + !n, length), length};
}

static gpu_grid grid_for(fold_shape shape, int64_t parts) {
  return grid_of(accel_divide_up(shape.lines * shape.lanes, ACCEL_GROUP_SIZE), parts, 1);
}

// The first stage. Makes `saved` if there is to be a second.
static accel_status fold_stretches(accel_gpu *gpu, const accel_fold_args *args, fold_shape shape,
                                   accel_array *saved) {
  if (shape.parts > 1)
    ACCEL_TRY(
        accel_vector_new(&gpu->device, ACCEL_U8, shape.lines * shape.parts * PARTIAL_BYTES, saved));
  return GPU_LAUNCH(gpu, ((gpu_kernel){"reduce/fold", "fold_lines", args->x->dtype}),
                    grid_for(shape, shape.parts), ARRAY_ARG(args->x), ARRAY_ARG(args->centers),
                    ARRAY_ARG(shape.parts > 1 ? saved : NULL), ARRAY_ARG(args->target),
                    INTEGER_ARG(args->target ? args->target->dtype : 0), INTEGER_ARG(args->how),
                    INTEGER_ARG(args->skip_nan), ACCUM_ARG(args->ddof), STRUCT_ARG(shape));
}

GPU_OP(fold) {
  if (args->how == FOLD_var && (!args->centers || args->centers->dtype != gpu_accum_type(gpu)))
    return accel_fail(ACCEL_INVALID, "fold: var needs centers in the widest floating type");
  fold_shape shape = shape_of(args->x);
  ACCEL_SCOPED_ARRAY(saved);
  ACCEL_TRY(fold_stretches(gpu, args, shape, &saved));
  if (shape.parts == 1) return ACCEL_OK;
  return GPU_LAUNCH(gpu, ((gpu_kernel){"reduce/fold", "fold_parts", args->x->dtype}),
                    grid_for(shape, 1), ARRAY_ARG(&saved), ARRAY_ARG(args->target),
                    INTEGER_ARG(args->target->dtype), INTEGER_ARG(args->how),
                    INTEGER_ARG(args->skip_nan), ACCUM_ARG(args->ddof), STRUCT_ARG(shape));
}

GPU_OP(scan) {
  accel_dtype type = args->x->dtype;
  if (args->target->dtype != (element_is_real(type) ? type : ACCEL_I64))
    return accel_fail(ACCEL_INVALID, "scan: target must be i64, or the floating type of x");
  fold_shape shape = shape_of(args->x);
  ACCEL_SCOPED_ARRAY(saved);
  accel_fold_args totals = {.x = args->x, .how = args->how, .skip_nan = args->skip_nan};
  if (shape.parts > 1) ACCEL_TRY(fold_stretches(gpu, &totals, shape, &saved));
  return GPU_LAUNCH(
      gpu, ((gpu_kernel){"reduce/scan", "scan_lines", type}), grid_for(shape, shape.parts),
      ARRAY_ARG(args->x), ARRAY_ARG(shape.parts > 1 ? &saved : NULL), ARRAY_ARG(args->target),
      INTEGER_ARG(args->how == FOLD_prod), INTEGER_ARG(args->skip_nan), STRUCT_ARG(shape));
}
