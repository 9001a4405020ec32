#include "cpu/kernel.h"
#include "math/neighbor_votes.h"

#define LISTS_OF(args)                                                                             \
  (neighbor_lists) {                                                                               \
    accel_array_data((args)->distances), accel_array_data((args)->indices), (args)->n, (args)->k,  \
        (args)->by_distance                                                                        \
  }

static void vote_chunk(const void *job, accel_chunk chunk) {
  const accel_neighbor_votes_args *args = job;
  real *shares = accel_array_data(args->shares);
  i64 *winners = accel_array_data(args->winners);
  const i64 *codes = accel_array_data(args->codes), width = args->width;
  for (i64 i = chunk.begin * width; i < chunk.end * width; i++)
    winners[i] = count_votes(LISTS_OF(args), i / width, codes + i % width, width, args->classes,
                             shares + i * args->classes);
}

CPU_OP(neighbor_votes) {
  return accel_parallel_for(args->m, rows_per_chunk(args->k + args->classes), 0, vote_chunk, args);
}

static void average_chunk(const void *job, accel_chunk chunk) {
  const accel_neighbor_means_args *args = job;
  const real *targets = accel_array_data(args->targets);
  real *means = accel_array_data(args->means);
  for (i64 query = chunk.begin; query < chunk.end; query++)
    for (i64 t = 0; t < args->width; t++)
      means[query * args->width + t] = mean_target(LISTS_OF(args), query, targets + t, args->width);
}

CPU_OP(neighbor_means) {
  return accel_parallel_for(args->m, rows_per_chunk(args->k * args->width), 0, average_chunk, args);
}
