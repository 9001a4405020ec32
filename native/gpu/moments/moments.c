// Rows are shifted a block at a time, and the card's BLAS takes them from there.
#include "gpu/moments/blocks.h"

enum { BLOCK_ELEMENTS = 1 << 24, MOST_ROWS = 1 << 17 };

static int64_t block_rows(int64_t n, int64_t width) {
  return accel_min(accel_clamp(BLOCK_ELEMENTS / width, 1, MOST_ROWS), n);
}

GPU_OP(design_rows) {
  if (args->width != 1 + (args->columns ? args->chosen : args->d) + args->t)
    return accel_fail(ACCEL_INVALID,
                      "shift must have a value for each column, and one before them");
  return GPU_LAUNCH(gpu, ((gpu_kernel){"moments/design", "design_rows", args->x->dtype}),
                    grid_over(args->n * args->width), ARRAY_ARG(args->x), ARRAY_ARG(args->y),
                    ARRAY_ARG(args->weights), ARRAY_ARG(args->shift), ARRAY_ARG(args->columns),
                    ARRAY_ARG(args->rows), INTEGER_ARG(args->n), INTEGER_ARG(args->d),
                    INTEGER_ARG(args->t), INTEGER_ARG(args->width));
}

// An array from its row `first` on, or NULL for none. `room` holds the result.
static const accel_array *rows_from(const accel_array *array, int64_t first, accel_array *room) {
  if (!array) return NULL;
  *room = *array;
  room->offset += first * (array->axes > 1 ? array->shape[1] : 1);
  return room;
}

GPU_OP(moments) {
  int64_t width = args->width, step = block_rows(args->n, width);
  ACCEL_SCOPED_ARRAY(rows);
  ACCEL_TRY(accel_array_new(&gpu->device, args->x->dtype, 2, (int64_t[]){step, width}, &rows));
  ACCEL_TRY(gpu_zero(gpu, args->gram));
  accel_array gram = stack_of(args->gram, 0, width), x, y, weights;
  for (int64_t first = 0; first < args->n; first += step) {
    int64_t count = accel_min(step, args->n - first);
    accel_design_rows_args block = {count,
                                    args->d,
                                    args->t,
                                    width,
                                    args->chosen,
                                    rows_from(args->x, first, &x),
                                    rows_from(args->y, first, &y),
                                    rows_from(args->weights, first, &weights),
                                    args->shift,
                                    args->columns,
                                    &rows};
    ACCEL_SCOPED_ARRAY(product);
    ACCEL_TRY(accel_gpu_design_rows(gpu, &block));
    ACCEL_TRY(multiply(turned(stack_of(&rows, 0, count)), stack_of(&rows, 0, count), &product));
    ACCEL_TRY(combine(gram, MAP_add, &gram, &product));
  }
  return ACCEL_OK;
}

GPU_OP(project) {
  int64_t step = block_rows(args->n, accel_max(args->d, args->k));
  ACCEL_SCOPED_ARRAY(shifted);
  ACCEL_TRY(accel_array_new(&gpu->device, args->x->dtype, 2,
                            (int64_t[]){args->shift ? step : 0, args->d}, &shifted));
  for (int64_t first = 0; first < args->n; first += step) {
    int64_t count = accel_min(step, args->n - first);
    accel_array x = stack_of(args->x, first, count),
                rows = args->shift ? stack_of(&shifted, 0, count) : x;
    if (args->shift) ACCEL_TRY(combine(rows, MAP_subtract, &x, args->shift));
    ACCEL_SCOPED_ARRAY(product);
    ACCEL_TRY(multiply(rows, turned(stack_of(args->directions, 0, args->k)), &product));
    // A missing operand is 0 on a card, so that this is then a copy.
    ACCEL_TRY(combine(stack_of(args->projected, first, count), MAP_add, &product, args->offsets));
  }
  return ACCEL_OK;
}
