// A group's rows are gathered into a panel, a column for each, so that pairs run across the lanes.
#include "cpu/distance/exact.h"
#include "math/descent.h"
#include "math/heap.h"

enum { BLOCK_ROWS = 4, BLOCK_COLUMNS = 2 * LANES, PANEL_DEPTH = 64, CACHE_LINE = 64 };

typedef struct {
  real panel[PANEL_DEPTH][GROUP_ROWS], totals[GROUP_FRESH][GROUP_ROWS];
  real bounds[GROUP_ROWS]; // no total above it can enter that row's list
  i64 rows[GROUP_ROWS];
  int fresh, count;
} workbench;

// A total that has the rank of the key's and is no less, or infinity.
static real bound_of(u64 key) {
  lane_word bits = (lane_word)((key | 0xffffffffU) >> (64 - REAL_BITS));
  real bound;
  memcpy(&bound, &bits, sizeof bound);
  return key == EMPTY_KEY ? (real)INFINITY : bound;
}

static void read_group(const accel_descent_join_args *args, i64 group, workbench *bench) {
  const i32 *members = (const i32 *)accel_array_data(args->groups) + group * GROUP_ROWS;
  const u64 *lists = accel_array_data(args->lists);
  const real *x = accel_array_data(args->x);
  bench->count = bench->fresh = 0;
  for (int i = 0; i < GROUP_ROWS && (i < GROUP_FRESH || bench->fresh > 0); i++) {
    if (members[i] < 1 || members[i] > args->n) continue;
    i64 row = bench->rows[bench->count++] = members[i] - 1;
    bench->fresh += i < GROUP_FRESH;
    __builtin_prefetch(lists + (row + 1) * args->k - 1);
    for (i64 f = 0; f < accel_min(args->d, PANEL_DEPTH); f += CACHE_LINE / sizeof(real))
      __builtin_prefetch(x + row * args->d + f);
  }
  for (int i = bench->count; i < GROUP_ROWS && bench->count > 0; i++)
    bench->rows[i] = bench->rows[0];
}

static void gather_panel(const real *x, i64 d, int depth, workbench *bench) {
  for (int first = 0; first < accel_round_up(bench->count, BLOCK_COLUMNS); first += LANES) {
    real staged[LANES][PANEL_DEPTH];
    int f = 0;
    for (int lane = 0; lane < LANES; lane++)
      memcpy(staged[lane], x + bench->rows[first + lane] * d, (size_t)depth * sizeof(real));
    for (; f + COLUMN_GROUP <= depth; f += COLUMN_GROUP) {
      vreal columns[COLUMN_GROUP];
      vload_columns(&staged[0][f], PANEL_DEPTH, columns);
      UNROLLED for (int c = 0; c < COLUMN_GROUP; c++)
          vstore(&bench->panel[f + c][first], columns[c]);
    }
    for (; f < depth; f++)
      for (int lane = 0; lane < LANES; lane++) bench->panel[f][first + lane] = staged[lane][f];
  }
}

// A pair's total is the same from either end and in any group, so a list never holds a row twice.
ALWAYS_INLINE void fold_block(int fold, workbench *bench, int row, int column, int depth,
                              bool resumed) {
  vreal totals[BLOCK_ROWS][2];
  UNROLLED for (int i = 0; i < BLOCK_ROWS; i++) UNROLLED for (int j = 0; j < 2; j++) totals[i][j] =
      resumed ? vload(&bench->totals[row + i][column + j * LANES]) : (vreal){0};
  for (int f = 0; f < depth; f++) {
    vreal others[2] = {vload_once(&bench->panel[f][column]),
                       vload_once(&bench->panel[f][column + LANES])};
    UNROLLED for (int i = 0; i < BLOCK_ROWS; i++) UNROLLED for (int j = 0; j < 2; j++) {
      vreal difference = vsplat(bench->panel[f][row + i]) - others[j];
      if (fold == FOLD_SQUARES) totals[i][j] += difference * difference;
      if (fold == FOLD_ABSOLUTE) totals[i][j] += vabs(difference);
      if (fold == FOLD_LARGEST) totals[i][j] = vmax(totals[i][j], vabs(difference));
    }
  }
  UNROLLED for (int i = 0; i < BLOCK_ROWS; i++) UNROLLED for (int j = 0; j < 2; j++)
      vstore(&bench->totals[row + i][column + j * LANES], totals[i][j]);
}

