// A block of rows goes down one tree together, a level at a time. No row's step waits for another's
// and none is a branch, so many are in flight at once.
#include "core/interrupt.h"
#include "cpu/kernel.h"
#include "math/forest_walk.h"

enum { BLOCK_BYTES = 1 << 18, MOST_BLOCK_ROWS = 4096, LEAST_BLOCK_ROWS = 256 };

typedef struct {
  i32 row, at;
} walker;

typedef struct {
  const real *x, *thresholds;
  const tree_split *splits;
  const i64 *ends;
  i64 d, split_count;
} forest_view;

#define VIEW_OF(args, chunk)                                                                       \
  (forest_view) {                                                                                  \
    (const real *)accel_array_data((args)->x) + (chunk).begin *(args)->d,                          \
        accel_array_data((args)->thresholds), accel_array_data((args)->splits),                    \
        accel_array_data((args)->ends), (args)->d, (args)->split_count                             \
  }

// Small enough that a few rows are still shared among threads. No result depends on it.
static i64 block_rows(i64 n, i64 row_bytes) {
  return accel_clamp(accel_min(BLOCK_BYTES / row_bytes, n / 8), LEAST_BLOCK_ROWS, MOST_BLOCK_ROWS);
}

// Takes `count` walkers from the root, and notes in `stops` where each row's ends.
static void walk(forest_view forest, tree_extent tree, walker *restrict walkers, i64 count,
                 i32 *restrict stops) {
  const tree_split *splits = forest.splits + tree.first_split;
  const real *thresholds = forest.thresholds + tree.first_split;
  for (i64 i = 0; i < count; i++) stops[walkers[i].row] = -1;
  while (count > 0 && tree.splits > 0) {
    i64 going = 0;
    for (i64 i = 0; i < count; i++) {
      i32 row = walkers[i].row, at = walkers[i].at;
      const tree_split *split = splits + at - 1;
      real value = forest.x[row * forest.d + column_of(split->column, (u32)forest.d)];
      i32 next = stops[row] = split->next[BRANCH_FOR(value, thresholds[at - 1])];
      walkers[going] = (walker){row, next};
      going += leads_on(at, next, tree.splits);
    }
    count = going;
  }
}

static void apply_block(const void *job, accel_chunk chunk) {
  const accel_forest_apply_args *args = job;
  forest_view forest = VIEW_OF(args, chunk);
  i64 count = chunk.end - chunk.begin;
  i64 *reached = (i64 *)accel_array_data(args->reached) + chunk.begin * args->trees;
  walker *walkers = chunk.scratch;
  i32 *stops = (i32 *)(walkers + count);
  for (i64 t = 0; t < args->trees && !accel_interrupted(); t++) {
    tree_extent tree = extent_of(forest.ends, t, forest.split_count);
    for (i32 row = 0; row < count; row++) walkers[row] = (walker){row, 1};
    walk(forest, tree, walkers, count, stops);
    for (i64 row = 0; row < count; row++)
      reached[row * args->trees + t] = leaf_of(stops[row], tree.splits) + 1;
  }
}

CPU_OP(forest_apply) {
  i64 rows = block_rows(args->n, args->d * (i64)sizeof(real));
  return accel_parallel_for(args->n, rows, rows * (i64)(sizeof(walker) + sizeof(i32)), apply_block,
                            args);
}

static void average_block(const void *job, accel_chunk chunk) {
  const accel_forest_average_args *args = job;
  forest_view forest = VIEW_OF(args, chunk);
  i64 count = chunk.end - chunk.begin, width = args->width;
  const u8 *seen = accel_optional_data(args->seen);
  accum *restrict sums = chunk.scratch;
  walker *walkers = (walker *)(sums + count * width);
  i32 *stops = (i32 *)(walkers + count), *votes = stops + count;
  memset(sums, 0, (size_t)(count * width) * sizeof *sums);
  memset(votes, 0, (size_t)count * sizeof *votes);
  for (i64 t = 0; t < args->trees && !accel_interrupted(); t++) {
    tree_extent tree = extent_of(forest.ends, t, forest.split_count);
    const real *leaves = (const real *)accel_array_data(args->leaves) + tree.first_leaf * width;
    const u8 *skipped = seen ? seen + t * args->n + chunk.begin : NULL;
    i64 going = 0;
    for (i32 row = 0; row < count; row++) {
      walkers[going] = (walker){row, 1};
      going += !(skipped && skipped[row]);
    }
    walk(forest, tree, walkers, going, stops);
    for (i64 row = 0; row < count; row++) {
      if (skipped && skipped[row]) continue;
      const real *leaf = leaves + leaf_of(stops[row], tree.splits) * width;
      for (i64 c = 0; c < width; c++) sums[row * width + c] += leaf[c];
      votes[row]++;
    }
  }
  real *means = (real *)accel_array_data(args->means) + chunk.begin * width;
  for (i64 row = 0; row < count; row++)
    for (i64 c = row * width; c < (row + 1) * width; c++)
      means[c] = votes[row] ? (real)(sums[c] / votes[row]) : 0;
}

CPU_OP(forest_average) {
  if (args->leaf_count != args->split_count + args->trees)
    return accel_fail(ACCEL_INVALID, "forest_average: the leaves do not go with the splits");
  i64 rows = block_rows(args->n, args->d * (i64)sizeof(real));
  i64 row_bytes = args->width * (i64)sizeof(accum) + (i64)(sizeof(walker) + 2 * sizeof(i32));
  return accel_parallel_for(args->n, rows, accel_min(rows, args->n) * row_bytes, average_block,
                            args);
}
