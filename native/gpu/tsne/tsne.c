#include "gpu/runtime/launch.h"
#include "gpu/tsne/shape.h"
#include "math/tsne_levels.h"
#include "ops/tsne_checks.h"

_Static_assert(ACCEL_GROUP_SIZE == TEAM * TEAMS, "the teams fill a group");

static gpu_kernel kernel(const char *name, const accel_array *reals) {
  return (gpu_kernel){"tsne/tsne", name, reals->dtype};
}

static gpu_grid team_for_each(int64_t rows) {
  return grid_of(accel_divide_up(rows, TEAMS), 1, 1);
}

GPU_OP(tsne_calibrate) {
  return GPU_LAUNCH(gpu, kernel("tsne_calibrate", args->bells), grid_over(args->n),
                    ARRAY_ARG(args->distances), ARRAY_ARG(args->bells), INTEGER_ARG(args->n),
                    INTEGER_ARG(args->k), ACCUM_ARG(args->perplexity));
}

GPU_OP(tsne_attract) {
  ACCEL_TRY(tsne_check_links(args));
  return GPU_LAUNCH(gpu, kernel("tsne_attract", args->y), team_for_each(args->rows),
                    ARRAY_ARG(args->y), ARRAY_ARG(args->starts), ARRAY_ARG(args->columns),
                    ARRAY_ARG(args->p), ARRAY_ARG(args->pulls), ARRAY_ARG(args->costs),
                    INTEGER_ARG(args->first), INTEGER_ARG(args->rows), INTEGER_ARG(args->c));
}

GPU_OP(tsne_repel) {
  ACCEL_TRY(tsne_check_axes(args->c));
  return GPU_LAUNCH(gpu, kernel("tsne_repel", args->y), team_for_each(args->n), ARRAY_ARG(args->y),
                    ARRAY_ARG(args->pushes), ARRAY_ARG(args->crowding), INTEGER_ARG(args->n),
                    INTEGER_ARG(args->c));
}

GPU_OP(tsne_curve_places) {
  ACCEL_TRY(tsne_check_axes(args->c));
  return GPU_LAUNCH(gpu, kernel("tsne_curve_places", args->y), grid_over(args->n),
                    ARRAY_ARG(args->y), ARRAY_ARG(args->lowest), ARRAY_ARG(args->highest),
                    ARRAY_ARG(args->places), INTEGER_ARG(args->n), INTEGER_ARG(args->c));
}

GPU_OP(tsne_repel_by_tree) {
  ACCEL_TRY(tsne_check_axes(args->c));
  int64_t n = args->n;
  int top = top_level(n);
  ACCEL_SCOPED_ARRAY(tree);
  ACCEL_TRY(accel_vector_new(&gpu->device, args->y->dtype,
                             level_start(n, top + 1) * (int64_t)REALS_PER_BLOCK, &tree));
  for (int level = 0; level <= top; level++)
    ACCEL_TRY(GPU_LAUNCH(gpu, kernel("tsne_build_level", args->y),
                         grid_over(level_blocks(n, level) * FAN), ARRAY_ARG(args->y),
                         ARRAY_ARG(args->order), ARRAY_ARG(&tree), INTEGER_ARG(n),
                         INTEGER_ARG(args->c), INTEGER_ARG(level)));
  return GPU_LAUNCH(gpu, kernel("tsne_walk_tree", args->y), grid_over(n), ARRAY_ARG(args->y),
                    ARRAY_ARG(args->order), ARRAY_ARG(&tree), ARRAY_ARG(args->pushes),
                    ARRAY_ARG(args->crowding), INTEGER_ARG(n), INTEGER_ARG(args->c),
                    REAL_ARG(args->angle * args->angle));
}

GPU_OP(tsne_grid_spread) {
  int64_t side = args->side;
  ACCEL_TRY(tsne_check_grid(side, args->period));
  ACCEL_SCOPED_ARRAY(tallies);
  ACCEL_TRY(accel_vector_new(&gpu->device, ACCEL_I32, 2 * side * side, &tallies));
  ACCEL_TRY(gpu_zero(gpu, &tallies));
  ACCEL_TRY(GPU_LAUNCH(gpu, kernel("tsne_grid_tally", args->y), grid_over(4 * args->n),
                       ARRAY_ARG(args->y), ARRAY_ARG(args->lowest), ARRAY_ARG(args->highest),
                       ARRAY_ARG(&tallies), INTEGER_ARG(args->n), INTEGER_ARG(side)));
  return GPU_LAUNCH(gpu, kernel("tsne_grid_fill", args->y), grid_over(side * side),
                    ARRAY_ARG(args->lowest), ARRAY_ARG(args->highest), ARRAY_ARG(&tallies),
                    ARRAY_ARG(args->masses), ARRAY_ARG(args->kernel), INTEGER_ARG(side),
                    INTEGER_ARG(args->period));
}

GPU_OP(tsne_grid_filter) {
  ACCEL_TRY(tsne_check_grid(args->side, args->period));
  return GPU_LAUNCH(gpu, kernel("tsne_grid_filter", args->spectrum),
                    grid_over(args->period * args->side), ARRAY_ARG(args->spectrum),
                    ARRAY_ARG(args->response), ARRAY_ARG(args->sharpening), INTEGER_ARG(args->side),
                    INTEGER_ARG(args->period));
}

GPU_OP(tsne_grid_gather) {
  ACCEL_TRY(tsne_check_grid(args->side, args->period));
  return GPU_LAUNCH(gpu, kernel("tsne_grid_gather", args->y), grid_over(args->n),
                    ARRAY_ARG(args->y), ARRAY_ARG(args->lowest), ARRAY_ARG(args->highest),
                    ARRAY_ARG(args->field), ARRAY_ARG(args->pushes), ARRAY_ARG(args->crowding),
                    INTEGER_ARG(args->n), INTEGER_ARG(args->side), INTEGER_ARG(args->period));
}

GPU_OP(tsne_move) {
  ACCEL_TRY(tsne_check_axes(args->c));
  return GPU_LAUNCH(gpu, kernel("tsne_move", args->y), grid_over(args->n * args->c),
                    ARRAY_ARG(args->y), ARRAY_ARG(args->velocity), ARRAY_ARG(args->gains),
                    ARRAY_ARG(args->pulls), ARRAY_ARG(args->pushes), ARRAY_ARG(args->total),
                    INTEGER_ARG(args->n), INTEGER_ARG(args->c), REAL_ARG(args->exaggeration),
                    REAL_ARG(args->momentum), REAL_ARG(args->rate));
}
