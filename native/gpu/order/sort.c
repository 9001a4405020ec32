#include "gpu/order/shape.h"
#include "gpu/runtime/launch.h"

static gpu_kernel kernel(const char *name) {
  return (gpu_kernel){"order/sort", name, ACCEL_U8};
}

typedef struct {
  accel_array keys, indices;
} key_list;

static void release_lists(key_list (*lists)[2]) {
  for (int i = 0; i < 2; i++) {
    accel_array_release(&(*lists)[i].keys);
    accel_array_release(&(*lists)[i].indices);
  }
}

#define LIST_ARGS(list)                                                                            \
  ARRAY_ARG(&(list).keys), ARRAY_ARG((list).indices.buffer ? &(list).indices : NULL)

GPU_OP(sort) {
  int64_t rows = args->rows, n = args->n, k = args->k, width = 1;
  if (k > n) return accel_fail(ACCEL_INVALID, "sort: k is more than n");
  if (k == 0 || rows == 0) return ACCEL_OK;
  __attribute__((cleanup(release_lists))) key_list lists[2] = {0};
  for (int i = 0; i < (n > SORT_TILE ? 2 : 1); i++) {
    ACCEL_TRY(accel_vector_new(&gpu->device, ACCEL_I64, rows * n, &lists[i].keys));
    if (args->indices)
      ACCEL_TRY(accel_vector_new(&gpu->device, ACCEL_I64, rows * n, &lists[i].indices));
  }
  while (width < accel_min(n, SORT_TILE)) width *= 2;
  int64_t pieces = accel_divide_up(n, width);
  int turn = 0;
  ACCEL_TRY(GPU_LAUNCH(gpu, kernel("sort_tiles"),
                       grid_of(accel_divide_up(rows * pieces * width, SORT_TILE), 1, 1),
                       ARRAY_ARG(args->x), LIST_ARGS(lists[0]), INTEGER_ARG(args->x->dtype),
                       INTEGER_ARG(args->descending), INTEGER_ARG(rows), INTEGER_ARG(n),
                       INTEGER_ARG(width), INTEGER_ARG(pieces)));
  for (int64_t run = SORT_TILE; run < n; run *= 2, turn ^= 1) {
    int64_t pairs = accel_divide_up(n, 2 * run),
            tiles = accel_divide_up(accel_min(2 * run, k), SORT_TILE);
    ACCEL_TRY(GPU_LAUNCH(gpu, kernel("merge_runs"), grid_of(rows * pairs * tiles, 1, 1),
                         LIST_ARGS(lists[turn]), LIST_ARGS(lists[turn ^ 1]), INTEGER_ARG(n),
                         INTEGER_ARG(k), INTEGER_ARG(run), INTEGER_ARG(pairs), INTEGER_ARG(tiles)));
  }
  return GPU_LAUNCH(gpu, kernel("write_ranks"), grid_over(rows * k), ARRAY_ARG(args->x),
                    LIST_ARGS(lists[turn]), ARRAY_ARG(args->values), ARRAY_ARG(args->indices),
                    INTEGER_ARG(args->x->dtype), INTEGER_ARG(args->descending), INTEGER_ARG(rows),
                    INTEGER_ARG(n), INTEGER_ARG(k));
}

GPU_OP(search_sorted) {
  return GPU_LAUNCH(gpu, kernel("search_sorted"), grid_over(args->m), ARRAY_ARG(args->sorted),
                    ARRAY_ARG(args->values), ARRAY_ARG(args->positions),
                    INTEGER_ARG(args->sorted->dtype), INTEGER_ARG(args->n), INTEGER_ARG(args->m),
                    INTEGER_ARG(args->right));
}
