#include "gpu/runtime/launch.h"

#define LIST_ARGS(args)                                                                            \
  ARRAY_ARG((args)->distances), ARRAY_ARG((args)->indices), INTEGER_ARG((args)->n),                \
      INTEGER_ARG((args)->m), INTEGER_ARG((args)->k), INTEGER_ARG((args)->by_distance)

static gpu_kernel kernel(const char *name, const accel_array *distances) {
  return (gpu_kernel){"neighbors/votes", name, distances->dtype};
}

GPU_OP(neighbor_votes) {
  return GPU_LAUNCH(gpu, kernel("neighbors_vote", args->distances),
                    grid_over(args->m * args->width), LIST_ARGS(args), ARRAY_ARG(args->codes),
                    INTEGER_ARG(args->width), INTEGER_ARG(args->classes), ARRAY_ARG(args->shares),
                    ARRAY_ARG(args->winners));
}

GPU_OP(neighbor_means) {
  return GPU_LAUNCH(gpu, kernel("neighbors_average", args->distances),
                    grid_over(args->m * args->width), LIST_ARGS(args), ARRAY_ARG(args->targets),
                    INTEGER_ARG(args->width), ARRAY_ARG(args->means));
}
