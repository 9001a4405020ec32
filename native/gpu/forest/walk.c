#include "gpu/runtime/launch.h"

// The most leaves that are noted at once on the way to their means.
enum { MOST_WALKS = 1 << 23 };

static gpu_kernel kernel(const char *name, const accel_array *x) {
  return (gpu_kernel){"forest/walk", name, x->dtype};
}

#define WALK(seen, reached, first, count, row_step, tree_step)                                     \
  GPU_LAUNCH(gpu, kernel("forest_walk", args->x), grid_over(args->trees *(count)),                 \
             ARRAY_ARG(args->x), ARRAY_ARG(args->ends), ARRAY_ARG(args->splits),                   \
             ARRAY_ARG(args->thresholds), ARRAY_ARG(seen), ARRAY_ARG(reached),                     \
             INTEGER_ARG(args->n), INTEGER_ARG(args->d), INTEGER_ARG(args->trees),                 \
             INTEGER_ARG(args->split_count), INTEGER_ARG(first), INTEGER_ARG(count),               \
             INTEGER_ARG(row_step), INTEGER_ARG(tree_step))

GPU_OP(forest_apply) {
  return WALK(NULL, args->reached, 0, args->n, args->trees, 1);
}

GPU_OP(forest_average) {
  if (args->leaf_count != args->split_count + args->trees)
    return accel_fail(ACCEL_INVALID, "forest_average: the leaves do not go with the splits");
  int64_t block = accel_max(accel_min(MOST_WALKS / args->trees, args->n), 1);
  ACCEL_SCOPED_ARRAY(reached);
  ACCEL_TRY(accel_vector_new(&gpu->device, ACCEL_I64, block * args->trees, &reached));
  for (int64_t first = 0; first < args->n; first += block) {
    int64_t count = accel_min(block, args->n - first);
    ACCEL_TRY(WALK(args->seen, &reached, first, count, 1, count));
    ACCEL_TRY(GPU_LAUNCH(gpu, kernel("forest_average", args->x), grid_over(count * args->width),
                         ARRAY_ARG(&reached), ARRAY_ARG(args->ends), ARRAY_ARG(args->leaves),
                         ARRAY_ARG(args->means), INTEGER_ARG(args->trees),
                         INTEGER_ARG(args->split_count), INTEGER_ARG(args->width),
                         INTEGER_ARG(first), INTEGER_ARG(count)));
  }
  return ACCEL_OK;
}
