// What a round does before and after its search, and the search in a matrix of distances.
#include "cpu/spanning/state.h"

static void review_chunk(const void *job, accel_chunk chunk) {
  const accel_spanning_review_args *args = job;
  const real *distances = accel_array_data(args->near_distances);
  const i64 *nearest = accel_array_data(args->near_rows);
  spanning_state state = STATE_OF(args, args->alpha);
  for (i64 row = chunk.begin; row < chunk.end; row++)
    review_row(state, row, distances + row * args->k, nearest + row * args->k, args->k);
}

CPU_OP(spanning_review) {
  ACCEL_TRY(check_rows("components", args->components, args->n));
  spanning_state state = STATE_OF(args, args->alpha);
  ACCEL_TRY(accel_parallel_for(args->n, rows_per_chunk(args->k), 0, review_chunk, args));
  ACCEL_SCOPED_ARRAY(ceilings); // a second review changes nothing, so a retry is safe
  ACCEL_TRY(find_ceilings(state, &ceilings));
  const real *least = accel_array_data(&ceilings);
  u8 *open = accel_array_data(args->open);
  for (i64 row = 0; row < args->n; row++)
    open[row] = row_is_open(state, row, least[state.components[row] - 1]);
  return ACCEL_OK;
}

static void scan_chunk(const void *job, accel_chunk chunk) {
  const accel_spanning_scan_args *args = job;
  spanning_state state = STATE_OF(args, 1);
  for (i64 i = chunk.begin; i < chunk.end; i++) {
    i64 row = ((const i64 *)accel_array_data(args->open))[i] - 1;
    const real *distances = (const real *)accel_array_data(args->distances) + row * args->n;
    row_link least = link_of((real)INFINITY, 0);
    for (i64 other = 0; other < args->n; other++) {
      real weight = mutual_reach(state.cores[row], state.cores[other], distances[other], 1);
      if ((weight < least.weight) & (state.components[other] != state.components[row]))
        least = link_of(weight, other + 1);
    }
    settle_row(state, row, least);
  }
}

CPU_OP(spanning_scan) {
  ACCEL_TRY(check_rows("open", args->open, args->n));
  return accel_parallel_for(args->m, rows_per_chunk(args->n), 0, scan_chunk, args);
}

typedef struct {
  real weight;
  i64 low, high; // from 1; low is 0 for none
} edge;

static bool edge_precedes(edge a, edge b) {
  if (b.low == 0 || a.weight != b.weight) return b.low == 0 || a.weight < b.weight;
  return a.low != b.low ? a.low < b.low : a.high < b.high;
}

static i64 find_root(i64 *parents, i64 node) {
  for (; parents[node] != node; node = parents[node]) parents[node] = parents[parents[node]];
  return node;
}

CPU_OP(spanning_merge) {
  ACCEL_TRY(check_rows("components", args->components, args->n));
  i64 n = args->n, *components = accel_array_data(args->components);
  ACCEL_SCOPED_ARRAY(storage);
  ACCEL_TRY(
      accel_vector_new(accel_cpu(), ACCEL_U8, n * (i64)(sizeof(edge) + sizeof(i64)), &storage));
  edge *least = accel_array_data(&storage);
  i64 *parents = (i64 *)(least + n), *ends = accel_array_data(args->ends);
  const i64 *links = accel_array_data(args->links);
  const real *weights = accel_array_data(args->weights);
  for (i64 row = 0; row < n; row++) least[row] = (edge){0}, parents[row] = row;
  for (i64 row = 1; row <= n; row++) {
    i64 to = links[row - 1];
    edge own = {weights[row - 1], accel_min(row, to), accel_max(row, to)};
    edge *best = &least[components[row - 1] - 1];
    if (is_row(to, n) && edge_precedes(own, *best)) *best = own;
  }
  *args->joined = 0;
  for (i64 root = n - 1; root >= 0; root--) {
    if (least[root].low == 0) continue;
    i64 other = components[least[root].low - 1] - 1;
    if (other == root) other = components[least[root].high - 1] - 1;
    if (find_root(parents, other) == root) continue;
    parents[root] = other;
    ends[2 * root] = least[root].low, ends[2 * root + 1] = least[root].high;
    ((real *)accel_array_data(args->lengths))[root] = least[root].weight;
    ++*args->joined;
  }
  for (i64 row = 0; row < n; row++) components[row] = find_root(parents, components[row] - 1) + 1;
  return ACCEL_OK;
}
