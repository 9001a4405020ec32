// Builds a k-d tree: cuts each cell across its most spread column, then packs leaves and boxes.
#include "cpu/simd.h"
#include "math/tree.h"

// One thread takes a cell of TASK_ROWS all the way down.
enum { TASK_ROWS = 256 * TREE_LEAF, SAMPLE_ROWS = 64 };

typedef struct {
  real key;
  i64 row;
} keyed_row;

typedef struct {
  const real *x;
  i64 n, d, leaves, span;
  int level;
  keyed_row *rows;
  i64 *order, *firsts;
  real *blocks, *boxes;
} builder;

// The column in which every `step`th row varies most, or -1 if they are all alike.
static i64 most_spread(const builder *job, const keyed_row *rows, i64 count, i64 step,
                       accum *sums) {
  i64 d = job->d, best = -1;
  accum *squares = sums + d, most = 0, taken = (accum)accel_divide_up(count, step);
  const real *origin = job->x + rows[0].row * d;
  memset(sums, 0, (size_t)(2 * d) * sizeof *sums);
  for (i64 i = step; i < count; i += step) {
    const real *row = job->x + rows[i].row * d;
    for (i64 f = 0; f < d; f++) {
      accum offset = (accum)row[f] - origin[f];
      sums[f] += offset;
      squares[f] += offset * offset;
    }
  }
  for (i64 f = 0; f < d; f++) {
    accum spread = squares[f] - sums[f] * sums[f] / taken;
    if (spread > most) most = spread, best = f;
  }
  return best;
}

// Equal keys go by row, so that a search among duplicates meets the lowest rows first.
ALWAYS_INLINE bool precedes(keyed_row a, keyed_row b) {
  return (a.key < b.key) | ((a.key == b.key) & (a.row < b.row));
}

static i64 choose_pivot(const keyed_row *rows, i64 count, u64 *state) {
  i64 at[3];
  for (int i = 0; i < 3; i++) {
    *state = *state * 6364136223846793005U + 1442695040888963407U;
    at[i] = (i64)multiply_high(*state, (u64)count);
  }
  bool rising = precedes(rows[at[0]], rows[at[1]]);
  if (rising == precedes(rows[at[1]], rows[at[2]])) return at[1];
  return rising == precedes(rows[at[0]], rows[at[2]]) ? at[2] : at[0];
}

// Moves the `wanted` least rows to the front. The partition has no branch to mispredict.
static void select_least(keyed_row *rows, i64 count, i64 wanted) {
  for (u64 state = (u64)count; wanted > 0 && wanted < count;) {
    i64 chosen = choose_pivot(rows, count, &state), less = 0;
    keyed_row pivot = rows[chosen];
    rows[chosen] = rows[count - 1];
    for (i64 i = 0; i < count - 1; i++) {
      keyed_row moved = rows[i];
      rows[i] = rows[less];
      rows[less] = moved;
      less += precedes(moved, pivot);
    }
    rows[count - 1] = rows[less];
    rows[less] = pivot;
    if (wanted <= less)
      count = less;
    else
      rows += less + 1, count -= less + 1, wanted -= less + 1;
  }
}

static void cut_cell(const builder *job, keyed_row *rows, i64 count, i64 half, accum *scratch) {
  if (count <= half) return;
  i64 step = accel_divide_up(count, SAMPLE_ROWS);
  i64 column = most_spread(job, rows, count, step, scratch);
  if (column < 0 && step > 1) column = most_spread(job, rows, count, 1, scratch);
  const real *values = job->x + accel_max(column, 0);
  for (i64 i = 0; i < count; i++) {
    real value = values[rows[i].row * job->d];
    rows[i].key = isnan(value) ? 0 : value;
  }
  select_least(rows, count, half);
}

static void cut_large_cell(const void *data, accel_chunk chunk) {
  const builder *job = data;
  cut_cell(job, job->rows + chunk.begin, chunk.end - chunk.begin, job->span / 2, chunk.scratch);
}

static void finish_cell(const void *data, accel_chunk chunk) {
  const builder *job = data;
  for (i64 span = TASK_ROWS; span > TREE_LEAF; span /= 2)
    for (i64 first = chunk.begin; first < chunk.end; first += span)
      cut_cell(job, job->rows + first, accel_min(span, chunk.end - first), span / 2, chunk.scratch);
  for (i64 slot = chunk.begin; slot < accel_round_up(chunk.end, TREE_LEAF); slot++) {
    i64 row = job->rows[accel_min(slot, job->n - 1)].row;
    real *column = job->blocks + slot / TREE_LEAF * job->d * TREE_LEAF + slot % TREE_LEAF;
    job->order[slot] = slot < job->n ? row + 1 : 0;
    for (i64 f = 0; f < job->d; f++) column[f * TREE_LEAF] = job->x[row * job->d + f];
  }
}

static void enclose_nodes(const void *data, accel_chunk chunk) {
  const builder *job = data;
  for (i64 node = chunk.begin; node < chunk.end; node++)
    for (i64 f = 0; f < job->d; f++)
      tree_enclose(job->order, job->blocks, job->boxes, job->firsts, job->leaves, job->d,
                   job->level, node, f);
}

CPU_OP(tree_build) {
  ACCEL_TRY(TREE_CHECK_SIZES(args));
  ACCEL_SCOPED_ARRAY(rows);
  ACCEL_TRY(accel_vector_new(accel_cpu(), ACCEL_U8, args->n * (i64)sizeof(keyed_row), &rows));
  builder job = {.x = accel_array_data(args->x),
                 .n = args->n,
                 .d = args->d,
                 .leaves = args->leaves,
                 .span = TASK_ROWS,
                 .rows = accel_array_data(&rows),
                 .order = accel_array_data(args->order),
                 .firsts = accel_array_data(args->firsts),
                 .blocks = accel_array_data(args->blocks),
                 .boxes = accel_array_data(args->boxes)};
  for (i64 row = 0; row < job.n; row++) job.rows[row] = (keyed_row){0, row};
  i64 scratch = 2 * job.d * (i64)sizeof(accum);
  while (job.span < job.n) job.span *= 2;
  for (; job.span > TASK_ROWS; job.span /= 2)
    ACCEL_TRY(accel_parallel_for(job.n, job.span, scratch, cut_large_cell, &job));
  ACCEL_TRY(accel_parallel_for(job.n, TASK_ROWS, scratch, finish_cell, &job));
  for (; job.level < tree_levels(job.leaves); job.level++)
    ACCEL_TRY(accel_parallel_for(tree_nodes_at(job.leaves, job.level + 1) * TREE_FAN,
                                 TASK_ROWS / TREE_LEAF, 0, enclose_nodes, &job));
  return ACCEL_OK;
}
