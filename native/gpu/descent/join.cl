#include "math/descent.h"
#include "math/distance.h"
#include "math/heap.h"

#define DEPTH 32 // features staged at a time
#define STRIPES (GROUP_SIZE / GROUP_ROWS)
#define PAIRS (GROUP_FRESH / STRIPES)

FUNCTION void fold_pairs(int fold, LOCAL const real *stage, int depth, real *totals) {
  int column = thread_id() % GROUP_ROWS, first = thread_id() / GROUP_ROWS * PAIRS;
  for (int f = 0; f < depth; f++) {
    LOCAL const real *line = stage + f * (GROUP_ROWS + 1);
    UNROLL
    for (int i = 0; i < PAIRS; i++)
      totals[i] = fold_difference(fold, totals[i], line[first + i] - line[column], 0, 0);
  }
}

// A thread pairs one row of the group with PAIRS of its fresh ones.
KERNEL void descent_join(ARRAY(const real, x), ARRAY(const i32, groups), ARRAY(u64, lists), i64 n,
                         i64 d, i64 k, i64 metric) {
  SEEK(x), SEEK(groups), SEEK(lists);
  LOCAL_STORAGE real stage[DEPTH * (GROUP_ROWS + 1)];
  LOCAL_STORAGE i32 rows[GROUP_ROWS];
  LOCAL_STORAGE u32 worst[GROUP_ROWS];
  int column = thread_id() % GROUP_ROWS, first = thread_id() / GROUP_ROWS * PAIRS;
  if (thread_id() < GROUP_ROWS) {
    i32 member = groups[group_x() * GROUP_ROWS + column];
    bool present = member >= 1 && member <= n;
    volatile GLOBAL u64 *last = lists + (present ? member * k - 1 : 0);
    rows[column] = present ? member - 1 : -1;
    worst[column] = rank_in(READ_64(last));
  }
  group_barrier();
  real totals[PAIRS];
  UNROLL
  for (int i = 0; i < PAIRS; i++) totals[i] = 0;
  int fold = metric_first_fold((int)metric);
  for (i64 feature = 0; feature < d; feature += DEPTH) {
    int depth = (int)smaller(DEPTH, d - feature), f = thread_id() % DEPTH;
    for (int i = thread_id() / DEPTH; i < GROUP_ROWS; i += GROUP_SIZE / DEPTH)
      stage[f * (GROUP_ROWS + 1) + i] =
          rows[i] >= 0 && f < depth ? x[rows[i] * d + feature + f] : 0;
    group_barrier();
    if (fold == FOLD_SQUARES) fold_pairs(FOLD_SQUARES, stage, depth, totals);
    if (fold == FOLD_ABSOLUTE) fold_pairs(FOLD_ABSOLUTE, stage, depth, totals);
    if (fold == FOLD_LARGEST) fold_pairs(FOLD_LARGEST, stage, depth, totals);
    group_barrier();
  }
  UNROLL
  for (int i = 0; i < PAIRS; i++) {
    i64 a = rows[first + i], b = rows[column];
    u32 rank = rank_of(totals[i]);
    if (first + i >= column || a < 0 || b < 0 || a == b) continue;
    if (rank <= worst[first + i]) offer_key(lists + a * k, k, key_of(rank, b));
    if (rank <= worst[column]) offer_key(lists + b * k, k, key_of(rank, a));
  }
}

KERNEL void measure_neighbors(ARRAY(const real, x), ARRAY(const i64, candidates),
                              ARRAY(real, distances), ARRAY(i64, indices), i64 n, i64 d, i64 k,
                              i64 metric) {
  SEEK(x), SEEK(candidates), SEEK(distances), SEEK(indices);
  int fold = metric_first_fold((int)metric);
  FOR_EACH(row, n) {
    neighbor_heap heap = heap_at(distances, indices, row * k, k);
    complete_candidates(candidates + row * k, heap.indices, k, n, row);
    for (i64 i = 0; i < k; i++) {
      GLOBAL const real *own = x + row * d, *other = x + heap.indices[i] * d;
      real total = 0;
      for (i64 f = 0; f < d; f++) total = fold_difference(fold, total, own[f] - other[f], 0, 0);
      heap.distances[i] = finish_distance((int)metric, total, 1, 1);
    }
    heap_build(heap);
    heap_finish(heap);
  }
}
