#include "cpu/kernel.h"
#include "math/random.h"

static void integers_chunk(const void *job, accel_chunk chunk) {
  const accel_random_integers_args *args = job;
  random_source source = source_of(args->seed, args->stream);
  i64 *target = accel_array_data(args->target);
  for (i64 i = chunk.begin; i < chunk.end; i++)
    target[i] = draw_integer(source, i, args->low, args->high);
}

CPU_OP(random_integers) {
  return accel_parallel_for(accel_array_size(args->target), STREAM_CHUNK, 0, integers_chunk, args);
}
