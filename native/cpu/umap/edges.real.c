#include "cpu/kernel.h"
#include "math/umap.h"

enum { WORK_PER_NEIGHBOR = 64 };

static void memberships_chunk(const void *job, accel_chunk chunk) {
  const accel_umap_memberships_args *args = job;
  const real *distances = accel_array_data(args->distances);
  real *weights = accel_array_data(args->weights);
  for (i64 row = chunk.begin; row < chunk.end; row++)
    find_memberships(distances + row * args->k, args->k, (real)args->connectivity,
                     args->from_outside, weights + row * args->k);
}

CPU_OP(umap_memberships) {
  return accel_parallel_for(args->n, rows_per_chunk(args->k * WORK_PER_NEIGHBOR), 0,
                            memberships_chunk, args);
}

static void draws_chunk(const void *job, accel_chunk chunk) {
  const accel_umap_draws_args *args = job;
  const i64 *starts = accel_array_data(args->starts);
  const i32 *columns = accel_array_data(args->columns);
  const real *weights = accel_array_data(args->weights);
  i32 *drawn = accel_array_data(args->drawn);
  for (i64 row = chunk.begin; row < chunk.end; row++)
    draw_columns(columns, weights, entries_of(starts, row, args->e), args->count, (real)args->phase,
                 drawn + row, args->n);
}

CPU_OP(umap_draws) {
  if (!sparse_fits(args->bounds, args->n))
    return accel_fail(ACCEL_INVALID, "umap_draws: its arrays do not go together");
  return accel_parallel_for(args->n, rows_per_chunk(args->count), 0, draws_chunk, args);
}
