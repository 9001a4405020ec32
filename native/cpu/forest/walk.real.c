// A block of rows goes down one tree after another, so that the tree stays in the cache.
#include "core/interrupt.h"
#include "cpu/forest/quick.h"
#include "math/forest_draws.h"

enum { BLOCK_BYTES = 1 << 22, WARM_BYTES = 1 << 19, LEAST_BLOCK_ROWS = 256, SIDE_BY_SIDE = 32 };

// Copying a tree into quick nodes pays once there is a row for about this many splits.
enum { SPLITS_PER_ROW = 4 };

typedef struct {
  const real *x, *thresholds;
  const tree_split *splits;
  const i64 *ends;
  i64 n, d, trees, split_count;
  const void *args;
  int column_bits;
  quick_node *nodes; // if there are any, each tree's start at its first split plus its first leaf
} walk_job;

#define JOB_OF(args)                                                                               \
  {                                                                                                \
    accel_array_data((args)->x), accel_array_data((args)->thresholds),                             \
        accel_array_data((args)->splits), accel_array_data((args)->ends), (args)->n, (args)->d,    \
        (args)->trees, (args)->split_count, (args)                                                 \
  }

static void copy_trees(const void *job, accel_chunk chunk) {
  const walk_job *walk = job;
  for (i64 t = chunk.begin; t < chunk.end; t++) {
    tree_extent tree = extent_of(walk->ends, t, walk->split_count);
    copy_tree(walk->splits + tree.first_split, walk->thresholds + tree.first_split, tree.splits,
              (u32)walk->d, walk->column_bits, walk->nodes + tree.first_split + tree.first_leaf);
  }
}

static bool suits_quick_nodes(const walk_job *walk) {
  for (i64 t = 0, begin = 0; t < walk->trees; begin = walk->ends[t++])
    if (walk->ends[t] < begin || walk->ends[t] > walk->split_count ||
        !fits_quick_nodes(walk->ends[t] - begin, walk->column_bits))
      return false;
  return walk->n > walk->split_count / walk->trees / SPLITS_PER_ROW + WALKER_GROUP;
}

// Each row needs `sum_bytes` of scratch, and two i32. No result depends on the size of a block.
static accel_status walk_blocks(walk_job walk, i64 sum_bytes, accel_task task) {
  walk.column_bits = (int)accel_clamp(bits_for(walk.d), USUAL_COLUMN_BITS, 31);
  ACCEL_SCOPED_ARRAY(nodes);
  if (suits_quick_nodes(&walk)) {
    i64 bytes = (2 * walk.split_count + walk.trees) * (i64)sizeof(quick_node);
    ACCEL_TRY(accel_vector_new(accel_cpu(), ACCEL_U8, bytes, &nodes));
    walk.nodes = accel_array_data(&nodes);
    ACCEL_TRY(accel_parallel_for(walk.trees, rows_per_chunk(8 * walk.split_count / walk.trees), 0,
                                 copy_trees, &walk));
  }
  i64 scratch = sum_bytes + 2 * (i64)sizeof(i32);
  i64 rows = accel_min(accel_max(walk.n / 8, LEAST_BLOCK_ROWS),
                       BLOCK_BYTES / (walk.d * (i64)sizeof(real) + scratch) + POOL);
  return accel_parallel_for(walk.n, rows, accel_min(rows, walk.n) * scratch, task, &walk);
}

// Reading a tree in order is much quicker than missing the cache all over it.
static void warm(const void *memory, i64 bytes, i64 rows) {
  if (bytes > WARM_BYTES || bytes > 64 * rows) return;
  for (i64 at = 0; at < bytes; at += 64) __builtin_prefetch((const char *)memory + at, 0, 2);
}

// For a few rows, which go side by side so that their reads from memory overlap.
static void walk_directly(const walk_job *walk, tree_extent tree, const real *x, i64 rows,
                          i32 *reached) {
  const tree_split *splits = walk->splits + tree.first_split;
  const real *thresholds = walk->thresholds + tree.first_split;
  i32 walking[SIDE_BY_SIDE], nexts[SIDE_BY_SIDE];
  for (i32 row = 0; row < rows; row++) walking[row] = row, reached[row] = 1;
  for (i64 count = tree.splits > 0 ? rows : 0, going; count > 0; count = going) {
    for (i64 i = 0; i < count; i++) {
      i32 row = walking[i], at = reached[row] - 1;
      real value = x[row * walk->d + column_of(splits[at].column, (u32)walk->d)];
      nexts[i] = splits[at].next[BRANCH_FOR(value, thresholds[at])];
    }
    going = 0;
    for (i64 i = 0; i < count; i++) {
      i32 row = walking[going] = walking[i];
      going += leads_on(reached[row], nexts[i], tree.splits);
      reached[row] = nexts[i];
    }
  }
  for (i64 row = 0; row < rows; row++) reached[row] = leaf_of(reached[row], tree.splits);
}

