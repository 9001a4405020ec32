#include "cpu/kernel.h"
#include "math/forest_split.h"

static void rank_columns(const void *job, accel_chunk chunk) {
  const accel_forest_rank_args *args = job;
  i64 n = args->n;
  for (i64 column = chunk.begin; column < chunk.end; column++) {
    i32 *ranks = (i32 *)accel_array_data(args->ranks) + args->first - 1 + column;
    const real *sorted = (const real *)accel_array_data(args->sorted) + column * n;
    const i64 *sources = (const i64 *)accel_array_data(args->sources) + column * n;
    const i64 *rises = (const i64 *)accel_array_data(args->rises) + column * args->gaps;
    for (i64 i = 0; i < n; i++) ranks[(sources[i] - 1) * args->d] = rank_at(sorted, rises, i);
  }
}

CPU_OP(forest_rank) {
  if (args->gaps != args->n - 1 || args->first > args->d - args->columns + 1)
    return accel_fail(ACCEL_INVALID, "forest_rank: the columns do not fit");
  return accel_parallel_for(args->columns, rows_per_chunk(args->n), 0, rank_columns, args);
}
