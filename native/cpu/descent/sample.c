#include "cpu/kernel.h"
#include "math/descent.h"

enum { ROWS_PER_CHUNK = 1024 };

static void clear_draws(const void *job, accel_chunk chunk) {
  const accel_descent_sample_args *args = job;
  u32 *tickets = accel_array_data(args->groups);
  memset(tickets + chunk.begin * GROUP_ROWS, 0xff,
         (size_t)(chunk.end - chunk.begin) * GROUP_ROWS * sizeof *tickets);
}

static void enter_links(const void *job, accel_chunk chunk) {
  const accel_descent_sample_args *args = job;
  const u64 *lists = accel_array_data(args->lists);
  u32 *tickets = accel_array_data(args->groups);
  for (i64 owner = chunk.begin; owner < chunk.end; owner++)
    for (i64 i = owner * args->k; i < (owner + 1) * args->k; i++)
      enter_link(tickets, args->n, owner, lists[i], args->seed);
}

static void settle_draws(const void *job, accel_chunk chunk) {
  const accel_descent_sample_args *args = job;
  u64 *lists = accel_array_data(args->lists);
  u32 *tickets = accel_array_data(args->groups);
  for (i64 owner = chunk.begin; owner < chunk.end; owner++)
    settle_draw(tickets + owner * GROUP_ROWS, lists + owner * args->k, args->k, owner, args->seed);
}

CPU_OP(descent_sample) {
  ACCEL_TRY(accel_parallel_for(args->n, ROWS_PER_CHUNK, 0, clear_draws, args));
  ACCEL_TRY(accel_parallel_for(args->n, ROWS_PER_CHUNK, 0, enter_links, args));
  return accel_parallel_for(args->n, ROWS_PER_CHUNK, 0, settle_draws, args);
}