static void fold_panel(int fold, workbench *bench, int depth, bool resumed) {
  for (int row = 0; row < bench->fresh; row += BLOCK_ROWS) {
    for (int column = row - row % BLOCK_COLUMNS; column < bench->count; column += BLOCK_COLUMNS) {
      if (fold == FOLD_SQUARES) fold_block(FOLD_SQUARES, bench, row, column, depth, resumed);
      if (fold == FOLD_ABSOLUTE) fold_block(FOLD_ABSOLUTE, bench, row, column, depth, resumed);
      if (fold == FOLD_LARGEST) fold_block(FOLD_LARGEST, bench, row, column, depth, resumed);
    }
  }
}

static void offer(u64 *lists, i64 k, workbench *bench, int owner, int other, real total) {
  u64 *list = lists + bench->rows[owner] * k;
  if (bench->rows[owner] == bench->rows[other]) return;
  offer_key(list, k, key_of(rank_of(total), bench->rows[other]));
  bench->bounds[owner] = bound_of(READ_64(list + k - 1));
}

static void offer_pairs(u64 *lists, i64 k, workbench *bench) {
  for (int i = 0; i < GROUP_ROWS; i++)
    bench->bounds[i] = bound_of(READ_64(lists + (bench->rows[i] + 1) * k - 1));
  u64 members = ~(u64)0 >> (GROUP_ROWS - bench->count);
  for (int i = 0; i < bench->fresh; i++) {
    u64 for_own = 0, for_others = 0, later = members & ~(u64)1 << i;
    for (int j = i - i % LANES; j < bench->count; j += LANES) {
      vreal totals = vload(&bench->totals[i][j]);
      for_own |= (u64)vbits((vint)(totals <= bench->bounds[i])) << j;
      for_others |= (u64)vbits((vint)(totals <= vload(&bench->bounds[j]))) << j;
    }
    for (u64 left = for_own & later; left; left &= left - 1)
      offer(lists, k, bench, i, __builtin_ctzll(left), bench->totals[i][__builtin_ctzll(left)]);
    for (u64 left = for_others & later; left; left &= left - 1)
      offer(lists, k, bench, __builtin_ctzll(left), i, bench->totals[i][__builtin_ctzll(left)]);
  }
}

static void join_groups(const void *job, accel_chunk chunk) {
  const accel_descent_join_args *args = job;
  const real *x = accel_array_data(args->x);
  workbench *bench = chunk.scratch;
  for (i64 group = chunk.begin; group < chunk.end; group++) {
    read_group(args, group, bench);
    if (bench->fresh == 0) continue;
    for (i64 first = 0; first < args->d; first += PANEL_DEPTH) {
      int depth = (int)accel_min(PANEL_DEPTH, args->d - first);
      gather_panel(x + first, args->d, depth, bench);
      fold_panel(metric_first_fold((int)args->metric), bench, depth, first > 0);
    }
    offer_pairs(accel_array_data(args->lists), args->k, bench);
  }
}

CPU_OP(descent_join) {
  if (args->metric == METRIC_MINKOWSKI) return accel_fail(ACCEL_INVALID, "metric is minkowski");
  return accel_parallel_for(args->count, 4 * rows_per_chunk(args->d * GROUP_ROWS),
                            sizeof(workbench), join_groups, args);
}

static void measure_rows(const void *job, accel_chunk chunk) {
  const accel_measure_neighbors_args *args = job;
  const real *x = accel_array_data(args->x);
  const i64 *candidates = accel_array_data(args->candidates), d = args->d, k = args->k;
  for (i64 row = chunk.begin; row < chunk.end; row++) {
    neighbor_heap heap =
        heap_at(accel_array_data(args->distances), accel_array_data(args->indices), row * k, k);
    complete_candidates(candidates + row * k, heap.indices, k, args->n, row);
    for (i64 i = 0; i < k; i++) __builtin_prefetch(x + heap.indices[i] * d);
    for (i64 i = 0; i < k; i++)
      heap.distances[i] =
          exact_distance((int)args->metric, 0, x + row * d, x + heap.indices[i] * d, d);
    heap_build(heap);
    heap_finish(heap);
  }
}

CPU_OP(measure_neighbors) {
  if (args->metric == METRIC_MINKOWSKI) return accel_fail(ACCEL_INVALID, "metric is minkowski");
  if (args->k >= args->n) return accel_fail(ACCEL_INVALID, "k is not less than n");
  return accel_parallel_for(args->n, rows_per_chunk(args->d * args->k), 0, measure_rows, args);
}
