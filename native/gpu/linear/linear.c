// The card's BLAS makes the scores of a block of rows, and then its slopes.
#include "gpu/moments/blocks.h"
#include "math/loss.h"

enum { BLOCK_SCORES = 1 << 24, MOST_ROWS = 1 << 20 };

static gpu_kernel kernel(const char *name, const accel_array *x) {
  return (gpu_kernel){"linear/linear", name, x->dtype};
}

// `partials` has a row for the loss, and then one for each intercept's slope.
static accel_status add_block(accel_gpu *gpu, const accel_linear_loss_args *args, int64_t first,
                              int64_t count, const accel_array *partials) {
  int64_t parts = partials->shape[0] / (1 + args->k);
  accel_array x = stack_of(args->x, first, count), slopes = stack_of(args->slopes, 0, args->k);
  ACCEL_SCOPED_ARRAY(scores);
  ACCEL_TRY(multiply(stack_of(args->coefficients, 0, args->k), turned(x), &scores));
  ACCEL_TRY(GPU_LAUNCH(gpu, kernel("row_losses", args->x), grid_of(parts, 1, 1), ARRAY_ARG(&scores),
                       ARRAY_ARG(args->intercepts), ARRAY_ARG(args->y), ARRAY_ARG(args->weights),
                       ARRAY_ARG(partials), INTEGER_ARG(first), INTEGER_ARG(count),
                       INTEGER_ARG(args->k), INTEGER_ARG(args->loss), REAL_ARG(args->margin)));
  ACCEL_TRY(GPU_LAUNCH(gpu, kernel("row_totals", args->x), grid_of(parts, args->k, 1),
                       ARRAY_ARG(&scores), ARRAY_ARG(partials), INTEGER_ARG(count)));
  ACCEL_SCOPED_ARRAY(product);
  ACCEL_TRY(multiply(scores, x, &product));
  slopes.offset++, slopes.shape[2]--;
  return combine(slopes, MAP_add, &slopes, &product);
}

GPU_OP(linear_loss) {
  if (args->width != args->d + 1 || args->slopes->dtype != gpu_accum_type(gpu))
    return accel_fail(ACCEL_INVALID, "linear_loss: slopes must be f64, one column wider than x");
  if (args->loss != LOSS_SOFTMAX && args->k > 1)
    return accel_fail(ACCEL_INVALID, "linear_loss: only softmax takes several scores");
  int64_t step = accel_clamp(BLOCK_SCORES / args->k, 1, MOST_ROWS);
  int64_t parts =
      accel_clamp(accel_divide_up(accel_min(step, args->n), ACCEL_GROUP_SIZE), 1, FULL_GRID);
  ACCEL_SCOPED_ARRAY(partials);
  ACCEL_SCOPED_ARRAY(loss);
  ACCEL_TRY(gpu_accum_new(gpu, (1 + args->k) * parts, &partials));
  ACCEL_TRY(gpu_accum_new(gpu, 1, &loss));
  ACCEL_TRY(gpu_zero(gpu, &partials));
  ACCEL_TRY(gpu_zero(gpu, args->slopes));
  for (int64_t first = 0; first < args->n; first += step)
    ACCEL_TRY(add_block(gpu, args, first, accel_min(step, args->n - first), &partials));
  ACCEL_TRY(GPU_LAUNCH(gpu, kernel("finish_totals", args->x), grid_of(1 + args->k, 1, 1),
                       ARRAY_ARG(&partials), ARRAY_ARG(&loss), ARRAY_ARG(args->slopes),
                       INTEGER_ARG(parts), INTEGER_ARG(args->width)));
  return gpu_accum_read(&loss, args->total);
}

GPU_OP(coordinate_descent) {
  ACCEL_SCOPED_ARRAY(outcome);
  ACCEL_TRY(gpu_accum_new(gpu, 1, &outcome));
  ACCEL_TRY(GPU_LAUNCH(gpu, kernel("coordinate_descent", args->w), grid_of(1, 1, 1),
                       ARRAY_ARG(args->w), ARRAY_ARG(args->slopes), ARRAY_ARG(args->gram),
                       ARRAY_ARG(args->l1), ARRAY_ARG(&outcome), INTEGER_ARG(args->d),
                       INTEGER_ARG(args->positive), REAL_ARG(args->least_gain),
                       INTEGER_ARG(args->most_sweeps)));
  double settled;
  ACCEL_TRY(gpu_accum_read(&outcome, &settled));
  *args->settled = settled != 0;
  return ACCEL_OK;
}
