#include "gpu/distance/shape.h"
#include "gpu/runtime/launch.h"

static gpu_kernel kernel(const char *name, const accel_array *x) {
  return (gpu_kernel){"distance/distances", name, x->dtype};
}

GPU_OP(euclidean_distances) {
  int64_t tiles = accel_divide_up(args->n, TILE) * accel_divide_up(args->m, TILE);
  return GPU_LAUNCH(gpu, kernel("euclidean_distances", args->x), grid_of(tiles, 1, 1),
                    ARRAY_ARG(args->x), ARRAY_ARG(args->y), ARRAY_ARG(args->distances),
                    INTEGER_ARG(args->n), INTEGER_ARG(args->m), INTEGER_ARG(args->d));
}

GPU_OP(unit_rows) {
  return GPU_LAUNCH(gpu, kernel("unit_rows", args->x), grid_over(args->n), ARRAY_ARG(args->x),
                    ARRAY_ARG(args->units), INTEGER_ARG(args->n), INTEGER_ARG(args->d),
                    INTEGER_ARG(args->width));
}
