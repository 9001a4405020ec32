// Making vectors of indices.
#include "cpu/kernel.h"

typedef struct {
  const u8 *mask;
  i64 *positions, count;
  i64 *starts; // where each chunk's positions go, and one more for the end
} mask_job;

static void count_chunk(const void *data, accel_chunk chunk) {
  const mask_job *job = data;
  i64 count = 0;
  for (i64 i = chunk.begin; i < chunk.end; i++) count += job->mask[i] != 0;
  job->starts[chunk.index + 1] = count;
}

// Writes every position and keeps the true ones, since a branch on a mask is hard to predict.
static void list_chunk(const void *data, accel_chunk chunk) {
  const mask_job *job = data;
  const u8 *mask = job->mask;
  i64 *positions = job->positions, end = accel_min(job->starts[chunk.index + 1], job->count);
  for (i64 i = chunk.begin, next = job->starts[chunk.index]; next < end; i++) {
    positions[next] = i + 1;
    next += mask[i] != 0;
  }
}

CPU_OP(true_positions) {
  i64 starts[MAX_PARTIALS + 1] = {0}, size = accel_chunk_size(args->n, STREAM_CHUNK, MAX_PARTIALS);
  mask_job job = {accel_array_data(args->mask), accel_array_data(args->positions), args->count,
                  starts};
  ACCEL_TRY(accel_parallel_for(args->n, size, 0, count_chunk, &job));
  for (i64 chunk = 0; chunk < accel_divide_up(args->n, size); chunk++)
    starts[chunk + 1] += starts[chunk];
  return accel_parallel_for(args->n, size, 0, list_chunk, &job);
}

static void count_up_chunk(const void *job, accel_chunk chunk) {
  const accel_count_up_args *args = job;
  u64 *target = accel_array_data(args->target), first = (u64)args->first, step = (u64)args->step;
  for (i64 i = chunk.begin; i < chunk.end; i++) target[i] = first + (u64)i * step;
}

CPU_OP(count_up) {
  return accel_parallel_for(args->n, STREAM_CHUNK, 0, count_up_chunk, args);
}