static bool has_gaps_in(const walk_job *walk, accel_chunk block) {
  int found = 0;
  for (i64 i = block.begin * walk->d; i < block.end * walk->d; i++) found |= isnan(walk->x[i]) != 0;
  return found;
}

// Notes the leaf, from 0, of at least those rows of a block that are not `skipped`.
static void walk_tree(const walk_job *walk, tree_extent tree, accel_chunk block, bool has_gaps,
                      const u8 *skipped, i32 *reached) {
  const real *x = walk->x + block.begin * walk->d;
  i64 rows = block.end - block.begin;
  if (walk->nodes) {
    const quick_node *nodes = walk->nodes + tree.first_split + tree.first_leaf;
    warm(nodes, 2 * (i64)sizeof *nodes * tree.splits, rows);
    walk_quickly(nodes, walk->column_bits, x, rows, walk->d, has_gaps, skipped, reached);
    return;
  }
  for (i64 row = 0; row < rows; row += SIDE_BY_SIDE)
    walk_directly(walk, tree, x + row * walk->d, accel_min(SIDE_BY_SIDE, rows - row),
                  reached + row);
}

static void apply_block(const void *job, accel_chunk block) {
  const walk_job *walk = job;
  const accel_forest_apply_args *args = walk->args;
  i64 *leaves = (i64 *)accel_array_data(args->reached) + block.begin * walk->trees;
  i32 *reached = block.scratch;
  bool has_gaps = has_gaps_in(walk, block);
  for (i64 t = 0; t < walk->trees && !accel_interrupted(); t++) {
    walk_tree(walk, extent_of(walk->ends, t, walk->split_count), block, has_gaps, NULL, reached);
    for (i64 row = 0; row < block.end - block.begin; row++)
      leaves[row * walk->trees + t] = reached[row] + 1;
  }
}

CPU_OP(forest_apply) {
  return walk_blocks((walk_job)JOB_OF(args), 0, apply_block);
}

ALWAYS_INLINE void add_with(accum *restrict sums, const real *restrict leaves, i64 width,
                            const i32 *reached, const u8 *skipped, i64 rows) {
  for (i64 row = 0; row < rows; row++) {
    if (skipped && skipped[row]) continue;
    __builtin_prefetch(leaves + reached[accel_min(row + POOL, rows - 1)] * width);
    const real *leaf = leaves + reached[row] * width;
    accum *own = sums + row * width;
    i64 c = 0;
    for (; c + WIDE_LANES <= width; c += WIDE_LANES)
      vstore_accum(own + c, vload_accum(own + c) + vload_widened(leaf + c));
    for (; c < width; c++) own[c] += leaf[c];
  }
}

// Narrow leaves are added with no loop.
static void add_leaves(accum *sums, const real *leaves, i64 width, const i32 *reached,
                       const u8 *skipped, i64 rows) {
  switch (skipped ? 0 : width) {
  case 1: add_with(sums, leaves, 1, reached, NULL, rows); break;
  case 2: add_with(sums, leaves, 2, reached, NULL, rows); break;
  case 3: add_with(sums, leaves, 3, reached, NULL, rows); break;
  case 4: add_with(sums, leaves, 4, reached, NULL, rows); break;
  case 5: add_with(sums, leaves, 5, reached, NULL, rows); break;
  default: add_with(sums, leaves, width, reached, skipped, rows);
  }
}

static void average_block(const void *job, accel_chunk block) {
  const walk_job *walk = job;
  const accel_forest_average_args *args = walk->args;
  i64 rows = block.end - block.begin, width = args->width;
  const u8 *seen = accel_optional_data(args->seen);
  accum *sums = block.scratch;
  i32 *reached = (i32 *)(sums + rows * width), *votes = reached + rows;
  memset(sums, 0, (size_t)(rows * width) * sizeof *sums);
  memset(reached, 0, (size_t)(2 * rows) * sizeof *votes);
  bool has_gaps = has_gaps_in(walk, block);
  for (i64 t = 0; t < walk->trees && !accel_interrupted(); t++) {
    tree_extent tree = extent_of(walk->ends, t, walk->split_count);
    const real *leaves = (const real *)accel_array_data(args->leaves) + tree.first_leaf * width;
    const u8 *skipped = seen ? seen + t * walk->n + block.begin : NULL;
    walk_tree(walk, tree, block, has_gaps, skipped, reached);
    add_leaves(sums, leaves, width, reached, skipped, rows);
    for (i64 row = 0; row < rows; row++) votes[row] += !(skipped && skipped[row]);
  }
  real *means = (real *)accel_array_data(args->means) + block.begin * width;
  for (i64 row = 0; row < rows; row++)
    for (i64 c = row * width; c < (row + 1) * width; c++)
      means[c] = votes[row] ? (real)(sums[c] / votes[row]) : 0;
}

CPU_OP(forest_average) {
  if (args->leaf_count != args->split_count + args->trees)
    return accel_fail(ACCEL_INVALID, "forest_average: the leaves do not go with the splits");
  return walk_blocks((walk_job)JOB_OF(args), args->width * (i64)sizeof(accum), average_block);
}
