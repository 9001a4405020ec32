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
