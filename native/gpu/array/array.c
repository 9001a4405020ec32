#include "core/transfer.h"
#include "gpu/runtime/launch.h"

static gpu_kernel kernel(const char *name) {
  return (gpu_kernel){"array/array", name, ACCEL_U8};
}

GPU_OP(copy) {
  copy_layout layout = accel_copy_layout(args->target, args->source);
  int64_t count = accel_array_size(args->target);
  return GPU_LAUNCH(gpu, kernel("copy_elements"), grid_over(count), ARRAY_ARG(args->target),
                    ARRAY_ARG(args->source), INTEGER_ARG(args->target->dtype),
                    INTEGER_ARG(args->source->dtype), INTEGER_ARG(count), STRUCT_ARG(layout));
}

accel_status gpu_zero(accel_gpu *gpu, const accel_array *contiguous) {
  int64_t count = accel_array_size(contiguous);
  return GPU_LAUNCH(gpu, kernel("zero_elements"), grid_over(count), ARRAY_ARG(contiguous),
                    INTEGER_ARG(contiguous->dtype), INTEGER_ARG(count));
}

GPU_OP(take) {
  int64_t count = args->m * args->width;
  return GPU_LAUNCH(gpu, kernel("take_rows"), grid_over(count), ARRAY_ARG(args->x),
                    ARRAY_ARG(args->indices), ARRAY_ARG(args->rows), INTEGER_ARG(args->x->dtype),
                    INTEGER_ARG(args->n), INTEGER_ARG(args->width), INTEGER_ARG(count));
}

GPU_OP(first_bad_index) {
  int64_t found[FULL_GRID], parts = accel_min(grid_over(args->m).groups[0], FULL_GRID);
  ACCEL_SCOPED_ARRAY(positions);
  ACCEL_TRY(accel_vector_new(&gpu->device, ACCEL_I64, parts, &positions));
  ACCEL_TRY(GPU_LAUNCH(gpu, kernel("first_bad_index"), grid_of(parts, 1, 1),
                       ARRAY_ARG(args->indices), ARRAY_ARG(&positions), INTEGER_ARG(args->m),
                       INTEGER_ARG(args->n)));
  ACCEL_TRY(accel_array_read(&positions, 0, parts, found));
  *args->position = 0;
  for (int64_t part = 0; part < parts; part++)
    *args->position = first_position(*args->position, found[part]);
  return ACCEL_OK;
}
