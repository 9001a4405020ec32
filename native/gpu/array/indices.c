#include "gpu/runtime/launch.h"

static gpu_kernel kernel(const char *name) {
  return (gpu_kernel){"array/indices", name, ACCEL_U8};
}

GPU_OP(gather) {
  int64_t count = accel_array_size(args->picked);
  slab_strides from = accel_slab_strides(args->x), by = accel_slab_strides(args->indices);
  return GPU_LAUNCH(gpu, kernel("gather"), grid_over(count), ARRAY_ARG(args->x),
                    ARRAY_ARG(args->indices), ARRAY_ARG(args->picked), INTEGER_ARG(args->x->dtype),
                    INTEGER_ARG(args->n), INTEGER_ARG(args->m), INTEGER_ARG(args->inner),
                    INTEGER_ARG(count), STRUCT_ARG(from), STRUCT_ARG(by));
}

GPU_OP(scatter) {
  int64_t count = accel_array_size(args->values);
  slab_strides to = accel_slab_strides(args->target), from = accel_slab_strides(args->values);
  if (args->m > UINT32_MAX)
    return accel_fail(ACCEL_UNSUPPORTED, "a card writes through fewer than 2^32 indices at once");
  ACCEL_SCOPED_ARRAY(writers);
  ACCEL_TRY(accel_vector_new(&gpu->device, ACCEL_I32, args->n, &writers));
  ACCEL_TRY(gpu_zero(gpu, &writers));
  ACCEL_TRY(GPU_LAUNCH(gpu, kernel("claim_rows"), grid_over(args->m), ARRAY_ARG(args->indices),
                       ARRAY_ARG(&writers), INTEGER_ARG(args->n), INTEGER_ARG(args->m)));
  return GPU_LAUNCH(gpu, kernel("scatter"), grid_over(count), ARRAY_ARG(args->target),
                    ARRAY_ARG(args->indices), ARRAY_ARG(&writers), ARRAY_ARG(args->values),
                    INTEGER_ARG(args->target->dtype), INTEGER_ARG(args->n), INTEGER_ARG(args->m),
                    INTEGER_ARG(args->inner), INTEGER_ARG(count), STRUCT_ARG(to), STRUCT_ARG(from));
}

GPU_OP(true_positions) {
  int64_t length = accel_round_up(args->n / FULL_GRID + 1, ACCEL_GROUP_SIZE);
  gpu_grid grid = grid_of(accel_divide_up(args->n, length), 1, 1);
  ACCEL_SCOPED_ARRAY(counts);
  ACCEL_TRY(accel_vector_new(&gpu->device, ACCEL_I64, grid.groups[0], &counts));
  ACCEL_TRY(GPU_LAUNCH(gpu, kernel("count_true"), grid, ARRAY_ARG(args->mask), ARRAY_ARG(&counts),
                       INTEGER_ARG(args->n), INTEGER_ARG(length)));
  return GPU_LAUNCH(gpu, kernel("list_true"), grid, ARRAY_ARG(args->mask), ARRAY_ARG(&counts),
                    ARRAY_ARG(args->positions), INTEGER_ARG(args->n), INTEGER_ARG(length),
                    INTEGER_ARG(args->count));
}

GPU_OP(count_up) {
  return GPU_LAUNCH(gpu, kernel("count_up"), grid_over(args->n), ARRAY_ARG(args->target),
                    INTEGER_ARG(args->n), INTEGER_ARG(args->first), INTEGER_ARG(args->step));
}
