// With so few seeds, memory binds: a thread takes a row, staged so that the loads coalesce.
#include "gpu/kmeans/shape.h"
#include "gpu/runtime/group.clh"
#include "math/weights.h"

#define DEPTH (512 / REAL_BITS)
#define STAGE_SIZE (GROUP_SIZE * (DEPTH + 1))

// The squared distances from row `first` + thread to `count` seeds. Every thread must call it.
FUNCTION void measure_seeds(LOCAL real *stage, GLOBAL const real *x, i64 first, i64 n, i64 d,
                            GLOBAL const real *seeds, int count, real squares[SEEDS_PER_GROUP]) {
  UNROLL
  for (int s = 0; s < SEEDS_PER_GROUP; s++) squares[s] = 0;
  for (i64 feature = 0; feature < d; feature += DEPTH) {
    int depth = (int)smaller(DEPTH, d - feature), own = thread_id() % DEPTH;
    for (int row = thread_id() / DEPTH; row < GROUP_SIZE && own < depth; row += GROUP_SIZE / DEPTH)
      stage[row * (DEPTH + 1) + own] = x[smaller(first + row, n - 1) * d + feature + own];
    group_barrier();
    for (int f = 0; f < depth; f++) {
      real value = stage[thread_id() * (DEPTH + 1) + f];
      UNROLL
      for (int s = 0; s < SEEDS_PER_GROUP; s++) {
        real difference = s < count ? value - seeds[s * d + feature + f] : 0;
        squares[s] += difference * difference;
      }
    }
    group_barrier();
  }
}

// Leaves a total per seed and group. The grid's y runs over sets of seeds.
KERNEL void kmeans_try_seeds(ARRAY(const real, x), ARRAY(const real, seeds),
                             ARRAY(const real, weights), ARRAY(const real, costs),
                             ARRAY(accum, partials), i64 n, i64 d, i64 trials) {
  SEEK(x), SEEK(seeds), SEEK(weights), SEEK(costs), SEEK(partials);
  LOCAL_STORAGE real stage[STAGE_SIZE];
  LOCAL_STORAGE accum totals[SEEDS_PER_GROUP][GROUP_SIZE + 1];
  i64 first_seed = group_y() * SEEDS_PER_GROUP;
  int count = (int)smaller(SEEDS_PER_GROUP, trials - first_seed), thread = thread_id();
  for (int s = 0; s < SEEDS_PER_GROUP; s++) totals[s][thread] = 0;
  for (i64 first = group_x() * GROUP_SIZE; first < n; first += groups_x() * GROUP_SIZE) {
    real squares[SEEDS_PER_GROUP];
    measure_seeds(stage, x, first, n, d, seeds + first_seed * d, count, squares);
    i64 row = smaller(first + thread, n - 1);
    accum weight = first + thread < n ? weight_of(weights, row) : 0;
    UNROLL
    for (int s = 0; s < SEEDS_PER_GROUP; s++)
      totals[s][thread] += weight * fmin(squares[s], costs[row]);
  }
  group_barrier();
  if (thread >= count) return;
  accum total = 0;
  for (int other = 0; other < GROUP_SIZE; other++) total += totals[thread][other];
  partials[(first_seed + thread) * groups_x() + group_x()] = total;
}

// A group for each seed.
KERNEL void kmeans_total_seeds(ARRAY(const accum, partials), ARRAY(real, totals), i64 parts) {
  SEEK(partials), SEEK(totals);
  LOCAL_STORAGE accum scratch[GROUP_SIZE];
  accum total = 0;
  for (i64 part = thread_id(); part < parts; part += GROUP_SIZE)
    total += partials[group_x() * parts + part];
  total = group_reduce(REDUCE_SUM, total, scratch);
  if (thread_id() == 0) totals[group_x()] = (real)total;
}

KERNEL void kmeans_add_seed(ARRAY(const real, x), ARRAY(const real, seed), ARRAY(real, costs),
                            i64 n, i64 d) {
  SEEK(x), SEEK(seed), SEEK(costs);
  LOCAL_STORAGE real stage[STAGE_SIZE];
  real squares[SEEDS_PER_GROUP];
  i64 first = group_x() * GROUP_SIZE, row = first + thread_id();
  measure_seeds(stage, x, first, n, d, seed, 1, squares);
  if (row < n) costs[row] = fmin(costs[row], squares[0]);
}
