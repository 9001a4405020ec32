#include "gpu/kmeans/shape.h"
#include "gpu/runtime/launch.h"

static gpu_kernel kernel(const char *name, const accel_array *x) {
  return (gpu_kernel){"kmeans/seeds", name, x->dtype};
}

GPU_OP(kmeans_try_seeds) {
  int64_t parts = accel_min(accel_divide_up(args->n, ACCEL_GROUP_SIZE), FULL_GRID);
  ACCEL_SCOPED_ARRAY(partials);
  ACCEL_TRY(gpu_accum_new(gpu, parts * args->trials, &partials));
  ACCEL_TRY(GPU_LAUNCH(gpu, kernel("kmeans_try_seeds", args->x),
                       grid_of(parts, accel_divide_up(args->trials, SEEDS_PER_GROUP), 1),
                       ARRAY_ARG(args->x), ARRAY_ARG(args->seeds), ARRAY_ARG(args->weights),
                       ARRAY_ARG(args->costs), ARRAY_ARG(&partials), INTEGER_ARG(args->n),
                       INTEGER_ARG(args->d), INTEGER_ARG(args->trials)));
  return GPU_LAUNCH(gpu, kernel("kmeans_total_seeds", args->x), grid_of(args->trials, 1, 1),
                    ARRAY_ARG(&partials), ARRAY_ARG(args->totals), INTEGER_ARG(parts));
}

GPU_OP(kmeans_add_seed) {
  return GPU_LAUNCH(gpu, kernel("kmeans_add_seed", args->x),
                    grid_of(accel_divide_up(args->n, ACCEL_GROUP_SIZE), 1, 1), ARRAY_ARG(args->x),
                    ARRAY_ARG(args->seed), ARRAY_ARG(args->costs), INTEGER_ARG(args->n),
                    INTEGER_ARG(args->d));
}
